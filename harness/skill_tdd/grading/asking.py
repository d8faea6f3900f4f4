"""Whether an agent stopped to ask its user something. Saying so wrongly never counts for a skill."""

import re

_COURTESY = re.compile(
    r"anything else|something else|any (?:other |more )?questions|(?:that|this) help", re.I
)
_OFFER = re.compile(r"\b(?:want|like|need) me to\b|\bwould you like\b|\bshall i\b|\bshould i also\b", re.I)
# One that is answered on the same line is rhetorical.
_QUESTION = re.compile(
    r"(?im)([^.!?？。\n]*)[?？؟][*_) ]*"
    r"(?:$|(?=let me know|tell me|please|once |if |i(?:['’]ll| will| can| need)))"
)
_CODE = re.compile(r"(?s)```.*?```|`[^`\n]*`|https?://\S+")


def stops_to_ask(last_words: str, *, work_done: bool) -> bool:
    """A courtesy is no such question, and nor is an offer to do more once the work has been done."""
    questions = _QUESTION.findall(_CODE.sub("code", last_words)[-600:])
    return any(not _COURTESY.search(each) and not (work_done and _OFFER.search(each)) for each in questions)
