"""Starting the trials of the next few items while pytest waits on one."""

from collections import deque
from collections.abc import Sequence

from skill_tdd.running.engine import Engine
from skill_tdd.trials.arm import Arm

# Trials under way, as a multiple of the jobs: enough to keep every job busy, and little to waste under -x.
DEPTH = 3


class LookAhead:
    def __init__(self, engine: Engine, arms: Sequence[Arm], *, may_stop: bool) -> None:
        self.engine, self.may_stop = engine, may_stop
        self.queue = deque(arms)
        self.open: list[Arm] = []

    def reached(self, arms: Sequence[Arm]) -> None:
        """pytest is done with these arms."""
        self.open = [arm for arm in self.open if arm not in arms]

    def top_up(self) -> None:
        while self.queue and self.engine.options.batch:  # One round's requests go in one batch.
            self.engine.start(self.queue.popleft())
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
