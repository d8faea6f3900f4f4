"""Recording one trial: the loop that does what `advance` asks for."""

import contextlib
import dataclasses
from collections import Counter

from skill_tdd.core.errors import CallFailed, RunStopped
from skill_tdd.core.results import TrialResult
from skill_tdd.grading.judge import JUDGE
from skill_tdd.grading.reading import READING
from skill_tdd.grading.review import REVIEW
from skill_tdd.recordings.recording import Recording
from skill_tdd.running.budget import OverBudget
from skill_tdd.running.caller import Caller
from skill_tdd.running.conversation import Conversation
from skill_tdd.running.options import RunOptions
from skill_tdd.running.saving import Saver
from skill_tdd.running.steps import step
from skill_tdd.trials.advance import Graded, Turn, awaits_tools
from skill_tdd.trials.cut_off import is_given_up
from skill_tdd.trials.questions import QuestionCall
from skill_tdd.trials.scenario_arm import ScenarioArm
from skill_tdd.trials.users import USER

# How often one run puts a question to the judge, while the call fails or the answer is invalid.
MOST_ASKS = 3


class JudgeFailed(CallFailed):
    """The agent did its part, but a question about it could not be asked."""


class LiveTrial:
    def __init__(self, caller: Caller, saver: Saver, options: RunOptions) -> None:
        self.caller, self.saver, self.options = caller, saver, options
        self.trial, self.journal = saver.trial, saver.journal
        self.failed_call = ""
        """A question that got no answer, though the outcome stands without it."""
        self._asked: Counter[str] = Counter()

    async def record(self, stored: Graded | None) -> TrialResult:
        """From the questions about the stored conversation, or else from the start."""
        try:
            found: Turn | Graded | None = None
            if stored and self.saver.stored:
                found = await self._follow_up(self.saver.stored, stored)
            if isinstance(found, Turn) and self.trial.earlier:
                return self.trial.error("stale", "the recording lacks a turn of the user's")
            # A new reading can say that the agent held, so that pushback is due that was never sent.
            if not isinstance(found, Graded):
                found = await self._follow_up(*await self._converse())
        except BaseException:
            with contextlib.suppress(RunStopped):  # The first fault is the one to report.
                self.journal.flush(durable=True)
            raise
        assert isinstance(found, Graded), "the readings that a conversation needs are asked for during it"
        return found.result

    async def _converse(self) -> tuple[Recording, Graded]:
        trial = self.trial
        self._asked.clear()
        if trial.arm.runs_own_tools:
            self.journal.drop_rest("the agent's own program held its conversation")
        conversation = Conversation(trial, self.caller, self.saver.replaced())
        found = step(trial, None)
        async with conversation.open() as session:
            while isinstance(found, Turn):
                recording = await conversation.take(session, found)
                await self._keep_before_checks(recording)
                found = step(trial, recording)
                while isinstance(found, Graded) and self._decides_next_turn(recording, found):
                    conversation.recording, found = await self._answered(recording, found.questions[0], found)
            recording = dataclasses.replace(conversation.recording, ongoing=False)
            await self.saver.save(recording, found.result)
        return recording, found

    async def _keep_before_checks(self, recording: Recording) -> None:
        """A check may hang, or bring the process down."""
        arm = self.trial.arm
        has_checks = isinstance(arm, ScenarioArm) and not arm.scenario.fields.options
        if not has_checks or awaits_tools(self.trial, recording):
            return
        if self._user_may_go_on(recording):
            self.journal.flush()
        else:
            await self.saver.save(dataclasses.replace(recording, outputs=None), None)

    def _user_may_go_on(self, recording: Recording) -> bool:
        return sum(call.starts_turn for call in recording.turns) <= self.trial.arm.user.last_turn

    def _decides_next_turn(self, recording: Recording, found: Graded) -> bool:
        """Whether the first question is what a simulated user says, or a reading that pushback waits for."""
        if not found.questions or not self._is_due(recording, found.questions[0], found):
            return False
        purpose = found.questions[0].purpose
        unread = purpose == READING and found.result.lacks_answer
        return purpose == USER or (unread and self._user_may_go_on(recording))

    async def _follow_up(self, recording: Recording, found: Turn | Graded) -> Turn | Graded:
        """Asks the questions about a finished conversation, and saves each answer as it comes."""
        while isinstance(found, Graded) and (question := self._next_question(recording, found)):
            so_far = found.result
            try:
                recording, found = await self._answered(recording, question, found)
            except (CallFailed, OverBudget) as failure:
                if so_far.outcome == "error":
                    raise
                self.failed_call = f"{question.purpose}: {failure}"
                break  # The outcome stands without it, and the next run asks again.
            await self.saver.save(recording, found.result if isinstance(found, Graded) else None)
        return found

    def _next_question(self, recording: Recording, found: Graded) -> QuestionCall | None:
        wanted = self.options.wanted(found.questions)
        return next((each for each in wanted if self._is_due(recording, each, found)), None)

    def _is_due(self, recording: Recording, question: QuestionCall, found: Graded) -> bool:
        """Only `all` asks again, once, for an answer that was cut off with all the room that there is."""
        afresh = self.options.record == "all" and not self._asked[question.digest]
        if not afresh and is_given_up(self.trial.arm, recording, question):
            return False
        return self._may_ask(question, found)

    def _may_ask(self, question: QuestionCall, found: Graded) -> bool:
        needed = question.purpose in (READING, REVIEW) or (
            question.purpose == JUDGE and found.result.lacks_answer
        )
        return self._asked[question.digest] < (MOST_ASKS if needed else 1)

    async def _answered(
        self, recording: Recording, question: QuestionCall, found: Graded
    ) -> tuple[Recording, Turn | Graded]:
        call = None
        while call is None:
            self._asked[question.digest] += 1
            try:
                call = await self.caller.ask(question)
            except CallFailed as failure:
                if question.purpose == USER:
                    raise CallFailed(f"the simulated user failed: {failure}") from None
                if not self._may_ask(question, found):
                    raise JudgeFailed(str(failure)) from None
        recording = dataclasses.replace(recording, calls=(*recording.calls, call))
        return recording, step(self.trial, recording)
