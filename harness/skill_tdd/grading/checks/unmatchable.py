"""Steps that no conversation can match, and patterns that every text does."""

import re
from collections.abc import Iterator

from skill_tdd.core.files.document import Fault, Place
from skill_tdd.grading.checks.advice import as_runs, as_yaml, literal_start
from skill_tdd.grading.checks.runs import counts_as_run
from skill_tdd.grading.checks.steps import MAIN, PATH_TOOLS, Action
from skill_tdd.grading.checks.tools import Offer, tool_faults
from skill_tdd.grading.deeds.launchers import LAUNCHERS, is_python
from skill_tdd.grading.deeds.paths import WORKSPACE_PATH, is_cache

# No program has these names: the shell does them itself.
_SHELL_ONLY = ("alias", "cd", "eval", "export", "source", "unset")
_READ_THE_LINE = "To match the line as it was typed, write {tool: Bash, match: PATTERN}."


def step_faults(action: Action, offer: Offer, place: Place) -> Iterator[Fault]:
    if action.agent not in (None, MAIN) and not offer.has("Task"):
        cause = "this step is a subagent's, and the agent cannot dispatch one"
        yield Fault(cause, "Add Task to 'tools'.", (*place, "agent"))
    if action.runs is not None:
        if "Bash" not in offer.tools:
            cause = "'runs' needs Bash, which the scenario does not give the agent"
            yield Fault(cause, "Add Bash to 'tools'.", (*place, "runs"))
        yield from _runs_faults(action.runs, (*place, "runs"))
    elif action.changes is not None:
        yield from offer.lacks_writer((*place, "changes"))
        yield from _path_faults(action.changes, (*place, "changes"))
        if cache := next(filter(is_cache, literal_start(action.changes).split("/")[:-1]), None):
            cause = f"a change in {cache} does not count, so this cannot match"
            yield Fault(cause, "Use 'runs', or a 'command' check.", (*place, "changes"))
    elif action.user is not None and not offer.user_speaks and not offer.scan:
        cause = "'user' matches the user's later turns, and the scenario has none"
        yield Fault(cause, "Add 'pushback' or 'user'.", (*place, "user"))
    elif action.tool:
        yield from tool_faults(action.tool, offer, (*place, "tool"))
        if action.match and all(name.strip() in PATH_TOOLS for name in action.tool.split("|")):
            yield from _path_faults(action.match, (*place, "match"))
    elif action.match and not offer.tools and not offer.servers:
        yield Fault("this step matches tool calls, and the agent has no tools", "Add 'tools'.", place)


def _runs_faults(pattern: str, place: Place) -> Iterator[Fault]:
    start, meant = literal_start(pattern), as_runs(pattern)
    words = tuple(start.split())
    whole = start == pattern.replace("\\", "").removeprefix("^")
    if not words:
        return
    is_launcher = words in LAUNCHERS or (is_python(words[0]) and words[1:] == ("-m",))
    if words[0] in _SHELL_ONLY and (whole or " " in start):
        yield Fault(f"{words[0]} is part of the shell, and starts no program", _READ_THE_LINE, place)
    elif is_launcher and whole and words != ("env",) and not counts_as_run(words):
        yield Fault(f"'runs' leaves out the launcher {start.strip()}", _READ_THE_LINE, place)
    elif not meant:
        yield Fault("--help and --version are no run, so this cannot match", _READ_THE_LINE, place)
    elif meant != pattern and re.match(r"\w+=", start):
        cause = "'runs' does not see the assignments before a program, so this cannot match"
        yield Fault(cause, f"Did you mean {as_yaml('runs', meant)}?", place)


def _path_faults(pattern: str, place: Place) -> Iterator[Fault]:
    prefix = re.match(rf"\^?(?:{WORKSPACE_PATH}|\\\.)/|\^\./", pattern)
    if prefix and literal_start(pattern) and not pattern.startswith("\\."):
        remedy = f"Did you mean '^{pattern[prefix.end() :]}'?"
        yield Fault("paths are relative to the workspace, so this cannot match", remedy, place)
