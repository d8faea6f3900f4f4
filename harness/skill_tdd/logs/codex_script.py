"""The commands in a script of Codex's `exec` tool, for versions that do not log them one by one."""

import json
import re

_STRING = r'"(?:[^"\\\n]|\\.)*"'
_LITERALS = re.compile(rf"{_STRING}|'(?:[^'\\\n]|\\.)*'|`(?:[^`\\]|\\.)*`", re.S)
_COMMAND = re.compile(
    rf'tools\.exec_command\(\s*\{{\s*"?cmd"?\s*:\s*({_STRING})\s*(?:,\s*"?workdir"?\s*:\s*({_STRING})\s*)?[,}}]'
)
_BRANCH = re.compile(r"\b(?:if|for|while|switch|catch|function)\b|=>|\?|&&|\|\|")


def script_commands(script: str) -> tuple[list[tuple[str, str, bool]], bool]:
    """Each literal command, its folder, and whether it was sure to be reached; then whether that is all."""
    code = _LITERALS.sub(lambda found: " " * len(found[0]), script)
    branch = _BRANCH.search(code)
    commands, whole = [], True
    for call in re.finditer(r"\btools\b(?!\.apply_patch\b)", code):
        try:
            found = _COMMAND.match(script, call.start())
            line, folder = json.loads(found[1] if found else ""), json.loads((found and found[2]) or '""')
        except ValueError:
            whole = False
        else:
            commands.append((line, folder, branch is None or call.start() < branch.start()))
    return commands, whole
