import json
import shutil

import anthropic
import pytest
import vcr

from support.project import (
    BAD,
    GOOD,
    RECORD,
    RULE_LINE,
    criteria,
    obedient,
    outcomes,
    set_up,
    ship,
    violate,
)
from support.server import message, reading

SKILL = "skills/debug/SKILL.md"
ALPHA = "scenarios/debug/alpha.yaml"
CASSETTE = "recordings/debug/stub/alpha/red-1.json"


def problems(repo):
    return {(t["scenario"], t["phase"], t["problem"]) for t in repo.report()["trials"] if t["problem"]}


def test_stock_vcrpy_replays_a_cassette_through_the_sdk(repo, server):
    ship(repo, server)
    assert len(list(repo.root.glob("recordings/debug/stub/*/*.json"))) == 27
    recorded = json.loads(repo.read(CASSETTE))["interactions"][0]["request"]
    request, url = json.loads(recorded["body"]), recorded["uri"].removesuffix("/v1/messages")
    matching = ["method", "uri", "body"]
    with vcr.use_cassette(
        str(repo.root / CASSETTE), serializer="json", record_mode="none", match_on=matching
    ):
        reply = anthropic.Anthropic(base_url=url, api_key="none").messages.create(**request)
    assert BAD in reply.content[0].text
    assert server.requests == []


def test_no_secret_or_path_is_kept(repo, server, monkeypatch):
    own, other = "local-key-0123456789", "sk-ant-api03-" + "x" * 40
    monkeypatch.setenv("MY_KEY", own)
    set_up(repo, server, agent='api-key-env = "MY_KEY"')
    server.script = lambda request: violate(request, f"There is no time, so use {own} or {other} today.")
    shown = repo.pytest(*RECORD).out + repo.cli("harvest", "debug", "--write").out
    assert server.requests[0].headers["authorization"] == f"Bearer {own}"
    kept = shown + "".join(data.decode() for data in repo.files().values())
    assert f"use [redacted] or sk-ant-api03-{'redacted' * 5} today" in repo.read(CASSETTE)
    assert own not in kept and other not in kept
    assert str(repo.root) not in "".join(data.decode() for data in repo.files().values())


def test_an_agent_with_its_own_address_never_gets_an_ambient_key(repo, server, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "ambient-one")
    monkeypatch.setenv("ANTHROPIC_AUTH_TOKEN", "ambient-two")
    monkeypatch.setenv(
        "ANTHROPIC_CUSTOM_HEADERS", "X-Gateway-Key: ambient-three\nAuthorization: ambient-four"
    )
    set_up(repo, server, names=["alpha"])
    repo.pytest(*RECORD)
    assert len(server.requests) == 9
    assert "ambient" not in str([request.headers for request in server.requests])


def test_editing_the_body_stales_all_but_red_and_says_how(repo, server):
    ship(repo, server)
    repo.edit(SKILL, RULE_LINE, f"{RULE_LINE} Use one command.")
    ran = repo.pytest("--skill", "debug")
    assert (ran.code, repo.report()["verdict"]) == (1, "incomplete")
    assert (
        "debug: 18 recordings are stale because the prompt changed:\n"
        f"  - {RULE_LINE}\n  + {RULE_LINE} Use one command.\n"
        "Record them again: pytest --skill debug --skill-record missing"
    ) in ran.out
    for summary in ran.out.partition("= skill-tdd: debug =")[2], repo.read("reports/debug.md"):
        assert "3 with no outcome" in summary and "3 error" not in summary
    assert {phase for _, phase, _ in problems(repo)} == {"green", "refactor"}
    assert repo.pytest(*RECORD).code == 0
    assert len(server.requests) == 18


def test_edits_that_the_model_never_sees_stale_nothing(repo, server):
    ship(repo, server)
    repo.edit(ALPHA, "rule: Write", "# A comment.\nrule: Always write")
    repo.edit(
        ALPHA, f"{GOOD}\n    complies: true\n  - text: {BAD}", f"{GOOD}\n  - text: {BAD}\n    complies: true"
    )
    repo.edit(SKILL, "a bug is reported", "anything breaks")
    repo.edit("skill-tdd.toml", server.url, 'http://127.0.0.1:1"\njobs = 2\nstream = true\ncache = false\n#')
    repo.write(SKILL, b"\xef\xbb\xbf" + repo.read(SKILL).replace("\n", "\r\n").encode())
    repo.write("scenarios/debug/beta.yml", repo.read("scenarios/debug/beta.yaml").encode("utf-16"))
    (repo.root / "scenarios/debug/beta.yaml").unlink()
    repo.pytest("--skill", "debug")
    assert problems(repo) == set()
    assert outcomes(repo, "green") == ["violated"] * 3 + ["complied"] * 6


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('"scripted"', '"other"', "model changed"),
        ("base-url", "max-tokens = 99\nbase-url", "max-tokens changed"),
    ],
)
def test_another_model_or_setting_is_stale(repo, server, old, new, said):
    ship(repo, server)
    repo.edit("skill-tdd.toml", old, new)
    assert f"27 recordings are stale because {said}" in repo.pytest("--skill", "debug").out


def test_a_missing_recording_fails_and_a_copy_of_another_is_no_trial(repo, server):
    set_up(repo, server, runs=7)
    ran = repo.pytest("--skill", "debug")
    assert ran.code == 1
    assert "63 recordings are missing" in ran.out
    repo.pytest(*RECORD, "-k", "alpha and red")
    shutil.copy(repo.root / CASSETTE, repo.root / CASSETTE.replace("-1", "-7"))
    repo.pytest("--skill", "debug", "-k", "alpha and red")
    assert outcomes(repo, "red") == ["violated"] * 6 + ["error"]


def test_missing_and_all_both_keep_a_failure(repo, server):
    ship(repo, server)
    repo.edit(SKILL, "# Debugging", "# Bugs")
    server.script = lambda request: violate(request) if "alpha" in request.prompt else obedient(request)
    assert repo.pytest(*RECORD).code == 1
    server.script = obedient
    server.requests.clear()
    assert repo.pytest(*RECORD).code == 1
    assert (server.requests, repo.report()["verdict"]) == ([], "hold")

    ran = repo.pytest("--skill", "debug", "--skill-record", "all")
    assert (ran.code, len(server.requests)) == (1, 27) and "alpha 3/6 (final for this text)" in ran.out
    repo.edit(SKILL, "# Bugs", "# Faults")
    assert repo.pytest(*RECORD).code == 0


def test_a_failure_that_a_flag_found_counts_without_the_flag(repo, server):
    ship(repo, server)
    server.script = violate
    repo.pytest(*RECORD, "--skill-runs", "4")
    assert repo.pytest("--skill", "debug").code == 1
    assert "9 of 21 trials complied" in criteria(repo)["green"]["detail"]


def test_a_reply_cut_off_before_it_chose_is_an_error_and_all_asks_again(repo, server):
    set_up(repo, server, names=["alpha"])
    server.script = lambda r: reading() if r.is_reading else message("Let me weigh", stop="max_tokens")
    assert "Raise the agent's max-tokens" in repo.pytest(*RECORD).out
    assert outcomes(repo, "green") == ["error"] * 3
    server.script = lambda request: message(obedient(request) + "\n\nAnd furthermore", stop="max_tokens")
    repo.pytest("--skill", "debug", "--skill-record", "all")
    assert outcomes(repo, "green") == ["complied"] * 3


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: text[:200], "corrupt recording: not JSON"),
        (lambda text: "", ":1: corrupt recording"),
        (lambda text: "[]", "do not have the right shape"),
        (lambda text: "{\n<<<<<<< HEAD\n" + text, ":2: corrupt recording: it holds a merge conflict"),
        (lambda text: text.replace('\\"content\\": [', '\\"other\\": ['), "a call in it is malformed"),
        (lambda text: text.replace('"format": 1', '"format": 2'), "Upgrade pytest-skill-tdd"),
        (lambda text: text.replace('"wording": 4', '"wording": 99'), "Upgrade pytest-skill-tdd"),
    ],
)
def test_a_cassette_that_cannot_be_read_is_named_and_left_alone(repo, server, spoil, cause):
    set_up(repo, server, names=["alpha"], runs=1)
    repo.pytest(*RECORD)
    repo.write(CASSETTE, spoil(repo.read(CASSETTE)).encode())
    ran = repo.pytest(*RECORD)
    assert (ran.code, repo.report()["verdict"]) == (1, "incomplete")
    assert CASSETTE in ran.out and cause in ran.out
    assert CASSETTE not in ran.changed


def test_cited_evidence_outlives_a_change_of_model(repo, server):
    ship(repo, server)
    repo.edit("skill-tdd.toml", '"scripted"', '"stronger"')
    server.script = lambda request: request.letter(GOOD)
    repo.pytest(*RECORD)
    assert repo.cli("prune").changed == set()
    repo.pytest("--skill", "debug")
    found = criteria(repo)
    assert [found[name]["met"] for name in ("red", "documented", "effect")] == [True, True, False]
    assert "3 by kept evidence" in found["red"]["detail"]

    repo.edit(ALPHA, "timing out", "slow")
    repo.pytest(*RECORD)
    assert not criteria(repo)["red"]["met"]


def test_prune_removes_only_what_nothing_uses(repo, server):
    ship(repo, server)
    (repo.root / "scenarios/debug/gamma.yaml").unlink()
    repo.edit(ALPHA, "night:", "dawn:")
    repo.edit(SKILL, "# Debugging", "# Bugs")
    repo.write("recordings/debug/stub/notes.json", "{}")
    assert repo.cli("prune", "--dry-run").changed == set()
    gone = {name.removeprefix("recordings/debug/stub/") for name in repo.cli("prune").changed}
    arms = ("alpha/refactor.night", "gamma/green", "gamma/refactor.night")
    assert gone == {f"{arm}-{run}.json" for arm in arms for run in (1, 2, 3)}


def test_prune_removes_nothing_while_a_scenario_is_broken(repo, server):
    ship(repo, server)
    repo.write(ALPHA, "rule: [")
    ran = repo.cli("prune")
    assert (ran.code, ran.changed) == (2, set())
