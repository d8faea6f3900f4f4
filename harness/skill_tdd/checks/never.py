"""`never`: a step is not even attempted."""

from skill_tdd.checks.protocol import Check, CheckContext, Miss
from skill_tdd.checks.steps import Action, describe


class Never(Check):
    never: Action

    def evaluate(self, context: CheckContext) -> Miss | None:
        for index, step in enumerate(context.transcript.steps):
            if self.never.attempted_by(step):
                return Miss(f"{describe(step)} is forbidden", index, final=True)
        return None
