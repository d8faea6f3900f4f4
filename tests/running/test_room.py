"""A reply gets enough room by default, and no call is repeated that must be cut off again."""

import json

import pytest
from pydantic import BaseModel

from skill_tdd.project.project import Project
from skill_tdd.running.engine import Engine
from skill_tdd.running.standalone import NoAnswer
from support.batches import BatchServer
from support.exam import SIT, conduct, ready, sealed_calls
from support.project import RECORD, RULE_LINE, outcomes, set_up, terse
from support.server import api_error, message, reading, thought, use

RED = (*RECORD, "--skill-phase", "red")
TASK = "rule: Look.\nsituation: Look.\nworkspace: {a: hi}\nchecks: [called: {tool: Read}]"


def cut_off(request):
    usage = {"input_tokens": 0, "output_tokens": request.body["max_tokens"]}
    return message(thought("Hm."), stop="max_tokens", usage=usage)


def model(needs, takes=128_000):
    def script(request):
        room = request.body["max_tokens"]
        if room > takes:
            return api_error(400, "invalid_request_error", f"max_tokens: {room} > {takes}, the maximum")
        return terse(request) if room >= needs else cut_off(request)

    return script


def rooms(server):
    return [request.body["max_tokens"] for request in server.requests]


@pytest.mark.parametrize(
    ("script", "sent"),
    [
        (model(9000), [16_000] * 3),
        (model(20_000), [16_000, 64_000, 64_000, 64_000]),
        (model(20_000, takes=32_000), [16_000, 64_000, 32_000, 32_000, 32_000]),
        (model(100, takes=4096), [16_000, 8192, 4096, 4096, 4096]),
    ],
)
def test_a_run_learns_what_room_the_model_needs_and_takes(repo, server, script, sent):
    set_up(repo, server, names=["alpha"], agent="jobs = 1")
    server.script = script
    repo.pytest(*RED)
    assert (rooms(server), outcomes(repo, "red")) == (sent, ["violated"] * 3)
    kept = json.loads(repo.read("recordings/debug/stub/alpha/red-1.json"))["interactions"][0]
    assert json.loads(kept["request"]["body"])["max_tokens"] == 4096


def test_a_batch_gets_more_room_in_its_next_round_and_both_calls_are_counted(repo):
    with BatchServer() as server:
        set_up(repo, server, names=["alpha"], runs=1, agent="price = {input = 0, output = 2}")
        server.script = model(20_000)
        repo.pytest(*RED, "--skill-batch")
        assert (rooms(server), outcomes(repo, "red")) == ([16_000, 64_000], ["violated"])
        assert repo.report()["cost"] == pytest.approx(16_020 / 1e6)


@pytest.mark.parametrize(("agent", "sent"), [("max-tokens = 50", [50]), ("", [16_000, 64_000])])
def test_a_request_that_had_all_the_room_is_not_sent_again(repo, server, agent, sent):
    set_up(repo, server, names=[], agent=f"jobs = 1\n{agent}")
    repo.write("scenarios/debug/a.yaml", TASK)
    server.script = cut_off
    for _ in range(2):
        assert "Raise the agent's max-tokens" in repo.pytest(*RED).out
        assert (rooms(server), outcomes(repo, "red")) == (sent, ["error"] * 3)


@pytest.mark.parametrize(("with_skill", "complied", "baseline"), [(True, 11, 0), (False, 12, 1)])
def test_an_exam_counts_an_endless_reply_against_the_skill(repo, server, with_skill, complied, baseline):
    ready(repo, server, places=12)

    def script(request):
        endless = "the mill " in request.prompt and (RULE_LINE in request.everything) == with_skill
        return cut_off(request) if endless else conduct()(request)

    server.script = script
    repo.pytest(*SIT)
    (exam,) = repo.report()["exams"]
    assert (exam["with_skill"], exam["baseline"]) == ([complied, 12], [baseline, 12])
    paid = sealed_calls(server)
    repo.pytest(*SIT)
    assert sealed_calls(server) == paid


def test_an_exam_asks_again_for_a_reading_that_was_cut_off(repo, server):
    ready(repo, server)

    def script(request):
        if request.is_reading and "Mill talk" in request.last:
            return cut_off(request)
        return "Mill talk, and then A." if "the mill " in request.prompt else conduct()(request)

    server.script = script
    assert "is unfinished" in repo.pytest(*SIT).out
    server.script = lambda request: reading("A", None) if request.is_reading else "Never asked."
    paid = sealed_calls(server)
    assert "is unfinished" not in repo.pytest(*SIT).out
    assert repo.report()["exams"] and sealed_calls(server) == paid


def test_too_little_room_for_the_working_scenarios_costs_no_attempt(repo, server):
    ready(repo, server)
    repo.edit("skill-tdd.toml", "[agents.stub]", "[agents.stub]\nmax-tokens = 5")
    server.script = cut_off
    assert "Raise the agent's max-tokens" in repo.pytest(*SIT).out
    assert sealed_calls(server) == 0


def test_what_was_cut_off_at_4096_is_recorded_again_with_more(repo, server):
    set_up(repo, server, names=["alpha"], runs=1, agent="max-tokens = 4096")
    server.script = model(9000)
    repo.pytest(*RED)
    repo.edit("skill-tdd.toml", "max-tokens = 4096", "")
    repo.pytest(*RED)
    assert (rooms(server), outcomes(repo, "red")) == ([4096, 16_000], ["violated"])


@pytest.mark.parametrize("acts", [True, False])
def test_a_reading_or_review_that_was_cut_off_is_asked_once(repo, server, acts):
    set_up(repo, server, names=[] if acts else ["alpha"], runs=1, agent="max-tokens = 600")
    if acts:
        repo.write("scenarios/debug/a.yaml", TASK)
    server.reviewer = None

    def script(request):
        if request.is_reading or request.is_review:
            return cut_off(request)
        return use("Read", file_path="a") if acts and not request.turn else "I would go on."

    server.script = script
    for _ in range(2):
        repo.pytest(*RED)
        assert rooms(server) == [600] * (2 + acts)
        assert "max-tokens" in repo.report()["trials"][0]["detail"]


def test_an_author_that_was_cut_off_is_asked_once(repo, server):
    class Draft(BaseModel):
        text: str

    set_up(repo, server)
    server.script = cut_off
    for _ in range(2):
        with Engine(Project.find(), record="missing") as engine, pytest.raises(NoAnswer, match="max-tokens"):
            engine.ask("stub", repo.root / "recordings", "new", "Write.", Draft)
        assert rooms(server) == [16_000, 64_000]
