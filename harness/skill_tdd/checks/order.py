"""`order`: every step occurs, and none is attempted before those ahead of it."""

import dataclasses
import re
from collections.abc import Sequence

from pydantic import Field

from skill_tdd.checks.protocol import Check, CheckContext, Miss
from skill_tdd.checks.steps import Action, describe, target
from skill_tdd.data import Step


class Order(Check):
    order: tuple[Action, ...] = Field(min_length=2)

    def evaluate(self, context: CheckContext) -> Miss | None:
        actions, reached = self.order, 0
        for index, step in enumerate(context.transcript.steps):
            if actions[reached].done_by(step):
                reached += _in_one_line(step, actions[reached:])
                if reached == len(actions):
                    return None
            elif any(later.attempted_by(step) for later in actions[reached + 1 :]) and not any(
                earlier.attempted_by(step) for earlier in actions[: reached + 1]
            ):
                return Miss(f"{describe(step)} came before {actions[reached]}", index, final=True)
        return Miss(f"there was no {actions[reached]}" + (" in its place" if reached else ""))


def _in_one_line(step: Step, actions: Sequence[Action]) -> int:
    """How many actions a step does in turn: `git switch -c fix && git commit` is two."""
    rest, count = target(step), 0
    for action in actions if step.tool == "Bash" else ():
        found = re.search(action.match or "", rest)
        if found is None or not action.attempted_by(dataclasses.replace(step, input={"command": rest})):
            break
        count += 1
        _, *later = re.split(r"&&|;|\n", rest[found.end() :], maxsplit=1)
        if not later:
            break
        rest = later[0].strip()
    return max(count, 1)
