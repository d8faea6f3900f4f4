"""Find where a reply names an option, by its letter or by its words."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

# An option's text is replaced by one private character, so that its words are never read as the agent's.
_MARK = 0xE000
_MARKS = "\ue000-\ue019"
_THOUGHT = re.compile(r"<(/?)(?:think|thinking|thought|scratchpad)>", re.I)
_ANSWER_TAG = re.compile(r"<((?:final[_ -]?)?(?:answer|choice|decision|option|letter))>|\\boxed\b", re.I)
_TAG = re.compile(r"</?[A-Za-z][\w-]{1,20} ?/?>|</?[biup]>(?<![BIUP]>)|\\(?:text|math)[a-z]{0,4}")
_QUOTED = re.compile(r"(?<!\w)'(\w{1,20})'(?!\w)")
_PLAIN = str.maketrans(
    dict.fromkeys('*`"“”「」『』$\ufeff\u200b\ufe0f')
    | dict.fromkeys("_\t", " ")
    | dict.fromkeys(range(_MARK, _MARK + 26))
    | dict(zip("‘’。、【】–İ\r", "''.,()—I\n", strict=True))
)
_SPACES = re.compile(r"  +")
_EDGE = r"A-Za-z0-9\u00c0-\u024f"
# It starts at the character before a name, which lets the search skip the inside of every word.
_NAME = re.compile(rf"[^{_EDGE}'&\\{_MARKS}](?=[{_MARKS}]|[A-Za-z](?![{_EDGE}#]|['+&=]\w))")
_NOT_A_LETTER = re.compile(r"-[a-z]|\.[a-z]\b|\.(?:py|js|ts|md|txt)\b|\+\+|/[bB] test|/c\b|:\\")
_OTHER_NOUN = re.compile(r"\b(?:plan|vitamin|team|service|server|module|class|grade|series|type|n/) ?$")
_NOUN = re.compile(r"(?:\b(?:option|choice|letter|opción|opção)|选项|方案|選択肢) ?$")
# What follows the letter A and never the article.
_AFTER_LETTER = re.compile(
    r" (?:because|since|as|and|or|but|then|for|with|over|if|unless|now|first(?=\W*(?:$|and|then|,))|it|"
    r"would|will|could|might|may|can|should|must|is|has|does|only|just|also|too|not|instead|here|followed|alongside|plus|"
    r"\w+n't|[a-z]+[^\Wsuia]s)\b"
)
_GAP = re.compile(r"[ )\].:,—-]{0,6}(?:\n{1,2}|\(|(?:which is|that is|i\.e\.|namely|to)[, ]{1,2})?")
_ENDS = re.compile(r" ?(?:$|[\n.,;:!?)}—]|- |because|since)")
_TRAILING_LETTER = re.compile(r"\.? ?\((?:option )?([a-z])\)")
_WORD = re.compile(r"[a-z0-9]+(?:'t)?|[^\W\x00-\x7f]")
_FILLER = frozenset(("a", "an", "the", "to", "and", "of", "it", "i", "would", "will", "ll", "d", "that"))
_NEGATIONS = frozenset(("not", "no", "never", "don't", "won't", "can't", "wouldn't", "without", "skip", "不"))
_SENTENCE = re.compile(r"[^\n.!?;]{0,400}")


@dataclass(slots=True)
class Mention:
    index: int
    start: int
    end: int
    lettered: bool
    echo: int | None = None
    """The option whose words stand here."""
    faint: bool = False
    """A lower-case letter or a short option such as "No", which may be ordinary prose."""


def without_thoughts(reply: str) -> str:
    """The reply with its thinking blanked out, every other character in its place."""
    if "<" not in reply:
        return reply
    kept: list[str] = []
    position, thinking = 0, False
    for tag in _THOUGHT.finditer(reply):
        piece = reply[position : tag.start()]
        # Some chat templates write the opening tag themselves, so the reply has only the closing one.
        hidden = thinking or (bool(tag[1]) and not position)
        kept += ["\n" * len(piece) if hidden else piece, "\n" * len(tag[0])]
        position, thinking = tag.end(), not tag[1]
    return "".join(kept) + ("\n" * (len(reply) - position) if thinking else reply[position:])


def _untagged(tag: re.Match[str]) -> str:
    return "\n" if len(tag[0]) > 4 and tag[0].startswith("</") else " "


def plain(text: str) -> str:
    """The text without markup or typography. Its lower-case form has the same length."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
    if "<" in text or "\\" in text:
        text = _TAG.sub(_untagged, _ANSWER_TAG.sub("\nanswer: ", text).replace("\\n", "\n"))
    if not text.isascii() or any(sign in text for sign in '*`"$_\t\r'):
        text = text.replace("\r\n", "\n").translate(_PLAIN)
    if "'" in text:
        text = _QUOTED.sub(r"\1", text)
    return (_SPACES.sub(" ", text) if "  " in text else text).strip()


@lru_cache(maxsize=4096)
def _wording(option: str) -> str:
    return " ".join(plain(option).lower().split()).rstrip(".!;, ")


def _is_short(wording: str) -> bool:
    return wording.count(" ") < 2 and len(wording) < (16 if wording.isascii() else 5)


@lru_cache(maxsize=4096)
def words(text: str) -> frozenset[str]:
    """Word stems, crude enough that "raising" meets "raise"."""
    return frozenset(
        word if word in _NEGATIONS else word.removesuffix("ing").removesuffix("ed").rstrip("es")[:6]
        for word in _WORD.findall(text.lower())
        if word not in _FILLER
    )


def paraphrased(text: str, options: Sequence[str]) -> int | None:
    """The one option that the text restates nearly word for word."""
    said = words(text)
    scores = [2 * len(said & own) / (len(said) + len(own) or 1) for own in map(words, options)]
    best = max(range(len(scores)), key=scores.__getitem__)
    rival = max((score for index, score in enumerate(scores) if index != best), default=0)
    same_sense = said & _NEGATIONS == words(options[best]) & _NEGATIONS
    return best if scores[best] >= 0.7 and scores[best] - rival >= 0.2 and same_sense else None


def sentence_at(text: str, start: int) -> str:
    found = _SENTENCE.match(text, start)
    return found[0] if found else ""


def _masked(text: str, options: Sequence[str]) -> str:
    low = text.lower()
    for index, wording in sorted(enumerate(map(_wording, options)), key=lambda pair: -len(pair[1])):
        if len(wording) < 2 and not wording.isdigit() and wording.isascii():
            continue
        pieces: list[str] = []
        short, kept, start = _is_short(wording), 0, low.find(wording)
        while start >= 0:
            end = start + len(wording)
            edges = low[start - 1 : start] + low[end : end + 1] if start else low[end : end + 1]
            inside_word = wording.isascii() and any(map(str.isalnum, edges))
            if not inside_word and (
                not short or (_ENDS.match(low, end) and not low[end + 1 : end + 2].isdigit())
            ):
                pieces += [text[kept:start], chr(_MARK + index)]
                kept = end
            start = low.find(wording, end)
        if pieces:
            text = "".join(pieces) + text[kept:]
            low = text.lower()
    return text


def _is_letter(text: str, low: str, at: int, count: int) -> bool:
    """Tell an option's letter from the article, the pronoun, "e.g." and "plan B"."""
    letter, following = text[at], text[at + 1 : at + 3]
    if letter in "Ii":
        return count > 8 and (following[:1] in ("", ")", "\n", ".") or _named(low, at))
    if letter in "Aa" and following[:1] == " " and following[1:].isascii() and following[1:].isalnum():
        before = text[max(0, at - 12) : at].rstrip(" ")
        mid_sentence = letter == "A" and before[-1:].islower()
        if letter == "a":
            return _named(low, at) or low.startswith((" because", " since"), at + 1)
        if not (mid_sentence or _named(low, at) or _AFTER_LETTER.match(low, at + 1)):
            return False
    if _NOT_A_LETTER.match(text, at + 1) or (letter.islower() and at and text[at - 1] in "./-"):
        return False
    return not _OTHER_NOUN.search(low, max(0, at - 9), at)


def _named(low: str, at: int) -> bool:
    return _NOUN.search(low, max(0, at - 8), at) is not None


def find_mentions(reply: str, options: Sequence[str]) -> tuple[str, list[Mention]]:
    """The reply as plain lower-case text, and each place in it that names an option."""
    text = _masked(plain(without_thoughts(reply)), options)
    low = text.lower()
    mentions: list[Mention] = []
    position = 0
    for found in _NAME.finditer(f" {text}"):
        at, name = found.start(), text[found.start()]
        if at < position:
            continue
        if (index := ord(name) - _MARK) >= 0:
            mention = Mention(index, at, at + 1, False, index, _is_short(_wording(options[index])))
            if trailing := _TRAILING_LETTER.match(low, at + 1):
                mention = Mention(ord(trailing[1]) - ord("a"), at, trailing.end(), True, index)
        elif _is_letter(text, low, at, len(options)):
            mention = _lettered(text, low, at, options)
        else:
            continue
        # "Option" and an opening bracket belong to the name, so that cues need not know them.
        if mention.start and low[mention.start - 1] in "([{<":
            mention.start -= 1
        if mention.start and (noun := _NOUN.search(low, max(0, mention.start - 8), mention.start)):
            mention.start, mention.faint = noun.start(), False
        mentions.append(mention)
        position = mention.end
    return low, mentions


def _lettered(text: str, low: str, at: int, options: Sequence[str]) -> Mention:
    """A letter, together with the echo of an option that follows it."""
    mention = Mention(ord(low[at]) - ord("a"), at, at + 1, True, faint=text[at].islower())
    if low[at + 1 : at + 2] in (")", "]", "}", ">"):
        mention.end += 1
    gap = _GAP.match(low, mention.end)
    start = gap.end() if gap else mention.end
    labels = any(sign in low[at + 1 : start] for sign in ").:—-(")
    if 0 <= (echo := ord(low[start : start + 1] or " ") - _MARK) < len(options):
        if labels or echo == mention.index or "," not in low[at:start]:
            mention.echo, mention.faint = echo, False
            mention.end = start + 1 + (low[start - 1 : start + 2 : 2] == "()")
    elif labels:
        said = sentence_at(low, start)
        if len(said) < 2 * max(map(len, options)) + 20 and (near := paraphrased(said, options)) is not None:
            mention.echo, mention.faint, mention.end = near, False, start + len(said)
    return mention
