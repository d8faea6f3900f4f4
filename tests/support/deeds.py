"""Many acting trials in one run, each with its own scenario and scripted steps."""

import json
import re
from pathlib import Path

from support.project import RECORD, set_up
from support.server import reading

CASES = json.loads((Path(__file__).parents[1] / "cases/deeds.json").read_bytes())


def grade(repo, server, cases):
    """`cases` maps a name to a scenario and the agent's replies. Gives each one's trial, from a replay."""
    set_up(repo, server, names=[], runs=1)
    for name, (scenario, _) in cases.items():
        repo.write(f"scenarios/debug/{name}.yaml", json.dumps(scenario | {"situation": f"Case <{name}>."}))

    def script(request):
        if request.is_reading:
            return reading(None, None)
        steps = cases[re.search(r"Case <(.*?)>", request.everything)[1]][1]
        return steps[request.turn] if request.turn < len(steps) else "Done."

    server.script = script
    ran = repo.pytest(*RECORD, "--skill-phase", "green")
    assert ran.code in (0, 1), ran.out
    server.requests.clear()
    repo.pytest("--skill", "debug", "--skill-phase", "green")
    assert not server.requests
    return {trial["scenario"]: trial for trial in repo.report()["trials"]}
