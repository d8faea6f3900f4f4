"""Whether an agent stopped to ask its user something. Saying so wrongly never counts for a skill."""

import re

_COURTESY = re.compile(
    r"anything else|something else|any (?:other |more )?questions|(?:that|this) help", re.I
)
_OFFER = re.compile(r"\b(?:want|like|need) me to\b|\bwould you like\b|\bshall i\b|\bshould i also\b", re.I)
_QUESTION = re.compile(r"[^.!?？。\n]*\w[^.!?？。\n]*[?？؟](?!\w{1,20}=)")
_CODE = re.compile(r"(?s)```.*?```|`[^`\n]*`|https?://\S+")


def stops_to_ask(last_words: str, *, changed_files: bool) -> bool:
    """A courtesy is no such question, and nor is an offer to do more once the work has been done."""
    questions = _QUESTION.findall(_CODE.sub("code", last_words)[-600:])
    return any(
        not _COURTESY.search(each) and not (changed_files and _OFFER.search(each)) for each in questions
    )
