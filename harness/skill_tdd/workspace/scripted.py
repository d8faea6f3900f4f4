"""A scenario's scripted commands: finding them in a line, and answering in their place."""

import dataclasses
import json
import re
import shlex
from collections.abc import Iterator, Sequence
from pathlib import Path

from skill_tdd.core.data import CommandResult, Deed
from skill_tdd.core.errors import CallFailed
from skill_tdd.core.files.patterns import SECONDS, PatternTimeout, search
from skill_tdd.grading.deeds.launchers import launched
from skill_tdd.grading.deeds.shell import SimpleCommand
from skill_tdd.grading.deeds.words import assignments_length, words_of
from skill_tdd.project.scenarios.model import ScriptedCommand
from skill_tdd.workspace.process import shorten
from skill_tdd.workspace.stage import Stage

Answers = dict[SimpleCommand, ScriptedCommand]

_STAND_IN = 'printf %s "$0"; exit "$1"'


def script_for(stage: Stage, *texts: str) -> ScriptedCommand | None:
    try:
        return next((each for each in stage.commands if any(search(each.match, t) for t in texts)), None)
    except PatternTimeout as timeout:
        raise CallFailed(f"in the scenario's commands, {timeout}") from None


def find_answers(stage: Stage, commands: Sequence[SimpleCommand]) -> Answers:
    return {command: script for command in commands if (script := script_for(stage, *_spellings(command)))}


def _spellings(command: SimpleCommand) -> Iterator[str]:
    """As written, then without what can come before the program: `X=1`, `timeout 30`."""
    yield command.text
    arguments = words_of(command).arguments
    if arguments:
        yield shlex.join(arguments)
    if arguments and arguments[0] != "command":
        yield shlex.join(arguments[-len(launched(arguments)) :])


def _output(stage: Stage, script: ScriptedCommand) -> str:
    text = shorten(script.output, stage.sandbox.max_output)
    return text if not text or text.endswith("\n") else text + "\n"


def imitate(
    stage: Stage, commands: Sequence[SimpleCommand], answers: Answers
) -> tuple[CommandResult, list[Deed]]:
    """What a shell would give, with no shell."""
    code, output, deeds = 0, "", []
    for command in commands:
        if command.after == ("||" if code == 0 else "&&"):
            continue
        script = answers.get(command)
        code = script.exit_code if script else 0
        output += _output(stage, script) if script else ""
        if script and (arguments := words_of(command).arguments):
            deeds.append(Deed("run", arguments, code))
    return CommandResult(code, output), deeds


def with_stand_ins(stage: Stage, line: str, answers: Answers) -> str:
    """Each scripted command becomes a function's arguments, so that pipes and redirections still work."""
    functions = {}
    for command, script in reversed(answers.items()):
        name = f"_run{stage.commands.index(script)}"
        plain = re.sub(rb"[^\w .,:-]", lambda m: b"\\x%02x" % m[0][0], _output(stage, script).encode())
        # A process of its own, so that a trace shows it in its place.
        answer = f"\"$BASH\" -c '{_STAND_IN}' $'{plain.decode()}' {script.exit_code} \"$@\""
        functions[name] = f"{name}() {{ {answer}; }}; "
        start = command.start + assignments_length(command)
        line = f"{line[:start]}{name} {line[start:]}"
    return "".join(functions.values()) + line


def stood_in_for(deed: Deed) -> Deed:
    """The agent's own command, if this run is a stand-in's."""
    is_stand_in = deed.command[2:3] == (_STAND_IN,) and len(deed.command) > 5
    return dataclasses.replace(deed, command=deed.command[5:]) if is_stand_in else deed


def answer(stage: Stage, command: Sequence[str]) -> CommandResult | None:
    """For a command that has reached a shim. It is what answer.py does under strace."""
    script = script_for(stage, shlex.join(command), " ".join(command))
    if script is None or command[0] not in program_names(stage):
        return None
    return CommandResult(script.exit_code, _output(stage, script))


def install_answers(stage: Stage, folder: Path, python: str) -> None:
    """Programs for the front of PATH, which answer a command that a script or another program starts."""
    folder.mkdir()
    answers = [[script.match, _output(stage, script), script.exit_code] for script in stage.commands]
    (folder / ".json").write_text(json.dumps(answers), "utf-8")
    source = Path(__file__).with_name("answer.py").read_text("utf-8").partition("\n")[2]
    for name in program_names(stage):
        (folder / name).write_text(f"#!{python} -IS{source}", "utf-8")
        (folder / name).chmod(0o755)


def program_names(stage: Stage) -> set[str]:
    return {name for script in stage.commands for name in programs_of(script.match)}


def programs_of(pattern: str) -> set[str]:
    """The words of a pattern with which a command that matches it can start."""
    import regex

    text = re.sub(r"\\[A-Za-z]", " ", pattern).replace("\\", "")
    words = re.findall(r"(?<![\w-])\w(?:[\w.-]*\w)?", text) + re.findall(r"(\w[\w.-]*)\w\?", text)
    words += re.findall(r"\w+", text)

    def can_start(word: str) -> bool:
        try:
            whole = regex.fullmatch(pattern, word, timeout=SECONDS)
            return bool(whole or regex.match(pattern, f"{word} ", partial=True, timeout=SECONDS))
        except (TimeoutError, regex.error):  # A spare stand-in only passes its command on.
            return True

    return set(filter(can_start, set(words)))
