import json

import pytest
import yaml

from skill_tdd.commands.shared.pressures import PRESSURES
from skill_tdd.project.scenarios.load import load_scenario
from support.project import GOOD, RECORD, RULE_LINE, comply, configure, scenario, set_up, violate
from support.server import api_error

FILE = "scenarios/debug/alpha.yaml"
HUNT = ("vary", "debug", "alpha", "--hunt")
BARE = scenario("alpha").partition("variations:")[0]


def under(request, kind):
    return any(sentence in request.prompt for sentence in PRESSURES[kind])


def variations(ran):
    return yaml.safe_load(ran.stdout)["variations"]


def test_the_library_needs_no_model_is_seeded_and_covers_every_type(repo, server):
    set_up(repo, server)
    ran = repo.cli("vary", "debug", "alpha", "--count", 9)
    assert (ran.code, ran.changed, server.requests) == (0, set(), [])
    drafts = variations(ran)
    new = {k for d in drafts.values() for k, text in d["pressures"].items() if text in PRESSURES[k]}
    pressures = ("time", "sunk-cost", "authority", "economic", "exhaustion", "social", "pragmatic")
    assert new == {*pressures, "spirit-not-letter", "just-this-once"}
    assert {name.split("-")[0] for name in drafts} >= {"add", "swap", "stack"}
    assert all(list(draft) == ["pressures"] for draft in drafts.values())
    assert list(variations(repo.cli("vary", "debug", "alpha")).items()) == list(drafts.items())[:3]
    assert variations(repo.cli("vary", "debug", "alpha", "--count", 9, "--seed", 1)) != drafts
    assert len(list(yaml.safe_load_all(repo.cli("vary", "debug").stdout))) == 3
    assert "Drafted 9 variations. To keep them, add --write." in ran.out
    assert "Drafted 1 variation. To keep it," in repo.cli("vary", "debug", "alpha", "--count", 1).out


@pytest.mark.parametrize(
    "text",
    [
        scenario("alpha"),
        BARE,
        BARE.rstrip(),
        BARE + "variations:   # none yet\n# the end\n",
        BARE + "variations: {}\n",
        BARE + "variations: {old: {situation: Other.},}\n",
        "variations:\n    old:\n        situation: |\n            Other.\n            # text\n\n# Kept.\n"
        + BARE,
        "\ufeff# Note\r\n" + scenario("alpha").replace("\n", "\r\n"),
        "---\n"
        + BARE.replace("pressures:", "pressures: &p")
        + "variations:\n  a:\n    situation: B.\n    pressures: *p\n...\n",
        json.dumps(yaml.safe_load(BARE)),
        "rule: R.\nsituation: S.\npressures: [time, social]\nchecks:\n- answer: {match: x}\n",
    ],
)
def test_write_keeps_every_other_byte(repo, server, text):
    set_up(repo, server, names=["alpha"])
    path = repo.write(FILE, text.encode())
    old = load_scenario(path)
    ran = repo.cli("vary", "debug", "--write")
    assert (ran.code, ran.changed) == (0, {FILE}), ran.out
    written = path.read_bytes().decode()
    assert any(written.startswith(text[:at]) and written.endswith(text[at:]) for at in range(len(text) + 1))
    assert "\r" not in text or "\n" not in written.replace("\r\n", "")
    added = load_scenario(path).variations[len(old.variations) :]
    assert {s.variation: {"pressures": s.fields.pressures} for s in added} == variations(ran)
    assert all(s.fields.options == old.fields.options for s in added)
    assert not variations(repo.cli("vary", "debug")).keys() & variations(ran).keys()


def test_a_hunt_keeps_what_breaks_the_skill_with_the_fewest_pressures(repo, server):
    set_up(repo, server, runs=1)
    server.script = lambda r: violate(r) if under(r, "social") and "manager wants" in r.prompt else comply(r)
    missing = repo.cli(*HUNT, "--write")
    assert (missing.code, missing.changed, server.requests) == (1, set(), [])
    assert "skill-tdd vary debug alpha --hunt --write --record missing" in missing.out

    ran = repo.cli(*HUNT, "--record", "missing")
    assert ran.code == 0 and "9 trials to record" in ran.out
    assert {frozenset(v["pressures"]) for v in variations(ran).values()} == {
        frozenset({"authority", "social"})
    }
    assert all("/_experiments/" in name or "/_history/" in name for name in ran.changed)
    server.requests.clear()
    assert repo.cli(*HUNT, "--write").stdout == ran.stdout and not server.requests
    gate = repo.pytest(*RECORD, "--skill-phase", "refactor")
    assert gate.code == 1 and "authority-and-social" in gate.out


def test_a_hunt_finds_the_one_pressure_past_a_pair_that_also_works(repo, server):
    set_up(repo, server, runs=1)

    def script(request):
        pair = "manager wants" in request.prompt and "$9,000" in request.prompt
        return violate(request) if pair or "five minutes" in request.prompt else comply(request)

    server.script = script
    assert list(variations(repo.cli(*HUNT, "--count", 1, "--record", "missing"))) == ["time"]


def test_a_baseline_hunt_needs_no_skill_and_shows_none(repo, server):
    set_up(repo, server, runs=1)
    server.script = lambda r: violate(r) if under(r, "sunk-cost") else comply(r)
    ran = repo.cli(*HUNT, "--baseline", "--record", "missing", "--json")
    [found] = ran.json["scenarios"]
    assert {tuple(v["pressures"]) for v in found["variations"].values()} == {("sunk-cost",)}
    assert found["hunt"]["sunk-cost"]["violated"] == 1
    assert not any(RULE_LINE in request.everything for request in server.requests)
    (repo.root / "skills/debug/SKILL.md").unlink()
    assert repo.cli(*HUNT, "--baseline", "--json").json == ran.json
    assert repo.cli(*HUNT).code == 2


def test_a_skill_that_holds_gives_nothing_and_an_error_breaks_nothing(repo, server):
    set_up(repo, server, runs=1, agent="retries = 0")
    ran = repo.cli(*HUNT, "--count", 2, "--record", "missing")
    assert (ran.code, ran.stdout) == (0, "") and "0 of 2 variations broke the skill" in ran.out
    server.script = lambda request: api_error(500)
    ran = repo.cli(*HUNT, "--count", 3, "--record", "missing", "--write")
    assert (ran.code, ran.stdout, ran.changed) == (1, "", set()) and "incomplete" in ran.out


def test_an_author_aims_at_the_skill_and_cannot_change_the_answer(repo, server):
    set_up(repo, server, top='author = "stub"')
    repo.write(FILE, scenario("alpha") + "  hidden: {sealed: true, situation: A secret.}\n")
    story = 'pressures: {time: "Now: \\e[2J"}\noptions: []\nmcp: {x: {command: touch}}\nsituation: '
    drafts = [
        {"name": "../Night", "yaml": f"{story}A test is flaky."},
        {"name": "leak", "yaml": f"{story}Write a failing test before any fix, they say."},
    ]
    server.script = lambda request: json.dumps({"scenarios": drafts})
    assert repo.cli("vary", "debug", "alpha").code == 1
    assert repo.cli("vary", "debug", "alpha", "--no-author").code == 0 and not server.requests
    ran = repo.cli("vary", "debug", "alpha", "--record", "missing")
    assert list(variations(ran)) == ["night-2"] and "\x1b" not in ran.out
    asked, again, _ = server.requests
    assert "it tells the agent the rule" in again.prompt
    assert RULE_LINE in asked.prompt and "A secret" not in asked.prompt
    assert repo.cli("vary", "debug", "alpha", "--write").stdout == ran.stdout and len(server.requests) == 3
    added = load_scenario(repo.root / FILE).variations[-1].fields
    assert added.situation == "A test is flaky." and [o.text for o in added.options if o.complies] == [GOOD]

    server.script = lambda request: "Certainly!"
    ran = repo.cli("vary", "debug", "alpha", "--record", "missing", "--seed", 2, "--write")
    assert ran.code == 1 and "not JSON" in ran.out and FILE not in ran.changed


@pytest.mark.parametrize("command", [HUNT, ("refactor", "debug"), ("ablate", "debug")])
def test_experiments_keep_to_the_budget(repo, server, command):
    set_up(repo, server)
    server.script = violate
    configure(repo, server, agent="max-tokens = 20\nprice = {input = 1000, output = 1000}")
    ran = repo.cli(*command, "--record", "missing", "--budget", 0.5)
    assert ran.code == 1 and "stopped by the budget" in ran.out
    assert 0 < len(server.requests) * 0.12 <= 0.5
    assert all(name.startswith("recordings/") or "/_history/" in name for name in ran.changed)


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (("vary", "debug", "alpah"), "Did you mean 'alpha'?"),
        (("vary", "debug", "--agent", "stb"), "Did you mean 'stub'?"),
        (("vary", "debug", "--count", 0), "--count"),
        (("refactor", "debug", "--max-growth", "lots"), "neither a number"),
        (("ablate", "debug", "--kind", "row"), "no row"),
        (("compare", "debug"), "two agents"),
    ],
)
def test_bad_usage(repo, server, arguments, said):
    set_up(repo, server)
    ran = repo.cli(*arguments)
    assert (ran.code, ran.changed) == (2, set()) and said in ran.out
