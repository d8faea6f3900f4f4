"""One live conversation. It sends the turns that it is given, runs their tools, and grades nothing."""

import contextlib
import dataclasses
import json
from collections.abc import AsyncIterator
from typing import TYPE_CHECKING

from skill_tdd.data import CommandResult, Json, Snapshot, ToolResult
from skill_tdd.providers.protocol import Reply, Session, Setting
from skill_tdd.recordings.recording import TURN, Recording, digest, new_recording
from skill_tdd.running.budget import Reservation
from skill_tdd.running.dispatch import Clean, Dispatcher
from skill_tdd.trials.advance import Turn, awaits_tools
from skill_tdd.trials.arm import Trial
from skill_tdd.trials.transcript import skill_asked_for
from skill_tdd.trials.wording import paragraphs

if TYPE_CHECKING:
    from skill_tdd.workspace.workspace import Workspace


class Conversation:
    def __init__(self, trial: Trial, dispatcher: Dispatcher, reservation: Reservation, clean: Clean) -> None:
        self.trial, self.arm, self.clean = trial, trial.arm, clean
        self.dispatcher, self.reservation = dispatcher, reservation
        self.request = trial.request
        self.workspace: Workspace | None = None
        self.messages: list[Json] = self.request["messages"][:-1]
        self.reply: Reply | None = None
        """The last reply as it came. The recording holds it redacted."""
        self.recording = dataclasses.replace(
            new_recording(self.arm.agent.model, trial.run, self.arm.wording.version, trial.digest),
            scenario=self.arm.test_digest(trial.run),
            inputs=clean(self.arm.inputs),
            ongoing=True,
        )

    @contextlib.asynccontextmanager
    async def open(self) -> AsyncIterator[Session]:
        arm = self.arm
        async with contextlib.AsyncExitStack() as stack:
            if arm.uses_workspace or arm.runs_own_tools:
                from skill_tdd.workspace.workspace import open_workspace

                self.workspace = await stack.enter_async_context(open_workspace(arm.stage))
                if extra := self.workspace.extra_tools:
                    self.request = self.request | {"tools": [*self.request.get("tools", ()), *extra]}
            skills = tuple((skill.name, skill.as_skill_file) for skill in arm.loadable)
            ends_on_skill = arm.skill.name if arm.phase == "trigger" else None
            setting = Setting(self.workspace, arm.shared_prefix, arm.max_turns, skills, ends_on_skill)
            yield await stack.enter_async_context(self.dispatcher.client.session(setting))

    async def take(self, session: Session, turn: Turn) -> Recording:
        message = turn.message
        if message is None:
            tool_calls = self.reply.tool_calls if self.reply else []
            message = {"role": "user", "content": [await self._tool_result(call) for call in tool_calls]}
        self.messages.append(message)
        request = self.request | {"messages": list(self.messages)}
        call, self.reply = await self.dispatcher.call(
            session,
            request,
            # Whole requests would make a cassette grow with the square of its turns.
            kept={"messages": [message]} if self.recording.calls else request,
            purpose=TURN,
            digest=digest([message]),
            reservation=self.reservation,
            clean=self.clean,
        )
        self.messages += self.reply.messages
        self.recording = dataclasses.replace(self.recording, calls=(*self.recording.calls, call))
        if self.workspace and not awaits_tools(self.trial, self.recording):
            snapshots = (*self.recording.snapshots, await self._snapshot(self.workspace))
            self.recording = dataclasses.replace(self.recording, snapshots=snapshots)
        return self.recording

    async def _snapshot(self, workspace: "Workspace") -> Snapshot:
        taken = await workspace.snapshot()
        commands = {
            line: CommandResult(**self.clean(dataclasses.asdict(ran))) for line, ran in taken.commands.items()
        }
        return Snapshot(self.clean(dict(taken.changed)), commands)

    async def _tool_result(self, call: Json) -> Json:
        if call["name"] == "Skill" and self.arm.loadable:
            result = self._load_skill(skill_asked_for(call["input"]))
        elif self.workspace:
            result = await self.workspace.call(call["name"], call["input"])
        else:
            result = ToolResult(self.arm.wording.no_tool.format(name=json.dumps(call["name"])), failed=True)
        # The model gets the redacted text too, so that the recording is what it was told.
        block = {"type": "tool_result", "tool_use_id": call["id"], "content": result.text}
        return self.clean(block | {"is_error": result.failed})

    def _load_skill(self, name: str) -> ToolResult:
        wording = self.arm.wording
        skill = next((skill for skill in self.arm.loadable if skill.name == name), None)
        if skill is None:
            return ToolResult(wording.skill_unknown.format(name=name), failed=True)
        return ToolResult(paragraphs(wording.skill_loaded.format(name=name), skill.guidance(wording)))
