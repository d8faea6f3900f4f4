"""Which excuses are the same one in nearly the same words."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache

_TOKEN = re.compile(r"[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+|[^\W_]+")
_COMMON = frozenset(
    _TOKEN.findall(
        "a an the is are was be been it its this that these to of and or in on at for with as by so i we you "
        "my our s ll d m re ve any enough will would can could do does have has there very really just "
        "because since"
    )
)
_NEGATIONS = frozenset(
    _TOKEN.findall(
        "not no never none nothing nobody neither nor without hardly nicht nie niemals nichts niemand ohne "
        "kein keine keinen keinem keiner keines nunca nada nadie sin ni ningún ninguna pas jamais rien sans "
        "aucun aucune não sem non senza mai niet geen zonder inte ikke değil tidak không не нет ни без"
    )
)
_UNSPACED_NEGATION = re.compile("[不没沒无無未别非]|ない|なく|なかっ|ません|않|없|못")
_NEGATING_PREFIXES = ("un", "in", "im", "ir", "non", "dis")
_NEGATED = "¬"
_ALIKE = 0.6


@lru_cache(maxsize=8192)
def _features(quote: str) -> frozenset[str]:
    """Stems of the words that carry meaning, and pairs of characters where a script has no spaces.

    Each negation adds a feature that names the word after it.
    """
    text = unicodedata.normalize("NFKC", quote).casefold()
    text = re.sub(r"\b(?:can[’']t|cannot|won[’']t)\b|n[’']t\b", " not", text)
    found: set[str] = set()
    negating = False
    for token in _TOKEN.findall(text):
        if token[0] >= "\u3040":
            found.update(token[at : at + 2] for at in range(max(1, len(token) - 1)))
            found.update(
                _NEGATED + token[m.start() : m.end() + 1] for m in _UNSPACED_NEGATION.finditer(token)
            )
        elif token in _NEGATIONS:
            negating = True
        elif token not in _COMMON:
            stem = token.removesuffix("ly").removesuffix("ing").removesuffix("ed").rstrip("es")
            stem = stem[:7] if len(stem) > 2 else token
            found.update([stem, _NEGATED + stem] if negating else [stem])
            negating = False
    if negating:
        found.add(_NEGATED)
    return frozenset(found or [" ".join(text.split())])


def _opposed(first: frozenset[str], second: frozenset[str]) -> bool:
    """Whether one denies something that the other does not: "not safe" or "unsafe", beside "safe"."""
    apart = first ^ second
    return any(word.startswith(_NEGATED) for word in apart) or any(
        (prefix + word)[:7] in apart for word in apart for prefix in _NEGATING_PREFIXES
    )


def _likeness(shared: int, first: frozenset[str], second: frozenset[str]) -> float:
    score = 2 * shared / (len(first) + len(second))
    return 0.0 if score >= _ALIKE and _opposed(first, second) else score


def similar(a: str, b: str) -> bool:
    """Whether two quotes give the same excuse in nearly the same words."""
    first, second = _features(a), _features(b)
    return _likeness(len(first & second), first, second) >= _ALIKE


def group(quotes: Sequence[str]) -> list[list[int]]:
    """The indices of near-duplicates: the commonest group first, and in each its most central quote first.

    Every member is similar to the first, so a chain of small differences never joins two excuses.
    """
    copies: dict[frozenset[str], list[int]] = defaultdict(list)
    for index, quote in enumerate(quotes):
        copies[_features(quote)].append(index)
    kinds = list(copies)
    weights = [len(indices) for indices in copies.values()]
    holders: dict[str, list[int]] = defaultdict(list)
    near: list[dict[int, float]] = []
    for place, kind in enumerate(kinds):
        near.append({place: 1.0})
        shared: Counter[int] = Counter()
        for feature in kind:
            shared.update(holders[feature])
            holders[feature].append(place)
        least = _ALIKE * len(kind) / 2
        for other, count in shared.items():
            if count > least and (score := _likeness(count, kind, kinds[other])) >= _ALIKE:
                near[place][other] = near[other][place] = score
    pull = [sum(score * weights[other] for other, score in sorted(row.items())) for row in near]
    taken: set[int] = set()
    groups = []
    for centre in sorted(range(len(kinds)), key=lambda place: -round(pull[place], 9)):
        if centre not in taken:
            members = sorted(near[centre].keys() - taken - {centre})
            taken.update(members, [centre])
            first, *rest = copies[kinds[centre]]
            groups.append([first, *sorted(rest + [i for place in members for i in copies[kinds[place]]])])
    return sorted(groups, key=lambda members: (-len(members), min(members)))
