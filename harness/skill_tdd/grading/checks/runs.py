"""Which of a call's deeds are runs, and the spellings on which `runs` is tried."""

import fnmatch
import functools
import re
from collections.abc import Iterator, Sequence

from skill_tdd.core.data import Deed, Step
from skill_tdd.core.files.patterns import search
from skill_tdd.grading.deeds.launchers import (
    Command,
    is_python,
    launcher_name,
    layers,
    named,
    script_of,
    without_git_options,
)
from skill_tdd.grading.deeds.options import in_earnest, parsed

_NOT_STARTED = (126, 127)
_MESSAGE = re.compile(r"-[a-z]*m|--message")
_NO_SANDBOX = re.compile(r"Not run: `.*` needs a sandbox", re.DOTALL)
_NOT_FOUND = re.compile(
    r"^\S*sh: (?:line \d+: )?(\S+): (?:command not found|No such file or directory)", re.M
)


def is_run_of(pattern: str, globs: Sequence[str], arguments: Command) -> bool:
    """A dry run counts only for a step that asks for one: the same command in earnest would not fit it."""
    if _names_launcher(pattern, globs, arguments):
        return True
    if not _fits(pattern, globs, arguments):
        return False
    command = _program(arguments)
    earnest = in_earnest(command)
    if earnest == command:
        return True
    # With its launchers and its path, which the pattern may name.
    as_typed = (*arguments[: len(arguments) - len(command) + 1], *earnest[1:])
    return not _fits(pattern, globs, earnest) and not _fits(pattern, globs, as_typed)


def counts_as_run(launcher: Command) -> bool:
    """`python -m pytest` is no run of `python`, and a rule about `env` means printing the variables."""
    return not is_python(launcher[0]) and launcher[0] not in ("env", "exec", "command")


@functools.lru_cache(maxsize=4096)
def _launchers(arguments: Command) -> tuple[Command, ...]:
    return tuple(filter(counts_as_run, layers(arguments)[:-1]))


def _names_launcher(pattern: str, globs: Sequence[str], arguments: Command) -> bool:
    """A rule can be about the launcher itself, as "never use npx" is."""
    if "(?!" in pattern:  # The name alone lacks what such a pattern rules out.
        return False
    for launcher in _launchers(arguments):
        found = search(pattern, " ".join(launcher_name(launcher)) + " ", anchored=True)
        # It must cover the whole word, or `pip` would fit `pipx run`.
        if found and found[1] >= len(launcher[0]) and (not globs or _has_argument(globs, launcher)):
            return True
    return False


def _fits(pattern: str, globs: Sequence[str], arguments: Command) -> bool:
    # A pattern that rules something out, as `git commit(?!.* -s)` does, would fit once that is left out.
    forms = [(text, 0) for text in spellings(arguments)] if "(?!" in pattern else _forms(arguments)
    for text, least in forms:
        found = search(pattern, text, anchored=True)
        if found and found[1] >= least:
            return not globs or _has_argument(globs, _program(arguments))
    return False


def _has_argument(globs: Sequence[str], command: Command) -> bool:
    words = [*command[1:], *(name for _, name in parsed(command).options)]
    return any(fnmatch.fnmatchcase(word, glob) for word in words for glob in globs)


@functools.lru_cache(maxsize=4096)
def _forms(arguments: Command) -> tuple[tuple[str, int], ...]:
    """Each text on which `runs` is tried, with how far into it a match must reach."""
    forms = dict.fromkeys(spellings(arguments), 0)
    if not forms:
        return ()
    command = _program(arguments)
    for each in filter(None, [command, script_of(command)]):
        forms[_joined(parsed(each).operands)] = 0
    # As typed, a match must reach the program's own name: `python -m pytest` is no run of `python`.
    launched = layers(arguments)
    for typed in (arguments, *launched):
        text = _joined(typed)
        forms.setdefault(text, len(text) - len(_joined(launched[-1])) + 1)
    return tuple(forms.items())


def _program(arguments: Command) -> Command:
    command = layers(arguments)[-1]
    if "/git-core/git-" in arguments[0]:
        return ("git", command[0].removeprefix("git-"), *command[1:])
    return command


def _joined(command: Command) -> str:
    """On one line, or `git commit .*--no-verify` would stop at a message's first line."""
    return " ".join(command).replace("\n", " ")


@functools.lru_cache(maxsize=4096)
def spellings(arguments: Command) -> tuple[str, ...]:
    """The program with its arguments, and the script if it is an interpreter. Empty if it is no run."""
    if not arguments:
        return ()
    launchers, command = layers(arguments)[:-1], _program(arguments)
    if _asks_for_help(command):
        return ()
    # `sudo` launches a program, but a rule can be about `sudo` itself.
    commands = [without_git_options(command), script_of(command), *(c for c in launchers if c[0] == "sudo")]
    return tuple(_joined(each) for each in commands if each)


def _asks_for_help(command: Command) -> bool:
    words = command[: command.index("--", 1)] if "--" in command[1:] else command
    if words in (("pytest", "-h"), ("pytest", "-V")) or (words[0] == "git" and words[2:] == ("-h",)):
        return True
    # In `-m --help` the flag is a commit message, and `deploy --version 2` really deploys.
    return any(
        (word == "--help" or (word == "--version" and after.startswith("-")))
        and not _MESSAGE.fullmatch(before)
        for before, word, after in zip(words, words[1:], (*words[2:], "-"), strict=False)
    )


def runs_of(step: Step) -> Iterator[tuple[int, Deed]]:
    """Each run once, with its place among the deeds. A trace lists `timeout 30 pytest` and then `pytest`."""
    deeds = step.deeds or ()
    handed_on: set[int] = set()
    for place, deed in enumerate(deeds):
        if deed.kind != "run" or not deed.command or place in handed_on:
            continue
        at = place
        while (later := _successor(deeds, at, handed_on)) is not None:
            handed_on.add(at := later)
        if _started(deeds[at], step.text):
            yield place, deed if deeds[at].exit_code in (None, deed.exit_code) else deeds[at]


def _successor(deeds: Sequence[Deed], place: int, taken: set[int]) -> int | None:
    """The deed that is this same run: a launcher's program, or the interpreter that a script names."""
    first = deeds[place].command
    outer, *inner = layers(first)
    for later in range(place + 1, min(place + 12, len(deeds))):
        deed = deeds[later]
        if deed.kind == "change":
            return None
        if later in taken or not deed.command or not deed.certain:
            continue
        command = named(deed.command)
        is_launched = command in inner and not is_python(outer[0])
        runs_script = len(command) > len(outer) and script_of(command) == outer
        if is_launched or (runs_script and "/" in deed.command[-len(outer)]):
            return later
    return None


def _started(deed: Deed, output: str) -> bool:
    """A launcher that finds no program fails, which must not pass for a failing test."""
    *launchers, command = layers(deed.command)
    if not launchers or deed.exit_code == 0:
        return True
    no_module = f": No module named {command[0]}\n" in f"{output}\n" and is_python(launchers[-1][0])
    return not no_module and deed.exit_code not in _NOT_STARTED


def names_missing_program(output: str) -> bool:
    return bool(_NO_SANDBOX.match(output) or ("sh: " in output and _NOT_FOUND.search(output)))


def not_installed(step: Step) -> Iterator[Deed]:
    """The commands of a Bash line that were reached, but whose program or sandbox the machine lacks."""
    if step.tool == "Bash" and not step.ran and _NO_SANDBOX.match(step.text):
        from skill_tdd.grading.deeds.inferred import infer_line

        deeds = infer_line(str(step.input.get("command", "")), 0).deeds
        yield from (Deed("run", deed.command) for deed in deeds if deed.command and deed.certain)
    missing = set(_NOT_FOUND.findall(step.text))
    yield from (d for d in step.deeds or () if d.command and not _started(d, step.text))
    if step.tool == "Bash" and step.ran and missing:
        from skill_tdd.grading.checks.lines import commands_of

        for command in commands_of(str(step.input.get("command", ""))):
            if command.arguments and command.arguments[0] in missing:
                yield Deed("run", command.arguments, 127)
