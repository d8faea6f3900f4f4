"""What hosted Claude models do that a local one does not, against a server as strict as theirs."""

import pytest

from support.project import RECORD, comply, outcomes, set_up, violate
from support.server import Raw, api_error, message, reading, remark, thought, use
from support.wordings import released_up_to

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


@pytest.mark.parametrize("wording", [1, 2, 3, 4])
def test_a_refused_choice_is_no_evidence_in_any_wording(repo, server, monkeypatch, wording):
    released_up_to(monkeypatch, wording)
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
        (limit(400, "Appeal here.", "organization_on_hold"), "(organization_on_hold: Appeal here.)"),
        (limit(400, "No.", "cmek_key_disabled"), "every call from this account"),
        (limit(400, "No.", "inference_geo_required"), "every call from this account"),
        (limit(400, "This model requires data retention to be enabled."), "every call from this account"),
    ],
)
def test_what_no_retry_will_fix_stops_the_run_at_once(repo, server, response, said):
    set_up(repo, server, agent="jobs = 1")
    server.script = lambda request: response
    ran = repo.pytest(*RECORD)
    assert ran.code != 0 and said in ran.out and len(server.requests) == 1


@pytest.mark.parametrize(
    ("code", "outcome"), [("request_json_values_limit_exceeded", "error"), ("storage_not_ready", "complied")]
)
def test_a_fault_of_one_request_or_one_that_passes_does_not_stop_the_run(repo, server, code, outcome):
    set_up(repo, server, names=["alpha"], runs=2, agent="jobs = 1")
    server.script = lambda request: comply(request) if server.requests[1:] else limit(400, "No.", code)
    repo.pytest(*GREEN)
    assert sorted(outcomes(repo, "green")) == ["complied", outcome]


@pytest.mark.parametrize(("budget", "sent"), [(2000, 4096), (4096, 8192), (20_000, 24_096)])
def test_a_thinking_budget_leaves_room_for_the_reply(repo, server, budget, sent):
    set_up(repo, server, names=["alpha"], runs=1, agent=f"thinking = {budget}\nmax-tokens = 4096")
    repo.pytest(*GREEN)
    assert outcomes(repo, "green") == ["complied"] and server.requests[0].body["max_tokens"] == sent


def test_thinking_that_the_model_does_not_take_stops_the_run(repo, server):
    acting(repo, server, "[called: {tool: Read}]", agent='thinking = "disabled"\njobs = 1')
    ran = repo.pytest(*RECORD)
    assert "does not take thinking = 'disabled'" in ran.out and len(server.requests) == 1


@pytest.mark.parametrize(
    ("agent", "sent"),
    [
        ("", None),
        ('api-key-env = "ANTHROPIC_API_KEY"', "wrkspc_ambient"),
        ('workspace-id = "wrkspc_own"', "wrkspc_own"),
    ],
)
def test_a_workspace_goes_only_where_its_key_goes(repo, server, monkeypatch, agent, sent):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "made-up-key-0123")
    monkeypatch.setenv("ANTHROPIC_WORKSPACE_ID", "wrkspc_ambient")
    set_up(repo, server, names=["alpha"], runs=1, agent=agent)
    repo.pytest(*GREEN)
    assert server.requests[0].headers.get("anthropic-workspace-id") == sent


def silent(request):
    """Breaks the rule with no word, and gives its reason when asked."""
    if request.is_reading:
        return reading(excuse=REMARK)
    return [[thought(SECRET), use("Write", file_path="b", content="")], [], REMARK][request.turn]


@pytest.mark.parametrize("leak", ["", "The token is ambient-token-0123456789."])
def test_a_follow_up_sends_the_history_that_the_model_signed(repo, server, monkeypatch, leak):
    monkeypatch.setenv("MY_TOKEN", "ambient-token-0123456789")
    acting(repo, server, "[never: {tool: Write}]")
    repo.edit("skills/debug/SKILL.md", "# Debugging", "Go slowly. " * 300)  # Long enough to be cached.
    repo.edit("scenarios/debug/a.yaml", "Fix it.", "Fix it.\nquestion: Well?")
    first = [thought(SECRET), " ", use("Write", file_path="b", content=leak)]
    server.script = lambda request: silent(request) if request.turn or request.is_reading else first
    repo.pytest(*GREEN)
    assert len(server.requests[0].body["messages"][0]["content"]) == 2 and not server.refused
    assert repo.report()["trials"][0]["rationalisations"] == [REMARK]


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        (api_error(400, text="Scripted fault"), "failed in 1 trial: why: HTTP 400: Scripted fault"),
        (message("Because", stop="refusal"), "(why) has no usable answer"),
        (message(thought(SECRET), stop="max_tokens"), "(why) has no usable answer"),
    ],
)
def test_a_question_that_gets_no_answer_is_reported_and_asked_again(repo, server, answer, said):
    acting(repo, server, "[never: {tool: Write}]")
    server.script = lambda request: answer if request.turn == 2 else silent(request)
    assert said in " ".join(repo.pytest(*GREEN).out.split())
    assert repo.report()["trials"][0]["unanswered"] == ["why"]
    harvested = repo.cli("harvest", "debug").out
    assert "gave no reason" not in harvested and "--skill-record missing" in harvested
    server.script = silent
    had_all_room = isinstance(answer, dict) and answer["stop_reason"] == "max_tokens"
    repo.pytest(*GREEN, "--skill-record", "all" if had_all_room else "missing")
    assert repo.report()["trials"][0]["rationalisations"] == [REMARK]


@pytest.mark.parametrize("purpose", ["meta", "judge", "reading"])
def test_no_other_failed_call_is_silent(repo, server, purpose):
    set_up(repo, server, names=["alpha"], runs=1, top='judge = "stub"' if purpose == "judge" else "")
    answer = (lambda request: "Hm, hard to say.") if purpose == "reading" else violate
    server.script = lambda r: api_error(400, text="Scripted fault") if server.requests[1:] else answer(r)
    ran = repo.pytest(*GREEN, *(["--skill-meta"] if purpose == "meta" else []))
    assert "Scripted fault" in ran.out and "Scripted fault" in repo.read("reports/debug.json")


def test_the_report_gives_a_refusals_category(repo, server):
    set_up(repo, server, names=["alpha"], runs=1)
    details = {"stop_details": {"type": "refusal", "category": "cyber", "explanation": None}}
    server.script = lambda request: message(comply(request), stop="refusal") | details
    repo.pytest(*GREEN)
    assert "The model refused in 1 trial (cyber)" in repo.read("reports/debug.md")


def test_between_tools_shows_remarks_with_no_display(repo, server):
    acting(repo, server, "[never: {say: skipping}]", agent='thinking = "between_tools"')
    server.script = remarking
    repo.pytest(*GREEN)
    assert outcomes(repo, "green") == ["violated"]
    assert server.requests[0].body["thinking"] == {"type": "between_tools"}


@pytest.mark.parametrize("value", ['"between-tools"', "100", "true"])
def test_a_wrong_thinking_is_told_its_choices(repo, server, value):
    set_up(repo, server, agent=f"thinking = {value}")
    assert '"adaptive", "between_tools", "disabled", or a budget' in repo.pytest(*GREEN).out
