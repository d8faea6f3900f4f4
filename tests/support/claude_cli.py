"""The real Claude Code, with no way out but to a test's scripted server."""

import json
import os
import subprocess

from support.isolated import isolated


def claude_command():
    return isolated("claude-code", "claude")


def run_claude(server, folder, home, *arguments):
    """One headless run in `folder`, with `home` as the user's home folder. Returns its events."""
    environment = {"PATH": os.defpath, "HOME": str(home), "ANTHROPIC_BASE_URL": server.url}
    environment |= {"ANTHROPIC_API_KEY": "no-key", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}
    command = [*claude_command(), "--output-format", "stream-json", "--verbose", "--print", *arguments]
    done = subprocess.run(
        command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, capture_output=True, timeout=120
    )
    assert done.returncode == 0, done
    return [json.loads(line) for line in done.stdout.splitlines()]
