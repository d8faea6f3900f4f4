"""The same files, run through pytest on the real Claude Code and the real Codex."""

import shutil

import pytest

from support.claude_cli import claude_command
from support.codex_cli import codex_command, shell, skill_path
from support.project import RECORD, SKILL, configure, outcomes
from support.responses import responding
from support.server import message, use
from support.stage import needs


class ClaudeCode:
    settings = 'provider = "claude-code"'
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


class Codex:
    settings = 'provider = "codex"'
    command = staticmethod(codex_command)
    serve, run = staticmethod(responding), staticmethod(shell)

    def load(self, request, name):
        return shell(f"cat {skill_path(request, name)}")

    def write(self, path, text):
        return shell(
            f"apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: {path}\n+{text}\n*** End Patch\nEOF"
        )


@pytest.fixture(params=[ClaudeCode, Codex])
def cli(request, repo, server):
    needs(shutil.which("bwrap"), "bubblewrap is not installed")
    cli = request.param()
    settings = f"{cli.settings}\ncommand = {cli.command()!r}"
    configure(repo, server, top='delivery = "tool"\ntrigger-runs = 1', agent=settings, runs=1)
    repo.write("skills/debug/SKILL.md", SKILL)
    return cli


def test_a_trigger_trial_ends_when_the_skill_has_loaded(repo, server, cli):
    repo.write("skills/plan/SKILL.md", "---\nname: plan\ndescription: Use when planning.\n---\nPlan.\n")
    repo.write("scenarios/debug/triggers.yaml", "should: [It crashes.]\nshould-not: [Plan the week.]\n")

    def script(request):
        if "It crashes." in request.everything:
            return [cli.load(request, "debug")]
        return ["Planned."] if request.turn else [cli.load(request, "plan")]

    server.script = cli.serve(script)
    ran = repo.pytest(*RECORD)
    assert outcomes(repo, "trigger") == ["complied", "complied"], ran.out
    assert [trial["loaded"] for trial in repo.report()["trials"]] == [["debug"], ["plan"]]
    assert sum("It crashes." in request.everything for request in server.requests) == 1
    assert "300 input tokens" in ran.out
