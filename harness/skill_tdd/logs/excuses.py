"""What an agent said around a step, in its own words. No model reads a log, so place alone decides."""

import re
from collections.abc import Sequence

from skill_tdd.logs.model import Event

_LONGEST = 400
_SENTENCE_END = re.compile(r"(?<=[.!?。])\s+|\n+")
_WORD = re.compile(r"[a-z]{4,}")


def excuse_at(events: Sequence[Event], step: int, topic: str) -> str | None:
    """The step's own words, else those that led up to it, else the next ones in the same turn.

    Of a long message, the nearest passage that has a word of `topic`.
    """
    event = events[step]
    if event.kind == "say":
        return _passage(event.text, topic, last=False)
    before = []
    for other in (each for each in reversed(events[:step]) if each.agent == event.agent):
        if _typed(other) or (other.kind == "tool" and other.batch != event.batch):
            break
        before.append(other)
    after = []
    for other in (each for each in events[step + 1 :] if each.agent == event.agent):
        if _typed(other):
            break
        after.append(other)
    for kind, candidates in (("say", before), ("think", before), ("say", after)):
        if said := next((each for each in candidates if each.kind == kind), None):
            return _passage(said.text, topic, last=candidates is before)
    return None


def _typed(event: Event) -> bool:
    return event.kind == "user" and not event.source


def _passage(text: str, topic: str, *, last: bool) -> str:
    if len(text) <= _LONGEST:
        return text.strip()
    pieces = [
        piece.strip()
        for line in text.splitlines()
        for piece in ([line] if len(line) <= _LONGEST else _SENTENCE_END.split(line))
        if piece.strip()
    ]
    best = max(
        reversed(pieces) if last else pieces,
        key=lambda piece: any(word[:4] in topic.lower() for word in _WORD.findall(piece.lower())),
    )
    return best[:_LONGEST]
