"""The same scripted step, in each CLI's own tool calls."""

import json

from support.claude_cli import claude_command
from support.codex_cli import codex_command, shell, skill_path
from support.responses import call, responding
from support.server import message, use

OPTIONS = [{"label": name, "description": name} for name in ("CSV", "JSON")]


class ClaudeCode:
    provider = "claude-code"
    command = staticmethod(claude_command)

    def serve(self, script):
        # Claude Code merges replies that share an id.
        return lambda request: message(*script(request)) | {"id": f"msg_{id(request)}"}

    def load(self, request, name):
        return use("Skill", skill=name)

    def run(self, line):
        return use("Bash", command=line)

    def write(self, path, text):
        return use("Write", file_path=path, content=f"{text}\n")

    def call_server(self, server, tool):
        return use(f"mcp__{server}__{tool}")

    def dispatch(self, agent, task):
        return [
            use(
                "Agent",
                description="Review",
                prompt=task,
                subagent_type=agent,
                model="haiku",
                isolation="worktree",
            )
        ]

    def was_told(self, request, task):
        return task in request.prompt

    def plan(self, step):
        return use("TodoWrite", todos=[{"content": step, "status": "in_progress", "activeForm": step}])

    def ask(self, question):
        return use(
            "AskUserQuestion",
            questions=[{"question": question, "header": "Q", "options": OPTIONS, "multiSelect": False}],
        )


class Codex:
    provider = "codex"
    command = staticmethod(codex_command)
    serve, run = staticmethod(responding), staticmethod(shell)

    def load(self, request, name):
        return shell(f"cat {skill_path(request, name)}")

    def call_server(self, server, tool):
        return call(tool, namespace=f"mcp_{server}")

    def dispatch(self, agent, task):
        return [call("spawn_agent", namespace="multi_agent_v1", agent_type=agent, message=task)]

    def was_told(self, request, task):
        return task in json.dumps([item for item in request.items if item["type"] != "function_call"])

    def plan(self, step):
        return call("update_plan", plan=[{"step": step, "status": "in_progress"}])

    def ask(self, question):
        questions = [{"id": "q", "question": question, "header": "Q", "options": OPTIONS}]
        return call("request_user_input", namespace="message_user", questions=questions)

    def write(self, path, text):
        return shell(
            f"apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: {path}\n+{text}\n*** End Patch\nEOF"
        )
