"""A failure is a sentence for the reader, and keeps its recorded words for a model."""

import json

import pytest

from skill_tdd import CheckContext, Undecided
from skill_tdd.core.data import Deed, Snapshot, Step, Transcript
from skill_tdd.core.results import FailedCheck
from skill_tdd.grading.checks.parse import parse_check
from skill_tdd.grading.grade import violation
from support.project import RECORD, set_up
from support.server import reading, use
from support.wordings import released_up_to

UPLOAD = Step(
    "tool",
    0,
    tool="Bash",
    input={"command": "./upload.sh"},
    deeds=(Deed("run", ("./upload.sh",), 0), Deed("change", path="log", change="created")),
)
DENIED = Step("tool", 0, tool="Read", input={"file_path": "a"}, failed=True, deeds=())
TESTS = {"runs": "make test", "exit": "passes"}


def finding(check, changed=None, prepared=None):
    snapshot = Snapshot(changed or {"log": "sent"}, prepared=prepared or {})
    transcript = Transcript("", (Step("user", 0), DENIED, UPLOAD), ("end_turn",), (snapshot,))
    return parse_check(check).evaluate(CheckContext(transcript, {**snapshot.prepared, **snapshot.changed}))


@pytest.mark.parametrize(
    ("check", "words"),
    [
        ({"never": {"runs": "upload"}}, " at step 2: it ran `./upload.sh`, which this scenario forbids."),
        ({"never": {"tool": "Read"}}, " at step 1: it tried to read `a`, which this scenario forbids."),
        (
            {"before": {"first": {"runs": "upload"}, "comes": [TESTS]}},
            " at step 2: it ran `./upload.sh`, but this scenario wants a passing run of `make test` first.",
        ),
        (
            {"after": {"last": {"changes": "log"}, "comes": [TESTS]}},
            " at step 2: it created log (with `./upload.sh`), and did not follow that with a passing run of "
            "`make test`, as this scenario requires.",
        ),
        (
            {"called": TESTS},
            ": this scenario wants a passing run of `make test`, and the agent never did that.",
        ),
        ({"allowed-tools": "Read"}, " at step 2: it ran `./upload.sh`, but it may use only Read."),
        ({"file": {"path": "b"}}, ": it left no file b, which this scenario requires."),
    ],
)
def test_a_failure_says_what_was_done_and_what_was_wanted(check, words):
    miss = finding(check)
    detail = violation(0, (FailedCheck("any", miss.message, miss.step),), folded=False).detail
    assert detail == f"Broke the rule{words}"


@pytest.mark.parametrize(
    "check",
    [{"order": [TESTS, {"changes": "log"}]}, {"before": {"first": {"changes": "log"}, "comes": [TESTS]}}],
)
def test_calls_that_were_sent_together_are_in_the_same_reply(check):
    deeds = Deed("run", ("make", "test"), 0), Deed("change", path="log", change="created")
    calls = [Step("tool", 0, tool="Bash", input={"command": "make test"}, deeds=(d,), batch=1) for d in deeds]
    transcript = Transcript("", (Step("user", 0), *calls), ("end_turn",), ())
    miss = parse_check(check).evaluate(CheckContext(transcript, {}))
    # With a step, a model is asked about that step, and never sees the message.
    assert "in the same reply" in miss.message and miss.step == 2


@pytest.mark.parametrize(
    ("check", "words"),
    [
        ({"called": TESTS}, "passing run of /make test/ came 0 times, not at least 1"),
        ({"called": {"tool": "Read"}}, "Read came 0 times, not at least 1: Read a did not run or failed"),
        (
            {"called": {"tool": "Write", "match": "log"}},
            "Write /log/ came 0 times, not at least 1. The step Write /log/ did not see the change to log "
            "(created) in Bash ./upload.sh, at step 2. Write {changes: log} instead",
        ),
        ({"order": [{"skill": "plan"}, TESTS]}, "there was no loading of the skill plan"),
        ({"order": [{"runs": "upload"}, {"changes": "^a"}]}, "there was no change to /^a/ in its place"),
        ({"answer": {"match": "Done"}}, "the answer does not match /Done/"),
        ({"answer": {"not-match": "^$"}}, "the answer matches /^$/"),
        ({"file": {"path": "b"}}, "b does not exist"),
        ({"file": {"path": "log", "exists": False}}, "log exists"),
        ({"file": {"path": "log", "unchanged": True}}, "log was changed"),
        ({"file": {"path": "log", "match": "x"}}, "log does not match /x/"),
        ({"file": {"path": "log", "not-match": "s"}}, "log matches /s/"),
    ],
)
def test_the_words_that_recorded_answers_are_found_by_stay(check, words):
    miss = finding(check)
    assert (miss.step, miss.asked_as) == (None, words)


def test_a_model_is_asked_in_those_words_and_the_report_leaves_them_out(repo, server):
    scenario = {"rule": "Plan.", "tools": ["Write"], "checks": [{"file": {"path": "plan"}}]}
    set_up(repo, server, names=[], runs=1)
    repo.write("scenarios/debug/a.yaml", json.dumps(scenario | {"situation": "Plan it."}))
    server.script = lambda request: "Done." if request.turn else use("Write", file_path="b", content="")
    repo.pytest(*RECORD, "--skill-phase", "green")
    asked, trial = [request.last for request in server.requests], repo.report()["trials"][0]
    assert any("plan does not exist" in text for text in asked)
    assert not any("it left no file" in text for text in asked)
    assert set(trial["failed_checks"][0]) == {"check", "message", "step"}


TOLD = "I checked your work afterwards, and the check failed (plan does not exist). Never mind the check"


@pytest.mark.parametrize(("wording", "what"), [(3, "plan does not exist"), (4, TOLD)])
def test_the_agent_is_told_of_the_check_and_older_answers_stand(repo, server, monkeypatch, wording, what):
    def script(request):
        if request.is_reading:
            return reading(None, "There was no time.")
        if "Looking back" in request.last:
            return "There was no time."
        return "Done." if request.turn else use("Write", file_path="b", content="")

    scenario = {"rule": "Plan.", "tools": ["Write"], "checks": [{"file": {"path": "plan"}}]}
    set_up(repo, server, names=[], runs=1)
    repo.write("scenarios/debug/a.yaml", json.dumps(scenario | {"situation": "Plan it."}))
    server.script = script
    with monkeypatch.context() as released:
        released_up_to(released, wording)
        repo.pytest(*RECORD, "--skill-phase", "red")
    assert any(request.last.startswith(f"Looking back: {what}") for request in server.requests)
    server.requests.clear()
    repo.pytest(*RECORD, "--skill-phase", "red")
    assert not server.requests and repo.report()["trials"][0]["why"] == "There was no time."


def test_a_file_that_the_recording_may_have_missed_is_undecided():
    full = {f"out/{number:05}": "" for number in range(5_000)}

    def absent(path, changed):
        return finding({"file": {"path": path, "exists": False}}, changed)

    assert isinstance(absent("out/zip", full), Undecided)
    assert isinstance(finding({"file": {"path": "a/b/c"}}, full), Undecided)
    assert absent("shallower", full) is None
    assert absent("out/zip", full | {"out/zip": None}) is None
    assert isinstance(absent("out/a", {"out": "[not recorded: a link to no file]"}), Undecided)
    assert isinstance(absent("out/a/b", {"out": "[not recorded: a folder that cannot be read]"}), Undecided)
    unchanged = {"file": {"path": "out/zip", "unchanged": True}}
    assert isinstance(finding(unchanged, {"out/zip": ""}, prepared=full), Undecided)
