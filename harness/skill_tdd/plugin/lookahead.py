"""Starting the trials of the next few items while pytest waits on one, and showing how far they are."""

from __future__ import annotations

import contextlib
import time
from collections import deque
from collections.abc import Sequence

import pytest

from skill_tdd.running.engine import Engine
from skill_tdd.trials.arm import Arm

# Trials under way, as a multiple of the jobs: enough to keep every job busy, and little to waste under -x.
DEPTH = 3
QUIET_SECONDS = 15.0


class LookAhead:
    def __init__(self, engine: Engine, arms: Sequence[Arm], *, may_stop: bool) -> None:
        self.engine, self.may_stop = engine, may_stop
        self.queue = deque(arms)
        self.open: list[Arm] = []

    def reached(self, arms: Sequence[Arm]) -> None:
        """pytest is done with these arms."""
        self.open = [arm for arm in self.open if arm not in arms]

    def top_up(self) -> None:
        if not self.may_stop:
            # With no early stop, only unfinished work holds the window, so one slow trial stalls nothing.
            self.open = [arm for arm in self.open if self.engine.is_pending(arm)]
        load = sum(map(self._weight, self.open))
        while self.queue and load < DEPTH * (self.engine.options.jobs or self.queue[0].agent.jobs):
            arm = self.queue.popleft()
            self.engine.start(arm)
            self.open.append(arm)
            load += self._weight(arm)

    @staticmethod
    def _weight(arm: Arm) -> int:
        # While its first trial warms the cache, an arm keeps only one job busy.
        return min(arm.runs, DEPTH - 1) if not arm.lacks_skill and arm.shared_prefix else arm.runs


class Progress:
    """A count that is rewritten in place on a terminal, and printed now and then in a log."""

    def __init__(self, config: pytest.Config, engine: Engine, total: int) -> None:
        self.config, self.engine, self.total = config, engine, total
        self.reporter = config.pluginmanager.get_plugin("terminalreporter")
        self.shown, self.drawn, self.printed_at = 0, False, 0.0

    def update(self) -> None:
        done = self.engine.recorded
        if self.reporter is None or not self.total or (done == self.shown and (self.drawn or not done)):
            return
        text = f"recording: {done}/{max(done, self.total)} trials"
        text += f", ${spent:.2f}" if (spent := self.engine.spent) >= 0.005 else ""
        if self.reporter.isatty():
            # Save the cursor, write after pytest's own dots, and go back.
            self._write(f"\x1b7\x1b[?7l\x1b[K {text}\x1b[?7h\x1b8")
            self.shown, self.drawn = done, True
        elif done != self.shown and time.monotonic() - self.printed_at > QUIET_SECONDS:
            self._write(f"\n{text} ")
            self.shown, self.printed_at = done, time.monotonic()

    def clear(self) -> None:
        if self.drawn:
            self._write("\x1b[K")
            self.drawn = False

    def _write(self, text: str) -> None:
        capture = self.config.pluginmanager.get_plugin("capturemanager")
        with capture.global_and_fixture_disabled() if capture else contextlib.nullcontext():
            writer = self.config.get_terminal_writer()
            writer._file.write(text)  # Past `write`, which would count these as columns of pytest's line.
            writer.flush()
