"""Calls made after a conversation has ended. Their answers are kept in the trial's own cassette."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from skill_tdd.data import Json, Transcript
from skill_tdd.grading.judge import BlindTranscript, Ruling
from skill_tdd.providers.messages import new_request
from skill_tdd.providers.protocol import Reply
from skill_tdd.providers.structured import with_schema
from skill_tdd.recordings.recording import Recording, digest
from skill_tdd.results import TrialResult
from skill_tdd.trials.arm import InvalidAnswer, Trial
from skill_tdd.trials.transcript import history
from skill_tdd.trials.wording import paragraphs


@dataclass(frozen=True)
class Question:
    purpose: str
    agent_name: str
    digest: str
    """`WORDS/SETTINGS`. Kept evidence matches on the words alone, and so outlasts a change of judge."""
    request: Callable[[], tuple[Json, Json]]
    """What to send, and the part of it to record."""
    unanswered: TrialResult | None = None
    """The trial's result for as long as this has no answer."""


@dataclass(frozen=True)
class RecordedAnswers:
    """Looks answers up in a recording, for one call of `advance`."""

    trial: Trial
    recording: Recording
    transcript: Transcript
    any_judge: bool = False
    missing: list[Question] = field(default_factory=list)

    def reply_to(self, question: Question) -> Reply | None:
        call = self.recording.answer(question.digest.partition("/")[0] if self.any_judge else question.digest)
        if call is None:
            self.missing.append(question)
        return call.reply if call else None

    def ruling(self, criterion: str, *, retry: bool = True) -> tuple[Ruling, int] | None:
        arm, blind = self.trial.arm, self._blind
        name, prompt = arm.skill.settings.judge or arm.agent_name, blind.prompt(criterion)
        request = new_request(arm.skill.project.agent(name), prompt, system=blind.system)
        request = with_schema(request, blind.schema)
        question = Question("judge", name, f"{digest(prompt)}/{digest(request)}", lambda: (request, request))
        reply = self.reply_to(question)
        try:
            return blind.read(reply) if reply else None
        except ValueError as invalid:
            if retry:
                self.missing.append(question)
            raise InvalidAnswer(str(invalid)) from None

    def follow_up(self, purpose: str, text: str) -> Reply | None:
        arm = self.trial.arm
        request = self._retold if arm.runs_own_tools else self._continued
        return self.reply_to(
            Question(purpose, arm.agent_name, f"{digest([purpose, text])}/", lambda: request(text))
        )

    @cached_property
    def _blind(self) -> BlindTranscript:
        arm = self.trial.arm
        return arm.wording.judge(self.transcript, arm.opening(self.trial.run))

    def _retold(self, text: str) -> tuple[Json, Json]:
        """A CLI's conversation ended with its process, so it has to be told again."""
        arm = self.trial.arm
        retold = arm.wording.retold.format(listing=self._blind.listing, question=text)
        request = new_request(arm.agent, paragraphs(arm.text.body if arm.text else None, retold))
        return request, request

    def _continued(self, text: str) -> tuple[Json, Json]:
        turns, not_run = self.recording.turns, self.trial.arm.wording.not_run
        results = [
            {"type": "tool_result", "tool_use_id": call["id"], "content": not_run, "is_error": True}
            for call in turns[-1].reply.tool_calls
        ]
        new = [{"role": "user", "content": [*results, {"type": "text", "text": text}] if results else text}]
        return turns[0].request | {"messages": history(turns) + new}, {"messages": new}
