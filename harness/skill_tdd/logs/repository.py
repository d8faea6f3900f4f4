"""The repository's files as they were when a log began."""

import subprocess
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from skill_tdd.logs.model import Log


@dataclass(frozen=True)
class Revision:
    folder: Path
    commit: str
    doubt: str
    """Why this may not be what the agent had. Empty if the log names the commit."""

    def listing(self) -> dict[str, tuple[str, int]]:
        """Each regular file below the folder, with its object's id and its size."""
        files = {}
        for entry in filter(None, _text(self.folder, "ls-tree", "-rlz", self.commit).split("\0")):
            facts, _, name = entry.partition("\t")
            mode, _, blob, size = facts.split()
            if mode.startswith("100") and size.isdigit():
                files[name] = blob, int(size)
        return files

    def read(self, blob: str) -> bytes:
        return _git(self.folder, "cat-file", "blob", blob)


def revision_for(log: Log, project_root: Path, mentioned: Collection[str]) -> Revision | None:
    """In the log's own folder, or else in this project if that has the log's commit or one of its files."""
    for folder in ([Path(log.folder)] if log.folder else []) + [project_root]:
        if log.commit and (commit := _commit(folder, log.commit)):
            return Revision(folder, commit, "")
        if tip := _commit(folder, f"refs/heads/{log.branch}") or _commit(folder, "HEAD"):
            started = next((event.time for event in log.events if event.time), "")
            earlier = started and _text(folder, "rev-list", "-1", f"--before={started}", tip).strip()
            doubt = "the last before the log began" if earlier else "which may be newer than the log"
            found = Revision(folder, earlier or tip, doubt)
            if str(folder) == log.folder or found.listing().keys() & set(mentioned):
                return found
    return None


def _commit(folder: Path, name: str) -> str:
    return _text(folder, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}").strip()


def _text(folder: Path, *arguments: str) -> str:
    return _git(folder, *arguments).decode("utf-8", "replace")


def _git(folder: Path, *arguments: str) -> bytes:
    try:
        done = subprocess.run(["git", "-C", str(folder), *arguments], capture_output=True, check=False)
    except (OSError, ValueError):
        return b""
    return b"" if done.returncode else done.stdout
