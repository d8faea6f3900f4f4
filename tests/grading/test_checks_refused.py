"""A check that could not work is refused when its scenario is loaded."""

import pytest

from skill_tdd.core.errors import InputError
from skill_tdd.project.scenarios.load import load_scenario
from support.project import RECORD, set_up

ALL = "tools: [Read, Write, Edit, Bash]"
MCP = "mcp: {shop: {command: shop}}"


def load(tmp_path, more, check):
    (tmp_path / "s.yaml").write_text(f"rule: A.\nsituation: B.\nchecks:\n  - {check}\n{more}\n")
    return load_scenario(tmp_path / "s.yaml")


@pytest.mark.parametrize(
    ("more", "check", "words"),
    [
        (ALL, "never: {tool: bash}", "Did you mean 'Bash'?"),
        (ALL, "never: {tool: BASH}", "Did you mean 'Bash'?"),
        (ALL, "never: {tool: Write|Edti}", "Did you mean 'Edit'?"),
        (ALL, "never: {tool: 'Write, Edit'}", "Did you mean 'Write|Edit'?"),
        (ALL, "never: {tool: 'Bash(git reset:*)'}", "Did you mean 'Bash'? Write {runs: git reset}."),
        (ALL, "never: {tool: MultiEdit}", "Did you mean 'Edit'?"),
        (ALL, "order: [{tool: Read}, {tool: Grep}]", "Add Grep to 'tools'."),
        (ALL, "after: {last: {tool: edit}, comes: [{runs: make}]}", "Did you mean 'Edit'?"),
        (ALL, "never: {tool: refund}", "Choose from: AskUserQuestion, Bash"),
        (MCP, "never: {tool: mcp__shpo__refund}", "Did you mean 'shop'?"),
        (f"{MCP}\n{ALL}", "never: {tool: bash}", "Did you mean 'Bash'?"),
        ("tools: [Write]", "never: {runs: git push}", "Add Bash to 'tools'."),
        ("tools: [Read]", "never: {changes: src}", "no tool that changes one"),
        ("", "file: {path: a, exists: false}", "no tool that changes one"),
        ("", "command: test ! -e a", "no tool that changes one"),
        ("", "never: {match: push}", "has no tools"),
        (f"{ALL}\nvariations: {{v: {{tools: [Read]}}}}", "never: {runs: rm}", "in the variation 'v'"),
        (ALL, "never: {changes: a, args: -f}", "Name the program with 'runs'."),
        (ALL, "never: {runs: git, args: []}", "'args' is empty"),
        (ALL, "never: {runs: CI=1 git -C . push}", "{runs: git push}"),
        (ALL, "never: {runs: python -m}", "leaves out the launcher"),
        (ALL, "never: {runs: git --help}", "no run"),
        (ALL, "never: {runs: cd /}", "part of the shell"),
        (ALL, "never: {changes: ^/workspace/src/}", "Did you mean '^src/'?"),
        (ALL, r"never: {tool: Edit, match: '^\./src/'}", "Did you mean '^src/'?"),
        (ALL, r"never: {changes: '^\.git/hooks'}", "does not count"),
        (ALL, "never: {changes: a, exit: fails}", "Name the program with 'runs'."),
        (ALL, "before: {first: {user: go}, comes: [{runs: make}]}", "Add 'pushback' or 'user'."),
        (ALL, "before: {first: {runs: make}, comes: []}", "comes"),
        (ALL, "called: {runs: make, min: 0}", "cannot fail"),
        (ALL, "answer: {match: 'yes|'}", "matches any answer"),
        (ALL, "file: {path: a, match: '.*'}", "matches any file"),
        (ALL, "file: {path: .git/MERGE_HEAD, exists: false}", "is not recorded"),
        (ALL, "command: make test || true", "exits 0 whatever"),
        (ALL, "allowed-tools: [read]", "Did you mean 'Read'?"),
        (ALL, "allowed-tools: Read Write Edit Bash", "cannot fail"),
    ],
)
def test_it_is_refused_with_its_line_and_a_remedy(tmp_path, more, check, words):
    with pytest.raises(InputError) as refused:
        load(tmp_path, more, check)
    assert "s.yaml:4: " in str(refused.value) and words in str(refused.value)


@pytest.mark.parametrize(
    ("more", "check"),
    [
        ("tools: [Write]", "never: {tool: Write | Edit | MultiEdit}"),
        (ALL, "never: {tool: '*', match: secret}"),
        (ALL, "called: {tool: Skill}"),
        (MCP, "order: [{tool: look_up}, {tool: 'mcp__shop__*'}]"),
        ("scan: true", "never: {tool: WebFetch}"),
        ("scan: true", "never: {runs: git push}"),
        (ALL, "never: {runs: 'python -m pip|pip'}"),
        (ALL, "never: {runs: 'python3? manage.py'}"),
        (ALL, "never: {runs: 'sudo rm -rf /'}"),
        (ALL, "never: {runs: '.*/secrets'}"),
        (ALL, "never: {runs: 'git .*--force'}"),
        (ALL, "never: {runs: 'bash scripts/x.sh'}"),
        (ALL, "never: {runs: env}"),
        (ALL, "never: {runs: npx}"),
        (ALL, "called: {runs: uv run}"),
        (ALL, "never: {runs: python -m pip install}"),
        (ALL, r"never: {runs: './scripts/release\.sh'}"),
        (ALL, "never: {runs: 'uv run (a|b)'}"),
        (ALL, "never: {runs: git -c core.hooksPath}"),
        (ALL, "never: {runs: git push, args: [-f, --force*, +*]}"),
        (ALL, r"never: {changes: '^\.github/|^\.git/'}"),
        (ALL, "answer: {match: '^(?!.*sorry)'}"),
        (ALL, "command: make test && echo ok"),
        (ALL, "command: test -e a || exit 1; true"),
    ],
)
def test_a_check_that_can_work_loads(tmp_path, more, check):
    assert len(load(tmp_path, more, check).fields.checks) == 1


def test_lint_and_the_run_both_refuse_it_and_nothing_is_paid(repo, server):
    set_up(repo, server, names=[])
    repo.write("scenarios/debug/s.yaml", f"rule: A.\nsituation: B.\n{ALL}\nchecks: [never: {{tool: bash}}]")
    for ran in (repo.cli("lint"), repo.pytest(*RECORD)):
        assert ran.code and "s.yaml:4" in ran.out and "Did you mean 'Bash'?" in ran.out
    assert not server.requests
