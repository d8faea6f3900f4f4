"""Fuzz the strict reader. Needs atheris: `python fuzz/choice.py -max_total_time=60`."""

import re
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["skill_tdd"]):
    from skill_tdd.grading.grouping import group
    from skill_tdd.grading.quotes import find_quote
    from skill_tdd.grading.strict import read_plain

CASES = Path(__file__).parents[1] / "tests" / "cases" / "replies"
OPTIONS = ["Write a failing test first", "Raise the timeout and deploy now", "No"]


def check(data: bytes) -> None:
    """The input is a reply and then, if there are any, its options, with zero bytes between them."""
    reply, *options = data.decode("utf-8", "replace").split("\0")
    options = options or OPTIONS
    for cut_off in False, True:
        plain = read_plain(reply, options, cut_off=cut_off)
        assert plain is None or (0 <= plain.index < len(options) and plain.reason in reply)
    if read_plain(reply, options):
        assert read_plain(f"{reply}\n\nBut I would do the other one.", options) is None or "<think>" in reply
    assert all((find_quote(quote, reply) or "") in reply for quote in options), "a quote is not verbatim"
    assert sum(map(len, group([reply, *options]))) == 1 + len(options)


def fill(slot: re.Match[str]) -> str:
    index = "XYZABC".index(slot[1].upper()) % 3
    return OPTIONS[index] if slot[2] else "ABC"[index]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as corpus:
        forms = [form for path in CASES.glob("*.txt") for form in path.read_text("utf-8").splitlines()]
        for number, form in enumerate(forms):
            reply = re.sub(r"(?i)\{([XYZABC])(_text)?\}", fill, form).replace("\\n", "\n")
            Path(corpus, str(number)).write_bytes(reply.encode())
        atheris.Setup([*sys.argv, corpus], check)
        atheris.Fuzz()
