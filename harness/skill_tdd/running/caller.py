"""All that one trial asks of models and tools. What its journal holds is not paid for again."""

import contextlib
import dataclasses
import functools
import time
from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pydantic import TypeAdapter

from skill_tdd.core.data import Json, Reply, ToolResult
from skill_tdd.core.errors import CallFailed
from skill_tdd.providers.messages import reply_room, sendable
from skill_tdd.providers.protocol import Session, Setting
from skill_tdd.providers.registry import provider_named
from skill_tdd.providers.room import USUAL_ROOM, first_room, refuses_room, rooms
from skill_tdd.recordings.recording import Call, digest
from skill_tdd.running.batching import BatchedCalls
from skill_tdd.running.budget import Reservation
from skill_tdd.running.dispatch import Clean, Dispatcher, Dispatchers
from skill_tdd.running.journal import Journal, KeptCall, KeptTool
from skill_tdd.running.rebuild import changed_files, difference
from skill_tdd.trials.cut_off import had_all_room
from skill_tdd.trials.questions import QuestionCall
from skill_tdd.workspace.stage import Stage

if TYPE_CHECKING:
    from skill_tdd.workspace.workspace import Workspace


@dataclass(frozen=True)
class AgentSession:
    dispatcher: Dispatcher
    session: Session
    setting: Setting


@dataclass
class Caller:
    """Its calls are made one after another, so that a resumed trial meets them in the same order."""

    dispatchers: Dispatchers
    reservation: Reservation
    clean: Clean
    journal: Journal | None = None
    batched: BatchedCalls | None = None
    """Both are None for a question that belongs to no trial."""
    _workspace: "Workspace | None" = None

    @contextlib.asynccontextmanager
    async def session(self, agent_name: str, setting: Setting) -> AsyncIterator[AgentSession]:
        dispatcher = self.dispatchers.of(agent_name)
        meter = functools.partial(self.reservation.add_midway, dispatcher.price)
        setting = dataclasses.replace(setting, meter=meter)
        outer = self._workspace
        self._workspace = outer or setting.workspace
        try:
            async with dispatcher.client.session(setting) as session:
                yield AgentSession(dispatcher, session, setting)
        finally:
            self._workspace = outer

    async def call(
        self, session: AgentSession, request: Json, *, kept: Json, purpose: str, digest: str
    ) -> tuple[Call, Reply]:
        """Returns the call to record, which holds `kept` of the request, and the reply as it came.

        With no `max-tokens` given, a reply that is cut off is asked for again with the most room, and a
        room that the server refuses gives way to the next smaller one.
        """
        agent = session.dispatcher.agent
        key = self._key(session.dispatcher.name, request)
        allowed = rooms(agent, request)
        blank = Call(purpose, digest, agent.provider, "", self.clean(kept), {})
        room = first_room(agent, request, self._learnt_room(session))
        cut: tuple[Call, Reply] | None = None
        while True:
            try:
                call, reply = await self._once(session, sendable(request), key, blank, room)
            except CallFailed as failure:
                if not refuses_room(failure):
                    raise
                less = [each for each in allowed if (cut[0].room if cut else 0) < each < room]
                if less:
                    room = less[-1]
                    continue
                if cut is None:
                    raise
                self._learn_room(session, cut[0].room)
                return dataclasses.replace(cut[0], room=allowed[-1]), cut[1]
            if cut and call.cost is not None:
                call = dataclasses.replace(call, cost=call.cost + (cut[0].cost or 0.0))
            if reply.stop != "max_tokens" or had_all_room(call, agent):
                return call, reply
            if cut:  # The server has refused all that is larger.
                return dataclasses.replace(call, room=allowed[-1]), reply
            cut, room = (call, reply), allowed[-1]
            self._learn_room(session, room)

    async def _once(
        self, session: AgentSession, request: Json, key: str, blank: Call, room: int
    ) -> tuple[Call, Reply]:
        dispatcher, journal = session.dispatcher, self.journal
        if journal:
            if isinstance(entry := journal.peek(key), KeptCall):
                journal.advance()
                return entry.call, entry.call.reply
            journal.flush()
            if journal.pending:
                room = journal.pending.room or reply_room(request)
        request = request | {"max_tokens": room}
        learnt, answer = self._learnt_room(session), None
        if self.batched and self.batched.applies:
            with self._workspace.idle() if self._workspace else contextlib.nullcontext():
                answer = await self.batched.answer(dispatcher, session.setting, request, key, blank.purpose)
        seconds = None
        if answer is None:
            began = time.monotonic()
            answer = await dispatcher.send(session.session, request, self.reservation)
            seconds = round(time.monotonic() - began, 4)
        if room < first_room(dispatcher.agent, request, learnt):  # The server refused more.
            self._learn_room(session, room)
        uri, body = answer.exchange.uri, self.clean(answer.exchange.body)
        call = dataclasses.replace(blank, uri=uri, response=body, cost=answer.cost, seconds=seconds)
        if answer.reply.stop == "max_tokens":
            call = dataclasses.replace(call, room=room)
        if journal:
            journal.add(KeptCall(key, call))
        return call, answer.reply

    def _learnt_room(self, session: AgentSession) -> int:
        with self.reservation.budget.shared.totals() as totals:
            return totals.rooms.get(session.dispatcher.name, USUAL_ROOM)

    def _learn_room(self, session: AgentSession, room: int) -> None:
        with self.reservation.budget.shared.totals() as totals:
            totals.rooms[session.dispatcher.name] = room

    async def ask(self, question: QuestionCall) -> Call:
        """In a session of its own."""
        project = self.dispatchers.project
        request, kept = question.request()
        async with contextlib.AsyncExitStack() as stack:
            workspace = None
            if provider_named(project.agent(question.agent_name).provider).runs_own_tools:
                from skill_tdd.workspace.workspace import open_workspace

                empty = Stage(project.root, project.config.sandbox)
                workspace = await stack.enter_async_context(open_workspace(empty))
            session = await stack.enter_async_context(
                self.session(question.agent_name, Setting(workspace, question.shared_prefix))
            )
            call, _ = await self.call(
                session, request, kept=kept, purpose=question.purpose, digest=question.digest
            )
        return call

    async def run_tool(self, workspace: "Workspace", name: str, input: object) -> ToolResult:
        """A kept call is run again for its effects, and the agent is told what it was told then."""
        assert self.journal is not None
        key = self._key(name, input)
        before = self.journal.peek(key)
        self.journal.flush()
        result = await workspace.call(name, input)
        cleaned = _tool_result().validate_python(self.clean(_plain(result)))
        now = KeptTool(key, cleaned, changed_files(workspace, result))
        if isinstance(before, KeptTool):
            if (how := difference(before, now)) is None:
                self.journal.advance()
                return before.result
            self.journal.drop_rest(f"{name} {how} when the workspace was rebuilt")
        self.journal.add(now)
        return result

    def _key(self, name: str, value: object) -> str:
        """Without secrets, since a resumed conversation holds its replies as they were recorded."""
        return digest(self.clean({name: value}))


@functools.cache
def _tool_result() -> TypeAdapter[ToolResult]:
    return TypeAdapter(ToolResult)


def _plain(result: ToolResult) -> Json:
    """With lists for tuples, as redaction looks inside JSON data only."""
    deeds = [dataclasses.asdict(deed) | {"command": list(deed.command)} for deed in result.deeds]
    return dataclasses.asdict(result) | {"deeds": deeds}
