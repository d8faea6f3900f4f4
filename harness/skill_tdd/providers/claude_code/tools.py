"""Answers to Claude Code's control requests, which put its tools under the workspace's rules."""

import json
import shlex

from skill_tdd.data import Json
from skill_tdd.deeds.stored import fields_of, result_fields
from skill_tdd.providers.protocol import Setting
from skill_tdd.workspace.folders import Refused
from skill_tdd.workspace.workspace import Workspace, split_glob

# The sandbox has its own limit on time. Whatever goes wrong with the hook, the tool must not run.
_HOOK = {"matcher": None, "hookCallbackIds": ["tool"], "timeout": 86_400, "onFailure": "block"}
INITIALISE = {
    "type": "control_request",
    "request_id": "initialise",
    "request": {"subtype": "initialize", "hooks": {"PreToolUse": [_HOOK]}},
}


class ToolKeeper:
    def __init__(self, setting: Setting, workspace: Workspace) -> None:
        self.setting, self.workspace, self.folders = setting, workspace, workspace.folders
        self.skills = [name for name, _ in setting.skills]
        self.asked: set[str] = set()
        """The ids of the tool calls that came through here."""
        self._did: dict[str, Json] = {}
        """For each call that was allowed and has no result yet, the fields of `deeds/stored.py`."""
        self._writing: str | None = None
        self._waiting_for_server: list[tuple[str, str]] = []

    def deeds_of(self, call_id: str) -> Json:
        """For a call whose result has come."""
        if call_id == self._writing:
            self._note_writes()
        return self._did.pop(call_id, {"ran": False})

    def _note_writes(self) -> None:
        """Claude Code runs Write and Edit itself, and finishes each before it starts another tool."""
        if self._writing in self._did:
            self._did[self._writing] = fields_of(self.workspace.changes())
        self._writing = None

    async def answer(self, event: Json) -> Json:
        request = event["request"]
        answer: Json = {"subtype": "success"}
        if request["subtype"] == "hook_callback":
            call = request["input"]
            answer["response"] = {"hookSpecificOutput": await self._decide(call)}
            if (
                call["tool_name"] == "Skill"
                and call["tool_input"]["skill"].lstrip("/") == self.setting.ends_on_skill
            ):
                answer["response"]["continue"] = False
        elif request["subtype"] == "mcp_message":
            answer["response"] = {
                "mcp_response": await self._relay(request["server_name"], request["message"])
            }
        else:
            answer = {"subtype": "error", "error": "not supported"}
        return {"type": "control_response", "response": answer | {"request_id": event["request_id"]}}

    async def _decide(self, call: Json) -> Json:
        call_id, tool = call.get("tool_use_id", ""), call["tool_name"]
        self.asked.add(call_id)
        self._note_writes()
        decision = {"hookEventName": "PreToolUse"}
        try:
            confined = await self._confined(call_id, tool, call["tool_input"])
        except (Refused, OSError, UnicodeError) as error:
            reason = getattr(error, "strerror", None) or str(error)
            return decision | {"permissionDecision": "deny", "permissionDecisionReason": reason}
        self._did.setdefault(call_id, fields_of(()))
        if tool in ("Write", "Edit"):
            self._writing = call_id
        elif tool.startswith("mcp__"):
            self._waiting_for_server.append((tool, call_id))
        return decision | {"permissionDecision": "allow", "updatedInput": confined}

    async def _confined(self, call_id: str, tool: str, given: Json) -> Json:
        hide, resolve = self.folders.hide, self.folders.resolve
        if tool in ("Read", "Write", "Edit"):
            return given | {"file_path": str(resolve(hide(given["file_path"]), write=tool != "Read"))}
        if tool == "Grep":
            return given | {"path": str(resolve(hide(given.get("path") or ".")))}
        if tool == "Glob":
            folder, pattern = split_glob(hide(given.get("path") or "."), hide(given["pattern"]))
            if pattern.startswith("/") or ".." in pattern.split("/"):
                raise Refused("The pattern leads outside the workspace.")
            return given | {"path": str(resolve(folder)), "pattern": pattern.removeprefix("./")}
        if tool == "Bash":
            return await self._run(call_id, given)
        if tool == "Skill" and given["skill"].lstrip("/") not in self.skills:
            # Its built-in commands can be loaded by name, and some of them run programs.
            raise Refused(f"Unknown skill: {given['skill']}")
        if tool in ("Skill", "StructuredOutput") or tool.startswith("mcp__"):
            return given
        raise Refused(f"There is no tool named {tool!r}.")

    async def _run(self, call_id: str, given: Json) -> Json:
        """The command runs in our sandbox. Claude Code's own shell only prints the result."""
        milliseconds = max(int(given.get("timeout") or 0), 0)
        result = await self.workspace.shell(self.folders.hide(given["command"]), milliseconds)
        self._did[call_id] = fields_of(result.deeds, result.unseen)
        file = self.folders.top / "cli" / f"output-{len(self.asked)}"
        # With real paths, since those are the ones that Claude Code's Edit accepts.
        file.write_text(self.folders.reveal(result.output), "utf-8", "replace")
        return {"command": f"cat {shlex.quote(str(file))}; exit {result.exit_code}"}

    async def _relay(self, name: str, message: Json) -> Json:
        """Claude Code talks to the trial's own MCP servers through us, so they never get its token."""
        prefix, parameters = f"mcp__{name}__", message.get("params", {})
        result: Json = {}
        if message.get("method") == "initialize":
            result = {"protocolVersion": parameters["protocolVersion"], "capabilities": {"tools": {}}}
            result["serverInfo"] = {"name": name, "version": "1"}
        elif message.get("method") == "tools/list":
            tools = [
                tool for server in self.workspace.servers if server.name == name for tool in server.tools
            ]
            result["tools"] = [
                {
                    "name": tool["name"].removeprefix(prefix),
                    "description": tool["description"],
                    "inputSchema": tool["input_schema"],
                }
                for tool in tools
            ]
        elif message.get("method") == "tools/call":
            arguments = json.loads(self.folders.hide(json.dumps(parameters.get("arguments", {}))))
            tool = prefix + parameters["name"]
            done = await self.workspace.call(tool, arguments)
            if waiting := next((each for each in self._waiting_for_server if each[0] == tool), None):
                self._waiting_for_server.remove(waiting)
                self._did[waiting[1]] = result_fields(done)
            result = {"content": [{"type": "text", "text": done.text}], "isError": done.failed}
        return {"jsonrpc": "2.0", "id": message.get("id"), "result": result}
