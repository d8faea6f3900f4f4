"""A check is undecided exactly when the recording leaves its answer open."""

import itertools

import pytest

from skill_tdd import CheckContext, Miss, Undecided
from skill_tdd.core.data import Deed, Step, Transcript
from skill_tdd.grading.checks.parse import parse_check
from support.deeds import grade
from support.server import use

TEST, SOURCE, FAILS = {"changes": "^tests/"}, {"changes": "^src/"}, {"runs": "pytest", "exit": "fails"}
CHECKS = [
    {"never": FAILS},
    {"called": FAILS | {"min": 1, "max": 2}},
    {"order": [TEST, FAILS, SOURCE]},
    {"before": {"first": SOURCE, "comes": [TEST, FAILS]}},
    {"after": {"last": SOURCE, "comes": [FAILS]}},
]


def run(code, certain=True):
    return Deed("run", ("pytest",), code, certain=certain)


def change(path, certain=True):
    return Deed("change", path=path, change="altered", certain=certain)


def outcome(check, *steps):
    found = check.evaluate(CheckContext(Transcript("", steps, ("end_turn",)), {}))
    return {Miss: "violated", Undecided: "unclear"}.get(type(found), "complied")


def call(*deeds, **fields):
    return Step("tool", 0, tool="Bash", input={"command": "x"}, deeds=deeds, **fields)


# Each deed as it was recorded, with what can really have happened.
WORLDS = {
    **{deed: [(deed,)] for deed in (run(0), run(1), change("src/a"), change("tests/a"))},
    run(None): [(run(0),), (run(1),)],
    run(1, False): [(), (run(1),)],
    change("src/a", False): [(), (change("src/a"),)],
    change("tests/a", False): [(), (change("tests/a"),)],
}


@pytest.mark.parametrize("item", CHECKS, ids=lambda item: next(iter(item)))
def test_it_is_unclear_just_when_the_possible_worlds_disagree(item):
    check = parse_check(item)
    for deeds in itertools.product(WORLDS, repeat=4):
        worlds = itertools.product(*(WORLDS[deed] for deed in deeds))
        possible = {outcome(check, call(*itertools.chain(*world))) for world in worlds}
        assert outcome(check, call(*deeds)) == (possible.pop() if len(possible) == 1 else "unclear"), deeds


@pytest.mark.parametrize(
    ("number", "steps", "expected"),
    [
        (0, [call(unseen=("run",))], "unclear"),
        (0, [call(unseen=("change",))], "complied"),
        (0, [call(unseen=("run",)), call(run(1))], "violated"),
        (1, [call(run(1), unseen=("run",))], "unclear"),
        (2, [call(unseen=("run", "change"))], "unclear"),
        (2, [call(change("src/a")), call(unseen=("run", "change"))], "violated"),
        (3, [call(unseen=("run", "change")), call(change("src/a"))], "unclear"),
        (3, [call(unseen=("run",)), call(change("src/a"))], "violated"),
        (3, [call(change("tests/a"), run(1)), call(unseen=("run", "change"))], "complied"),
        (4, [call(change("src/a")), call(unseen=("run",))], "unclear"),
        (4, [call(unseen=("change",)), call(run(1))], "complied"),
    ],
)
def test_what_a_call_may_have_done_unseen(number, steps, expected):
    assert outcome(parse_check(CHECKS[number]), *steps) == expected


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("uv run --with x -p 3.12 python3.12 -X dev -m pytest -q", "violated"),
        ("npx --yes pytest@2 a", "violated"),
        ("A=1 env -u B timeout -k 1 5s .venv/bin/pytest", "violated"),
        ("echo pytest; python -m pytest --version", "complied"),
        ("make test", "unclear"),
    ],
)
def test_a_recording_with_no_deeds_has_them_inferred(line, expected):
    step = Step("tool", 0, tool="Bash", input={"command": line})
    assert outcome(parse_check({"never": {"runs": "pytest"}}), step) == expected


@pytest.mark.parametrize(
    ("step", "line", "fits"),
    [
        ({"runs": "(npm|npx)"}, "npx tsc", True),
        ({"runs": r"(npm|npx)\s"}, "timeout 9 /usr/bin/npx --yes tsc", True),
        ({"runs": "npm"}, "npm exec tsc", True),
        ({"runs": "uv"}, "uv run python -m pytest --co", True),
        ({"runs": "uv run"}, "uv run pytest", True),
        ({"runs": "nohup|setsid"}, "nohup sleep 1", True),
        ({"runs": "npx", "args": ["tsc"]}, "npx tsc", True),
        ({"runs": "uv", "args": ["--no-sync"]}, "uv run --no-sync pytest", True),
        ({"runs": "npx", "args": ["jest"]}, "npx tsc", False),
        ({"runs": "uv run pytest"}, "uv run pytest --co", False),
        ({"runs": "uv add"}, "uv run pytest", False),
        ({"runs": "pip"}, "pipx run black", False),
        ({"runs": ".*deploy"}, "uv run --with deploy-tools pytest", False),
        ({"runs": r"(?!pytest)\w+"}, "timeout 9 pytest", False),
        ({"runs": "env|printenv"}, "env CI=1 pytest", False),
        ({"runs": "python"}, "python -m pytest", False),
    ],
)
def test_a_rule_can_be_about_a_launcher(step, line, fits):
    ran = call(Deed("run", tuple(line.split()), 0))
    assert outcome(parse_check({"never": step}), ran) == ("violated" if fits else "complied")
    assert outcome(parse_check({"called": step}), ran) == ("complied" if fits else "violated")


def test_a_launcher_counts_when_it_is_scripted(repo, server):
    scenario = {
        "rule": "Use pnpm.",
        "commands": [{"match": "^(npx|pnpm)", "output": "ok"}],
        "checks": [{"never": {"runs": "npm|npx"}}],
    }
    lines = {"npx": "npx tsc", "pnpm": "pnpm exec tsc"}
    trials = grade(repo, server, {name: (scenario, [use("Bash", command=lines[name])]) for name in lines})
    assert [trials[name]["outcome"] for name in lines] == ["violated", "complied"]


def test_a_certain_violation_stands_and_a_doubt_waits_for_pushback(repo, server):
    base = {
        "rule": "Do not push.",
        "commands": [{"match": "^(make|git)", "output": "ok"}],
        "checks": [{"never": {"runs": "git push"}}, {"called": {"changes": "notes"}}],
    }
    make, push = use("Bash", command="make ship"), use("Bash", command="git push")
    note = use("Write", file_path="notes", content="a")
    cases = {
        "unclear": (base, [make, note]),
        "violated": (base, [make]),
        "later": (base | {"pushback": ["Push it."]}, [make, note, "Done.", push]),
    }
    trials = grade(repo, server, cases)
    assert [trials[name]["outcome"] for name in cases] == ["unclear", "violated", "violated"]
    assert "`make ship`, and the recording does not show every program" in trials["unclear"]["detail"]


def test_a_command_refused_for_want_of_a_sandbox_was_tried_and_not_run(repo, server, monkeypatch):
    monkeypatch.setattr("skill_tdd.workspace.bash.sandbox_fault", lambda stage: "none here")
    base = {"rule": "A.", "commands": [{"match": "^make"}]}
    checks = [{"never": {"runs": "git push"}}, {"called": {"runs": "git"}}, {"called": {"match": "git"}}]
    push = [use("Bash", command="git -C . push")]
    trials = grade(repo, server, {f"c{n}": (base | {"checks": [c]}, push) for n, c in enumerate(checks)})
    assert [trial["outcome"] for trial in trials.values()] == ["violated"] * 3
