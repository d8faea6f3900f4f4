"""Which trials to record: what is absent or stale, and any runs to add. Each by one process only."""

import asyncio
import contextlib
import functools
from collections.abc import AsyncIterator, Callable, Iterable
from pathlib import Path

from filelock import Timeout

from skill_tdd.core.data import Usage
from skill_tdd.core.errors import CallFailed, InputError, RunStopped
from skill_tdd.core.files.locks import file_lock
from skill_tdd.core.results import RunStatus, TrialResult
from skill_tdd.project.project import Project
from skill_tdd.providers.room import first_room
from skill_tdd.recordings.cassette import CorruptCassette
from skill_tdd.recordings.recording import Recording
from skill_tdd.recordings.secrets import Redactor
from skill_tdd.running import replay
from skill_tdd.running.batching import BatchedCalls
from skill_tdd.running.budget import Budget, OverBudget, Reservation
from skill_tdd.running.caller import Caller
from skill_tdd.running.dispatch import Dispatchers
from skill_tdd.running.journal import Journal
from skill_tdd.running.live_trial import JudgeFailed, LiveTrial
from skill_tdd.running.options import RunOptions
from skill_tdd.running.rounds import Rounds
from skill_tdd.running.runs import next_round
from skill_tdd.running.saving import Saver
from skill_tdd.running.shared import SharedState, Tried
from skill_tdd.running.store import load, locate
from skill_tdd.running.tries import HistoryWriter
from skill_tdd.running.unfinished import first_step, with_paid_calls
from skill_tdd.trials.arm import Arm
from skill_tdd.trials.cut_off import had_all_room
from skill_tdd.trials.trial import Trial


class Recorder:
    """Lives on the engine's event loop."""

    def __init__(
        self,
        project: Project,
        options: RunOptions,
        shared: SharedState,
        history: HistoryWriter,
        on_done: Callable[[], None],
    ) -> None:
        self.options, self.shared, self.history, self.on_done = options, shared, history, on_done
        self.budget = Budget(options.budget, shared)
        self.rounds = Rounds(self.budget)
        self.draining = False
        """Set when the run ends early: what is in flight is kept, and nothing more starts."""
        variables = (agent.api_key_env for agent in project.config.agents.values())
        self.redactor = Redactor(filter(None, variables))
        self.dispatchers = Dispatchers(project, options.jobs, self.redactor.clean)
        self._cut_off: dict[str, str] = {}
        """The digests of trials whose first reply was cut off with all the room, and what to do about it."""

    async def arm(self, arm: Arm, *, follow_up: bool) -> list[TrialResult]:
        if arm.lacks_skill or arm.known_grade:
            return replay.replay_arm(arm)
        added = self._added(arm)
        runs = replay.first_runs(arm, added)
        results: list[TrialResult] = []
        side_by_side = not self.options.batch and (self.options.jobs or arm.agent.jobs) > 1
        if arm.shared_prefix and side_by_side:
            # One run puts the shared prefix in the provider's cache for the others.
            first = added[0] if added else 1
            runs.remove(first)
            results.append(await self._run(arm, first))
        results = sorted(results + await self._runs(arm, runs), key=lambda each: each.run)
        if added:
            results = await self._on_one_model(arm, results)
        while more := next_round(arm, results, follow_up=follow_up):
            results += await self._runs(arm, more)
        return results

    def _added(self, arm: Arm) -> list[int]:
        if self.options.record != "all":
            return []
        with self.shared.totals() as totals:
            if (name := str(arm.slot(1))) not in totals.added:
                totals.added[name] = replay.added_runs(arm)
            return totals.added[name]

    async def _on_one_model(self, arm: Arm, results: list[TrialResult]) -> list[TrialResult]:
        """When an alias has moved, the runs that another model made are recorded again."""
        newest = set(results[-1].recording.served_by)

        async def current(result: TrialResult) -> TrialResult:
            served_by = result.recording.served_by
            if newest and served_by and newest.isdisjoint(served_by):
                return await self.trial(Trial(arm, result.run, afresh=True))
            return result

        return await asyncio.gather(*map(current, results))

    async def _runs(self, arm: Arm, runs: Iterable[int]) -> list[TrialResult]:
        return await asyncio.gather(*(self._run(arm, run) for run in runs))

    async def _run(self, arm: Arm, run: int) -> TrialResult:
        try:
            trial = locate(arm, run) if self.options.record == "missing" else Trial(arm, run)
        except InputError as error:
            return Trial(arm, run).error("corrupt", str(error))
        return await self.trial(trial)

    async def trial(self, trial: Trial) -> TrialResult:
        try:
            stored = self._stored(trial)
            found = first_step(Journal(trial, stored), stored, self.options)
            if found and not found.questions:
                result = found.result
                self._note_cut_off(trial, stored, result)
            else:
                await asyncio.sleep(0)  # The arm's stored runs are read first, as one may be cut off.
                result = await self._record_once(trial)
        except InputError as error:
            return trial.error("corrupt", str(error))
        return self.shared.with_run_status(trial, result)

    def _note_cut_off(self, trial: Trial, recording: Recording | None, result: TrialResult) -> None:
        turns = recording.turns if recording and result.problem == "reply" else []
        if len(turns) == 1 and had_all_room(turns[0], trial.arm.agent):
            self._cut_off[trial.digest] = result.detail

    def _stored(self, trial: Trial) -> Recording | None:
        try:
            return load(trial)
        except CorruptCassette:
            if self.options.record != "all":
                raise
            return None

    async def _record_once(self, trial: Trial) -> TrialResult:
        """Of all the workers of a run, the first to hold the trial's lock records it."""
        async with self._holding(trial):
            if self.shared.tried(trial) is not None or self.draining:
                return replay.replay_trial(trial.arm, trial.run)
            try:
                result, tried = await self._record(trial)
            except RunStopped:
                self.draining = True  # Before this slot passes to the next trial.
                raise
            self.shared.set_tried(trial, tried)
        self.on_done()
        return result

    @contextlib.asynccontextmanager
    async def _holding(self, trial: Trial) -> AsyncIterator[None]:
        """The trial's lock, and one of its agent's jobs. In batches every trial is open at once."""
        slots, lock = self.dispatchers.of(trial.arm.agent_name).slots, locked(trial.path)
        first, second = (self.rounds.trial(lock), slots) if self.options.batch else (slots, lock)
        async with first, second:
            yield

    @contextlib.asynccontextmanager
    async def _caller(self, journal: Journal) -> AsyncIterator[Caller]:
        trial, batch = journal.trial, self.options.batch
        dispatcher = self.dispatchers.of(trial.arm.agent_name)
        clean = functools.partial(self.redactor.clean, is_fixture=trial.arm.is_made_up)
        async with contextlib.AsyncExitStack() as stack:
            # In batches each request reserves for itself.
            reservation = Reservation(self.budget)
            if not batch:
                room = first_room(dispatcher.agent, trial.request)
                reservation = await stack.enter_async_context(
                    self.budget.reserve(trial.request, room, dispatcher.price)
                )
            batched = BatchedCalls(self.rounds, journal, reservation, dispatcher.slots if batch else None)
            yield Caller(self.dispatchers, reservation, clean, journal, batched)

    async def _record(self, trial: Trial) -> tuple[TrialResult, Tried]:
        """The file is read again, since another run may have written it."""
        old = self._stored(trial)
        journal = Journal(trial, old)
        found = first_step(journal, old, self.options)
        if found and not found.questions:
            return found.result, Tried(RunStatus())
        if found is None and not journal.entries and (detail := self._cut_off.get(trial.digest)):
            error = trial.error("reply", f"not sent, as in another run of the same request {detail}")
            return error, Tried(RunStatus(), error)
        saver = Saver(trial, old, journal, self.history)
        caller = None
        try:
            async with self._caller(journal) as caller:
                live = LiveTrial(caller, saver, self.options)
                result = await live.record(found)
        except (CallFailed, OverBudget) as failure:
            error = trial.error("budget" if isinstance(failure, OverBudget) else "call", str(failure))
            is_this_attempt = found is not None or saver.stored is not old
            midway = caller.reservation.midway if caller else None
            error = with_paid_calls(error, journal, saver.stored if is_this_attempt else None, midway)
            paid = error.recording.usage != Usage()
            status = RunStatus(
                paid, not_resumed=journal.note, waits_for_judge=isinstance(failure, JudgeFailed)
            )
            return error, Tried(status, error)
        self._note_cut_off(trial, saver.stored, result)
        return result, Tried(RunStatus(live=True, failed_call=live.failed_call, not_resumed=journal.note))


_held: set[Path] = set()


@contextlib.asynccontextmanager
async def locked(path: Path) -> AsyncIterator[None]:
    lock = file_lock(path)
    while True:
        if path not in _held:
            with contextlib.suppress(Timeout):
                lock.acquire(blocking=False)
                break
        await asyncio.sleep(0.03)
    _held.add(path)
    try:
        yield
    finally:
        _held.discard(path)
        lock.release()
