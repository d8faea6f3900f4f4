"""The programs that run the workload, and the proof that each run did all of it."""

import json
import os
import re
import shutil
import sys
from abc import ABC, abstractmethod
from collections import Counter
from dataclasses import asdict
from pathlib import Path

from timing import install
from timing.measure import Invalid, Run, timed
from timing.server import Server
from timing.workload import JOBS, MAX_TOKENS, MODEL, SKILL, Workload, prompt

PYTEST = [sys.executable, "-m", "pytest"]
HERE = Path(__file__).parent


class Contender(ABC):
    name: str
    store = "cache"
    """The folder in which it keeps replies."""

    def __init__(self, folder: Path, workload: Workload, server: Server) -> None:
        self.folder, self.workload, self.server = folder, workload, server
        folder.mkdir(parents=True, exist_ok=True)
        self.write()

    def write(self) -> None:
        self.workload.write_prompts(self.folder / "prompts.json")

    @abstractmethod
    def run(self, *, live: bool) -> tuple[Run, int, int]:
        """The run, how many trials it graded, and how many of those complied."""

    def live(self, delay: float) -> Run:
        for stored in (self.store, f"scenarios/{SKILL}/_history"):
            shutil.rmtree(self.folder / stored, ignore_errors=True)
        self.server.reset(delay)
        run = self._graded(live=True)
        counts = self.server.reset()
        if counts.requests != self.workload.trials:
            raise Invalid(f"{self.name} made {counts.requests} calls for {self.workload.trials} trials")
        if counts.checksum != self.workload.checksum:
            raise Invalid(f"{self.name} sent other prompts than the workload's")
        if counts.most_at_once > JOBS:
            raise Invalid(f"{self.name} made {counts.most_at_once} calls at once")
        return run

    def fill(self) -> None:
        """Get every reply into its store, as fast as the server answers."""
        if not (self.folder / self.store).exists():
            self.live(0)

    def cached(self) -> Run:
        self.server.reset()
        run = self._graded(live=False)
        if calls := self.server.reset().requests:
            raise Invalid(f"{self.name} made {calls} calls that it should have had stored")
        return run

    def _graded(self, *, live: bool) -> Run:
        run, *found = self.run(live=live)
        wanted = [self.workload.trials, self.workload.complied]
        if found != wanted:
            raise Invalid(f"{self.name}: [graded, complied] is {found} and not {wanted}\n{run.output}")
        return run

    def _script(self, python: str | Path, name: str, **env: str) -> tuple[Run, int, int]:
        result = self.folder / "result.json"
        result.unlink(missing_ok=True)
        run = timed([python, "-P", HERE / name, self.server.url], self.folder, **env)
        return run, *json.loads(result.read_text())


def run_skill(root: Path, skill: str, *more: str) -> tuple[Run, Counter[str]]:
    """Run `pytest --skill`, and count the outcomes in the report that it wrote."""
    shutil.rmtree(root / "reports", ignore_errors=True)
    # A gate that holds exits with 1, after all the same work.
    run = timed([*PYTEST, "-p", "skill_tdd", "--skill", skill, *more], root, exits=(0, 1))
    if not all((root / "reports" / f"{skill}.{kind}").exists() for kind in ("json", "md", "html")):
        raise Invalid(f"skill-tdd did not write its three reports\n{run.output}")
    report = json.loads((root / "reports" / f"{skill}.json").read_text())
    outcomes = Counter(trial["outcome"] for trial in report["trials"])
    if outcomes["error"] or not outcomes or report["verdict"] == "incomplete":
        raise Invalid(f"the verdict on {skill} is {report['verdict']}, with {dict(outcomes)}\n{run.output}")
    return run, outcomes


class SkillTdd(Contender):
    name = "skill-tdd"
    store = "recordings"

    def write(self) -> None:
        self.workload.write_project(self.folder, self.server.url)

    def run(self, *, live: bool) -> tuple[Run, int, int]:
        run, outcomes = run_skill(self.folder, SKILL, "--skill-record", "missing" if live else "none")
        return run, outcomes["complied"] + outcomes["violated"], outcomes["complied"]

    def fill(self) -> None:
        # A kept project may be half recorded, or stale.
        self.server.reset()
        self._graded(live=True)


class BareSdk(Contender):
    name = "a bare SDK loop"

    def run(self, *, live: bool) -> tuple[Run, int, int]:
        return self._script(sys.executable, "run_sdk.py")


class Inspect(Contender):
    name = f"Inspect AI {install.INSPECT}"

    def run(self, *, live: bool) -> tuple[Run, int, int]:
        python = install.INSPECT_HOME / "bin" / "python"
        return self._script(python, "run_inspect.py", INSPECT_CACHE_DIR=str(self.folder / self.store))


class Promptfoo(Contender):
    name = f"promptfoo {install.PROMPTFOO}"
    flags: tuple[str, ...] = ()

    def write(self) -> None:
        settings = {"apiBaseUrl": self.server.url, "apiKey": "no-key", "max_tokens": MAX_TOKENS}
        config = {
            "prompts": [prompt("{{situation}}", "{{options}}", with_skill=arm) for arm in (False, True)],
            # With no label, a provider's replies are not found in the cache again.
            "providers": [{"id": f"anthropic:messages:{MODEL}", "label": "scripted", "config": settings}],
            "tests": [
                {"vars": case, "assert": [{"type": "regex", "value": case.pop("pattern")}]}
                for case in map(asdict, self.workload.cases)
            ],
        }
        (self.folder / "promptfooconfig.json").write_text(json.dumps(config))

    def run(self, *, live: bool) -> tuple[Run, int, int]:
        program = install.PROMPTFOO_HOME / "node_modules" / ".bin" / "promptfoo"
        quiet = ["--no-table", "--no-progress-bar", "--no-share"]
        off = ("TELEMETRY", "UPDATE", "SHARING", "DEBUG_LOG")
        run = timed(
            [program, "eval", "--max-concurrency", str(JOBS), *quiet, *self.flags],
            self.folder,
            exits=(0, 100),
            PATH=install.NODE_PATH,
            NODE_COMPILE_CACHE=f"{os.environ['HOME']}/node-bytecode",
            PROMPTFOO_CACHE_PATH=str(self.folder / self.store),
            **{f"PROMPTFOO_DISABLE_{name}": "1" for name in off},
        )
        found = re.findall(r"([\d,]+) (passed|failed)", run.output)
        counts = Counter({word: int(number.replace(",", "")) for number, word in found})
        return run, counts.total(), counts["passed"]

    def cached_with_no_results(self) -> Run:
        self.flags = ("--no-write",)
        try:
            return self.cached()
        finally:
            self.flags = ()
