"""The real Claude Code, one process for each conversation. A send is a whole turn, tools and all."""

import contextlib
import json
import re
from collections import Counter
from collections.abc import AsyncIterator

from skill_tdd.config.model import Agent
from skill_tdd.data import Json
from skill_tdd.errors import CallFailed, RunStopped
from skill_tdd.providers import failures
from skill_tdd.providers.claude_code.launch import GET_A_TOKEN, TOKEN, as_plain_text, credentials, prepare
from skill_tdd.providers.claude_code.reply import stop_of
from skill_tdd.providers.claude_code.tools import INITIALISE, ToolKeeper
from skill_tdd.providers.cli.program import Program, find_command
from skill_tdd.providers.protocol import Exchange, Session, Setting
from skill_tdd.text import one_line
from skill_tdd.workspace.workspace import Workspace

URI = "claude-code://stream-json"
INSTALL = "npm install -g @anthropic-ai/claude-code"

_LIMIT_REACHED = re.compile(r"You.ve hit your|specified API usage limits|enforced_spend_limit_reached")

# The rest of an event is about the machine, the account and the clock, or repeats whole files.
_KEPT = {
    "system": (
        "subtype",
        "claude_code_version",
        "cwd",
        "model",
        "tools",
        "skills",
        "mcp_servers",
        "fallback_model",
    ),
    "assistant": ("message", "parent_tool_use_id", "error", "api_error", "thinking_display"),
    "user": ("message", "parent_tool_use_id"),
    "result": ("subtype", "is_error", "stop_reason", "num_turns", "usage", "structured_output"),
}
_TOKENS = {
    "input_tokens": "inputTokens",
    "output_tokens": "outputTokens",
    "cache_read_input_tokens": "cacheReadInputTokens",
    "cache_creation_input_tokens": "cacheCreationInputTokens",
}


class ClaudeCodeClient:
    def __init__(self, name: str, agent: Agent) -> None:
        self.name, self.agent = name, agent
        self.command = find_command(name, agent.command or ("claude",), "Claude Code", INSTALL)
        self.secrets = credentials(name, agent)

    @contextlib.asynccontextmanager
    async def session(self, setting: Setting) -> AsyncIterator[Session]:
        assert setting.workspace is not None, "Claude Code needs a folder to work in"
        session = _Session(self, setting, setting.workspace)
        try:
            yield session
        finally:
            await session.stop()

    async def close(self) -> None:
        """Each session has ended its own process."""

    def failure(self, status: int | None, message: str) -> CallFailed | RunStopped:
        if _LIMIT_REACHED.search(message):
            return failures.limit_reached(self.name, message)
        if status in (401, 403) and TOKEN in self.secrets:
            said = f"HTTP {status}: {one_line(message, 300)}"
            return RunStopped(f"agent {self.name!r}: the server refused the token ({said}). {GET_A_TOKEN}.")
        if status is not None:
            return failures.status_failure(self.name, self.agent, status, message, {})
        if re.search(r"(?i)unable to connect|connection ?refused|ECONNREFUSED|ENOTFOUND", message):
            url = self.secrets.get("ANTHROPIC_BASE_URL", "https://api.anthropic.com")
            return failures.unreachable(self.name, url)
        return CallFailed(f"Claude Code failed: {one_line(message, 300)}", retry=True)


class _Session:
    def __init__(self, client: ClaudeCodeClient, setting: Setting, workspace: Workspace) -> None:
        self.client, self.setting, self.workspace = client, setting, workspace
        self.skills = sorted(name for name, _ in setting.skills)
        self.keeper = ToolKeeper(setting, workspace)
        self.process: Program | None = None
        self.start_event: Json | None = None
        self.usage: Json = {}
        self.counted: Counter[str] = Counter()
        self.begun = False
        """Whether the model has said or done anything. From then on, the conversation cannot start again."""

    async def send(self, request: Json) -> Exchange:
        if self.process is None and self.begun:
            raise CallFailed("Claude Code's conversation ended with an earlier failure")
        try:
            events = await self._turn(request)
        except BaseException as error:
            await self.stop()
            if isinstance(error, CallFailed) and self.begun:
                # Claude Code has made its own retries, and its tools have had their effects.
                raise CallFailed(str(error)) from None
            raise
        version = (self.start_event or {}).get("claude_code_version", "")
        body = {"version": version, "skills": self.skills, "events": events, "usage": self.usage}
        return Exchange(URI, json.loads(self.workspace.folders.hide(json.dumps(body, ensure_ascii=False))))

    async def stop(self) -> None:
        if process := self.process:
            self.process = None
            await process.stop()

    async def _start(self, request: Json) -> None:
        client = self.client
        try:
            launch = prepare(
                client.command, client.agent, client.secrets, self.setting, self.workspace, request
            )
            self.process = await Program.start(launch, self.workspace.folders.top / "cli.log")
        except OSError as error:
            raise RunStopped(f"agent {client.name!r}: Claude Code cannot start: {error}") from None
        self._write(INITIALISE)

    async def _turn(self, request: Json) -> list[Json]:
        text = request["messages"][-1]["content"]
        if request.get("tools"):
            text = self.workspace.folders.reveal(text)
        # Claude Code leaves a "composed" message alone, but then sends no list of skills with it.
        composed = self.process is not None or not request.get("tools")
        if self.process is None:
            await self._start(request)
        message = {"role": "user", "content": text if composed else as_plain_text(text)}
        self._write({"type": "user", "message": message, "client_composed": composed})
        events: list[Json] = []
        while True:
            event = await self._read()
            kind, subtype = event.get("type"), event.get("subtype")
            if kind == "control_request":
                self._write(await self.keeper.answer(event))
            elif kind == "control_response" and event["response"].get("subtype") == "error":
                raise self._unusable(f"it refused our hook ({event['response'].get('error')})")
            elif subtype == "api_retry":
                self._on_retry(event)
            elif subtype == "init":
                self.start_event = event
            elif kind in ("assistant", "user", "result") or "fallback_model" in event:
                events.append(_kept(event))
                for block in event["message"]["content"] if kind == "user" else ():
                    if isinstance(block, dict) and block["type"] == "tool_result":
                        block |= self.keeper.deeds_of(block["tool_use_id"])
                self.begun |= kind == "assistant" and event["message"].get("model") != "<synthetic>"
            if kind == "result":
                self._check(event, events)
                self._count(event)
                return [_kept(self.start_event), *events] if self.start_event else events

    def _on_retry(self, event: Json) -> None:
        """Until the conversation has begun, the caller makes the retries: it sees all the trials at once."""
        status = event.get("error_status")
        assert self.process
        # The event does not hold the server's message, which tells a spend limit from a rate limit.
        logged = re.findall(rf"API error \(attempt .*?\): (?:{status} )*(.+)", self.process.errors)
        message = [str(event.get("error")), *logged][-1] if status else "unable to connect"
        failure = self.client.failure(status, message)
        if isinstance(failure, RunStopped):
            raise failure
        if not self.begun:
            failure.wait = event.get("retry_delay_ms", 0) / 1000
            raise failure

    def _count(self, result: Json) -> None:
        """`usage` leaves out subagents. `modelUsage` has them, and runs on over the whole conversation."""
        total: Counter[str] = Counter()
        for usage in result.get("modelUsage", {}).values():
            total.update({name: usage.get(key, 0) for name, key in _TOKENS.items()})
        self.usage, self.counted = dict(total - self.counted), total

    def _check(self, result: Json, events: list[Json]) -> None:
        if stop_of(events) is None:
            message = (
                result.get("result") or "; ".join(map(str, result.get("errors", ()))) or result["subtype"]
            )
            if any(event.get("api_error") == "usage_limit_reached" for event in events):
                raise failures.limit_reached(self.client.name, message)
            raise self.client.failure(result.get("api_error_status"), self.workspace.folders.hide(message))
        if any(
            each.get("tool_use_id") not in self.keeper.asked for each in result.get("permission_denials", ())
        ):
            raise self._unusable(
                "it denied a tool without asking our hook, as a managed policy can make it do"
            )

    def _write(self, event: Json) -> None:
        assert self.process
        self.process.write(event)

    async def _read(self) -> Json:
        assert self.process
        if (event := await self.process.read()) is not None:
            return event
        said = one_line(self.workspace.folders.hide(self.process.errors)[-500:])
        if self.start_event is None:
            raise self._unusable(f"it ended as it started ({said or 'with no message'})")
        raise CallFailed(
            f"Claude Code ended in the middle of a turn: {said or 'with no message'}", retry=True
        )

    def _unusable(self, cause: str) -> RunStopped:
        name = self.client.name
        return RunStopped(
            f"agent {name!r}: Claude Code cannot be used: {cause}. "
            f"Check [agents.{name}], or update it: {INSTALL}"
        )


def _kept(event: Json) -> Json:
    kept = {key: event[key] for key in ("type", *_KEPT[event["type"]]) if event.get(key) is not None}
    if "message" in kept:
        kept["message"] = {
            key: value for key, value in kept["message"].items() if key in ("id", "model", "content")
        }
    return kept
