"""One live conversation. It sends the turns that it is given, runs their tools, and grades nothing."""

import contextlib
import dataclasses
import json
from collections.abc import AsyncIterator
from typing import TYPE_CHECKING

from skill_tdd.data import CommandResult, Json, Snapshot, ToolResult
from skill_tdd.deeds.stored import result_fields
from skill_tdd.providers.protocol import Reply, Setting
from skill_tdd.recordings.recording import TURN, Attempt, Recording, digest, new_recording
from skill_tdd.running.caller import AgentSession, Caller
from skill_tdd.trials.advance import Turn, awaits_tools
from skill_tdd.trials.arm import Trial
from skill_tdd.trials.transcript import skill_asked_for
from skill_tdd.trials.wording import paragraphs

if TYPE_CHECKING:
    from skill_tdd.workspace.workspace import Workspace


class Conversation:
    def __init__(self, trial: Trial, caller: Caller, earlier: tuple[Attempt, ...]) -> None:
        self.trial, self.arm, self.caller, self.clean = trial, trial.arm, caller, caller.clean
        self.request = trial.request
        self.workspace: Workspace | None = None
        self.messages: list[Json] = self.request["messages"][:-1]
        self.reply: Reply | None = None
        """The last reply as it came. The recording holds it redacted."""
        self.recording = dataclasses.replace(
            new_recording(self.arm.agent.model, trial.run, self.arm.wording.version, trial.digest),
            scenario=self.arm.test_digest(trial.run),
            inputs=self.clean(self.arm.inputs),
            earlier=earlier,
            ongoing=True,
        )

    @contextlib.asynccontextmanager
    async def open(self) -> AsyncIterator[AgentSession]:
        arm = self.arm
        async with contextlib.AsyncExitStack() as stack:
            if arm.uses_workspace or arm.runs_own_tools:
                from skill_tdd.workspace.workspace import open_workspace

                self.workspace = await stack.enter_async_context(open_workspace(arm.stage))
                if extra := self.workspace.extra_tools:
                    self.request = self.request | {"tools": [*self.request.get("tools", ()), *extra]}
            skills = tuple((skill.name, skill.as_skill_file) for skill in arm.loadable)
            ends_on_skill = arm.skill.name if arm.phase == "trigger" else None
            setting = Setting(
                self.workspace, arm.shared_prefix, arm.max_turns, skills, ends_on_skill, arm.plugin
            )
            yield await stack.enter_async_context(self.caller.session(arm.agent_name, setting))

    async def take(self, session: AgentSession, turn: Turn) -> Recording:
        message, deeds = turn.message, ""
        if message is None:
            tool_calls = self.reply.tool_calls if self.reply else []
            results = [await self._run_tool(call) for call in tool_calls]
            # The model gets the redacted text too, so that the recording is what it was told.
            message = self.clean({"role": "user", "content": list(map(_result_block, tool_calls, results))})
            done = self.clean({"all": [result_fields(result) for result in results]})
            deeds = json.dumps(done["all"], separators=(",", ":"))
        self.messages.append(message)
        request = self.request | {"messages": list(self.messages)}
        call, self.reply = await self.caller.call(
            session,
            request,
            # Whole requests would make a cassette grow with the square of its turns.
            kept={"messages": [message]} if self.recording.calls else request,
            purpose=TURN,
            digest=digest([message]),
        )
        self.messages += self.reply.messages
        call = dataclasses.replace(call, deeds=deeds)
        self.recording = dataclasses.replace(self.recording, calls=(*self.recording.calls, call))
        if self.workspace and not awaits_tools(self.trial, self.recording):
            await self._add_snapshot(self.workspace)
        return self.recording

    async def _add_snapshot(self, workspace: "Workspace") -> None:
        taken = await workspace.snapshot()
        commands = {
            line: CommandResult(**self.clean(dataclasses.asdict(ran))) for line, ran in taken.commands.items()
        }
        earlier = self.recording.snapshots
        prepared = {} if earlier else self.clean(dict(taken.prepared))
        snapshots = (*earlier, Snapshot(self.clean(dict(taken.changed)), commands, prepared))
        made = await workspace.outputs(taken)
        outputs = {name: content for name, content in made.items() if self._holds_no_secret(name, content)}
        self.recording = dataclasses.replace(self.recording, snapshots=snapshots, outputs=outputs)

    def _holds_no_secret(self, name: str, content: bytes) -> bool:
        """Masking would break a binary file, so one that needs it is not kept."""
        file = {name: content.decode("latin-1")}
        return self.clean(file) == file

    async def _run_tool(self, call: Json) -> ToolResult:
        if call["name"] == "Skill" and self.arm.loadable:
            return self._load_skill(skill_asked_for(call["input"]))
        if self.workspace:
            return await self.caller.run_tool(self.workspace, call["name"], call["input"])
        text = self.arm.wording.no_tool.format(name=json.dumps(call["name"]))
        return ToolResult(text, failed=True, ran=False)

    def _load_skill(self, name: str) -> ToolResult:
        wording = self.arm.wording
        skill = next((skill for skill in self.arm.loadable if skill.name == name), None)
        if skill is None:
            return ToolResult(wording.skill_unknown.format(name=name), failed=True)
        return ToolResult(paragraphs(wording.skill_loaded.format(name=name), skill.guidance(wording)))


def _result_block(call: Json, result: ToolResult) -> Json:
    block = {"type": "tool_result", "tool_use_id": call["id"], "content": result.text}
    return block | {"is_error": result.failed}
