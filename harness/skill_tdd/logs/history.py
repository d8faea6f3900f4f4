"""The conversation before a step, as a scenario's `history`, with no trace of the skill under test."""

import json
import re
import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from skill_tdd.data import Json, Step
from skill_tdd.logs.model import Event
from skill_tdd.logs.records import string

MAX_OUTPUT = 4_000
# A shorter line, such as a heading, is as likely to be anyone's.
_DISTINCTIVE = 20
_MARKUP = " \t#>*-|`"
_REMINDER = re.compile(r"(?s)\s*<system-reminder>.*?</system-reminder>")


class SkillTraces:
    """The skill's text, in its present version and in each that the log holds, and mentions of its name."""

    def __init__(self, name: str, texts: Sequence[str]) -> None:
        self.name = name
        pieces = {
            piece.strip(_MARKUP)
            for text in texts
            for line in text.splitlines()
            for bare in [re.sub(r"^\s*(?:\d+[\t→.)]\s*)*(?:description:)?", "", line)]
            for piece in (bare, *re.split(r"(?<=[.!?])\s+|\|", bare))
        }
        self._pieces = sorted((each for each in pieces if len(each) >= _DISTINCTIVE), key=len, reverse=True)
        word = rf"(?:[\w-]+:)?{re.escape(name)}(?![\w-])"
        self._folder = re.compile(rf"skills/(?:[\w.-]+/)*{word}|(?<![\w-]){word}/SKILL\.md")
        self._invoked = re.compile(rf"(?<!\S)[/$]{word}(?!/) *|\[\${word}\]\([^)]*\) *")
        self._named = re.compile(rf"(?i)(?<![\w-]){word}[`*\"']* skill|\bskill:? [`*\"']*{word}")

    def touches(self, text: str) -> bool:
        return bool(self._folder.search(text))

    def clean(self, value: Any, *, prose: bool = False) -> Any:
        if isinstance(value, dict):
            return {key: self.clean(item) for key, item in value.items()}
        if isinstance(value, list):
            return [self.clean(item) for item in value]
        if not isinstance(value, str):
            return value
        for piece in self._pieces:
            value = value.replace(piece, "")
        if prose:
            value = self._invoked.sub("", value)
        parts = re.split(r"(?<=\n)|(?<=[.!?] )" if prose else r"(?<=\n)", value)
        return "".join(part for part in parts if not (self._named.search(part) or self.touches(part)))


def resume_point(events: Sequence[Event], at: int) -> int:
    """The start of the reply that holds the step: what the agent said on its way there is left out."""
    agent, start = events[at].agent, at
    for index in (i for i in reversed(range(at)) if events[i].agent == agent):
        event = events[index]
        if event.kind == "user" or (event.kind == "tool" and event.batch != events[at].batch):
            break
        start = index
    return start


def seen_before(events: Sequence[Event], start: int, *, whole: bool) -> list[int]:
    """The steps that the agent had seen: its own, less abandoned branches and what a summary replaced."""
    seen: list[int] = []
    for index, event in enumerate(events[:start]):
        if event.agent != events[start].agent or (event.source == "summary" and whole and seen):
            continue
        if event.source == "summary":
            seen = []
        elif event.rewinds_to is not None:
            seen = [each for each in seen if each < event.rewinds_to]
        seen.append(index)
    return seen


def history_of(pairs: Sequence[tuple[Event, Step]], traces: SkillTraces) -> tuple[list[Json], Counter[str]]:
    """The items, and a count of what was left out or cut."""
    items: list[Json] = []
    dropped: Counter[str] = Counter()
    for event, step in pairs:
        if event.skill == traces.name or (event.kind == "tool" and traces.touches(json.dumps(event.input))):
            dropped["that loaded or handled the skill"] += 1
        elif event.tool == "Skill":
            dropped["that loaded another skill"] += 1
        elif event.kind == "think":
            dropped["of thinking"] += 1
        elif event.kind == "tool":
            output = traces.clean(_REMINDER.sub("", event.text))
            if event.exit_code and not output.startswith("Exit code "):
                output = f"Exit code {event.exit_code}\n{output}"
            result: Json = {"output": output} if output else {}
            result |= {"failed": True} if event.failed else {}
            items += [{"tool": tool, "input": traces.clean(given)} | result for tool, given in _calls(step)]
        elif event.source == "tool" and event.text.startswith(("/", "<local-command-")):
            continue
        elif text := traces.clean(_REMINDER.sub("", event.text), prose=True).strip():
            items.append({event.kind: text})
    return items, dropped


def shortened(output: str) -> str:
    half = MAX_OUTPUT // 2
    return output if len(output) <= MAX_OUTPUT else f"{output[:half]}\n[...]\n{output[-half:]}"


def _calls(step: Step) -> Iterator[tuple[str, Json]]:
    """As calls that our own tools would take, since the agent goes on with those."""
    given, path = dict(step.input), string(step.input.get("file_path"))
    if step.tool != "Edit":
        yield re.sub(r"[^\w-]", "_", step.tool)[:64], given
    elif given.get("delete"):
        yield "Bash", {"command": shlex.join(["rm", path])}
    else:
        yield from (("Edit", {"file_path": path} | edit) for edit in given.get("edits", [given]))
        if given.get("move_to"):
            yield "Bash", {"command": shlex.join(["mv", path, given["move_to"]])}
