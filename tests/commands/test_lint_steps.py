"""Lint gives the step that reads deeds, for one that reads the text of calls."""

import pytest

from support.project import SKILL


@pytest.mark.parametrize(
    ("tools", "step", "better"),
    [
        ("Bash", "{tool: Bash, match: git push}", "{runs: git push}"),
        ("Bash", "{match: 'python -m pip (install|add)'}", "{runs: 'pip (install|add)'}"),
        ("Bash", "{tool: Bash, match: --no-verify}", "{runs: '.*--no-verify'}"),
        ("Edit, Bash", "{tool: Write|Edit, match: ^src/}", "{changes: ^src/}"),
        ("Edit, Bash", "{tool: Write|Edit}", "{changes: '.'}"),
        ("Write, Edit", "{tool: Write|Edit, match: ^src/}", None),
        ("Write, Bash", "{tool: Write}", None),
        ("Read, Bash", "{tool: Read, match: secrets}", None),
        ("Bash", "{tool: Bash, match: cd /}", None),
        ("Bash", "{runs: git push}", None),
    ],
)
def test_lint_gives_a_step_that_loads_and_is_clean(repo, tools, step, better):
    repo.write("skills/debug/SKILL.md", SKILL)
    # A lone `never` draws these two, which are not tested here.
    repo.write("skill-tdd.toml", '[lint]\nrules = {passes-idle = "off", no-examples = "off"}\n')
    text = f"kind: task\nrule: A.\nsituation: B.\ntools: [{tools}]\nchecks:\n  - never: {step}\n"
    repo.write("scenarios/debug/s.yaml", text)
    found = [(f["rule"], f["line"], f["message"]) for f in repo.cli("lint", "--json").json["findings"]]
    assert [(rule, line, text.endswith(f"Write {better}.")) for rule, line, text in found] == (
        [("step-reads-text", 6, True)] if better else []
    )
    repo.edit("scenarios/debug/s.yaml", step, better or step)
    assert repo.cli("lint", "--json").json["findings"] == []


@pytest.mark.parametrize(("scripted", "warns"), [("^deploy", True), ("^make", False), ("^p?npm ", False)])
def test_runs_is_not_advised_where_a_scripted_runner_would_make_it_unclear(repo, scripted, warns):
    repo.write("skills/debug/SKILL.md", SKILL)
    text = "kind: task\nrule: A.\nsituation: B.\nchecks: [never: {tool: Bash, match: yarn}]\n"
    repo.write("scenarios/debug/s.yaml", f"{text}commands: [{{match: '{scripted}'}}]\n")
    assert ("step-reads-text" in repo.cli("lint").out) == warns
