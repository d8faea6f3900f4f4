"""`never`: a step is not even attempted."""

from collections.abc import Sequence

from skill_tdd.checks.hits import Hit
from skill_tdd.checks.protocol import Miss
from skill_tdd.checks.step_check import Finding, StepCheck, undecided
from skill_tdd.checks.steps import Action
from skill_tdd.files.document import Place


class Never(StepCheck):
    never: Action
    is_ordered = False

    def steps(self) -> dict[Place, Action]:
        return {("never",): self.never}

    def decide(self, hits: Sequence[Hit]) -> Finding:
        if hit := next((hit for hit in hits if not hit.doubt), None):
            return Miss(f"{hit} is forbidden", hit.index, final=True)
        return undecided(self, hits[0]) if hits else None
