"""Steps that read the text of tool calls, where one that reads deeds would see more."""

import re
from collections.abc import Iterator

from skill_tdd.core.files.document import Place
from skill_tdd.grading.checks.advice import as_runs, as_yaml, literal_start
from skill_tdd.grading.checks.step_check import StepCheck
from skill_tdd.grading.checks.steps import Action
from skill_tdd.grading.checks.tools import WRITERS
from skill_tdd.grading.deeds.programs import BUILTINS, runs_others
from skill_tdd.project.scenarios.load import Scenario
from skill_tdd.workspace.scripted import programs_of


def steps_that_read_text(scenario: Scenario) -> Iterator[tuple[Place, str, str]]:
    """Each one's place, what it cannot see, and the step to write."""
    for number, check in enumerate(scenario.fields.checks):
        for place, action in check.steps().items() if isinstance(check, StepCheck) else ():
            if found := _better(action, scenario):
                cause = f"the step {action} reads the text of calls, so it {found[0]}"
                yield ("checks", number, *place), cause, f"Write {found[1]}."


def _better(action: Action, scenario: Scenario) -> tuple[str, str] | None:
    tools = scenario.tools
    if action.match and action.names_tool("Bash") and "Bash" in tools:
        pattern = "" if _scripts_a_runner(scenario) else _runs(action.match)
        return ("matches a mere mention, and misses a script", as_yaml("runs", pattern)) if pattern else None
    named = [tool for tool in ("Write", "Edit") if action.names_tool(tool)]
    # A step with one file tool and no path is about the tool.
    if named and (action.match or len(named) == 2) and not action.names_tool("Read"):
        others = [tool for tool in WRITERS if tool in tools and not action.names_tool(tool)]
        if others:
            return f"misses a change made with {' or '.join(others)}", as_yaml("changes", action.match or ".")
    return None


def _scripts_a_runner(scenario: Scenario) -> bool:
    """Nothing shows what a scripted `make` would have started, so there a `runs` step is often unclear."""
    names = (name for script in scenario.fields.commands for name in programs_of(script.match))
    return any(runs_others([name]) for name in names)


def _runs(match: str) -> str:
    """Empty if it is about the shell's own syntax, which only the text shows."""
    start = literal_start(match)
    if start.partition(" ")[0] in BUILTINS or re.search(r"[<>;&=]", start):
        return ""
    return f".*{match}" if start.startswith("-") else as_runs(match)
