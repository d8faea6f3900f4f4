"""Where cassettes lie below `recordings/<skill>/`."""

import os
import re
from pathlib import Path

from skill_tdd.core.files.names import normal

# An underscore keeps these apart from scenarios' folders.
KEPT = "_kept"
EXPERIMENTS = "_experiments"
OUTPUTS = ".files"
UNFINISHED = ".unfinished"

_RUN = re.compile(r"(.+)-([1-9]\d*)")


def trial_name(stem: str, run: int) -> str:
    return f"{stem}-{run}.json"


def recorded_runs(folder: Path, stem: str, suffix: str = ".json") -> list[int]:
    """The runs of one arm that have such a file, current or not."""
    names = os.listdir(folder) if folder.is_dir() else ()  # noqa: PTH208  (a Path for each is slow)
    runs = []
    for name in names:
        found = name.endswith(suffix) and _RUN.fullmatch(name.removesuffix(suffix))
        if found and normal(found[1]) == normal(stem):
            runs.append(int(found[2]))
    return sorted(runs)


def kept_path(recordings: Path, agent: str, recording_id: str) -> Path:
    """Where a cassette that the ledger cites goes when another takes its place."""
    return recordings / agent / KEPT / f"{recording_id}.json"


def outputs_folder(cassette: Path) -> Path:
    """Where the binary files that a trial made are kept, for the author to open."""
    return cassette.with_suffix(OUTPUTS)


def journal_path(cassette: Path) -> Path:
    """Where a trial's calls are kept until they are in its cassette."""
    return cassette.with_suffix(UNFINISHED)
