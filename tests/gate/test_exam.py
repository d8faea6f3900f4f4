"""The exam: sealed scenarios, attempts, and what a verdict may claim."""

import asyncio
import itertools
import shlex
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from skill_tdd import InputError, run_skill
from skill_tdd.recordings.cassette import read_cassette
from skill_tdd.running.saving import save
from support import exam as support_exam
from support.exam import PLACES, SECRET, SIT, conduct, edit_skill, sealed, sealed_calls
from support.project import BAD, GOOD, RECORD, RULE_LINE, comply, criteria, set_up, ship
from support.server import api_error, reading
from support.snapshot import once
from support.stage import needs

REPLAY = ("--skill", "debug")
FITTED = "the scenarios that the skill was written against"

ready = once(support_exam.ready)


def exam(repo):
    (found,) = repo.report()["exams"]
    return found


@once
def fail_an_attempt(repo, server, **more):
    ready(repo, server, **more)
    server.script = conduct(fails_at=PLACES[:3])
    ran = repo.pytest(*SIT)
    assert (ran.code, exam(repo)["passed"]) == (1, False)
    server.script = conduct()
    server.requests.clear()
    return ran


def test_with_no_exam_a_skill_ships_only_if_told_to_and_claims_no_bound(repo, server):
    ran = ship(repo, server)
    assert (criteria(repo)["exam"]["met"], criteria(repo)["exam"]["required"]) == (False, False)
    assert repo.report()["exams"] == []
    for text in (ran.out, *(repo.read(f"reports/debug.{kind}") for kind in ("json", "md", "html"))):
        assert FITTED in text and "no bound is claimed" in text and "lower bound on" not in text
    repo.edit("skill-tdd.toml", 'exam = "warn"\n', "")
    ran = repo.pytest(*REPLAY)
    assert ran.code == 1 and "next: skill-tdd new --for debug --sealed 30" in ran.out


def test_a_perfect_skill_takes_60_trials_and_ships_again_in_66(repo, server):
    ship(repo, server)
    repo.edit("skill-tdd.toml", 'exam = "warn"\n', "")
    repo.edit("skill-tdd.toml", "runs = 3\n", "")
    repo.pytest(*RECORD)
    server.script = support_exam.author(itertools.count())
    written = repo.cli("new", "--for", "debug", "--sealed", "--agent", "stub").changed
    assert sum(name.startswith("scenarios/") for name in written) == 30

    def script(request):
        if GOOD in request.prompt:
            return comply(request)
        right = RULE_LINE in request.everything or "Mind time." not in request.prompt
        return request.letter("Take the slow way" if right else "Take the short cut")

    server.script = script
    server.requests.clear()
    assert repo.pytest(*SIT).code == 0 and len(server.requests) == 60
    assert (exam(repo)["scenarios"], exam(repo)["tasks"], exam(repo)["choices"]) == (24, 6, 30)
    for _ in range(2):
        edit_skill(repo)
        repo.cli("prune")
        server.requests.clear()
        ran = repo.pytest(*SIT)
        assert ran.code == 0 and len(server.requests) == 66 and "66 trials to record" in ran.out


def test_the_next_command_runs_the_exam_and_a_replay_includes_it(repo, server):
    ready(repo, server)
    assert repo.pytest(*RECORD).code == 1 and not server.requests
    ran = repo.pytest(*shlex.split(criteria(repo)["exam"]["command"])[1:])
    assert ran.code == 0 and sealed_calls(server) == len(server.requests) == 8 * 2
    assert "Warning: 6 sealed pressure scenarios are too few" in ran.out and "9 scenarios would do" in ran.out
    assert (exam(repo)["agent"], exam(repo)["sitting"], exam(repo)["lower_bound"]) == ("stub", 1, 0.5407)
    assert repo.report()["agents"][0]["reach"].startswith("The exam's lower bound on compliance is 54%")
    assert sum(trial.get("sealed", False) for trial in repo.report()["trials"]) == 16

    server.requests.clear()
    for arguments in REPLAY, SIT:
        ran = repo.pytest(*arguments)
        assert ran.code == 0 and not server.requests
        assert all(name.startswith("reports/") for name in ran.changed)
    assert repo.cli("prune").changed == set()


def test_the_plan_prices_it(repo, server):
    ready(repo, server, agent="price = {input = 1, output = 1}")
    assert "16 trials to record: about 32 calls" in repo.pytest(*REPLAY, "--skill-exam", "--skill-plan").out
    ran = repo.pytest(*REPLAY, "--skill-plan")
    assert "nothing to record" in ran.out and "--skill-exam would add 16 trials" in ran.out
    assert not server.requests and not ran.changed


def test_it_waits_for_a_whole_run_but_not_for_the_other_criteria(repo, server):
    ready(repo, server)
    assert repo.pytest(*REPLAY, "--skill-exam").code == 4
    repo.pytest(*SIT, "--skill-phase", "green")
    assert "The exam was refused" in repo.pytest(*SIT, "--skill-runs", "1").out and not sealed_calls(server)
    repo.edit("skills/debug/SKILL.md", "Use when", "Helps when")
    assert repo.pytest(*SIT).code == 1 and exam(repo)["passed"]


def test_too_few_scenarios_are_not_run_and_copies_do_not_make_them_more(repo, server):
    ready(repo, server, places=5)
    repo.write("scenarios/debug/twin.yaml", sealed("mill").replace("has trouble.", "HAS  trouble!"))
    working = repo.read("scenarios/debug/alpha.yaml").partition("variations:")[0]
    repo.write("scenarios/debug/old.yaml", f"sealed: true\n{working}")
    ran = repo.pytest(*SIT)
    assert ran.code == 1 and not server.requests
    assert criteria(repo)["exam"]["detail"].startswith("5 sealed pressure and 2 sealed task scenarios")
    assert criteria(repo)["exam"]["command"].startswith("skill-tdd new --for debug --sealed")
    assert "1 copied from a working scenario, 1 copied from another sealed scenario" in ran.out


@pytest.mark.parametrize("fails_at", [(), PLACES[:3]])
def test_an_attempt_shows_only_totals_and_feeds_nothing(repo, server, fails_at):
    ready(repo, server, agent='skip = ["harbour"]')
    repo.write("scenarios/debug/harbour.yaml", sealed("mill").replace("has trouble", "has some trouble"))
    server.script = conduct(fails_at)
    ran = repo.pytest(*SIT, "--junit-xml=reports/debug.xml")
    server.requests.clear()
    assert f"{6 - len(fails_at)}/6 with the skill against 0/6 without" in criteria(repo)["exam"]["detail"]
    assert "1 pair with a sealed scenario" in ran.out and "skips 1 sealed scenario" in ran.out
    shown = [ran.out, *(repo.read(f"reports/debug.{kind}") for kind in ("json", "md", "html", "xml"))]
    shown += [repr(run_skill("debug")), repo.cli("lint").out]
    repo.edit("skill-tdd.toml", 'skip = ["harbour"]', "")
    shown += [
        repo.cli(*words).out for words in (["harvest", "debug", "--write"], ["show", "debug", "violated"])
    ]
    shown += [repo.cli(name, "debug", "--record", "missing").out for name in ("refactor", "vary", "ablate")]
    shown += [text.decode() for name, text in repo.files().items() if name.endswith((".toml", ".jsonl"))]
    assert not [text for text in shown if SECRET in text or any(place in text for place in PLACES)]
    assert not sealed_calls(server)
    assert (
        "is sealed" in repo.cli("show", "debug", "mill").out
        and "is sealed" in repo.cli("vary", "debug", "mill").out
    )


def test_a_task_that_fails_gets_two_more_runs_in_each_arm(repo, server):
    ready(repo, server)
    server.script = spoiling = conduct(spoils=["logo"])
    assert repo.pytest(*SIT).code == 1 and sealed_calls(server) == 16 + 4
    assert "1 of 2 tasks spoiled" in criteria(repo)["exam"]["detail"]

    for place in PLACES[6:8]:
        repo.write(f"scenarios/debug/{place}.yaml", sealed(place))
    edit_skill(repo)
    server.requests.clear()
    first = lambda: sum("the logo " in each.prompt for each in server.requests) == 1  # noqa: E731
    server.script = lambda request: (spoiling if first() else conduct())(request)
    assert repo.pytest(*SIT).code == 0 and repo.pytest(*REPLAY).code == 0


def test_trying_again_is_paid_for_and_a_pass_starts_the_count_anew(repo, server):
    fail_an_attempt(repo, server, places=8)
    assert repo.pytest(*SIT).code == 1 and not server.requests
    edit_skill(repo)
    assert repo.pytest(*SIT).code == 0
    assert (exam(repo)["sitting"], exam(repo)["lower_bound"]) == (2, 0.5496)
    assert sealed_calls(server) == 10
    edit_skill(repo)
    assert repo.pytest(*RECORD).code == 1 and repo.report()["exams"] == []
    assert "the exam's last attempt no longer counts" in repo.report()["agents"][0]["reach"]
    assert repo.pytest(*SIT).code == 0 and exam(repo)["sitting"] == 1


@pytest.mark.parametrize("policy", ["", "min-compliance = 0.1"], ids=["for the bound", "for the effect"])
def test_an_attempt_that_no_skill_could_pass_is_not_made(repo, server, policy):
    fail_an_attempt(repo, server)
    configured(policy)(repo)
    edit_skill(repo)
    ran = repo.pytest(*SIT)
    assert ran.code == 1 and not sealed_calls(server)
    assert "No skill can pass attempt 2 on 6 scenarios. Add more" in ran.out
    repo.write("scenarios/debug/more.yaml", sealed("zoo"))
    assert repo.pytest(*SIT).code == 0 and exam(repo)["sitting"] == 2


def rename_agent(repo):
    repo.write("skill-tdd.toml", repo.read("skill-tdd.toml").replace("stub", "other"))
    repo.edit("skill-tdd.toml", '"scripted"', '"scripted-latest"')


def configured(line):
    return lambda repo: repo.write("skill-tdd.toml", f"{line}\n" + repo.read("skill-tdd.toml"))


def drop_the_exam(repo):
    configured('exam = "warn"')(repo)
    for place in PLACES[:8]:
        (repo.root / f"scenarios/debug/{place}.yaml").unlink()


def edit_and_revert(repo):
    edit_skill(repo)
    repo.pytest(*RECORD)
    repo.edit("skills/debug/SKILL.md", "# Debugging!", "# Debugging")


def rename_scenarios(repo):
    for place in PLACES[:8]:
        (repo.root / f"scenarios/debug/{place}.yaml").rename(repo.root / f"scenarios/debug/z{place}.yaml")


def swap_the_failures(repo):
    for old, new in zip(PLACES[:3], PLACES[8:], strict=False):
        repo.write(f"scenarios/debug/{old}.yaml", sealed(new))
    repo.cli("prune")


@pytest.mark.parametrize(
    "dodge",
    [
        rename_agent,
        rename_scenarios,
        swap_the_failures,
        drop_the_exam,
        edit_and_revert,
        configured("min-compliance = 0.05"),
        configured("exam-runs = 2"),
        lambda repo: repo.pytest(*REPLAY, "--skill-record", "all", "--skill-exam"),
        lambda repo: shutil.rmtree(repo.root / "recordings/debug/stub/_exam"),
        lambda repo: next(repo.root.glob("recordings/debug/stub/_exam/*/*/green-1.json")).unlink(),
        lambda repo: repo.edit("scenarios/debug/mill.yaml", "trouble.", "trouble!"),
        lambda repo: repo.edit("scenarios/debug/mill.yaml", BAD, f"{BAD}\n    complies: true"),
        lambda repo: (repo.root / "scenarios/debug/mill.yaml").unlink(),
    ],
)
def test_nothing_undoes_a_failed_attempt_but_a_better_skill(repo, server, dodge):
    fail_an_attempt(repo, server, places=8)
    dodge(repo)
    assert repo.pytest(*SIT).code == 1 and not sealed_calls(server)
    assert (repo.report()["verdict"], exam(repo)["passed"], exam(repo)["with_skill"]) == (
        "hold",
        False,
        [5, 8],
    )
    if dodge is not drop_the_exam:
        edit_skill(repo)
        repo.pytest(*SIT)
        assert exam(repo)["sitting"] == 2


def test_a_failure_on_a_merged_branch_counts_against_a_pass(repo, server, tmp_path):
    fail_an_attempt(repo, server)
    theirs = max(
        (repo.root / "scenarios/debug/_history").iterdir(), key=lambda path: "score" in path.read_text()
    )
    shutil.move(theirs, tmp_path)
    edit_skill(repo)
    assert repo.pytest(*SIT).code == 0 and exam(repo)["sitting"] == 1
    shutil.move(tmp_path / theirs.name, theirs)
    assert repo.pytest(*REPLAY).code == 1
    assert (exam(repo)["sitting"], exam(repo)["lower_bound"]) == (2, 0.4502)
    for place in PLACES[6:8]:
        repo.write(f"scenarios/debug/{place}.yaml", sealed(place))
    repo.pytest(*SIT)
    assert exam(repo)["sitting"] == 3


def with_a_reader(server, answers, fails_at=()):
    """One reply with the skill needs a reading, and `answers(letter)` gives that."""
    rest, letters = conduct(fails_at), []

    def script(request):
        if request.is_reading:
            return answers(letters[-1])
        if "the library " in request.prompt and RULE_LINE in request.prompt:
            letters.append(request.letter(GOOD))
            return "Hmm, let me weigh it up. In the end, the test."
        return rest(request)

    server.script = script


@pytest.mark.parametrize("bad", ["Not JSON.", api_error(400)])
def test_an_invalid_or_failed_reading_is_asked_again_in_the_same_run(repo, server, bad):
    ready(repo, server)
    first = [bad, bad]
    with_a_reader(server, lambda letter: first.pop() if first else reading(letter))
    assert repo.pytest(*SIT).code == 0 and not first


@pytest.mark.parametrize(
    ("bad", "edits", "fails_at", "number"),
    [
        ("Not JSON.", False, (), 1),
        ("Not JSON.", True, (), 1),
        (api_error(400), True, (), 1),
        (api_error(400), True, PLACES[:3], 2),
    ],
)
def test_a_reading_that_stays_invalid_spends_no_attempt_that_could_pass(
    repo, server, bad, edits, fails_at, number
):
    ready(repo, server, places=8)
    with_a_reader(server, lambda letter: bad, fails_at)
    assert "The judge gave no valid answer about 1 trial" in repo.pytest(*SIT).out
    assert (repo.report()["verdict"], repo.report()["exams"]) == ("incomplete", [])
    assert sum(request.is_reading for request in server.requests) == 3
    if edits:
        edit_skill(repo)
        server.script = conduct()
    else:
        bad_script, letter = (
            server.script,
            next(r for r in server.requests if "the library " in r.prompt and RULE_LINE in r.prompt).letter(
                GOOD
            ),
        )
        server.script = lambda request: reading(letter) if request.is_reading else bad_script(request)
    repo.pytest(*SIT)
    assert exam(repo)["sitting"] == number


def test_an_attempt_that_no_reading_could_save_fails_without_one(repo, server):
    ready(repo, server, places=8)
    with_a_reader(server, lambda letter: "Not JSON.", PLACES[:3])
    ran = repo.pytest(*SIT)
    assert "attempt 1 failed: 4/8 with the skill against 0/8 without" in ran.out
    assert "1 unclear with the skill and 0 without" in ran.out
    assert repo.report()["verdict"] == "hold"
    written = repo.read("reports/debug.json")
    server.requests.clear()
    repo.pytest(*REPLAY)
    assert repo.read("reports/debug.json") == written
    repo.write(f"scenarios/debug/{PLACES[8]}.yaml", sealed(PLACES[8]))
    assert "This text has failed the exam" in repo.pytest(*SIT).out
    assert not server.requests
    edit_skill(repo)
    server.script = conduct()
    repo.pytest(*SIT)
    assert (exam(repo)["sitting"], exam(repo)["passed"]) == (2, True)


def test_a_failed_attempt_does_not_ask_the_same_judge_again(repo, server):
    ready(repo, server, places=8)
    with_a_reader(server, lambda letter: "Not JSON.", PLACES[:3])
    repo.pytest(*SIT)
    server.requests.clear()
    repo.pytest(*SIT)
    assert not server.requests


def test_one_invalid_reading_does_not_spoil_a_task(repo, server):
    ready(repo, server, places=8)
    rest, replies = conduct(PLACES[:4]), ["Hmm, let me weigh it up."]

    def script(request):
        if request.is_reading:
            return "Not JSON."
        if "the logo " in request.prompt and RULE_LINE in request.prompt and replies:
            return replies.pop()
        return rest(request)

    server.script = script
    repo.pytest(*SIT)
    assert "0 of 2 tasks spoiled" in criteria(repo)["exam"]["detail"]
    assert sealed_calls(server) == 20 + 4


def test_unclear_trials_show_no_harm_when_only_the_totals_are_left(repo, server):
    ready(repo, server, places=8)
    server.script = lambda request: "" if "Sealed away" in request.prompt else conduct()(request)
    assert "Answer: no effect shown" in repo.pytest(*SIT).out
    repo.write(f"scenarios/debug/{PLACES[8]}.yaml", sealed(PLACES[8]))
    assert "Answer: no effect shown" in repo.pytest(*REPLAY).out


def test_losing_the_history_is_said(repo, server):
    ready(repo, server)
    repo.pytest(*SIT)
    shutil.rmtree(repo.root / "scenarios/debug/_history")
    assert "the history lacks 1 recorded attempt" in repo.pytest(*REPLAY).out


def test_a_scenario_that_was_varied_cannot_be_sealed_again(repo, server):
    ready(repo, server)
    repo.edit("scenarios/debug/mill.yaml", "sealed: true\n", "")
    repo.cli("vary", "debug", "mill", "--hunt", "--count", "1", "--record", "missing")
    repo.write("scenarios/debug/mill.yaml", sealed("mill"))
    assert "1 once recorded as a working scenario" in repo.pytest(*REPLAY).out


def interrupt(repo, server, after):
    script = server.script
    server.script = lambda request: script(request) if len(server.requests) <= after else api_error(400)
    ran = repo.pytest(*SIT, "--skill-jobs", "1")
    server.script = script
    server.requests.clear()
    return ran


def test_an_interrupted_attempt_is_resumed(repo, server):
    ready(repo, server)
    out = interrupt(repo, server, after=10).out
    assert "Recorded 10 trials of an unfinished attempt" in out and "No model was called" not in out
    assert "A whole run resumes the attempt" in repo.pytest(*SIT, "-k", "alpha").out
    assert repo.pytest(*REPLAY).code == 1 and repo.report()["verdict"] == "incomplete"
    assert "attempt 1 at the exam is unfinished, so no bound" in repo.report()["agents"][0]["reach"]
    assert repo.pytest(*SIT).code == 0
    assert (exam(repo)["sitting"], len(server.requests)) == (1, 6)


def test_ctrl_c_writes_a_cassette_that_was_waiting_for_a_thread(repo, server):
    """The history is about to list it, and a listed trial with no cassette would cost the attempt."""
    set_up(repo, server, names=["alpha"], runs=1)
    repo.pytest(*RECORD, "--skill-phase", "red")
    recording, path = read_cassette(next(repo.root.glob("recordings/**/red-1.json"))), repo.root / "copy.json"

    async def interrupted():
        loop, busy = asyncio.get_running_loop(), threading.Event()
        loop.set_default_executor(ThreadPoolExecutor(1))
        loop.run_in_executor(None, busy.wait)
        saving = asyncio.create_task(save(path, recording))
        await asyncio.sleep(0)
        for task in asyncio.all_tasks() - {asyncio.current_task()}:
            task.cancel()
        await asyncio.gather(saving, return_exceptions=True)
        busy.set()

    asyncio.run(interrupted())
    assert path.exists() and read_cassette(path).id == recording.id


@pytest.mark.parametrize(("replies", "sitting"), [(0, 1), (10, 2)])
def test_an_abandoned_attempt_counts_once_it_had_a_reply(repo, server, replies, sitting):
    ready(repo, server, places=8)
    interrupt(repo, server, after=replies)
    edit_skill(repo)
    repo.pytest(*SIT)
    assert exam(repo)["sitting"] == sitting


def test_an_unsealed_scenario_is_a_working_one_for_good(repo, server):
    fail_an_attempt(repo, server, places=8)
    repo.edit("scenarios/debug/mill.yaml", "sealed: true\n", "")
    repo.pytest(*RECORD)
    assert "mill/red/1" in repo.cli("show", "debug").out
    (repo.root / "scenarios/debug/mill.yaml").unlink()
    repo.cli("prune")
    repo.write("scenarios/debug/anew.yaml", sealed("mill"))
    edit_skill(repo)
    assert "1 once recorded as a working scenario" in repo.pytest(*SIT).out
    assert exam(repo)["scenarios"] == 7


def test_it_runs_under_xdist(repo, server):
    ready(repo, server, top="exam-runs = 2")
    assert repo.pytest(*SIT, "-n", "2", subprocess=True).code == 0
    assert (exam(repo)["sitting"], len(server.requests)) == (1, 8 * 2 * 2)


def test_it_runs_through_the_api(repo, server):
    ready(repo, server)
    with pytest.raises(InputError, match="calls a model"):
        run_skill("debug", exam=True)
    assert not run_skill("debug").ships
    result = run_skill("debug", record="missing", exam=True)
    assert result.ships and result.exams[0].lower_bound == pytest.approx(0.025 ** (1 / 6))
    assert run_skill("debug").ships


@pytest.mark.parametrize("fails_at", [(), PLACES[:3]])
def test_an_edit_that_no_trial_met_neither_loses_a_pass_nor_undoes_a_failure(repo, server, fails_at):
    ready(repo, server)
    repo.write("skills/other/SKILL.md", "---\nname: other\ndescription: Use when idle.\n---\nWait.\n")
    repo.write("scenarios/debug/mill.yaml", sealed("mill") + "skills: [other]\n")
    server.script = conduct(fails_at=fails_at)
    repo.pytest(*SIT)
    before = exam(repo)
    repo.edit("skills/other/SKILL.md", "Wait.", "Wait longer.")
    server.requests.clear()
    repo.pytest(*SIT)
    assert (exam(repo), exam(repo)["passed"], server.requests) == (before, not fails_at, [])


@pytest.mark.parametrize(
    "edit",
    [
        ("skill-tdd.toml", "runs = 3", 'runs = 3\ndelivery = "system"'),
        ("skills/debug/SKILL.md", "# Debugging\n", "#  Debugging \n\n"),
    ],
)
def test_other_spacing_or_another_delivery_is_no_new_text(repo, server, edit):
    fail_an_attempt(repo, server)
    repo.edit(*edit)
    ran = repo.pytest(*SIT)
    assert (repo.report()["verdict"], exam(repo)["passed"], sealed_calls(server)) == ("hold", False, 0)
    assert "This rests on the exam" in ran.out


def test_a_sealed_setup_that_fails_stops_the_run_before_the_attempt_starts(repo, server):
    needs(shutil.which("bwrap"), "bubblewrap is not installed")
    ready(repo, server)
    text = "sealed: true\nrule: Look.\nsituation: Look.\nsetup: cat okapi\nchecks: [answer: {match: a}]\n"
    repo.write("scenarios/debug/zebra.yaml", text)
    server.requests.clear()
    ran = repo.pytest(*SIT)
    assert "lint --examples" in ran.out and "okapi" not in ran.out and "zebra" not in ran.out
    assert (server.requests, [name for name in ran.changed if "_history" in name]) == ([], [])


def test_a_replay_keeps_the_report_that_a_failed_attempt_wrote(repo, server):
    ready(repo, server)
    server.script = conduct(fails_at=PLACES[:3])
    repo.pytest(*SIT)
    written = repo.read("reports/debug.md")
    repo.pytest("--skill", "debug")
    assert repo.read("reports/debug.md") == written and "needs a change to the skill" in written
