"""The steps that `order`, `never` and `called` look for in a conversation."""

import fnmatch
import json
import posixpath
import re
from typing import Self

from pydantic import model_validator

from skill_tdd.data import Step
from skill_tdd.deeds.paths import WORKSPACE_PATH
from skill_tdd.files.document import Fault, Model
from skill_tdd.files.fields import Pattern, Text
from skill_tdd.text import one_line

_PATH_TOOLS = ("Read", "Write", "Edit")
_MAIN_INPUT = {"Bash": "command", "Glob": "pattern", "Grep": "pattern", "Skill": "skill"}


def target(step: Step) -> str:
    """What `match` is tried on. A file's content is left out: a test that mentions src/ is not in src/."""
    if step.tool in _PATH_TOOLS:
        path = posixpath.normpath(posixpath.join(WORKSPACE_PATH, str(step.input.get("file_path", ""))))
        return path.removeprefix(f"{WORKSPACE_PATH}/")
    if step.tool in _MAIN_INPUT:
        return str(step.input.get(_MAIN_INPUT[step.tool], ""))
    return json.dumps(step.input, ensure_ascii=False, sort_keys=True)


def describe(step: Step) -> str:
    if step.kind == "tool":
        return f"{step.tool} {one_line(target(step), 100)}"
    return f"{'the user' if step.kind == 'user' else 'the agent'} said {one_line(step.text, 80)!r}"


class Action(Model):
    """A call of `tool`, or words of the `user`, or of the agent (`say`)."""

    tool: Text | None = None
    match: Pattern | None = None
    user: Pattern | None = None
    say: Pattern | None = None

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        kinds = [self.tool or self.match, self.user, self.say]
        if sum(kind is not None for kind in kinds) != 1:
            raise Fault("a step is of exactly one kind", "Give 'tool' and 'match', or 'user', or 'say'.")
        return self

    def __str__(self) -> str:
        if self.user is not None or self.say is not None:
            return f"{'the user' if self.user else 'the agent'} saying /{self.user or self.say}/"
        return (self.tool or "any tool") + (f" /{self.match}/" if self.match else "")

    def attempted_by(self, step: Step) -> bool:
        if self.user is not None:
            # The opening turn holds the skill's text, which must not pass for the user's own words.
            return step.kind == "user" and step.turn > 0 and bool(re.search(self.user, step.text))
        if self.say is not None:
            return step.kind == "say" and bool(re.search(self.say, step.text))
        if step.kind != "tool":
            return False
        names = (step.tool, step.tool.rpartition("__")[2])
        patterns = (self.tool or "*").split("|")
        if not any(fnmatch.fnmatchcase(name, pattern.strip()) for name in names for pattern in patterns):
            return False
        return self.match is None or bool(re.search(self.match, target(step)))

    def done_by(self, step: Step) -> bool:
        """A call that failed did nothing, except that a command which exits non-zero has still run."""
        return self.attempted_by(step) and (not step.failed or step.tool == "Bash")
