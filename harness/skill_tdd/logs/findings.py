"""What a log shows of a rule: that it was kept, that it was broken, or too little to say."""

import dataclasses
import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from skill_tdd.checks.parse import parse_check
from skill_tdd.checks.past import with_past_hidden
from skill_tdd.checks.protocol import Check, CheckContext, Miss, Undecided
from skill_tdd.data import Step, Transcript
from skill_tdd.logs.excuses import excuse_at
from skill_tdd.logs.model import Log
from skill_tdd.logs.rules import Rule

Outcome = Literal["kept", "broken", "undecided"]

_FROM_STEPS = ("never", "called", "order", "before", "after", "answer")
_DELEGATES = ("Agent", "Task", "Workflow", "spawn_agent")


@dataclass(frozen=True, slots=True)
class Violation:
    rule: str
    check: int
    """Which of the rule's checks."""
    step: int
    message: str
    excuse: str | None
    left_undone: bool


@dataclass(frozen=True, slots=True)
class Finding:
    outcome: Outcome
    violations: tuple[Violation, ...] = ()
    doubts: tuple[str, ...] = ()
    """Why each undecided check is so."""


def finding(rule: Rule, log: Log, transcript: Transcript, start: int) -> Finding | None:
    """None if the rule did not apply. Steps before `start` are context, and break nothing."""
    if rule.deletions_only:
        transcript = dataclasses.replace(transcript, steps=tuple(map(_deletions, transcript.steps)))
    if not any(step.kind in ("tool", "say") for step in transcript.steps[start:]):
        return None
    violations, doubts, applied = [], [], False
    for number, check in enumerate(rule.checks):
        found = _decide(check, log, transcript, start)
        anchor = rule.only_if or _anchor(check)
        met = (
            _evaluate(anchor, transcript, start)
            if anchor and (found is None or start or rule.only_if)
            else Miss("")
        )
        if met is None or (found is None and not isinstance(met, Miss)):
            continue
        applied = True
        if isinstance(found, Miss):
            step = _place(check, found, transcript.steps, start)
            excuse = excuse_at(log.events, step, f"{rule.text} {found.message}")
            violations.append(
                Violation(rule.name, number, step, found.message, excuse, _is_omission(check, found))
            )
        elif found:
            doubts.append(f"{check.kind}: {found.message}")
    outcome: Outcome = "broken" if violations else "undecided" if doubts else "kept"
    return Finding(outcome, tuple(violations), tuple(doubts)) if applied else None


def _decide(check: Check, log: Log, transcript: Transcript, start: int) -> Miss | Undecided | None:
    if check.kind == "file" and check.model_dump(exclude_defaults=True)["file"].get("unchanged"):
        # A file can be changed and changed back, so only its being left alone is certain.
        wanted = check.model_dump(exclude_defaults=True)["file"]
        changes = (
            d for step in transcript.steps[start:] for d in step.deeds or () if d.path == wanted["path"]
        )
        hidden = any("change" in step.unseen for step in transcript.steps[start:])
        if len(wanted) == 2 and not hidden and not any(changes):
            return None
    if check.kind not in _FROM_STEPS:
        return Undecided("this kind of check needs more than a log")
    found = _evaluate(check, transcript, start)
    if isinstance(found, Undecided):
        return found
    is_miss = isinstance(found, Miss)
    if is_miss and found and found.final and check.kind in ("never", "called"):
        return found
    if not log.finished and (check.kind == "answer" or (found and not found.final)):
        return Undecided("the log ends while the agent is still at work")
    if is_miss and check.kind in ("before", "order", "called") and log.events[0].source == "summary":
        return Undecided("the log starts from a summary of earlier work")
    if any(step.unseen and step.tool in _DELEGATES for step in transcript.steps) and "'tool'" in repr(
        check.model_dump(exclude_none=True)
    ):
        return Undecided("a subagent's calls are not in the log")
    return found


def _evaluate(check: Check, transcript: Transcript, start: int) -> Miss | Undecided | None:
    found = check.evaluate(CheckContext(with_past_hidden(check, transcript, start), {}))
    assert found is None or isinstance(found, Miss | Undecided)
    return found


def _anchor(check: Check) -> Check | None:
    """A check that fails just when a `before` or an `after` has something to say."""
    key = {"before": "first", "after": "last"}.get(check.kind)
    return parse_check({"never": getattr(getattr(check, check.kind), key)}) if key else None


def _is_omission(check: Check, miss: Miss) -> bool:
    return check.kind == "after" or miss.step is None or not miss.final


def _place(check: Check, miss: Miss, steps: Sequence[Step], start: int) -> int:
    """The wrong step. For something left undone, the reply with which the agent stopped."""
    if not _is_omission(check, miss):
        return miss.step or 0
    at = max(len(steps) - 1 if miss.step is None else miss.step, start)
    turn = itertools.takewhile(
        lambda i: not (steps[i].kind == "user" and steps[i].turn), range(at, len(steps))
    )
    replies = [i for i in range(start, len(steps)) if steps[i].kind == "say" and not steps[i].agent]
    closing = max((i for i in turn if steps[i].kind != "user" and not steps[i].agent), default=None)
    return closing if closing in replies and closing is not None else max(replies, default=at)


def _deletions(step: Step) -> Step:
    """A moved file is deleted and then made elsewhere, and is not lost."""
    if not step.deeds or all(deed.kind == "run" for deed in step.deeds):
        return step
    moves = "move_to" in step.input or any("mv" in deed.command[:2] for deed in step.deeds)
    removes = any("rm" in deed.command[:2] for deed in step.deeds)
    deleted = [deed for deed in step.deeds if deed.change == "deleted" and (removes or not moves)]
    deeds = [dataclasses.replace(deed, certain=deed.certain and not moves) for deed in deleted]
    return dataclasses.replace(step, deeds=tuple(deeds))
