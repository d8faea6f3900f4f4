"""Putting a trial's recording in its place, with the record of what it replaces."""

import asyncio
import dataclasses
from pathlib import Path

from skill_tdd.core.results import TrialResult
from skill_tdd.recordings.cassette import write_cassette
from skill_tdd.recordings.recording import Recording, Replaced
from skill_tdd.running.cited import keep_if_cited
from skill_tdd.running.journal import Journal
from skill_tdd.running.replay import regrade
from skill_tdd.running.tries import HistoryWriter
from skill_tdd.trials.trial import Trial


class Saver:
    def __init__(self, trial: Trial, old: Recording | None, journal: Journal, history: HistoryWriter) -> None:
        self.trial, self.journal, self.history = trial, journal, history
        self.stored = old
        """What the cassette holds."""

    def replaced(self) -> tuple[Replaced, ...]:
        """Those that a new recording follows: the one that it replaces, and those before that."""
        if (old := self.stored) is None:
            return ()
        regraded = regrade(self.trial, old)
        held = old.held if regraded is None or regraded.outcome == "error" else _held(regraded)
        return (*old.earlier, Replaced(old.digest, old.recorded_at, held))

    async def save(self, recording: Recording, result: TrialResult | None) -> None:
        """Only a whole conversation. With no result it is not graded yet, and so no try of the history."""
        trial = self.trial
        sealed = bool(trial.arm.exam_folder)
        if self.stored and self.stored.id == recording.id:
            sealed = self.stored.sealed  # An earlier release's cassette keeps its form as it gains answers.
        held = _held(result) if result else None
        recording = dataclasses.replace(recording, ongoing=False, held=held, sealed=sealed)
        # A first history is made from the cassettes, so replace none before.
        self.history.write(trial.arm.skill)
        if self.stored and self.stored.id != recording.id:
            keep_if_cited(trial, self.stored)
        try:
            await save(trial.path, recording)
        except asyncio.CancelledError:
            self._saved(recording, result)  # The cassette is still written.
            raise
        self._saved(recording, result)

    def _saved(self, recording: Recording, result: TrialResult | None) -> None:
        self.stored = recording
        self.journal.clear(recording)
        if result and not self.trial.earlier:
            self.history.remember(self.trial, recording)


async def save(path: Path, recording: Recording) -> None:
    """In a thread, as it waits for the disk. Written even if cancelled, as the call is paid for."""
    try:
        await asyncio.to_thread(write_cassette, path, recording)
    except asyncio.CancelledError:
        # Ctrl-C cancels every task, shielded or not, and the thread may never have started.
        write_cassette(path, recording)
        raise


def _held(result: TrialResult) -> bool | None:
    return result.outcome == "complied" if result.is_graded else None
