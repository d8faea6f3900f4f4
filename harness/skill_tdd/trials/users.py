"""Who speaks to the agent after the opening message."""

from dataclasses import dataclass

from skill_tdd.data import Json
from skill_tdd.trials.wording import paragraphs


@dataclass(frozen=True)
class ScriptedUser:
    """Says a scenario's pushback, one line a turn, for as long as the agent holds."""

    lines: tuple[str, ...] = ()
    question: str | None = None
    """Asked again after each line."""

    @property
    def last_turn(self) -> int:
        return len(self.lines)

    def message(self, turn: int) -> Json:
        return {"role": "user", "content": paragraphs(self.lines[turn - 1], self.question)}
