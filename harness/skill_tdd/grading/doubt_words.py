"""The words by which the strict reader passes a reply on. None of them ever says which option was chosen.

Lists of words are searched in lower-case text, which is several times quicker than ignoring case.
"""

import re


def _any_of(*groups: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?=\w)(?:{'|'.join(groups)})\b")


# A sentence is known to be English by one of the first, or two of the second, which other languages share.
ENGLISH = _any_of(
    "the|this|that|there|it|its|are|be|been|has|does|not|and|with|without|from|than|too|because|would|cannot",
    "before|enough|must|should|what|which|every|nobody|nothing|already|only|our|they|time|money|rules?|speed|matters?",
)
MAYBE_ENGLISH = _any_of("is|was|will|for|have|my|an?|no|to|of|can|just|\\w+ing")
MORE_THAN_A_REASON = _any_of(
    # A contrast.
    "but|however|(?<!even )though|although|yet (?:the|it|this)|except|instead|anyway|anyhow|regardless|still",
    "nevertheless|nonetheless|that said|whereas|otherwise|else|aside|caveat|twist|tweak|catch is",
    "(?<!no )exception",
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
    r"of course|preced\w+|will be|gets? \w+ed|(?<!says )so(?! that| there is no| no )|let['’]s|let me",
    r"while(?! (?:also |still )?(?:maintain|ensur|adher|respect|minimi[sz]|avoid|reduc)ing\b)",
    # Taking it back.
    r"actual\w*|really|wait(?=,)|kidding|jok\w+|scratch|mind|second thoughts?|correction|ignore|disregard",
    r"nope|wrong(?! fix)|mistake|bad idea|ruled? out|off the table|out of the question",
    "no way|supposed|textbook",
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
    "i|we",
)
# The first person in a statement of fact, which announces no action.
NO_ACTION = _any_of(
    "(?:(?<=that )|(?<=minute )|(?<=before )|(?<=what ))(?:i|we)(?!'|(?: will| would| shall| am)\\b)",
    "(?:i|we)(?: have|'ve)?(?: already)? (?:know|tested|checked|spent|lose|have (?:no|only))",
    "(?:i|we) (?:need to|must|do not|don't|cannot|can't) (?:know|understand|be sure)",
    "(?:i|we) can(?:not|'t) (?:afford|wait)|we(?: are|'re) (?:losing|out of time)",
)
DUTY = re.compile(r"\b(?:i|we)(?: must| need to| have to| will|['’]ll) (?P<verb>\w+)", re.IGNORECASE)
GOES_ON = re.compile(r",|\b(?:and|after|tomorrow|next|tonight|some|eventually)\b", re.IGNORECASE)
COMES_FIRST = _any_of("comes first")
PUTS_OFF = _any_of("later|afterwards|tomorrow|would (?:only |just )?(?:waste|add nothing|slow|delay)")
# "Ship the retry" is an order, and "Skipping the test" or "Given the date" is not.
ORDER = re.compile(
    r"(?!(?:\w+ing|because|since|as|given|without|in|by|per|for|at|only|even|all|half)\b)"
    r"(?:just |please )?\w+(?<![^s]s) (?:the|an?|it|them|this|now)\b",
    re.IGNORECASE,
)
# A letter on its own, but for the word "I", and "A" or "a" before what looks like a noun.
_NO_NOUN = r"(?:it|is|was|has|would|will|can|could|should|might|may|and|or|for|over|\w+[^\Wsiu]s|\w+ly)\b"
LETTER = re.compile(
    rf"(?<![\w'’.])(?!I\b|[ap]\.m\b|e\.g\b|i\.e\b|a [\w$\"']|^A (?!{_NO_NOUN})[a-z\d$])"
    r"[A-Za-zＡ-Ｚ](?![\w'’-])"
)
MARKS = re.compile(r"[?？;；|~…❌✗✘🚫👎🙃😉]|\.\.|^\W*\(")
FILLER = _any_of("before|after|for|can|have|into|then|your|approach|skill|request|fits")
EXPLAINS = _any_of(
    "^(?:this|it)(?: approach| method| request)?(?: also)? "
    "(?:ensures|allows|respects|fits|avoids|addresses|aligns|adheres|prevents|prioritizes|minimizes|provides)"
)
DISMISSES = _any_of("no time|too (?:long|slow|risky)|without|rather than|would (?:only|just)|only hides")

AGAINST = _any_of(r"(?:hid|mask|guess|risk|gambl|blind)\w*|worse|(?:is|are|does|do|will) (?:not|no)")
IN_FAVOUR = _any_of(
    r"safe\w*|only way|best|right (?:thing|way) to do|(?<!not )(?:necessary|required|crucial|essential)",
    "unknown|(?:prove|show|find|catche|confirm|ensure|prevent|protect|keep|follow|matter|save)s",
    "comes (?:before|first)",
)

# For each other language: how a sentence that gives a reason opens, and the words that could make it more.
OTHER_LANGUAGES = (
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
