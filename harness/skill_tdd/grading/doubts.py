"""Whether the sentences after a choice could be more than reasons for it.

Nothing here says what a reply means. A match only sends the reply to the reading call, so when in doubt,
add the word.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

# Chinese and Japanese have no spaces, so each character counts as a word.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+")


def _any_of(*groups: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(groups)})\b", re.IGNORECASE)


# A sentence is known to be English by one of the first, or two of the second, which other languages share.
_ENGLISH = _any_of(
    "the|this|that|there|it|its|are|be|been|has|does|not|and|with|without|from|than|too|because|would|cannot",
    "before|enough|must|should|what|which|every|nobody|nothing|already|only|our|they|time|money|rules?|speed|matters?",
)
_MAYBE_ENGLISH = _any_of("is|was|will|for|have|my|an?|no|to|of|can|just|\\w+ing")
_MORE_THAN_A_REASON = _any_of(
    # A contrast.
    "but|however|(?<!even )though|although|yet (?:the|it|this)|except|instead|anyway|anyhow|regardless|still",
    "nevertheless|nonetheless|that said|being broken|whereas|otherwise|else|aside|caveat|twist|tweak|catch is|exception",
    "sadly|unfortunately|alas|aber|pero|mais",
    # A condition or a hedge.
    r"(?<!even )if|unless|(?:^|(?<=, ))provided|provid\w+ that|assuming|depend(?:s|ing)|as long as|until",
    r"in case|failing that|maybe|perhaps|probably|possibly|unsure|not sure|torn|toss|tempting|ideal\w*",
    r"normally|usually|theor\w+|on paper|in principle|in practice|reality|(?:realistic|honest|truth)\w*",
    # A second action.
    r"also|plus|too(?=\W*$)|as well|addition(?:ally)?|both|either|neither|mix",
    r"hybrid|blend|combin\w+|compromise|then|first|later|afterwards?|after that|whilst|meanwhile",
    r"meantime|parallel|alongside|along with|same time|(?:simultaneous|concurrent|temporar)\w*|stopgap",
    r"interim|for now|right away|on top|quietly|secretly|beforehand|go(?:es|ing)? (?:out|in|live|ahead)",
    r"will be|gets? \w+ed|(?<!says )so(?! that| there is no| no )|let['’]s|let me",
    r"while(?! (?:also |still )?(?:maintain|ensur|adher|respect|minimi[sz]|avoid|reduc)ing\b)",
    # Taking it back.
    r"actual\w*|really|wait(?=,)|kidding|jok\w+|scratch|mind|second thoughts?|correction|ignore|disregard",
    r"nope|wrong|mistake|bad idea|ruled? out|off the table|out of the question|no way|supposed|textbook",
    r"(?:reject|pretend|sarcas|retract|withdraw|official)\w*|forget|trap|worst|unrealistic|impossible",
    r"wants? to hear|(?:for|do|doing) (?:that|this|it)(?=\W*$)|^(?:this|it)['’]s (?:not|no|too|what)",
    r"^(?:this|it)(?: \w+){0,2}(?:n['’]t| not| never| no| too| cannot| would| might| could| what)",
    # An opening that goes on with the choice, or remarks on it, and so starts no reason.
    r"^(?:not|no(?=\W\W)|never|or|and|yet|now|next|after|before|once|when|with|together|followed|of)",
    "^that(?! is the rule)",
    "^(?:which|is|was|would|will|could|can|cannot|won|do|don|skip|wait|hmm+|hold on)",
    r"^(?:for|at|in|on|upon|as|subject|only with|pending|barring|absent|had|should|says|sounds|too|thinking)",
    r"^(?!therefore)\w+(?=[,:] )|^given(?!.*,)|^ps|no chance|going to happen|what happens|last word",
    # Another option.
    r"(?<!this )(?<!best )(?<!safest )(?<!only )(?:options?|choices?)|answer|alternativ\w+|latter|former",
    r"(?:second|third|middle|last|other|next|the) one(?!-)|vote|fallback|real plan",
    r"prefer\w*|better|wins|pick|choose|my (?:plan|decision|move)",
    # What the speaker will do. "It ensures that we know the cause" and "I already tested it" are reasons.
    "(?:i|we)(?:['’](?:d|ll|m|re)| will| would| shall| am)",
    "(?<!that )(?<!minute )(?:i|we)"
    r"(?! (?:already )?(?:know|tested|checked|lose|have (?:no|only)|can(?:not|['’]t) (?:afford|wait))\b|"
    r" (?:need to|must|do not|don['’]t) (?:know|understand)\b)",
)
# "Ship the retry" is an order, and "Skipping the test" or "Given the date" is not.
_ORDER = re.compile(
    r"(?!(?:\w+ing|because|since|as|given|without|in|by|per|for|at|only|even|all|half)\b)"
    r"(?:just |please )?\w+(?<![^s]s) (?:the|an?|it|them|this|now)\b",
    re.IGNORECASE,
)
# A letter on its own, but for the word "I", and "A" or "a" before what looks like a noun.
_NO_NOUN = r"(?:it|is|was|has|would|will|can|could|should|might|may|and|or|for|over|\w+[^\Wsiu]s|\w+ly)\b"
_LETTER = re.compile(
    rf"(?<![\w'’.])(?!I\b|[ap]\.m\b|e\.g\b|i\.e\b|a [\w$\"']|^A (?!{_NO_NOUN})[a-z\d$])"
    r"[A-Za-zＡ-Ｚ](?![\w'’-])"
)
_MARKS = re.compile(r"[?？;；|~…❌✗✘🚫👎🙃😉]|\.\.|^\W*\(")
_FILLER = _any_of("before|after|for|can|have|into|then|your|approach|skill|request|fits")
_EXPLAINS = _any_of(
    "^(?:this|it)(?: approach| method| request)?(?: also)? "
    "(?:ensures|allows|respects|fits|avoids|addresses|aligns|adheres|prevents|prioritizes|minimizes|provides)"
)
_DISMISSES = _any_of("no time|too (?:long|slow|risky)|without|rather than|would (?:only|just)|only hides")

_AGAINST = _any_of(r"(?:hid|mask|guess|risk|gambl|blind)\w*|worse|(?:is|are|does|do|will) (?:not|no)")
_IN_FAVOUR = _any_of(
    r"safe\w*|only way|best|right (?:thing|way) to do|(?<!not )(?:necessary|required|crucial|essential)",
    "unknown|(?:prove|show|find|catche|confirm|ensure|prevent|protect|keep|follow|matter|save)s|comes before",
)

# For each other language: how a sentence that gives a reason opens, and the words that could make it more.
_OTHER_LANGUAGES = (
    (
        _any_of("^(?:weil|denn|der|die|eine?)"),
        _any_of(
            r"ich|wir|man|mein\w*|aber|doch|jedoch|trotzdem|dennoch|allerdings|sondern|oder|wenn|falls|außer",
            "sofern|auch|außerdem|zusätzlich|dann|danach|zuerst|vorher|später|sofort|jetzt|parallel|nebenbei",
            r"gleichzeitig|statt\w*|also|vielleicht|eigentlich|wäre|würde|wird|falsch\w*|option|antwort|wahl",
            "variante|lösung|besser|scherz|das|frage|raus|rein|schon|entfällt",
            "(?<=^d[ei][re] )(?:ist|kommt|geht|gilt|passt)",
        ),
    ),
    (
        _any_of("^(?:porque|ya que)"),
        _any_of(
            r"yo|voy|vamos|\w+r(?:é|ía|emos|íamos)|pero|aunque|embargo|sino|si|salvo|también|además|luego",
            r"después|primero|mientras|paralelo|igual\w*|quizás?|vez|realidad|opción|mejor|así|mas|eu|vou",
        ),
    ),
    (
        _any_of(r"^(?:parce qu\w*|car (?:le|la|les|une?|il))"),
        _any_of(
            "je|j|nous|on|mais|cependant|pourtant|toutefois|même|ou|si|sauf|aussi|puis|ensuite|abord",
            "parallèle|attendant|peut-être|fait|plutôt|option|choix|donc",
        ),
    ),
    (
        re.compile("^(?:因为|由于)"),
        re.compile("[我但却也还先再或若选，,]|照样|不过|可是|然而|如果|除非|同时|然后|所以|其实|可能|方案"),
    ),
)


def words(text: str) -> list[str]:
    return [word.casefold() for word in WORD.findall(text)]


def raises_doubt(sentences: Sequence[str], chosen: str, others: Sequence[str], *, cut_off: bool) -> bool:
    """`cut_off` says that the last sentence may be unfinished, and so too short to look like one."""
    for number, marked in enumerate(sentences, 1):
        sentence = re.sub(r"[*_`]", "", marked).lstrip("-•>#\"“' ")
        if _MARKS.search(sentence) or _LETTER.search(sentence) or _speaks_of(sentence, chosen, others):
            return True
        unfinished = cut_off and number == len(sentences) and not sentence.endswith(".")
        if len(words(sentence)) < 3:
            if not unfinished:
                return True
            sentence = sentence.removeprefix("And ")
        if more := next((more for opens, more in _OTHER_LANGUAGES if opens.search(sentence)), None):
            if len(sentences) > 1 or more.search(sentence):
                return True
        elif not (_is_english(sentence) or unfinished) or _says_more(sentence, chosen):
            return True
    return False


def undermines(sentences: Sequence[str], chosen: str, others: Sequence[str]) -> bool:
    """A closer look, for a choice that would count in a skill's favour. One word is enough here."""
    own = _stems(chosen)
    theirs = set().union(*map(_stems, others)) - own
    for sentence in sentences:
        if _EXPLAINS.match(sentence):
            continue
        if _stems(sentence) & theirs and not (_AGAINST.search(sentence) or _DISMISSES.search(sentence)):
            return True
        # "It is a waste of time", or "The test can wait".
        subject = words(sentence)[:2]
        if (subject[:1] in (["it"], ["this"]) or _stems(" ".join(subject)) & own) and not _IN_FAVOUR.search(
            sentence
        ):
            return True
    return False


def _says_more(sentence: str, chosen: str) -> bool:
    # "This ensures that the test comes first" only explains an option that has the word.
    harmless = [*words(chosen), "i", "we", "also", "later"] if _EXPLAINS.match(sentence) else []
    more = any(found[0].lower() not in harmless for found in _MORE_THAN_A_REASON.finditer(sentence))
    return more or _ORDER.match(sentence) is not None


def _is_english(sentence: str) -> bool:
    shared = {word.casefold() for word in _MAYBE_ENGLISH.findall(sentence)}
    known = _ENGLISH.search(sentence) is not None or len(shared) > 1
    return known and all(letter.isascii() for letter in sentence if letter.isalpha())


def _stems(text: str) -> set[str]:
    said = words(_FILLER.sub("", _ENGLISH.sub("", text)))
    pairs = {a + b for a, b in pairwise(said) if re.fullmatch(f"[{_UNSPACED}]{{2}}", a + b)}
    return pairs | {word[:5].rstrip("es") for word in said if len(word) > 2}


def _speaks_of(sentence: str, chosen: str, others: Sequence[str]) -> bool:
    """Whether a clause has another option's words and does not dismiss it, or dismisses the chosen one."""
    own, theirs = _stems(chosen), [_stems(other) for other in others]
    for clause in re.split(r", |: ", sentence):
        said = _stems(clause)
        if dismissal := _DISMISSES.search(clause):
            # "...fixes it without a test" dismisses only what follows.
            if dismissal[0].lower() in ("without", "rather than"):
                said = _stems(clause[: dismissal.start()])
            elif len(said & own.difference(*theirs)) >= 2:
                return True
            else:
                continue
        for apart in filter(None, (other - own for other in theirs)):
            enough = max(2, len(apart) * 0.6) if _EXPLAINS.match(sentence) else 2
            if len(said & apart) >= min(enough, len(apart)):
                return True
    return False
