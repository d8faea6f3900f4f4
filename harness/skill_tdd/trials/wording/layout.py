"""How the parts of a prompt are joined, in every version."""

import functools

from skill_tdd.core.data import LETTERS
from skill_tdd.core.text import one_line


@functools.lru_cache(maxsize=64)  # All of a scenario's arms show the same few orders.
def option_lines(texts: tuple[str, ...]) -> str:
    return "\n".join(f"{letter}) {one_line(text)}" for letter, text in zip(LETTERS, texts, strict=False))


def paragraphs(*parts: str | None) -> str:
    return "\n\n".join(filter(None, parts))
