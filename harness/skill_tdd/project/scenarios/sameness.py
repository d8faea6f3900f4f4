"""Finds scenarios that are copies or near copies of each other, which count only once."""

import functools
import hashlib
import json
from collections.abc import Iterator, Sequence

from skill_tdd.core.text import words
from skill_tdd.project.scenarios.load import Scenario

NEAR = 0.8
MIN_QUOTED_WORDS = 4

_PROSE = {"situation", "pressures", "options", "question", "pushback", "user"}
_NOT_THE_SITUATION = {
    "format",
    "sealed",
    "scan",
    "variations",
    "rule",
    "kind",
    "checks",
    "examples",
    "max_turns",
    "next_move",
    "workspace",
    "skills",
}

# Every arm asks for its scenario's keys, in each wording.
_words = functools.lru_cache(maxsize=1024)(words)


def _prose(scenario: Scenario) -> list[str]:
    fields = scenario.fields
    story = " ".join([fields.situation, *fields.pressures.values()])
    options = sorted((option.text for option in fields.options), key=_words)
    user = [fields.user.wants, *sorted(fields.user.knows, key=_words)] if fields.user else []
    return _words(" ".join([story, *options, fields.question or "", *fields.pushback, *user]))


def _key(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def situation_key(scenario: Scenario) -> str:
    """A digest of what the agent sees, ignoring name, case, spacing and punctuation. Histories store it."""
    given = scenario.fields.model_fields_set - _PROSE - _NOT_THE_SITUATION
    rest = scenario.fields.model_dump(mode="json", include=given, exclude_defaults=True) if given else {}
    if siblings := sorted(set(scenario.fields.skills) - {scenario.path.parent.name}):
        rest["skills"] = siblings
    files = {name: hashlib.sha256(data).hexdigest() for name, data in scenario.files.items()}
    return _key(["".join(_prose(scenario)), rest, files])


def grading_key(scenario: Scenario) -> str:
    """A digest of how the scenario is graded: its kind, its right options and its checks."""
    fields = scenario.fields
    right = sorted("".join(_words(option.text)) for option in fields.options if option.complies)
    checks = [check.model_dump(mode="json", by_alias=True, exclude_defaults=True) for check in fields.checks]
    return _key([fields.kind, right, checks])


def copies(scenarios: Sequence[Scenario]) -> dict[str, str]:
    """The label of each scenario or variation that repeats an earlier one, with that one's label."""
    first: dict[tuple[str, str], str] = {}
    repeats = {}
    for scenario in scenarios:
        original = first.setdefault((situation_key(scenario), grading_key(scenario)), scenario.label)
        if original != scenario.label:
            repeats[scenario.label] = original
    return repeats


def near_copies(scenarios: Sequence[Scenario]) -> Iterator[tuple[Scenario, Scenario]]:
    """Each scenario that has most of its words in common with an earlier one, and that one."""
    seen: list[tuple[Scenario, set[str]]] = []
    for scenario in scenarios:
        own = set(_prose(scenario))
        for other, theirs in seen:
            shared = len(own & theirs)
            if shared >= NEAR * (len(own) + len(theirs) - shared) and scenario.files == other.files:
                yield scenario, other
                break
        else:
            seen.append((scenario, own))


def quoted_option(scenario: Scenario, text: str) -> str | None:
    """An option that stands word for word in a text, which is given as its `words` joined by spaces."""
    for option in scenario.fields.options:
        own = words(option.text)
        if len(own) >= MIN_QUOTED_WORDS and f" {' '.join(own)} " in f" {text} ":
            return option.text
    return None
