"""Programs whose job is to start the rest of their command line, such as `timeout 30` and `uv run`."""

import re
import shlex
from collections.abc import Sequence

Command = tuple[str, ...]

_UV = "-p --python -w --with --with-editable --with-requirements --from --directory --project --package "
# Each launcher, with those of its options that take the next word as their value.
LAUNCHERS = {
    tuple(name.split()): frozenset(options.split())
    for name, options in {
        "env": "-u --unset -C --chdir -P",
        "timeout": "-s --signal -k --kill-after",
        "time": "-f --format -o --output",
        "nice": "-n --adjustment",
        "stdbuf": "-i -o -e",
        "sudo": "-u --user -g --group -D --chdir -p --prompt",
        "exec": "-a",
        **dict.fromkeys(("command", "nohup", "setsid", "bundle exec", "yarn exec", "yarn dlx"), ""),
        **dict.fromkeys(("npx", "bunx", "npm exec", "pnpm exec", "pnpm dlx"), "-p --package --workspace"),
        **dict.fromkeys(("uv run", "uvx"), _UV + "--extra --group --only-group --env-file --index"),
        **dict.fromkeys(("poetry run", "pipenv run", "pdm run", "pipx run"), "--spec --python"),
        "coverage run": "--source --include --omit --rcfile --data-file",
    }.items()
}
_MAY_LAUNCH = ("python", "pypy", *(name[0] for name in LAUNCHERS))
_PYTHON = re.compile(r"(?:python|pypy)[\d.]*")
SHELLS = frozenset({"sh", "bash", "zsh", "dash"})
_INTERPRETERS = SHELLS | {"node", "ruby", "perl"}
GIT_VALUES = frozenset({"-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env"})


def named(arguments: Sequence[str]) -> Command:
    """With the program's base name."""
    return (arguments[0].rpartition("/")[2], *arguments[1:]) if arguments else ()


def launched(arguments: Sequence[str]) -> list[str]:
    """Without launchers, and with the program's base name."""
    return list(layers(arguments)[-1])


def layers(arguments: Sequence[str]) -> list[Command]:
    """The command, and then what each launcher in it starts."""
    found = [named(arguments)]
    while found[-1] and found[-1][0].startswith(_MAY_LAUNCH):
        inner = _module(found[-1]) or _launched_by(found[-1])
        if not inner:
            break
        found.append(named(inner))
    return found


def is_python(name: str) -> bool:
    return bool(_PYTHON.fullmatch(name))


def script_of(command: Command) -> Command:
    """`release.sh a` for `bash -x scripts/release.sh a`. Empty if it runs no script."""
    python = is_python(command[0])
    if not python and command[0] not in _INTERPRETERS:
        return ()
    options, rest = split_options(
        command[1:], {"-W", "-X"} if python else {"-o", "-r", "-euo", "-eo", "--require"}
    )
    # Code that is given inline, or only checked for syntax.
    no_script = r"-[a-zA-Z]*[cns][a-z]*" if command[0].endswith("sh") else r"-\w*[cep]|--(?:eval|check|test)"
    return () if any(option == "-" or re.fullmatch(no_script, option) for option in options) else named(rest)


def without_git_options(command: Command) -> Command:
    return ("git", *split_options(command[1:], GIT_VALUES)[1]) if command[0] == "git" else command


def _module(command: Command) -> Command:
    if not command or not is_python(command[0]):
        return ()
    options, _ = split_options(command[1:], {"-W", "-X"})
    for number, option in enumerate(options, 2):
        if found := re.fullmatch(r"-[bBdEiIOPqRsSuv]*([cm])(.*)", option, re.DOTALL):
            return (*filter(None, [found[2]]), *command[number:]) if found[1] == "m" else ()
    return ()


def launcher_name(command: Command) -> Command:
    return command[:2] if command[:2] in LAUNCHERS else command[:1]


def _launched_by(command: Command) -> Command:
    name = launcher_name(command)
    if name not in LAUNCHERS:
        return ()
    options, rest = split_options(command[len(name) :], LAUNCHERS[name])
    if {"--help", "--version"} & set(options) or (name == ("command",) and {"-v", "-V"} & set(options)):
        return ()
    if name == ("env",) and "-S" in options and rest:
        rest = (*_words(rest[0]), *rest[1:])
    rest = rest[1:] if name == ("timeout",) else rest
    while rest and re.match(r"\w+=", rest[0]):
        rest = rest[1:]
    # A package can be named with its version, as in `npx jest@29`.
    return (re.sub(r"(?<=\w)@[^/]*$", "", rest[0]), *rest[1:]) if rest else ()


def split_options(words: Command, take_values: frozenset[str] | set[str]) -> tuple[Command, Command]:
    """The leading options, and the rest."""
    at = 0
    while at < len(words) and words[at].startswith("-"):
        at += 2 if words[at] in take_values else 1
    return words[:at], words[at:]


def _words(text: str) -> list[str]:
    try:
        return shlex.split(text)
    except ValueError:
        return text.split()
