"""Running `skill-tdd import`, and reading what it wrote."""

import json

import yaml


class Imported:
    def __init__(self, repo, *arguments, skill="kestrel", input=None):
        self.ran = repo.cli("import", *arguments, "--skill", skill, input=input)
        self.code, self.out = self.ran.code, self.ran.out
        files = sorted((repo.root / "scenarios" / skill).glob("*.yaml"))
        self.files = {path.stem: yaml.safe_load(path.read_text("utf-8")) for path in files}
        self.triggers = self.files.pop("triggers", None)

    @property
    def only(self):
        assert self.code == 0, self.out
        (scenario,) = self.files.values()
        return scenario

    @property
    def judged(self):
        return [check["judge"] for check in self.only["checks"]]


def import_eval(repo, skill="kestrel", **entry):
    repo.write("evals.json", json.dumps([{"prompt": "Plan the move.", "expectations": ["Plans"]} | entry]))
    return Imported(repo, "evals.json", skill=skill)
