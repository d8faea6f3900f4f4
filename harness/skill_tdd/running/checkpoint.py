"""Saving a conversation before its checks run, since one may hang or bring the process down."""

import asyncio
import dataclasses

from skill_tdd.files.disk import write_atomic
from skill_tdd.recordings.cassette import write_cassette
from skill_tdd.recordings.recording import Recording
from skill_tdd.running.cited import keep_if_cited
from skill_tdd.trials.arm import Trial


class Checkpoint:
    def __init__(self, trial: Trial, old: Recording | None) -> None:
        self._trial, self._old = trial, old
        self._saved = False
        self._replaced: bytes | None = None

    def set_old_aside(self) -> None:
        if self._old:
            keep_if_cited(self._trial, self._old)
            self._old, self._replaced = None, self._trial.path.read_bytes()

    async def save(self, recording: Recording) -> None:
        self.set_old_aside()
        self._saved = True
        so_far = dataclasses.replace(recording, ongoing=False, outputs=None)
        await asyncio.shield(asyncio.to_thread(write_cassette, self._trial.path, so_far))

    def abandon(self, *, interrupted: bool) -> None:
        """A later turn has failed. Half a conversation must not take the place of a whole one."""
        if self._saved and self._replaced is not None:
            write_atomic(self._trial.path, self._replaced)
        elif self._saved and not interrupted:
            self._trial.path.unlink(missing_ok=True)
