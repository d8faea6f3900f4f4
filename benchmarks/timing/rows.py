"""What is measured for each target."""

import functools
import shutil
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

import lint
import scan

from timing import acting
from timing.contenders import PYTEST, BareSdk, Contender, Inspect, Promptfoo, SkillTdd, run_skill
from timing.measure import Invalid, Run, added, interleaved, median, timed
from timing.server import Server
from timing.tracing import LINES, added_ms
from timing.workload import JOBS, SKILL, Workload

ROOT = Path(__file__).resolve().parents[2]
SCENARIOS = 100
DELAY = 0.2
ADDED_MS = 15
BARE_STARTS = 5

C = TypeVar("C", bound=Contender)


@dataclass(frozen=True)
class Line:
    work: str
    figure: str
    target: str = ""
    met: bool | None = None


@dataclass
class Bench:
    work: Path
    keep: Path
    server: Server
    scale: float
    peers: bool
    seen: dict[tuple[str, str], Sequence[Run]] = field(default_factory=dict)
    """The runs of each contender on the main workload, live and from its store."""
    _made: dict[Path, Contender] = field(default_factory=dict)

    def scaled(self, count: int) -> int:
        return max(1, round(count * self.scale))

    def rounds(self, count: int) -> int:
        return min(count, self.scaled(count))

    def contender(self, kind: type[C], *, times: int = 1, kept: bool = False) -> C:
        workload = Workload(self.scaled(SCENARIOS) * times)
        folder = self.keep / f"trials-{workload.trials}" if kept else self.work / kind.__name__
        if folder not in self._made:
            if not kept and self.scale >= 1:
                # Ten trials first, so that no timed run compiles bytecode or sets up a home.
                kind(self.work / f"{kind.__name__}-warm-up", Workload(1), self.server).live(0)
            made = kind(folder, workload, self.server)
            if kept:
                made.fill()
            self._made[folder] = made
        return self._made[folder]

    @functools.cached_property
    def _plain_project(self) -> Path:
        folder = self.work / "plain"
        folder.mkdir()
        (folder / "pyproject.toml").write_text('[project]\nname = "plain"\n\n[tool.pytest.ini_options]\n')
        (folder / "test_plain.py").write_text("def test_sum():\n    assert 1 + 1 == 2\n")
        (folder / "empty_plugin.py").touch()
        timed([*PYTEST, "-p", "skill_tdd", "-p", "empty_plugin"], folder)
        return folder

    def pytest(self, *arguments: str) -> Run:
        return timed([*PYTEST, *arguments], self._plain_project)


def ratio(work: str, ours: Sequence[Run], other: Sequence[Run], name: str, most: float) -> Line:
    times = median(ours) / median(other)
    figure = f"{median(ours):.2f} s, {times:.2f} times {name} ({median(other):.2f} s)"
    return Line(work, figure, f"at most {most} times", times <= most)


def record(bench: Bench) -> Iterator[Line]:
    pair = [bench.contender(SkillTdd), bench.contender(BareSdk)]
    ours, bare = interleaved(bench.rounds(7), *(functools.partial(each.live, DELAY) for each in pair))
    bench.seen |= {(SkillTdd.name, "live"): ours, (BareSdk.name, "live"): bare}
    work = f"record {pair[0].workload.trials:,} trials, {JOBS} at once, {DELAY * 1000:.0f} ms each"
    yield ratio(work, ours, bare, BareSdk.name, 1.15)
    for kind in (Promptfoo, Inspect) if bench.peers else ():
        bench.seen[kind.name, "live"] = [bench.contender(kind).live(DELAY)]


def replay(bench: Bench) -> Iterator[Line]:
    project = bench.contender(SkillTdd, kept=True)
    work = f"replay {project.workload.trials:,} trials, reports included"
    ours, bare = interleaved(bench.rounds(15), project.cached, bench.pytest)
    bench.seen[SkillTdd.name, "stored"] = ours
    yield ratio(work, ours, bare, "a bare pytest start", BARE_STARTS)
    if not bench.peers:
        return
    promptfoo = bench.contender(Promptfoo)
    promptfoo.fill()
    ours, theirs = interleaved(bench.rounds(9), project.cached, promptfoo.cached)
    bench.seen[Promptfoo.name, "stored"] = theirs
    bench.seen[f"{Promptfoo.name}, writing no results", "stored"] = [promptfoo.cached_with_no_results()]
    times = median(theirs) / median(ours)
    figure = f"{median(ours):.2f} s, {times:.2f} times as fast as promptfoo ({median(theirs):.2f} s)"
    yield Line("the same, beside promptfoo from its cache", figure, "at least 10 times", times >= 10)
    inspect = bench.contender(Inspect)
    inspect.fill()
    bench.seen[Inspect.name, "stored"] = [inspect.cached()]


def acts(bench: Bench) -> Iterator[Line]:
    folder = bench.keep / "acting"
    trials = acting.write_project(folder, bench.server.url, bench.scaled(20))
    bench.server.reset()
    run_skill(folder, SKILL, "--skill-record", "missing")

    def replayed() -> Run:
        run, outcomes = run_skill(folder, SKILL)
        if outcomes != {"complied": trials // 2, "violated": trials // 2}:
            raise Invalid(f"the acting trials came out as {dict(outcomes)}\n{run.output}")
        return run

    ours, bare = interleaved(bench.rounds(5), replayed, bench.pytest)
    yield ratio(f"replay {trials} acting trials of 20 turns", ours, bare, "a bare pytest start", BARE_STARTS)


def debug(bench: Bench) -> Iterator[Line]:
    copy = bench.work / "repository"
    for name in ("skills", "scenarios", "recordings"):
        shutil.copytree(ROOT / name, copy / name)
    shutil.copy(ROOT / "pyproject.toml", copy)
    trials = run_skill(copy, "debug")[1].total()
    ours, bare = interleaved(bench.rounds(7), lambda: run_skill(copy, "debug")[0], bench.pytest)
    yield ratio(
        f"`pytest --skill debug`, {trials} trials replayed", ours, bare, "a bare pytest start", BARE_STARTS
    )


def large(bench: Bench) -> Iterator[Line]:
    small, big = (bench.contender(SkillTdd, times=times, kept=True) for times in (1, 10))
    few, many = interleaved(bench.rounds(3), small.cached, big.cached)
    work = f"replay {big.workload.trials:,} trials"
    yield ratio(work, many, few, f"{small.workload.trials:,} trials", 11)
    peak = max(run.megabytes for run in many)
    yield Line("the same, peak memory", f"{peak:.0f} MB", "under 300 MB", peak < 300)


def unused(bench: Bench) -> Iterator[Line]:
    # Any `-p` makes pytest search the installed packages, which it does anyway unless autoload is off.
    starts = [functools.partial(bench.pytest, "-p", name) for name in ("skill_tdd", "empty_plugin")]
    bare, ours, empty = runs = [], [], []
    for _ in range(bench.rounds(3)):
        for kept, more in zip(runs, interleaved(bench.rounds(21), bench.pytest, *starts), strict=True):
            kept += more
        middle, low, high = added(bare, ours)
        if not low < ADDED_MS <= high:
            break

    def figure(base: Sequence[Run]) -> str:
        return "{:+.1f} ms (95%: {:+.1f} to {:+.1f}; {} pairs)".format(*added(base, ours), len(ours))

    work = "pytest in a project that does not use skill-tdd"
    yield Line(work, figure(bare), f"under {ADDED_MS} ms added", middle < ADDED_MS)
    yield Line("the same, over pytest with an empty plugin", figure(empty))


def linting(bench: Bench) -> Iterator[Line]:
    timed([PYTEST[0], "-m", "skill_tdd", "lint", ROOT / "skills"], bench.work, exits=(0, 1))  # For bytecode.
    lint.SKILLS = bench.scaled(lint.SKILLS)
    try:
        figures = lint.run()
    except RuntimeError as error:
        raise Invalid(str(error)) from None
    wall, most = figures["wall_seconds"], figures["target_seconds"]
    yield Line(f"lint {figures['skills']:,} skills", f"{wall:.2f} s", f"at most {most:g} s", wall <= most)


def tracing(bench: Bench) -> Iterator[Line]:
    for means in "strace", "shims":
        for name, line in LINES.items():
            extra, bare = added_ms(bench.work, line, bench.rounds(31), means)
            work = f"tracing a Bash call in 200 files by {means}: {name}"
            found = f"{extra:+.1f} ms, on {bare:.0f} ms untraced"
            yield Line(work, found, "at most 30 ms added", extra <= 30)


def scanning(bench: Bench) -> Iterator[Line]:
    scan.LOGS = bench.scaled(scan.LOGS)
    figures = scan.run(rounds=bench.rounds(7))
    ratio, peak, tenth = (figures[key] for key in ("ratio", "peak_megabytes", "peak_megabytes_for_a_tenth"))
    yield Line(
        f"scan {figures['logs']:,} logs, {figures['megabytes']:,} MB",
        f"{figures['seconds']:.2f} s, {ratio:.2f} times `json.loads` ({figures['bare_seconds']:.2f} s)",
        f"at most {scan.TARGET_RATIO:g} times",
        ratio <= scan.TARGET_RATIO,
    )
    yield Line(
        "the same, peak memory",
        f"{peak:.0f} MB; {tenth:.0f} MB for a tenth of the logs",
        f"at most {scan.TARGET_GROWTH:g} times",
        peak <= scan.TARGET_GROWTH * tenth,
    )


# Recording comes first, since it fills the peers' caches.
ROWS: dict[str, Callable[[Bench], Iterator[Line]]] = {
    "record": record,
    "replay": replay,
    "acting": acts,
    "debug": debug,
    "large": large,
    "unused": unused,
    "lint": linting,
    "scan": scanning,
    "tracing": tracing,
}
