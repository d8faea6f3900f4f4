"""Keeping the skill and the expected answer out of what RED sees, whichever format a test came in."""

import re

from skill_tdd.importers.found import Draft, Found, Note
from skill_tdd.importers.own_files import OwnFiles
from skill_tdd.skills.document import parse_skill
from skill_tdd.text import one_line, unix_lines

_ANSWERS = re.compile(
    r"(?:^|/)(?:expected|golden|answer[-_]key|(?:answer|solution)s?\.(?:md|txt)$|graders/|evals\.json)",
    re.IGNORECASE,
)
_ANY_SKILL = re.compile(r"\bskill\b|\bskills/|スキル|技能|스킬", re.IGNORECASE)
_GRANT = re.compile(
    r"(?:\W*(?:important|critical\W+instruction|note)\b)?"
    r"\W*(?:you have (?:access to|the|an?)|use|load|read|invoke)\b"
    r"(?:[^.!?,]{0,60}\b(?:skill|available .*skills)\b(?: (?:loaded|available|first))?|"
    r"[^.!?,]{0,60}\bskills/\S+)\W*",
    re.IGNORECASE,
)
_SENTENCE = re.compile(r"(?:[^.!?。\n]|[.!?](?![ \n]|\Z))+[.!?。]? *")


def clear_baseline(draft: Draft, own: OwnFiles, found: Found) -> None:
    def note(message: str, line: int | None = None) -> None:
        found.notes.append(Note(draft.path, line or draft.line, message))

    story = draft.data["situation"]
    source = draft.path.read_bytes()
    for name, content in list(draft.files.items()):
        if own.holds(name, content):
            note(
                f"{name} is the skill's own file, so it is left out of the workspace, where RED could read it"
            )
        elif content == source or (_ANSWERS.search(name) and name.rpartition("/")[2] not in story):
            note(f"{name} may hold the expected answer, so it is left out of the workspace")
        else:
            continue
        del draft.files[name]
    for file in own.skill_files:
        skill = parse_skill(file.read_text("utf-8", "replace").replace("\0", ""), file)
        for text in (skill.text.strip(), skill.body):
            if len(text) > 20 and text in unix_lines(story):
                story = unix_lines(story).replace(text, "")
                note("the skill's text is left out of the prompt")
    reference = _reference(own.name)

    def cleared(sentence: re.Match[str]) -> str:
        rest = _without_skill(sentence[0], own.name)
        if rest != sentence[0]:
            message = f"RED must not know of the skill, so it is cut from: {one_line(sentence[0], 110)}"
            note(message, _line_of(sentence[0], source))
        return rest

    story = re.sub(r"\n{3,}", "\n\n", _SENTENCE.sub(cleared, story)).strip()
    if story != draft.data["situation"]:
        draft.data["situation"] = re.sub(r" +(?=\n\n)", "", story) or draft.data["situation"]

    def renamed(match: re.Match[str]) -> str:
        around = one_line(match.string[max(0, match.start() - 40) : match.end() + 40])
        note(f"'guide' now stands for the skill; reword the prompt, or RED is no baseline: {around}")
        return "the guide" if "/" in match[0] else "guide"

    draft.data["situation"] = re.sub(f"(?i){reference}", renamed, draft.data["situation"])
    if draft.options:
        draft.data["options"] = [re.sub(f"(?i){reference}", renamed, option) for option in draft.options]
    seen = "\n".join([draft.data["situation"], *draft.options])
    spelt = "[ -]".join(map(re.escape, own.name.split("-")))
    if not story:
        draft.doubts.append(draft.note("the prompt does nothing but call for the skill"))
    elif word := re.search(rf"(?i)\b{spelt}\b", seen):
        note(f"the prompt says {word[0]!r}; reword it if that means the skill, which RED must not know of")
    elif _ANY_SKILL.search(seen):
        note("the prompt speaks of a skill, which RED must not know of; reword it")
    patterns = [check.get("answer", {}).get("match") for check in draft.data.get("checks", ())]
    if patterns and all(pattern and re.search(pattern, seen) for pattern in patterns):
        note("the prompt itself passes every check, so it may hold the expected answer; reword one of them")
    checks = str(draft.data.get("checks", "")).replace("\\", "")
    if re.search(f"(?i){reference}", checks) or ("-" in own.name and own.name in checks):
        note("a check asks for the skill by name, so RED always fails it; check the behaviour instead")


def _line_of(sentence: str, source: bytes) -> int | None:
    at = source.find(sentence.strip().encode("utf-8", "replace"))
    return source.count(b"\n", 0, at) + 1 if at >= 0 else None


def _reference(name: str) -> str:
    """The skill by its path, or as "NAME skill". A name may also be an ordinary word."""
    word = rf"(?:[\w-]{{1,40}}:)?{re.escape(name)}(?![\w-])"
    spaced = "[ -]".join(map(re.escape, name.split("-")))
    forms = [
        rf"[\w./~-]{{0,200}}skills/(?:[\w-]+/)?{word}(?:/(?:[\w./-]*\w)?)?",
        rf"[\w./~-]{{0,200}}{word}/SKILL\.md",
        rf"(?:[\w-]+:)?{spaced}[`*\"']* skill\b",
        rf"skill:? [`*\"']*{word}",
        *([word] if name.endswith("-skill") else []),
    ]
    either = "|".join(forms)
    return rf"(?<![A-Za-z0-9/-])(?:`(?:{either})`|`(?={spaced}`)(?:{either})|{either})"


def _without_skill(sentence: str, name: str) -> str:
    """The sentence less the words that hand over the skill. If they cannot be cut cleanly, it stays whole."""
    if _GRANT.fullmatch(sentence) and not re.search(
        r"(?i)\b(?:to|and) (?!(?:the|an?|skills?)\b)\w", sentence.lower().replace("access to", "")
    ):
        return ""
    if name.lower()[:3] not in sentence.lower():
        return sentence
    if re.fullmatch(rf"(?i)\W*you have access to\W+{re.escape(name)}\W*", sentence):
        return ""
    path = _reference(name)
    command = rf"`?{'[/$]?' if '-' in name else '[/$]'}(?:[\w-]+:)?{re.escape(name)}(?![\w/-]|\.\w)`?"
    reference = f"(?:{path}|{command})"
    if not re.search(reference, sentence, re.IGNORECASE):
        return sentence
    skill = rf"(?:(?:the|your|our) )?(?:skill (?:in|at|from) )?{reference}(?: (?:in|at|from) {reference})?"
    verb = r"(?:use|using|open|read|load|invoke|run|follow|following|apply|consult|with|per|according to)"
    joint = r"(?: first)?(?:,? (?:and then|then|and|to)\b|[,:.]|$)"
    leading = (
        rf"(?:[^:\n]{{1,30}}:\**\s)?(?:(?:please|first),? )?(?:{verb} {skill}{joint}|(?=[/$]){reference})\s*"
    )
    if lead := re.match(leading, sentence, re.IGNORECASE):
        rest = sentence[lead.end() :]
        return rest[:1].upper() + rest[1:]
    rest = re.sub(rf"(?i),? (?:(?:by|and) )?{verb} {skill}(?=[,.!?]|\s*$)", "", sentence)
    # In another language, a short sentence with the skill's path only offers it.
    bare = re.sub(reference, "", sentence, flags=re.IGNORECASE)
    offers = "skills/" in sentence and len(bare) < 40 and not re.search(r"(?i)\b(?:the|is|in|to|and)\b", bare)
    return "" if offers else rest
