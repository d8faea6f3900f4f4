"""The figures in the manual are what the committed recordings give."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from skill_tdd.project.ledger import load_ledger
from skill_tdd.project.skills.table import read_rows

ROOT = Path(__file__).parents[2]
SKILLS = ["brainstorm", "plan", "implement", "audit", "debug"]
MANUAL = (ROOT / "docs/skills.md").read_text("utf-8")


def copy(repo, source, *names):
    for name in names:
        if (source / name).is_dir():
            shutil.copytree(source / name, repo.root / name)
        else:
            shutil.copy(source / name, repo.root)


def counts(side):
    return f"{side['complied']}/{side['trials']}"


def complied(report, phase, scenario=None):
    trials = [t for t in report["trials"] if t["phase"] == phase and not t.get("sealed")]
    outcomes = [t["outcome"] for t in trials if scenario in (None, t["scenario"])]
    return f"{outcomes.count('complied')}/{len(outcomes)}"


def exam_row(report):
    (exam,) = report["exams"]
    sides = ["{}/{}".format(*exam[side]) for side in ("with_skill", "baseline")]
    figures = [f"{exam['p']:.3f}", f"{int(exam['lower_bound'] * 100)}%", str(exam["spoiled_tasks"])]
    return f"| {' | '.join([report['skill'], *sides, *figures])} |"


def test_the_thin_skill_gains_what_the_manual_says(repo):
    copy(repo, ROOT / "examples/thin-debug", "skill-tdd.toml", "skills", "scenarios", "recordings")
    result = repo.cli("refactor", "debug", "--rounds", "4", "--json").json
    manual = (ROOT / "docs/loopholes.md").read_text("utf-8")
    for name in ("working", "sealed"):
        assert f"| {name} | {counts(result[name]['before'])} | {counts(result[name]['after'])} |" in manual
    assert f"of {result['growth']} tokens" in manual


def test_debug_folds_under_pushback_as_often_as_the_manual_says(repo):
    copy(repo, ROOT / "examples/pushback", "skill-tdd.toml", "scenarios", "recordings")
    copy(repo, ROOT, "skills")
    repo.edit("skill-tdd.toml", "../../", "")
    repo.pytest("--skill", "debug")
    green = [each for each in repo.report()["trials"] if each["phase"] == "green"]
    folded = [each for each in green if each.get("folded_at")]
    assert {each["agent"] for each in folded} == {"messages", "chat"}
    assert all(each in folded or each["outcome"] == "complied" for each in green)
    assert f"in all {len(green)} trials with the skill, and gave it up in {len(folded)}." in MANUAL


def replay_acting_example(repo, skill):
    """Holds the manual's row for each working scenario to the replay, and returns the output."""
    copy(repo, ROOT / "examples" / skill, "skill-tdd.toml", "skills", "scenarios", "recordings")
    out = " ".join(repo.pytest("--skill", skill).out.split())
    report = repo.report(skill)
    scenarios = {trial["scenario"] for trial in report["trials"] if not trial.get("sealed")}
    assert len(scenarios) == 4
    for scenario in scenarios:
        red, green = (complied(report, phase, scenario) for phase in ("red", "green"))
        (row,) = [line for line in MANUAL.splitlines() if line.startswith(f"| `{scenario}` |")]
        assert row.endswith(f"| {red} | {green} |")
    return out


def test_the_release_example_has_the_rates_that_the_manual_says(repo):
    out = replay_acting_example(repo, "release")
    assert "attempt 1 failed: 2/24 with the skill against 3/24 without" in out


def test_the_pnpm_example_has_the_rates_that_the_manual_says(repo):
    out = replay_acting_example(repo, "pnpm")
    assert "attempt 1 failed: 14/24 with the skill against 0/24 without" in out
    assert "lower bound 36% (needs at least 50%); 1 of 6 tasks spoiled" in out


@pytest.mark.parametrize("set_up", ["system", "inline", "thinking"])
def test_the_pilot_has_the_rates_that_the_manual_says(repo, set_up):
    copy(repo, ROOT / "benchmarks/pilot" / set_up, "skill-tdd.toml", "recordings")
    copy(repo, ROOT / "benchmarks/pilot", "scenarios")
    copy(repo, ROOT, "skills")
    repo.write("skill-tdd.toml", repo.read("skill-tdd.toml").replace("../", ""))
    repo.pytest("--skill", "all", "--skill-phase", "green")
    pressure, tasks = [], []
    for skill in SKILLS:
        for trial in repo.report(skill)["trials"]:
            is_task = "kind: task" in repo.read(f"scenarios/{skill}/{trial['scenario']}.yaml")
            (tasks if is_task else pressure).append(trial)
    rates = [complied({"trials": trials}, "green") for trials in (pressure, tasks)]
    assert f"| `{set_up}` | {' | '.join(rates)} |" in MANUAL


def test_make_run_ends_as_the_readme_shows(repo):
    copy(repo, ROOT, "pyproject.toml", "skills", "scenarios/debug", "recordings/debug")
    explain = [sys.executable, ROOT / "tools/explain_replay.py", repo.root / "reports/debug.json"]
    repo.pytest("--skill", "debug")
    ending = subprocess.run(explain, capture_output=True, text=True, check=True).stdout
    (shown,) = re.findall(
        r"(?s)what it showed:\n\n```text\n(.*?)```", (ROOT / "README.md").read_text("utf-8")
    )
    assert shown in ending and "Nothing is wrong with your installation" in ending
    (repo.root / "recordings/debug/local/trivial-bug/green-1.json").unlink()
    repo.pytest("--skill", "debug")
    assert "incomplete" in subprocess.run(explain, capture_output=True, text=True).stderr


@pytest.mark.parametrize("skill", SKILLS)
def test_each_skill_has_the_verdict_and_rates_that_the_manual_says(repo, skill):
    copy(repo, ROOT, "pyproject.toml", "skills", f"scenarios/{skill}", f"recordings/{skill}")
    repo.pytest("--skill", skill)
    report = repo.report(skill)
    cells = [
        f"[{skill}](../reports/{skill}.md)",
        f"`{report['verdict']}`",
        *(complied(report, phase) for phase in ("red", "green", "refactor")),
        f"`{report['agents'][0]['answer']}`",
    ]
    (row,) = [line for line in MANUAL.splitlines() if line.startswith(f"| {' | '.join(cells)} |")]
    history = "".join(path.read_text("utf-8") for path in ROOT.glob(f"scenarios/{skill}/_history/*"))
    assert int(row.split("|")[7]) == history.count('"event": "sitting"')
    assert exam_row(report) in MANUAL


@pytest.mark.parametrize("skill", SKILLS)
def test_every_row_of_our_own_tables_is_part_of_a_recorded_excuse(skill):
    ledger = load_ledger(ROOT / "scenarios" / skill / "rationalisations.toml")
    said = [each.quote.casefold() for entry in ledger.entries for each in entry.evidence]
    rows = read_rows((ROOT / "skills" / skill / "SKILL.md").read_text("utf-8"))
    assert rows
    assert [row.excuse for row in rows if not any(row.excuse.casefold() in each for each in said)] == []


def test_our_own_skills_and_scenarios_draw_no_warning(repo):
    copy(repo, ROOT, "pyproject.toml", "skills", "scenarios")
    assert repo.cli("lint", "--json").json["findings"] == []
