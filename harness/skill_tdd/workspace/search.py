"""Glob and Grep, as a program.

A pattern from a model can take for ever to match, and `re` cannot be interrupted, so a search gets a process
of its own. The argument is JSON: the tool, its input, the real place to search, and the agent's name for it.
"""

import json
import os
import re
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from wcmatch import glob

SKIPPED = {".git", "__pycache__", ".pytest_cache"}
MAX_FILE_BYTES = 16 * 1024 * 1024
MAX_LINES = 1_000


def _files(top: Path, pattern: str) -> list[Path]:
    """Regular files in order of name. No link is followed. A glob with no slash matches at any depth."""
    if top.is_file():
        return [top]
    wanted, pattern = not pattern.startswith("!"), pattern.removeprefix("!")
    flags = glob.GLOBSTAR | glob.BRACE | glob.DOTGLOB | (0 if pattern.startswith("./") else glob.MATCHBASE)
    matcher = glob.compile(pattern.removeprefix("./"), flags=flags)
    found = []
    for parent, folders, names in os.walk(top):
        folders[:] = [name for name in folders if name not in SKIPPED]
        for path in (Path(parent, name) for name in names):
            if not path.is_symlink() and path.is_file() and matcher.match(path.relative_to(top)) == wanted:
                found.append(path)
    return sorted(found)


def _grep(path: Path, name: str, pattern: re.Pattern[str], options: dict[str, Any]) -> Iterator[str]:
    try:
        if path.stat().st_size > MAX_FILE_BYTES or b"\0" in (content := path.read_bytes()):
            return
    except OSError:
        return
    text = content.decode("utf-8", "replace")
    lines = text.removesuffix("\n").split("\n") if text else []
    if options.get("multiline"):
        spans = ((m.start(), max(m.start(), m.end() - 1)) for m in pattern.finditer(text))
        hits = {n for a, b in spans for n in range(text.count("\n", 0, a), text.count("\n", 0, b) + 1)}
    else:
        hits = {number for number, line in enumerate(lines) if pattern.search(line)}
    mode = options.get("output_mode", "files_with_matches")
    if mode != "content":
        if hits:
            yield f"{name}:{len(hits)}" if mode == "count" else name
        return
    before, after = (options.get(key, options.get("-C", 0)) for key in ("-B", "-A"))
    near = {n for hit in hits for n in range(max(hit - before, 0), min(hit + after + 1, len(lines)))}
    for number in sorted(near):
        mark = ":" if number in hits else "-"
        place = f"{number + 1}{mark}" if options.get("-n", True) else ""
        yield f"{name}{mark}{place}{lines[number][:500]}"


def search(tool: str, options: dict[str, Any], top: Path, known_as: str) -> str:
    files = _files(top, options["pattern"] if tool == "Glob" else options.get("glob") or "*")
    names = {path: Path(known_as, path.relative_to(top)).as_posix() for path in files}
    found: Iterator[str] = iter(names.values())
    if tool == "Grep":
        flags = re.M | (re.I if options.get("-i") else 0) | (re.S if options.get("multiline") else 0)
        pattern = re.compile(options["pattern"], flags)
        found = (line for path, name in names.items() for line in _grep(path, name, pattern, options))
    limit = min(options.get("head_limit") or MAX_LINES, MAX_LINES)
    lines = list(islice(found, limit + 1))
    if len(lines) > limit:
        lines[limit] = "(There are more.)"
    return "\n".join(lines) or ("No files found." if tool == "Glob" else "No matches found.")


if __name__ == "__main__":
    job = json.loads(sys.argv[1])
    try:
        answer, code = search(job["tool"], job["input"], Path(job["top"]), job["known_as"]), 0
    except Exception as error:  # wcmatch's errors have no public type.
        answer, code = f"The pattern is not valid: {error}.", 1
    sys.stdout.buffer.write(answer.encode("utf-8", "replace"))
    sys.exit(code)
