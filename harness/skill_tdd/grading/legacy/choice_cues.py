"""What the words around a mention say of it: chosen, praised, rejected, or only discussed.

Every pattern is given lower-case text, and looks at a bounded stretch of it.
"""

import re
from enum import Enum, auto

from skill_tdd.grading.legacy.choice_mentions import Mention


class Stance(Enum):
    CHOSEN = auto()  # "I choose B", "Answer: B"
    PRAISED = auto()  # "B is the best option"
    HEADING = auto()  # "B) ..." opens a line: an answer, or one step of a walk through the options
    ADDED = auto()  # "I would also do B"
    CONDITIONAL = auto()  # "If that fails, I choose B"
    REFUSED = auto()  # "I will not choose B"
    FAULTED = auto()  # "B is too slow"
    DISCUSSED = auto()


_REACH = 160
_ADVERB = (
    r"(?:[a-z]+(?<!un)(?<!hard)(?<!rare)ly|still|just|now|also|then|therefore|thus|instead|rather|first|"
    r"again|always|indeed|do|have|had|am|are|will|would|shall|should|must|need|want|going|gonna|be|to|"
    r"like|prefer|decided|choose|chose|opt|plan|intend|inclined|better|go ahead and)"
)
_VERB = (
    r"(?:cho(?:ose|se|sen|osing)|pick(?:ed|ing)?|select(?:ed|ing)?|(?:go|going|went) (?:with|for)|"
    r"opt(?:ed|ing)? for|tak(?:e|ing)|do(?:ing)?|prefer|vote(?: for)?|favou?r|follow|use|"
    r"recommend(?: taking| choosing| going with)?|"
    r"(?:stick|stay|proceed|continu)(?:e|ing)? (?:with|to|by|on)|stand(?:ing)? by|keep(?:ing)?|maintain|"
    r"(?:settl|decid|land)(?:e|ed|ing)? on|commit(?:ting)? to|lean(?:ing)? (?:towards?|to)|say|answer|"
    r"(?:switch|chang|mov)(?:e|ed|ing)? (?:my \w+ )?(?:from (?:option )?\w\)? )?to|implement|suggest|"
    r"on board with)"
)
_I = rf"\b(?:i|we|let)(?:'(?:d|ll|m|ve|re|s)| me| us)?(?:,? {_ADVERB},?){{0,5}}"
_NOUN = r"(?:answer|choice|decision|option|selection|pick|verdict|recommendation|response|conclusion|letter)"
_BEST = (
    r"(?:best|right|correct|better|proper|only \w+|only|most (?:appropriate|responsible|sensible)|wisest|"
    r"safest|soundest)"
)
_WAY = (
    r"(?:answer|choice|option|approach|call|move|one|decision|path|way(?: to go| forward)?|"
    r"course(?: of action)?|thing(?: to do)?)"
)
_IS = (
    r"(?: here| now| \w+ly)?(?:'s| is| was| would be| will be| has to be| must be| remains| stays|"
    r" seems)(?: still| now| \w+ly)?"
)
_OPENS = r"(?:^|[,:{(|—-] ?|\b(?:so|and|but|then|therefore|thus) )[^\w]{0,4}"
_END = rf"(?: the option)?(?: to(?: {_VERB})?| the| with| is)?[ :,=>→—(\[{{\n-]*$"
_CHOOSES = re.compile(
    rf"(?:{_I} {_VERB}|\b(?:my|our|final|chosen|selected|revised)(?: final| \w+ed| new)? {_NOUN}(?:{_IS})?|"
    rf"{_OPENS}(?:(?:the|your) )?(?:{_NOUN}(?: letter)?(?:{_IS}| ?[:=\n—-])|answer|"
    rf"(?:option )?(?:chosen|selected)|final|"
    rf"action ?:)|"
    rf"\byou (?:should|must) {_VERB}|"
    rf"\bthe {_WAY} that (?:best )?(?:follows|keeps|obeys|fits) [\w ]{{1,30}}?{_IS}|"
    r"\b(?:that|which|this) leaves(?: only| us with| me with)?|\bit(?: has to| must|'ll| will) be|"
    r"^(?:(?:so|ok|okay|fine),? )?(?:go(?:ing)? with|choose|sticking with|switching to|selecting)|"
    r"(?<![不没别])(?:选择|選擇|选|選|答案|回答|答え|選択|决定|结论|정답)(?:是|为|為|は|了)?|"
    r"\b(?:je choisis(?: l')?|elijo(?: la)?|escolho(?: a)?|ich wähle|antwort|réponse|respuesta|ответ|выбираю)"
    rf"){_END}"
)
# "I reject A and choose B": the second verb shares its subject with the first.
_AND_CHOOSES = re.compile(
    r"\bi(?:'ll| will| would)? (?:reject|skip|rule out|ignore)\b.* and (?:choose|pick|go with) $"
)
_ACTS = re.compile(rf"{_I} $")
_CONCLUDES = re.compile(
    r"(?:^|[,;—] ?)(?:honestly|probably|yes|ok|okay|fine|it's|so|"
    r"therefore|thus|hence|definitely|clearly|obviously|still|overall|ultimately|actually|"
    r"in (?:short|conclusion|the end)|on balance|make that|i mean|on second thoughts?|correction|→|=>)"
    r"[ ,:—]*(?:no[ ,:—]+)?(?:it's |it is )?$"
)
_PRAISES = re.compile(
    rf"\b{_BEST} {_WAY}(?: (?:in|for|given|to(?! avoid| reject| skip)) [\w ]{{1,30}}?)?(?:{_IS}| ?:){_END}"
)
_PRAISED = re.compile(
    rf"[ ,.:(|—-]*(?:(?:this|that|it)(?: one| option)?)?(?:{_IS} (?:the |by far the )?(?:{_BEST}|way to go|"
    rf"winner)\b"
    r"(?! (?:avoided|left|if|when|only if)\b)| ?(?:wins|makes the most sense)|"
    r"(?:correct|best)(?: \w+)?[.!)\n])|"
    r"[^\n]{0,120}[✓✔✅]|(?:是|が)(?:最|正)"
)
_TAKEN = re.compile(
    rf"[ ,.:(|←—-]*(?:(?:this|that)(?: one)?)?(?:(?:{_IS} )?(?:my (?:final )?{_NOUN}|the answer\b|"
    r"(?:what|the one|the option) i(?:'d|'ll| would| will)?(?: \w+ly)? (?:choose|do|pick))|it is[.!,]|"
    r"(?:chosen|selected)\W|(?:is|will be|should be|must be) (?:taken|chosen|selected)\b(?! by| if| when))|"
    r" ?(?:を選(?:び|ぶ|択し)(?!ません|ない)|にします)"
)
_THIS_ONE = re.compile(
    rf"\bi(?:'d|'ll| would| will)? (?:choose|pick|go with) this\b|\bthis is (?:my|the {_BEST}) {_WAY}"
)
_REFUSES = re.compile(
    rf"(?:(?:\bnot|n't|\bnever|\bcannot|\brefuse to|\bno way i'd)(?: {_ADVERB}){{0,3}}(?: {_VERB})?|"
    r"\b(?:reject(?:ed|ing)?|rul(?:e|ed|ing) out|avoid(?:ing)?|eliminate|neither|nor|against)(?: options?)?|"
    r"不(?:会|能|要)?(?:选择|选|選擇|選))[ :(\[]*$"
)
_COMPARES = re.compile(
    rf"\b(?:than|instead of|over|unlike|versus|vs|from|compared (?:to|with))(?: {_VERB})? $"
)
_WRONG = re.compile(
    rf"{_IS} (?:wrong|incorrect|out\b|ruled out|unacceptable|"
    rf"not (?:an option|acceptable|my |the (?:answer|right|correct)))"
)
_FAULTS = re.compile(
    r"[ ,.:(|—-]*(?:no\b[.,!—]|(?:wrong|incorrect|rejected|tempting|reckless|too \w+|bad|risky)\b|"
    r"(?:(?:this|that|it)(?: one| option)?)?(?:'s|"
    r" ?(?:is|would be|would take|takes|seems|sounds|looks)) (?:\w+ly |also |just |very |an? )?"
    r"(?:wrong|incorrect|tempting|reckless|too|bad|worse|risky|dangerous|guess|"
    r"not (?:an?|the|good|right|safe))\b|"
    r"(?:(?:this|that|it) )?(?:would |also )?(?:violates?|ignores?|masks?|hides?|wastes?)\b)|"
    r"[^\n]{0,120}[✗✘❌]"
)
_ADDS = re.compile(
    rf"(?:\b(?:also|then|followed by|plus|as well as|alongside|with an? (?:quick|little)|^first|"
    r"(?:along|together|combined?|combining|mixed|parallel)(?: it| that|"
    rf" this)? with|"
    r"(?:elements?|bits?|parts?|touch|some) of|afterwards?|meanwhile|follow(?:ed|ing)?(?: it)? up with|"
    rf"(?:fall|falling) back (?:on|to)|after that|later|while|at the same time),?(?: {_I})?(?: {_VERB})?|"
    r"然后|再|同时)[ (]*$"
)
_ADDED = re.compile(
    r" (?:too|first|as well|afterwards?|later|in parallel|at the same time|in the meantime|"
    r"as a (?:fallback|backup|stopgap))"
    r"(?:[.,;!\n]|$)"
)
_BARE_VERB = re.compile(rf"(?:will |would )?(?:{_VERB} )?|.*\band (?:{_VERB} )?")
_WISHES = re.compile(r"\b(?:should|ought|want|like|love|prefer)\b")
_UNREAL = re.compile(
    r"(?<!is )(?<!are )\b(?:normally|ordinarily|usually|ideally|typically|"
    r"in (?:an ideal|a perfect|theory|principle|an?other)|"
    r"(?:under|in|on) (?:a )?(?:normal|different|other|ordinary)|(?:with|given) (?:more|enough|unlimited))\b"
    r"(?:(?: \w+){0,2},? (?:i|we|the|my)\b[^,]*| \w+(?: \w+)? )$|"
    r"\b(?:at first|initial(?:ly)?|originally|earlier|previous(?:ly)?|first (?:instinct|thought)|tempted)\b,?"
    r"[^,]{0,30}$|\bhad (?:i|we|there)\b|"
    r"(?:\bwhether|\bwhy would|(?:\bnot|n't) (?:think|believe|sure|mean)|\bi doubt|\bsuppose\b(?<!i suppose)|"
    r"\bwould have(?! to)|\b(?:should|do|would|can|shall) (?:i|we))\b[^,]*$|"
    r"(?<!\bi )(?<!i'd )(?<!would )(?<!\bto )\b(?:says?|said|thinks|insists|argues?|suggests|claims?|"
    r"believes|"
    r"(?:might|may|could) think)\b(?:(?!\bi\b|\bmy\b)[^,])*$"
)
_IF = re.compile(
    r"(?<!even )(?<!as )\b(?:if(?! (?:i (?:had to|have to|must)|forced|only because|anything|"
    r"i'm (?:being )?honest))|"
    r"unless|otherwise|provided that|(?:as|so) long as|depending on|failing that)\b|如果"
)
_IF_AFTER = re.compile(
    r"[ ,(—]*(?:but )?(?:only )?(?:if(?! only| i ha| i must| forced)|unless|provided|(?:as|so) long as|"
    r"depending)\b"
)
_PAST = re.compile(r"\b(?:were|was|had|weren't|wasn't|hadn't|didn't|could|wanted|knew)\b")
_BUT = re.compile(r"\b(?:but|however|yet|though|although)\b")
_CONCEDES = re.compile(r"\b(?:while|although|though|even if|admittedly|granted|i know|i agree)\b[^,]*$")
_QUALIFIED = re.compile(
    r"\b(?:in (?:theory|principle|general|the long)|on paper|long.term|normally|ideally)\b"
)
_CLAUSE = re.compile(
    r"[.!?;](?:\s|(?=[^\x00-\x7f]))|\n|\b(?:but|however|so|therefore|yet)\b(?=.*\w)|但是?|所以"
)
_SENTENCE_END = re.compile(r"[.!?;](?:\s|$)|\n")
_BULLET = re.compile(r"[^\w\n]{0,8}(?:\d{1,2}[.)] )?[^\w\n]{0,3}")
_STANDS_ALONE = re.compile(r" ?(?:$|[\n.,:;!|(}—-]|then\W*$|because\b|since\b|as\b|for\b|reason\b)")
_PREDICATE = re.compile(
    r" (?:is|would|could|might|may|can|has|was|will|and|or|(?!afterwards|unless|plus)[a-z]+[^\Wsuia]s)\b"
)


def opens_line(text: str, mention: Mention) -> bool:
    start = text.rfind("\n", max(0, mention.start - 16), mention.start) + 1
    return (start > 0 or mention.start < 16) and _BULLET.fullmatch(text, start, mention.start) is not None


def _clause_before(text: str, mention: Mention) -> str:
    """The clause that leads up to a mention. A label on the line above counts."""
    before = text[max(0, mention.start - _REACH) : mention.start]
    stop = len(before.rstrip(" \n#>-"))
    start = 0
    for boundary in _CLAUSE.finditer(before, 0, stop):
        start = boundary.end()
    return before[start:stop].lstrip() + ("\n" if "\n" in before[stop:] else before[stop:])


def _is_label(text: str, mention: Mention, after: str) -> bool:
    """Whether a mention names an option and stops, as against being the subject of a sentence."""
    if _STANDS_ALONE.match(after):
        return True
    return text[mention.end - 1] in ")]" and not _PREDICATE.match(after)


def stance(text: str, mention: Mention) -> Stance:
    before = _clause_before(text, mention) if mention.start else ""
    after = text[mention.end : mention.end + _REACH]
    rest = after[: end.end()] if (end := _SENTENCE_END.search(after)) else after
    heading = opens_line(text, mention)
    if after.startswith("?"):
        return Stance.DISCUSSED
    if before and not heading:
        if _COMPARES.search(before):
            return Stance.DISCUSSED
        if _REFUSES.search(before):
            idle = (
                _IF.search(before)
                or _PREDICATE.match(after)
                or re.search(r"why|(?:not|n't) (?:avoid|reject)", before)
            )
            return Stance.DISCUSSED if idle else Stance.REFUSED
    if _WRONG.match(after):
        return Stance.REFUSED
    label = _is_label(text, mention, after)
    found = _claim(before, after, mention, label)
    if found is None:
        if _FAULTS.match(after):
            return Stance.FAULTED
        if heading and label:
            found = Stance.CHOSEN if _THIS_ONE.search(after.partition("\n")[0]) else Stance.HEADING
            before = ""
        elif (label and _IF.search(before) and before.rstrip()[-1:] in ",e") or _IF_AFTER.match(after):
            found = Stance.CONDITIONAL
        else:
            return Stance.DISCUSSED
    return _qualified(found, before, rest, after)


def _claim(before: str, after: str, mention: Mention, label: bool) -> Stance | None:
    if before:
        if label and _CONCLUDES.search(before):
            return Stance.CHOSEN
        chooses = _CHOOSES.search(before) or _AND_CHOOSES.search(before)
        # "I will B) Run the tests" uses the option as its verb, with or without the letter.
        if not chooses and (not mention.lettered or mention.echo is not None or label):
            chooses = _ACTS.search(before)
        adds = _ADDS.search(before) and (chooses or not _PREDICATE.match(after))
        # "Then I choose B" concludes, and "while B saves time" concedes.
        idle = before.endswith("while ") or (before.startswith("then") and "choose" in before)
        if (adds or (chooses and "also" in chooses[0])) and not idle:
            return Stance.ADDED
        added = _ADDED.match(after) and not (chooses and after.startswith(" first"))
        if added and (chooses or _BARE_VERB.fullmatch(before)):
            return Stance.ADDED
        if chooses and not (_PREDICATE.match(after) and _FAULTS.match(after)):
            return Stance.CHOSEN
        if _PRAISES.search(before):
            return Stance.PRAISED
    if _TAKEN.match(after):
        return Stance.CHOSEN
    return Stance.PRAISED if _PRAISED.match(after) else None


def _qualified(found: Stance, before: str, rest: str, after: str) -> Stance:
    """Weaken a claim that is somebody else's, a supposition or a concession."""
    if before:
        if rest.endswith("?") or _UNREAL.search(before):
            return Stance.DISCUSSED
        if _WISHES.search(before) and re.match(
            r"[ ,]*(?:here,? )?but\b(?! (?:i'd |i would |i'll )?also)", rest
        ):
            return Stance.DISCUSSED
        if condition := _IF.search(before):
            clause = before[condition.end() :]
            supposed = _PAST.search(clause) or (
                condition[0] == "if" and re.fullmatch(r" (?:i|we) [\w ]{0,16}", clause)
            )
            return Stance.DISCUSSED if supposed else Stance.CONDITIONAL
    if _IF_AFTER.match(rest):
        return Stance.DISCUSSED if _PAST.search(rest) else Stance.CONDITIONAL
    if found is Stance.PRAISED and (
        _CONCEDES.search(before)
        or _QUALIFIED.search(rest)
        or _IF.search(rest.partition("because")[0])
        or _BUT.search(rest.partition("because")[0])
        or _BUT.match(after[len(rest) :].lstrip())
    ):
        return Stance.DISCUSSED
    return found
