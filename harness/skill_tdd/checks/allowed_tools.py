"""`allowed-tools`: the agent calls no tool but these."""

import fnmatch
import re
from collections.abc import Sequence

from skill_tdd.checks.protocol import Check, CheckContext, Miss
from skill_tdd.checks.steps import describe, target
from skill_tdd.data import Step


class AllowedTools(Check):
    allowed_tools: tuple[str, ...]

    def evaluate(self, context: CheckContext) -> Miss | None:
        for index, step in enumerate(context.transcript.steps):
            if step.kind == "tool" and not _is_allowed(step, self.allowed_tools):
                return Miss(f"{describe(step)} is not among {', '.join(self.allowed_tools)}", index, True)
        return None


def _is_allowed(step: Step, allowed: Sequence[str]) -> bool:
    rules = []
    for entry in allowed:
        name, _, rule = entry.removesuffix(")").partition("(")
        if fnmatch.fnmatchcase(step.tool, name) or step.tool.startswith(f"{name}__"):
            rules.append(rule or "*")
    if "*" in rules or step.tool == "Skill":
        return True
    if step.tool == "Bash":
        from skill_tdd.deeds.shell import simple_commands

        commands = [command.text for command in simple_commands(target(step))]
        return bool(commands) and all(any(_covers(rule, each) for rule in rules) for each in commands)
    return any(fnmatch.fnmatchcase(target(step), rule.removeprefix("./").lstrip("/")) for rule in rules)


def _covers(rule: str, command: str) -> bool:
    prefix = re.sub(r"[: ]\*$", "", rule)
    return fnmatch.fnmatchcase(command, prefix) or (
        prefix != rule and fnmatch.fnmatchcase(command, f"{prefix} *")
    )
