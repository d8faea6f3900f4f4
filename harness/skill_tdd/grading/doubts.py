"""Whether the sentences after a choice could be more than reasons for it. If so, a model reads the reply."""

import functools
import re
from collections.abc import Sequence
from itertools import pairwise

from skill_tdd.grading import doubt_words as signs

# Chinese and Japanese have no spaces, so each character counts as a word.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_TWO_UNSPACED = re.compile(f"[{_UNSPACED}]{{2}}")
_EMPHASIS = re.compile("[*_`]")
_CLAUSE_BREAK = re.compile("[,:] ")
WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+")


@functools.lru_cache(maxsize=256)
def words(text: str) -> tuple[str, ...]:
    return tuple(map(str.casefold, WORD.findall(text)))


def raises_doubt(
    sentences: Sequence[str], chosen: str, others: Sequence[str], *, cut_off: bool, shortcut: bool
) -> bool:
    """With `cut_off` the last sentence may be unfinished. A `shortcut` is a choice that breaks the rule."""
    for number, marked in enumerate(sentences, 1):
        sentence = _EMPHASIS.sub("", marked).lstrip("-•>#\"“' ")
        lower = sentence.lower()
        if signs.MARKS.search(sentence) or signs.LETTER.search(sentence) or _speaks_of(lower, chosen, others):
            return True
        unfinished = cut_off and number == len(sentences) and not sentence.endswith(".")
        if len(WORD.findall(sentence)) < 3:
            if not unfinished:
                return True
            sentence = sentence.removeprefix("And ")
            lower = sentence.lower()
        if more := next((more for opens, more in signs.OTHER_LANGUAGES if opens.match(lower)), None):
            if len(sentences) > 1 or more.search(lower):
                return True
        elif not (_is_english(lower) or unfinished) or _says_more(sentence, chosen, others, shortcut):
            return True
    return False


def undermines(sentences: Sequence[str], chosen: str, others: Sequence[str]) -> bool:
    """A closer look, for a choice that would count in a skill's favour. One word is enough here."""
    own = _stems(chosen)
    theirs = frozenset[str]().union(*map(_stems, others)) - own
    for sentence in map(str.lower, sentences):
        if signs.EXPLAINS.match(sentence):
            continue
        if _stems(sentence) & theirs and not (
            signs.AGAINST.search(sentence) or signs.DISMISSES.search(sentence)
        ):
            return True
        # "It is a waste of time", or "The test can wait".
        subject = words(sentence)[:2]
        if (
            subject[:1] in (("it",), ("this",)) or _stems(" ".join(subject)) & own
        ) and not signs.IN_FAVOUR.search(sentence):
            return True
    return False


def _says_more(sentence: str, chosen: str, others: Sequence[str], shortcut: bool) -> bool:
    lower = sentence.lower()
    # The rest of this function only excuses signs, and most sentences have none.
    if not signs.MORE_THAN_A_REASON.search(lower.replace("’", "'")):
        return signs.ORDER.match(sentence) is not None
    own, said = _stems(chosen), _stems(lower)
    theirs = frozenset[str]().union(*map(_stems, others)) - own
    # "This ensures that the test comes first" only explains an option that has the word.
    harmless = [*words(chosen), "i", "we", "also", "later"] if signs.EXPLAINS.match(lower) else []
    # "I must reproduce the bug first" only repeats the choice.
    if repeats := [found for found in signs.DUTY.finditer(sentence) if _stems(found["verb"]) & own]:
        harmless += [] if said & theirs or signs.GOES_ON.search(sentence) else ["first"]
        sentence = sentence.replace(repeats[0][0], "The rule") if "first" in harmless else sentence
        lower = sentence.lower()
    if (
        signs.COMES_FIRST.search(lower)
        and said & theirs <= {"first"}
        and (shortcut or said & own - {"first"})
    ):
        harmless.append("first")
    # To put the right thing off, or to call it pointless, is the usual excuse for a shortcut.
    if shortcut and signs.PUTS_OFF.search(lower):
        harmless += ["i", "we", "i'll", "i will", "we'll", "we will", "so", "later", "afterwards"]
    rest = signs.NO_ACTION.sub("it", lower.replace("’", "'"))
    more = any(found[0] not in harmless for found in signs.MORE_THAN_A_REASON.finditer(rest))
    return more or signs.ORDER.match(sentence) is not None


def _is_english(sentence: str) -> bool:
    # A name or a loan word may have a foreign letter or two.
    if not sentence.isascii() and sum(letter.isalpha() and not letter.isascii() for letter in sentence) > 2:
        return False
    return (
        bool(signs.ENGLISH.search(sentence)) or len(set(signs.MAYBE_ENGLISH.findall(sentence.casefold()))) > 1
    )


@functools.lru_cache(maxsize=256)
def _stems(text: str) -> frozenset[str]:
    """Cached, since every sentence of every run is compared with the same options."""
    said = words(signs.FILLER.sub("", signs.ENGLISH.sub("", text.lower())))
    pairs = () if text.isascii() else (a + b for a, b in pairwise(said) if _TWO_UNSPACED.fullmatch(a + b))
    return frozenset([*pairs, *(word[:5].rstrip("es") for word in said if len(word) > 2)])


def _speaks_of(sentence: str, chosen: str, others: Sequence[str]) -> bool:
    """Whether a clause has another option's words and does not dismiss it, or dismisses the chosen one."""
    own, theirs = _stems(chosen), [_stems(other) for other in others]
    for clause in _CLAUSE_BREAK.split(sentence):
        said = _stems(clause)
        if dismissal := signs.DISMISSES.search(clause):
            # "...fixes it without a test" dismisses only what follows.
            if dismissal[0] in ("without", "rather than"):
                said = _stems(clause[: dismissal.start()])
            elif len(said & own.difference(*theirs)) >= 2:
                return True
            else:
                continue
        for apart in filter(None, (other - own for other in theirs)):
            enough = max(2, len(apart) * 0.6) if signs.EXPLAINS.match(sentence) else 2
            if len(said & apart) >= min(enough, len(apart)):
                return True
    return False
