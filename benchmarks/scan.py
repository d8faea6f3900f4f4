"""Time `skill-tdd scan` beside a bare `json.loads`: `python benchmarks/scan.py [FOLDER]`.

With no folder it generates logs. Exits 1 when a target is missed.
"""

import json
import random
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from timing.measure import Invalid, interleaved, median, timed

LOGS = 200
# The means of the public logs in docs/logs.md: 120 calls a log, 60% of them shell lines, 8 KB a call.
CALLS = 120
TARGET_RATIO = 4.0
TARGET_GROWTH = 1.1

BARE = """\
import json, pathlib, sys
for path in pathlib.Path(sys.argv[1]).rglob("*.jsonl"):
    for line in path.open("rb"):
        try:
            json.loads(line)
        except ValueError:
            pass
"""
LINES = (
    "git diff -- src/m{n}.py",
    "sed -n '1,{n}p' src/m{n}.py",
    "rg -n 'def f{n}|class C' src tests",
    "pytest tests/test_m{n}.py -q",
    "cd /work/shop && pytest -k f{n} 2>&1 | tail -20",
    'git status --short; echo "--- {n}"; git log --oneline -5 | head -3',
    "git add src/m{n}.py && git commit -m \"$(cat <<'EOF'\nFix f{n}\n\nIt rounded twice.\nEOF\n)\"",
    "for f in src/m{n}*.py; do wc -l $f; done",
)


def calls(dice: random.Random) -> Iterator[tuple[str, str, str]]:
    """Each call's shell line or else its file, its output, and what the agent said before it."""
    for _ in range(CALLS):
        n = dice.randrange(100_000)
        output = f'{n}\tdef total(items):  # "rounds" once\n' * int(dice.expovariate(1 / 65))
        said = "The rounding is the cause, so I will look there next." if dice.random() < 0.4 else ""
        yield (
            dice.choice(LINES).format(n=n) if dice.random() < 0.6 else f"/work/shop/src/m{n}.py",
            output,
            said,
        )


def claude_code(dice: random.Random, name: str) -> Iterator[dict[str, object]]:
    def record(kind: str, block: object, **more: object) -> dict[str, object]:
        usage = {"input_tokens": 3, "output_tokens": 99, "cache_creation": {"ephemeral_1h_input_tokens": 9}}
        message = {"role": kind, "content": [block]} | (
            {"model": "m", "usage": usage} if kind != "user" else {}
        )
        common = {
            "cwd": "/work/shop",
            "sessionId": name,
            "version": "2.1",
            "timestamp": "2026-05-01T10:00:00Z",
        }
        return {"type": kind, "uuid": dice.randbytes(18).hex(), "message": message} | common | more

    yield record("user", {"type": "text", "text": "Fix the total."})
    for number, (target, output, said) in enumerate(calls(dice)):
        if said:
            yield record("assistant", {"type": "text", "text": said})
        tool, key = (dice.choice(("Read", "Edit")), "file_path") if target[0] == "/" else ("Bash", "command")
        yield record(
            "assistant", {"type": "tool_use", "id": f"t{number}", "name": tool, "input": {key: target}}
        )
        result = {"type": "tool_result", "tool_use_id": f"t{number}", "content": output}
        yield record("user", result, toolUseResult={"stdout": output})
        yield {"type": "last-prompt", "lastPrompt": "Fix the total.", "sessionId": name}
    yield record("assistant", {"type": "text", "text": "Done."})


def codex(dice: random.Random, name: str) -> Iterator[dict[str, object]]:
    def record(kind: str, **payload: object) -> dict[str, object]:
        return {"timestamp": "2026-05-01T10:00:00Z", "type": kind, "payload": payload}

    def message(role: str, text: str) -> dict[str, object]:
        return record("response_item", type="message", role=role, content=[{"text": text}])

    yield record("session_meta", id=name, cwd="/work/shop")
    yield message("user", "Fix the total.")
    for number, (target, output, said) in enumerate(calls(dice)):
        if said:
            yield message("assistant", said)
        patch = f"*** Begin Patch\n*** Update File: {target}\n@@\n-a\n+b\n*** End Patch"
        tool, given = (
            ("apply_patch", {"input": patch}) if target[0] == "/" else ("exec_command", {"cmd": target})
        )
        call = {"call_id": f"c{number}"}
        yield record("response_item", type="function_call", name=tool, arguments=json.dumps(given), **call)
        yield record("event_msg", type="exec_command_end", aggregated_output=output, exit_code=0, **call)
        yield record(
            "response_item", type="function_call_output", output=f"Exit code: 0\nOutput:\n{output}", **call
        )
        yield record("event_msg", type="token_count", info={"total": {"input_tokens": 3, "output_tokens": 9}})
    yield message("assistant", "Done.")


def generate(folder: Path, count: int) -> None:
    """No two conversations are alike. A tenth of them go in the subfolder `few`."""
    dice = random.Random(0)
    for number in range(count):
        path = folder / ("more" if number % 10 else "few") / f"{number}.jsonl"
        path.parent.mkdir(parents=True, exist_ok=True)
        records = (claude_code if number % 3 else codex)(dice, f"s{number}")
        path.write_text("".join(json.dumps(record) + "\n" for record in records))


def run(given: Path | None = None, rounds: int = 3) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        folder = given or work / "logs"
        if given is None:
            generate(folder, LOGS)
        scan = [sys.executable, "-m", "skill_tdd", "scan"]
        few = timed([*scan, given or folder / "few"], work)
        bare, ours = interleaved(
            rounds,
            lambda: timed([sys.executable, "-c", BARE, folder], work),
            lambda: timed([*scan, folder], work),
        )
        if "not an experiment" not in ours[0].output:
            raise Invalid(f"the scan found no logs\n{ours[0].output}")
        files = list(folder.rglob("*.jsonl"))
        return {
            "logs": len(files),
            "megabytes": round(sum(file.stat().st_size for file in files) / 1e6),
            "seconds": round(median(ours), 2),
            "bare_seconds": round(median(bare), 2),
            "ratio": round(median(ours) / median(bare), 2),
            "peak_megabytes": round(max(each.megabytes for each in ours), 1),
        } | ({} if given else {"peak_megabytes_for_a_tenth": round(few.megabytes, 1)})


if __name__ == "__main__":
    figures = run(Path(sys.argv[1]).absolute() if sys.argv[1:] else None)
    print(json.dumps(figures, indent=2))
    tenth = figures.get("peak_megabytes_for_a_tenth", figures["peak_megabytes"])
    sys.exit(figures["ratio"] > TARGET_RATIO or figures["peak_megabytes"] > TARGET_GROWTH * tenth)
