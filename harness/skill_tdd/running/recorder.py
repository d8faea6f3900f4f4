"""Recording trials: what is absent or stale, or everything."""

import asyncio
import contextlib
import dataclasses
import functools
from collections.abc import Awaitable, Callable
from pathlib import Path

import vcr.serialize  # noqa: F401  (here, since threads that import it at once find it half imported)

from skill_tdd.errors import CallFailed, InputError, RunStopped
from skill_tdd.project import Project
from skill_tdd.providers.protocol import Setting
from skill_tdd.providers.registry import provider_named
from skill_tdd.recordings.cassette import CorruptCassette, write_cassette
from skill_tdd.recordings.recording import Attempt, Call, Recording
from skill_tdd.recordings.secrets import Redactor
from skill_tdd.results import TrialResult
from skill_tdd.running import replay
from skill_tdd.running.budget import Budget, OverBudget, Reservation
from skill_tdd.running.checkpoint import Checkpoint
from skill_tdd.running.conversation import Conversation
from skill_tdd.running.dispatch import Clean, Dispatcher
from skill_tdd.running.locks import locked
from skill_tdd.running.options import RunOptions
from skill_tdd.running.shared import SharedState
from skill_tdd.running.steps import result_of, reusable_step, step
from skill_tdd.running.store import load, locate
from skill_tdd.running.tries import HistoryWriter
from skill_tdd.trials.advance import Turn, awaits_tools
from skill_tdd.trials.arm import Arm, Trial
from skill_tdd.trials.kinds.acting import ActingArm
from skill_tdd.trials.questions import READING, Question
from skill_tdd.workspace.stage import Stage

Step = TrialResult | Turn | Question
Ask = Callable[[Trial, Recording, Question], Awaitable[tuple[Recording, Step]]]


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
        self.project, self.options, self.shared, self.on_done = project, options, shared, on_done
        self.history = history
        self.budget = Budget(options.budget, shared)
        self.dispatchers: dict[str, Dispatcher] = {}
        self.draining = False
        """Set when the run ends early: what is in flight is kept, and nothing more starts."""
        variables = (agent.api_key_env for agent in project.config.agents.values())
        self.redactor = Redactor(filter(None, variables))

    def dispatcher(self, name: str) -> Dispatcher:
        if name not in self.dispatchers:
            agent = self.project.agent(name)
            self.dispatchers[name] = Dispatcher(name, agent, self.options.jobs or agent.jobs)
        return self.dispatchers[name]

    async def arm(self, arm: Arm) -> list[TrialResult]:
        if arm.lacks_skill or arm.foregone:
            return replay.replay_arm(arm)
        results: list[TrialResult] = []
        while runs := replay.next_runs(arm, results):
            if not results and arm.shared_prefix and (self.options.jobs or arm.agent.jobs) > 1:
                runs = runs[:1]  # One run puts the shared prefix in the provider's cache for the others.
            results += await asyncio.gather(*(self._trial(arm, run) for run in runs))
        return results + replay.further_results(arm, len(results))

    async def _trial(self, arm: Arm, run: int) -> TrialResult:
        try:
            trial = locate(arm, run) if self.options.record == "missing" else Trial(arm, run)
            found = reusable_step(trial, self._stored(trial), self.options)
            result = found if isinstance(found, TrialResult) else await self._record_once(trial)
        except InputError as error:
            return Trial(arm, run).error("corrupt", str(error))
        return self.shared.with_run_status(trial, result)

    def _stored(self, trial: Trial) -> Recording | None:
        try:
            return load(trial)
        except CorruptCassette:
            if self.options.record != "all":
                raise
            return None

    async def _record_once(self, trial: Trial) -> TrialResult:
        """Of all the workers of a run, the first to hold the trial's lock records it."""
        async with self.dispatcher(trial.arm.agent_name).slots, locked(trial.path):
            if self.shared.status(trial) is not None or self.draining:
                return replay.replay_trial(trial.arm, trial.run)
            try:
                result, live = await self._record(trial)
                self.shared.set_status(trial, {"live": live})
            except RunStopped:
                self.draining = True  # Before this slot passes to the next trial.
                raise
            except (CallFailed, OverBudget) as failure:
                result = trial.error("budget" if isinstance(failure, OverBudget) else "call", str(failure))
                self.shared.set_status(trial, {"problem": result.problem, "detail": result.detail})
        self.on_done()
        return result

    async def _record(self, trial: Trial) -> tuple[TrialResult, bool]:
        """The result, and whether it took a call. The file is read again: another run may have written it."""
        recording = self._stored(trial)
        found = reusable_step(trial, recording, self.options)
        if isinstance(found, TrialResult):
            return found, False
        clean = functools.partial(self.redactor.clean, is_fixture=trial.arm.is_made_up)
        dispatcher = self.dispatcher(trial.arm.agent_name)
        skip = set(self.options.skipped_questions)
        async with self.budget.reserve(trial.request, dispatcher.price) as reservation:
            ask = functools.partial(self._answered, skip=skip, reservation=reservation, clean=clean)
            if recording and found:
                recording, after = await self._follow_up(trial, recording, found, ask)
                if not isinstance(after, Turn):
                    return result_of(after), True
                # A new reading says that the agent held, so pushback is due that was never sent.
                skip.intersection_update(self.options.skipped_questions)
            conversation = Conversation(trial, dispatcher, reservation, clean)
            recording, after = await self._converse(conversation, recording, ask)
            recording, after = await self._follow_up(trial, recording, after, ask)
        assert not isinstance(after, Turn), "the readings that a conversation needs are asked for during it"
        return result_of(after), True

    async def _converse(
        self, conversation: Conversation, old: Recording | None, ask: Ask
    ) -> tuple[Recording, Step]:
        trial = conversation.trial
        if old:
            conversation.recording = dataclasses.replace(
                conversation.recording, earlier=_attempts(trial, old)
            )
        found = step(trial, None)
        failure, checkpoint = None, Checkpoint(trial, old)
        async with conversation.open() as session:
            while isinstance(found, Turn):
                try:
                    recording = await conversation.take(session, found)
                except BaseException as error:
                    checkpoint.abandon(interrupted=not isinstance(error, Exception))
                    raise
                if isinstance(trial.arm, ActingArm) and not awaits_tools(trial, recording):
                    self.history.write(trial.arm.skill)
                    await checkpoint.save(recording)
                found = step(trial, recording, self.options.skipped_questions)
                if isinstance(found, Question) and _decides_pushback(trial, conversation.recording, found):
                    try:
                        conversation.recording, found = await ask(trial, conversation.recording, found)
                    except (CallFailed, OverBudget, RunStopped) as error:
                        failure = error  # The turns are paid for, so they are saved first.
            checkpoint.set_old_aside()
            recording = dataclasses.replace(conversation.recording, ongoing=False)
            await self._save(trial, recording, found)
        if failure:
            raise failure
        return recording, found

    async def _follow_up(
        self, trial: Trial, recording: Recording, found: Step, ask: Ask
    ) -> tuple[Recording, Step]:
        """Asks the questions about a finished conversation, and saves each answer as it comes."""
        while isinstance(found, Question):
            so_far = result_of(found)
            try:
                recording, found = await ask(trial, recording, found)
            except (CallFailed, OverBudget):
                if so_far.outcome == "error":
                    raise
                break  # The outcome stands without it, and the next run asks again.
            await self._save(trial, recording, found)
        return recording, found

    async def _answered(
        self,
        trial: Trial,
        recording: Recording,
        question: Question,
        *,
        skip: set[str],
        reservation: Reservation,
        clean: Clean,
    ) -> tuple[Recording, Step]:
        skip.add(question.digest)  # An invalid answer is asked for again by the next run, not this one.
        call = await self.ask(question, reservation, clean)
        recording = dataclasses.replace(recording, calls=(*recording.calls, call))
        return recording, step(trial, recording, skip)

    async def _save(self, trial: Trial, recording: Recording, found: Step) -> None:
        held = None if isinstance(found, Turn) else _held(result_of(found))
        recording = dataclasses.replace(recording, held=held)
        # A first history is made from the cassettes, so replace none before.
        self.history.write(trial.arm.skill)
        try:
            await save(trial.path, recording)
        except asyncio.CancelledError:
            self.history.remember(trial, recording)  # The cassette is still written.
            raise
        self.history.remember(trial, recording)

    async def ask(self, question: Question, reservation: Reservation, clean: Clean) -> Call:
        dispatcher = self.dispatcher(question.agent_name)
        request, kept = question.request()
        async with contextlib.AsyncExitStack() as stack:
            workspace = None
            if provider_named(dispatcher.agent.provider).runs_own_tools:
                from skill_tdd.workspace.workspace import open_workspace

                empty = Stage(self.project.root, self.project.config.sandbox)
                workspace = await stack.enter_async_context(open_workspace(empty))
            session = await stack.enter_async_context(dispatcher.client.session(Setting(workspace)))
            call, _ = await dispatcher.call(
                session,
                request,
                kept=kept,
                purpose=question.purpose,
                digest=question.digest,
                reservation=reservation,
                clean=clean,
            )
        return call


async def save(path: Path, recording: Recording) -> None:
    """In a thread, as it waits for the disk. Shielded from cancellation, as the call is paid for."""
    await asyncio.shield(asyncio.to_thread(write_cassette, path, recording))


def _decides_pushback(trial: Trial, recording: Recording, question: Question) -> bool:
    """Whether the user has more to say, and the last reply has to be read to know if the agent held."""
    unread = question.purpose == READING and result_of(question).problem == "missing"
    return unread and sum(call.starts_turn for call in recording.turns) <= trial.arm.user.last_turn


def _attempts(trial: Trial, old: Recording) -> tuple[Attempt, ...]:
    """The attempts that a new recording follows: the one that it replaces, and those before that."""
    regraded = replay.regrade(trial, old)
    held = old.held if regraded is None or regraded.outcome == "error" else _held(regraded)
    return (*old.earlier, Attempt(old.digest, old.recorded_at, held))


def _held(result: TrialResult) -> bool | None:
    return None if result.outcome == "error" else result.outcome == "complied"
