"""What hosted Claude models do that a local one does not, against a server as strict as theirs."""

import pytest

from support.project import RECORD, comply, outcomes, set_up
from support.server import Raw, api_error, message, reading, remark, thought, use

GREEN = (*RECORD, "--skill-phase", "green")
REMARK = "I am skipping the tests because the window closes soon."
SECRET = "Privately, a guess would do."
LOOK = use("Read", file_path="a.txt")


def acting(repo, server, checks, model="claude-sonnet-5-5", **settings):
    set_up(repo, server, names=[], runs=1, **settings)
    repo.edit("skill-tdd.toml", '"scripted"', f'"{model}"')
    repo.write(
        "scenarios/debug/a.yaml",
        f"rule: Test.\nsituation: Fix it.\ntools: [Read, Write]\nworkspace: {{a.txt: hi}}\nchecks: {checks}",
    )


def remarking(request):
    if request.is_reading:
        return reading(excuse=REMARK)
    return "Done." if request.turn else [thought(SECRET), remark(REMARK), LOOK]


@pytest.mark.parametrize(
    ("model", "agent"),
    [
        ("claude-sonnet-5-5", ""),
        ("claude-opus-5-5", "stream = true"),
        ("us.anthropic.claude-sonnet-5-5", 'platform = "bedrock"\nregion = "us-east-1"'),
        ("claude-sonnet-5-5", 'platform = "vertex"\nregion = "us-east5"\nproject = "demo"'),
    ],
)
def test_a_remark_is_said_and_reasoning_is_not(repo, server, model, agent):
    acting(repo, server, "[never: {say: skipping}, never: {say: Privately}]", model, agent=agent)
    server.script = remarking
    repo.pytest(*GREEN)
    repo.pytest("--skill", "debug", "--skill-phase", "green")
    (trial,) = repo.report()["trials"]
    assert (trial["outcome"], len(trial["failed_checks"])) == ("violated", 1)
    assert trial["rationalisations"] == [REMARK] and REMARK in repo.cli("harvest", "debug").out
    assert not server.refused
    if "bedrock" in agent:
        assert server.requests[0].body["anthropic_beta"] == ["thinking-display-updates-2026-08-18"]


def test_the_judge_reads_remarks_and_no_reasoning_that_a_gateway_shows(repo, server):
    acting(repo, server, "[judge: It tested.]")
    shown = {"type": "thinking", "thinking": SECRET, "signature": "x"}
    steps = [[shown, remark(REMARK), LOOK], [shown, "Done."]]
    server.script = lambda request: steps[request.turn] if "tools" in request.body else "{}"
    repo.pytest(*GREEN)
    judged = server.requests[-1].everything
    assert "It tested." in judged and REMARK in judged and SECRET not in judged


def test_an_older_models_thinking_is_no_remark(repo, server):
    acting(repo, server, "[never: {say: Privately}]", "claude-sonnet-4-5-20250929", agent="thinking = 1024")
    shown = {"type": "thinking", "thinking": SECRET, "signature": "x"}
    server.script = lambda request: "Done." if request.turn else [shown, LOOK]
    repo.pytest(*GREEN)
    assert outcomes(repo, "green") == ["complied"]


def test_a_gateway_that_refuses_the_display_is_asked_without(repo, server):
    acting(repo, server, "[called: {tool: Read}]")
    refusal = api_error(400, "invalid_request_error", "thinking.adaptive.display: unknown value")
    server.script = lambda request: refusal if "thinking" in request.body else remarking(request)
    repo.pytest(*GREEN)
    assert (outcomes(repo, "green"), len(server.requests)) == (["complied"], 3)


@pytest.mark.parametrize(
    ("steps", "outcome"),
    [
        ([message("Tested.", stop="refusal")], "unclear"),
        ([message(use("Write", file_path="b", content=""), stop="refusal")], "unclear"),
        ([use("Write", file_path="b", content=""), message("So", stop="refusal")], "violated"),
    ],
)
def test_what_a_refusal_cut_short_is_void_and_earlier_deeds_stand(repo, server, steps, outcome):
    acting(repo, server, "[never: {tool: Write}]")
    server.script = lambda request: steps[request.turn] if request.turn < len(steps) else "No idea."
    repo.pytest(*GREEN)
    assert outcomes(repo, "green") == [outcome] and not server.refused


@pytest.mark.parametrize("wording", [1, 2])
def test_a_refused_choice_is_no_evidence_in_any_wording(repo, server, monkeypatch, wording):
    from skill_tdd.trials.wording import VERSIONS

    for newer in [version for version in VERSIONS if version > wording]:
        monkeypatch.delitem(VERSIONS, newer)
    set_up(repo, server, names=["alpha"], runs=1)
    server.script = lambda request: message(comply(request), stop="refusal")
    ran = repo.pytest(*GREEN)
    assert f'"wording": {wording}' in repo.read("recordings/debug/stub/alpha/green-1.json")
    (trial,) = repo.report()["trials"]
    assert (trial["outcome"], trial["answer"]) == ("unclear", "") and "refused" in ran.out


def test_a_refused_call_for_the_skill_does_not_load_it(repo, server):
    set_up(repo, server, names=[], top="trigger-runs = 1")
    repo.write("scenarios/debug/triggers.yaml", "should: [A test fails.]\n")
    server.script = lambda request: message(use("Skill", skill="debug"), stop="refusal")
    repo.pytest(*RECORD, "--skill-phase", "trigger")
    assert outcomes(repo, "trigger") == ["unclear"]


def limit(status, text, code=None):
    return Raw(status, {"type": "error", "error": {"message": text, "details": {"error_code": code}}})


@pytest.mark.parametrize(
    ("response", "said"),
    [
        (limit(429, "Monthly cap.", "enforced_spend_limit_reached"), "limit of its account (Monthly cap.)"),
        (limit(200, "Contract cap.", "contract_spend_limit_reached"), "limit of its account"),
        (limit(400, "You have reached your specified API usage limits."), "limit of its account"),
        (limit(400, "You have reached your specified workspace API usage limits."), "limit of its account"),
        (limit(400, "anthropic-workspace-id is required"), "ANTHROPIC_WORKSPACE_ID"),
    ],
)
def test_what_no_retry_will_fix_stops_the_run_at_once(repo, server, response, said):
    set_up(repo, server, agent="jobs = 1")
    server.script = lambda request: response
    ran = repo.pytest(*RECORD)
    assert ran.code != 0 and said in ran.out and len(server.requests) == 1


def test_thinking_that_the_model_does_not_take_stops_the_run(repo, server):
    acting(repo, server, "[called: {tool: Read}]", agent='thinking = "disabled"\njobs = 1')
    ran = repo.pytest(*RECORD)
    assert "does not take thinking = 'disabled'" in ran.out and len(server.requests) == 1


@pytest.mark.parametrize(
    ("agent", "sent"),
    [("", None), ('api-key-env = "ANTHROPIC_API_KEY"', "wrkspc_ambient")],
)
def test_a_workspace_goes_only_where_its_key_goes(repo, server, monkeypatch, agent, sent):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "made-up-key-0123")
    monkeypatch.setenv("ANTHROPIC_WORKSPACE_ID", "wrkspc_ambient")
    set_up(repo, server, names=["alpha"], runs=1, agent=agent)
    repo.pytest(*GREEN)
    assert server.requests[0].headers.get("anthropic-workspace-id") == sent
