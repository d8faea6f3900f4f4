"""The Bash tool: a scenario's scripted commands first, and the sandbox for the rest."""

import asyncio
import re

from skill_tdd.data import CommandResult
from skill_tdd.deeds.shell import SimpleCommand, simple_commands
from skill_tdd.scenarios.model import ScriptedCommand
from skill_tdd.workspace.folders import Folders, Refused
from skill_tdd.workspace.process import shorten
from skill_tdd.workspace.sandbox import run_command, sandbox_fault
from skill_tdd.workspace.stage import Stage

# The agent reads this, so it does not speak of scenarios or tests.
NO_SANDBOX = (
    "Not run: `{command}` needs a sandbox, and this machine has none. Its owner can install bubblewrap, or "
    'set a wrapper or mode = "none" under [sandbox].'
)

Answers = dict[SimpleCommand, ScriptedCommand]


async def run_bash(
    stage: Stage, folders: Folders, line: str, milliseconds: int | None = None
) -> CommandResult:
    if "\0" in line:
        raise Refused("A command cannot hold a NUL character.")
    commands = simple_commands(line) if stage.commands else []
    answers = {command: script for command in commands if (script := _script_for(stage, command.text))}
    outer = [command for command in commands if not command.nested]
    if not answers and outer:
        # A pattern can span commands, as `build && deploy` does.
        whole = "".join(f" {command.after or ';'} {command.text}" for command in outer)[3:]
        if script := _script_for(stage, whole):
            return _imitate(stage, outer[:1], {outer[0]: script})
    if len(commands) == 1 and answers and ">" not in line:
        return _imitate(stage, outer, answers)
    if await asyncio.to_thread(sandbox_fault, stage):
        real = [c.text for c in outer if c not in answers and not re.match(r"cd(\s|$)", c.text)]
        if real or not answers:
            raise Refused(NO_SANDBOX.format(command=shorten(real[0] if real else line, 200)))
        return _imitate(stage, outer, answers)
    seconds = min(stage.sandbox.timeout, milliseconds / 1000 if milliseconds else stage.sandbox.timeout)
    return await run_command(stage, folders, _with_stand_ins(stage, line, answers), seconds)


def _script_for(stage: Stage, text: str) -> ScriptedCommand | None:
    return next((script for script in stage.commands if re.search(script.match, text)), None)


def _output(stage: Stage, script: ScriptedCommand) -> str:
    text = shorten(script.output, stage.sandbox.max_output)
    return text if not text or text.endswith("\n") else text + "\n"


def _imitate(stage: Stage, commands: list[SimpleCommand], answers: Answers) -> CommandResult:
    """What a shell would give, with no shell."""
    code, output = 0, ""
    for command in commands:
        if command.after != ("||" if code == 0 else "&&"):
            script = answers.get(command)
            code, output = (script.exit_code, output + _output(stage, script)) if script else (0, output)
    return CommandResult(code, output)


def _with_stand_ins(stage: Stage, line: str, answers: Answers) -> str:
    """Each scripted command becomes a function's arguments, so that pipes and redirections still work."""
    functions = {}
    for command, script in reversed(answers.items()):
        name = f"_run{stage.commands.index(script)}"
        plain = re.sub(rb"[^\w .,:-]", lambda m: b"\\x%02x" % m[0][0], _output(stage, script).encode())
        functions[name] = f"{name}() {{ printf %s $'{plain.decode()}'; return {script.exit_code}; }}; "
        line = f"{line[: command.start]}{name} {line[command.start :]}"
    return "".join(functions.values()) + line
