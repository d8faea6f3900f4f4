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


def _set_up(server, home, model):
    (home / ".codex").mkdir(parents=True, exist_ok=True)
    (home / ".codex/config.toml").write_text(_CONFIG.format(model=model, url=server.url))
    # Codex installs its sandbox's helper only if its home is outside the temporary folder.
    (home / "tmp").mkdir(exist_ok=True)
    folders = {"HOME": home, "CODEX_HOME": home / ".codex", "TMPDIR": home / "tmp"}
    return {"PATH": os.environ["PATH"]} | {name: str(path) for name, path in folders.items()}


def run_codex(server, folder, home, prompt, model="gpt-5.5"):
    """One headless run in `folder`, with `home` as the user's home folder. Returns its events."""
    environment = _set_up(server, home, model)
    command = [*codex_command(), "exec", "--json", "--skip-git-repo-check", "-s", "workspace-write", prompt]
    done = subprocess.run(
        command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, capture_output=True, timeout=120
    )
    assert done.returncode == 0, done
    return [json.loads(line) for line in done.stdout.splitlines()]


def converse_with_codex(server, folder, home, prompts, decision):
    """A turn for each prompt, as an editor would run them, with `decision` for every approval."""
    command, pipe = [*codex_command(), "app-server"], subprocess.PIPE
    environment = _set_up(server, home, "gpt-5.5")
    with subprocess.Popen(command, cwd=folder, env=environment, stdin=pipe, stdout=pipe, text=True) as codex:

        def send(**message):
            print(json.dumps(message), file=codex.stdin, flush=True)

        def ask(name, method, until=None, **params):
            send(id=name, method=method, params=params)
            for message in map(json.loads, codex.stdout):
                assert "error" not in message, message
                if message.get("method", "").endswith("requestApproval"):
                    send(id=message["id"], result={"decision": decision})
                elif message.get("method") == until and (until or message["id"] == name):
                    return message.get("result")
            raise AssertionError("Codex ended early")

        ask("start", "initialize", clientInfo={"name": "test", "version": "1"})
        thread = ask("thread", "thread/start", sandbox="read-only", approvalPolicy="on-request")["thread"][
            "id"
        ]
        for text in prompts:
            ask(text, "turn/start", "turn/completed", threadId=thread, input=[{"type": "text", "text": text}])


def shell(line, **more):
    return call("exec_command", cmd=line, **more)


def patch(changes):
    return custom_call("apply_patch", f"*** Begin Patch\n{changes}\n*** End Patch\n")


def skill_path(request, name):
    """Where the request says that a skill's SKILL.md is."""
    root = re.search(r"`r0` = `(.+?)`", request.everything)[1]
    return f"{root}/{name}/SKILL.md"
