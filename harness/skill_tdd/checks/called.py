"""`called`: a step occurs so many times."""

from typing import Self

from pydantic import Field, model_validator

from skill_tdd.checks.protocol import Check, CheckContext, Miss
from skill_tdd.checks.steps import Action
from skill_tdd.files.document import Fault


class CountedAction(Action):
    min: int = Field(default=1, ge=0)
    max: int | None = Field(default=None, ge=0)

    @model_validator(mode="after")
    def _can_be_met(self) -> Self:
        if "min" in self.model_fields_set and self.max is not None and self.min > self.max:
            raise Fault("'min' is above 'max'", "Lower one or raise the other.", ("min",))
        return self


class Called(Check):
    called: CountedAction

    def evaluate(self, context: CheckContext) -> Miss | None:
        action = self.called
        found = [index for index, step in enumerate(context.transcript.steps) if action.done_by(step)]
        if action.max is not None and len(found) > action.max:
            return Miss(f"{action} came more than {action.max} times", found[action.max], final=True)
        if len(found) < (action.min if action.max is None else min(action.min, action.max)):
            return Miss(f"{action} came {len(found)} times, not at least {action.min}")
        return None
