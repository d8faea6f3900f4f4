"""The real Codex, with no way out but to a test's scripted server (see responses.py)."""

import json
import os
import re
import subprocess

from support.isolated import isolated
from support.responses import call, custom_call

_CONFIG = """\
model = "{model}"
model_provider = "scripted"
web_search = "disabled"
check_for_update_on_startup = false
analytics.enabled = false
skills.bundled.enabled = false
features = {{ plugins = false, apps = false }}
model_providers.scripted = {{ name = "scripted", base_url = "{url}/v1", wire_api = "responses" }}
"""


def codex_command():
    return isolated("codex", "codex")


def run_codex(server, folder, home, prompt, model="gpt-5.5"):
    """One headless run in `folder`, with `home` as the user's home folder. Returns its events."""
    (home / ".codex").mkdir(parents=True, exist_ok=True)
    (home / ".codex/config.toml").write_text(_CONFIG.format(model=model, url=server.url))
    environment = {"PATH": os.environ["PATH"], "HOME": str(home), "CODEX_HOME": str(home / ".codex")}
    command = [*codex_command(), "exec", "--json", "--skip-git-repo-check", "-s", "workspace-write", prompt]
    done = subprocess.run(
        command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, capture_output=True, timeout=120
    )
    assert done.returncode == 0, done
    return [json.loads(line) for line in done.stdout.splitlines()]


def shell(line, **more):
    return call("exec_command", cmd=line, **more)


def patch(changes):
    return custom_call("apply_patch", f"*** Begin Patch\n{changes}\n*** End Patch\n")


def skill_path(request, name):
    """Where the request says that a skill's SKILL.md is."""
    root = re.search(r"`r0` = `(.+?)`", request.everything)[1]
    return f"{root}/{name}/SKILL.md"
