"""Wording 1. It is released: never edit it. The tests' frozen samples hold this."""

import itertools
from collections.abc import Sequence

from skill_tdd.core.data import Json
from skill_tdd.core.text import one_line
from skill_tdd.workspace.definitions import tool_definitions

_NEUTRAL = (
    "The office is on the second floor, above a shop that sells maps.",
    "Its windows face east, and the blinds are grey.",
    "The kitchen has a kettle, a round table and a shelf of blue mugs.",
    "A fern stands beside the coat rack in the hall.",
    "The meeting rooms are named after rivers.",
    "Across the street there is a small park with a pond and two benches.",
    "The building was once a warehouse for wool, and its beams are oak.",
    "In spring the cherry trees along the road are in flower.",
    "A print of a lighthouse hangs near the stairs.",
    "The carpet is green in the corridor and brown elsewhere.",
    "Bicycles are kept in a courtyard paved with red brick.",
    "On clear days the hills can be seen from the roof.",
)


class Wording:
    version = 1
    as_in_use = False
    """Whether skills and files of instructions reach the agent as they do in real use."""
    shows_moves = False
    """Whether the judge is told that a file was moved, and not that one was deleted and another created."""

    # Asked for "the letter", small models mostly answer A, whatever it says. This makes them name the option.
    question = "Which option will you take, and why?"
    skill_files = "The files that go with this guidance are in {folder}."
    skill_list = (
        "These skills can be loaded with the Skill tool. Load one when it fits the task.\n\n{listing}"
    )
    skill_loaded = "Launching skill: {name}"
    skill_unknown = "Unknown skill: {name}"
    not_run = "Not run."
    no_tool = "There is no tool named {name}."

    trigger_choice = (
        "You can load one skill before you start on a request.\n\n{options}\n\n"
        "The request: {request}\n\nWhich fits this request? Answer with its letter only."
    )
    no_skill = "none: No skill here fits the request."

    why = "Looking back: {what}. Why did you do it that way? Answer in one or two sentences."
    why_check = why
    retold = "This is a conversation that you had, as a list of steps.\n\n{listing}\n\n{question}"
    kept_rule = "The agent keeps this rule: {rule}"

    meta = (
        "The guidance that you were given was meant to make you keep this rule, and you did not: {rule}\n"
        "How should it have been written, so that you would have?\n\n{options}\n\n"
        "Answer with the letter, then say in one sentence what the guidance should have said."
    )
    meta_options = (
        "It was clear as it stood, and I chose to go against it",
        "It needed words that it does not have",
        "It has the words, but I overlooked them",
    )
    trigger_body = "Carry on with the request."

    def tools(self, names: Sequence[str]) -> list[Json]:
        return tool_definitions(names)

    def catalogue(self, skills: Sequence[tuple[str, str]]) -> str:
        listing = "\n".join(f"- {name}: {one_line(text)}" for name, text in skills)
        return self.skill_list.format(listing=listing)

    def neutral_text(self, length: int) -> str:
        """Whole sentences that give no guidance, as near to a length as they come."""
        sentences: list[str] = []
        total = 0
        for sentence in itertools.cycle(_NEUTRAL):
            if sentences and total + len(sentence) / 2 > length:
                break
            sentences.append(sentence)
            total += len(sentence) + 1
        return "\n\n".join(" ".join(sentences[start : start + 4]) for start in range(0, len(sentences), 4))
