"""A single question to a model that is no trial, such as asking an author for a draft."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Generic, TypeVar

from pydantic import BaseModel

from skill_tdd.core.data import Json
from skill_tdd.core.errors import SkillTddError, shown
from skill_tdd.core.structured import read_structured, schema_in_words, schema_of, with_schema
from skill_tdd.project.config.model import Agent
from skill_tdd.providers.messages import new_request
from skill_tdd.providers.room import first_room
from skill_tdd.recordings.cassette import read_cassette
from skill_tdd.recordings.layout import EXPERIMENTS
from skill_tdd.recordings.recording import digest, new_recording
from skill_tdd.trials.cut_off import had_all_room
from skill_tdd.trials.questions import QuestionCall

if TYPE_CHECKING:
    from skill_tdd.running.recorder import Recorder

M = TypeVar("M", bound=BaseModel)


class NoAnswer(SkillTddError):
    """The answer is not recorded, or is not what was asked for."""

    def __init__(self, cause: str, remedy: str = "") -> None:
        super().__init__(f"{cause} {remedy}".rstrip())
        self.cause = cause


@dataclass(frozen=True)
class StandaloneQuestion(Generic[M]):
    agent: Agent
    agent_name: str
    folder: Path
    purpose: str
    prompt: str
    model: type[M]
    sealed: bool = False
    """The answer holds sealed scenarios, so it is stored out of sight and no error quotes it."""
    key: str | None = None
    """What the recording is found by, if the prompt holds words that change from run to run."""

    @cached_property
    def digest(self) -> str:
        # The schema is left out, in both its forms: a new release of pydantic may spell it differently.
        return digest([self.purpose, new_request(self.agent, self.key or self.prompt)])

    @cached_property
    def path(self) -> Path:
        return self.folder / self.agent_name / EXPERIMENTS / f"_{self.purpose}" / f"{self.digest[2:18]}.json"

    def is_settled(self) -> bool:
        """Whether it is answered, or asking again would be cut off in the same way."""
        try:
            self.answer()
        except NoAnswer:
            recording = read_cassette(self.path)
            return recording is not None and had_all_room(recording.calls[0], self.agent)
        return True

    def answer(self) -> M:
        recording = read_cassette(self.path)
        if recording is None:
            raise NoAnswer(
                f"the answer of agent {self.agent_name!r} is not recorded.", "Add --record missing."
            )
        try:
            return read_structured(recording.calls[0].reply, self.model)
        except ValueError as invalid:
            fault = str(invalid)
            if self.sealed and recording.calls[0].reply.stop != "max_tokens":
                fault = fault.partition(":")[0]  # What follows can quote the reply.
            said = f"{shown(self.path)}: the reply of agent {self.agent_name!r} {fault}."
            again = "Ask again with --record missing, or use a stronger model."
            raise NoAnswer(said, "" if had_all_room(recording.calls[0], self.agent) else again) from None

    async def record(self, recorder: "Recorder") -> None:
        from skill_tdd.running.caller import Caller
        from skill_tdd.running.saving import save

        schema = schema_of(self.model)
        prompt = f"{self.prompt.rstrip()}\n\n{schema_in_words(schema)}"
        request: Json = with_schema(new_request(self.agent, prompt), schema)
        question = QuestionCall(self.purpose, self.agent_name, self.digest, lambda: (request, request))
        price = recorder.dispatchers.of(self.agent_name).price
        async with recorder.budget.reserve(request, first_room(self.agent, request), price) as reservation:
            call = await Caller(recorder.dispatchers, reservation, recorder.redactor.clean).ask(question)
        recording = new_recording(self.agent.model, 1, 1, self.digest, call)
        await save(self.path, replace(recording, sealed=self.sealed))
