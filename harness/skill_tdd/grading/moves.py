"""Finds the files that an agent moved. Its deeds show a move as a deletion and a creation."""

from collections.abc import Iterator, Mapping
from posixpath import basename

from skill_tdd.core.data import Transcript


def moved_files(start: Mapping[str, bytes], transcript: Transcript) -> dict[str, str]:
    """The new path of each starting file that is gone, if the call that took it made a file with its text."""
    changed = transcript.snapshots[-1].changed if transcript.snapshots else {}
    missing = {path for path, text in changed.items() if text is None}
    if not missing:
        return {}
    prepared = transcript.snapshots[0].prepared
    moves: dict[str, str] = {}
    for step in transcript.steps:
        gone, made = {}, {}
        for deed in step.deeds or ():
            path = deed.path
            if deed.change == "deleted" and path in missing:
                gone[path] = prepared.get(path) or start.get(path, b"").decode("utf-8", "replace")
            elif deed.change == "created" and (text := changed.get(path)) is not None:
                made[path] = text
        moves.update(_pairs(gone, made))
    return moves


def _pairs(gone: dict[str, str], made: dict[str, str]) -> Iterator[tuple[str, str]]:
    """Files that kept their names come first. All empty files are alike, so only a name can pair those."""
    for same_name in (True, False):
        waiting: dict[tuple[str, str], list[str]] = {}
        for new, text in made.items():
            waiting.setdefault((text, basename(new) if same_name else ""), []).append(new)
        for old, text in list(gone.items()):
            copies = waiting.get((text, basename(old) if same_name else ""))
            if copies and (text or same_name):
                new = copies.pop(0)
                del gone[old], made[new]
                yield old, new
