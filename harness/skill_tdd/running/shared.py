"""What the processes of one run share: the money spent, and how each attempted trial went."""

import contextlib
import dataclasses
import hashlib
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from skill_tdd.data import Json, Usage
from skill_tdd.files.disk import write_atomic
from skill_tdd.results import TrialResult
from skill_tdd.trials.arm import Trial


@dataclass
class Totals:
    spent: float = 0.0
    reserved: float = 0.0
    active: int = 0
    costliest: float | None = None
    """The highest cost of a finished trial."""
    stopped: bool = False


class SharedState:
    """In memory, or in a folder when pytest-xdist spreads the run over processes."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder
        self._statuses: dict[Path, Json] = {}
        self._totals = Totals()

    def status(self, trial: Trial) -> Json | None:
        """The fields of its result that only this run knows, such as `live`; None if it was not tried."""
        if self.folder is None or trial.path in self._statuses:
            return self._statuses.get(trial.path)
        file = _file(self.folder, trial)
        return json.loads(file.read_bytes()) if file.exists() else None

    def set_status(self, trial: Trial, status: Json) -> None:
        self._statuses[trial.path] = status
        if self.folder is not None:
            write_atomic(_file(self.folder, trial), json.dumps(status), durable=False)

    def with_run_status(self, trial: Trial, result: TrialResult) -> TrialResult:
        if (status := self.status(trial)) is None:
            return result
        if "problem" in status:
            fields: Json = status | {"usage": Usage(**status["usage"])}
            return trial.error(**fields)
        return dataclasses.replace(result, **status)

    @contextlib.contextmanager
    def totals(self) -> Iterator[Totals]:
        """To read and change while no other process can."""
        if self.folder is None:
            yield self._totals
            return
        from filelock import FileLock

        file = self.folder / "totals.json"
        with FileLock(self.folder / "totals.lock"):
            totals = Totals(**json.loads(file.read_bytes())) if file.exists() else Totals()
            yield totals
            write_atomic(file, json.dumps(vars(totals)), durable=False)


def _file(folder: Path, trial: Trial) -> Path:
    return folder / hashlib.sha256(bytes(trial.path)).hexdigest()[:32]
