"""Measure the speed targets beside other tools: `make bench`. docs/performance.md gives the method.

Exits 1 when a target is missed, and 2 when something could not be measured.
"""

import argparse
import importlib.metadata
import os
import platform
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from pathlib import Path

from timing.install import install_peers
from timing.measure import Invalid, Run, deadline, leave_the_network, median, use_clean_environment
from timing.rows import ROWS, Bench, Line
from timing.server import scripted_server

ROW_SECONDS = 600


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--only", nargs="+", choices=ROWS, default=list(ROWS), metavar="ROW", help=", ".join(ROWS))
    add("--no-peers", action="store_true", help="leave out promptfoo and Inspect AI")
    add("--scale", type=float, default=1, help="a share of the work, such as 0.01, to see that it runs")
    add("--keep", type=Path, metavar="DIR", help="keep the recorded workloads here, and use them again")
    options = parser.parse_args()
    if not 0 < options.scale <= 1:
        parser.error("--scale must be above 0 and at most 1")
    return options


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows]) + "\n"


def targets(lines: Sequence[Line], *, judged: bool) -> str:
    words = {True: "met", False: "**not met**"} if judged else {}
    rows = [(line.work, line.figure, line.target, words.get(line.met, "")) for line in lines]
    return table(("work", "figure", "target", "result"), rows)


def contenders(seen: dict[tuple[str, str], Sequence[Run]]) -> str:
    def cells(runs: Sequence[Run] | None) -> list[str]:
        if not runs:
            return [""] * 3
        fastest, slowest = min(run.seconds for run in runs), max(run.seconds for run in runs)
        spread = f" ({fastest:.2f} to {slowest:.2f})" if len(runs) > 1 else ""
        cpu = sum(run.cpu_seconds for run in runs) / len(runs)
        return [f"{median(runs):.2f}{spread}", f"{cpu:.1f}", f"{max(run.megabytes for run in runs):.0f}"]

    names = dict.fromkeys(name for name, _ in seen)
    rows = [[name, *cells(seen.get((name, "live"))), *cells(seen.get((name, "stored")))] for name in names]
    return table(("", "live, s", "CPU s", "peak MB", "replayed or cached, s", "CPU s", "peak MB"), rows)


def machine(load: float) -> str:
    versions = ", ".join(f"{name} {importlib.metadata.version(name)}" for name in ("pytest", "anthropic"))
    return (
        f"{platform.system()} on {platform.machine()}, {os.cpu_count()} cores, load {load:.1f} at the start; "
        f"Python {platform.python_version()}, {versions}."
    )


def main() -> int:
    options = arguments()
    peers = not options.no_peers and bool({"record", "replay"} & set(options.only))
    if peers:
        install_peers()
        leave_the_network()
    load = os.getloadavg()[0]
    lines: list[Line] = []
    failed = False
    with tempfile.TemporaryDirectory(prefix="skill-tdd-speed-") as folder:
        work = Path(folder)
        use_clean_environment(work / "home")
        with scripted_server() as server:
            bench = Bench(work, (options.keep or work).resolve(), server, options.scale, peers)
            for name in (name for name in ROWS if name in options.only):
                start = time.monotonic()
                try:
                    with deadline(ROW_SECONDS):
                        for line in ROWS[name](bench):
                            lines.append(line)
                except (Invalid, subprocess.CalledProcessError) as error:
                    failed = True
                    lines.append(Line(name, f"**not measured**: {str(error).splitlines()[0]}"))
                    print(error, file=sys.stderr)
                print(f"{name}: {time.monotonic() - start:.0f} s", file=sys.stderr)
    judged = options.scale == 1
    print(targets(lines, judged=judged))
    if bench.seen:
        print(contenders(bench.seen))
    print(machine(load) + ("" if judged else f" At a scale of {options.scale:g}, no target applies."))
    return 2 if failed else int(judged and any(line.met is False for line in lines))


if __name__ == "__main__":
    sys.exit(main())
