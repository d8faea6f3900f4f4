"""Which of a project's files reach a trial, and which leave its recordings alone."""

import re
import shutil
import subprocess
import unicodedata

import anthropic  # noqa: F401  (pytester forgets what a run imports, and these are slow to import again)
import pytest

from skill_tdd.core.files.tree import read_tree
from support.project import RECORD, SKILL, configure, outcomes
from support.server import message, use
from support.stage import needs
from support.wordings import released_up_to

SCENARIO = """\
rule: Keep it tidy.
situation: Fix the total.
pressures: [time, authority, economic]
workspace: shop
checks: [{file: {path: a}}]
"""
FIXTURE = "scenarios/debug/shop"
REPLAY = ("--skill", "debug")


def git(folder, *arguments):
    identity = ("-c", "user.name=a", "-c", "user.email=a@example.com")
    subprocess.run(["git", *identity, *arguments], cwd=folder, check=True, capture_output=True)


@pytest.fixture
def seen(repo, server):
    """Records, and gives all that a command showed the agent."""
    needs(shutil.which("bwrap"), "bubblewrap is not installed")
    configure(repo, server, runs=1)
    repo.write("skills/debug/SKILL.md", SKILL + "\nSee test-patterns.md and evals/evals.json.\n")
    repo.write("scenarios/debug/total.yaml", SCENARIO)
    repo.write(f"{FIXTURE}/a", "")

    def record(command="grep -rs '' /workspace /skills"):
        server.script = lambda request: message("Done." if request.turn else use("Bash", command=command))
        ran = repo.pytest(*RECORD)
        assert outcomes(repo, "green") == ["complied"], ran.out
        return "".join(data.decode() for name, data in repo.files().items() if name.startswith("recordings/"))

    return record


def is_current(repo):
    repo.pytest(*REPLAY)
    return set(outcomes(repo, "red") + outcomes(repo, "green")) == {"complied"}


def test_a_skills_own_tests_are_kept_from_the_agent(repo, seen):
    for name in "evals/evals.json", "tests/case.md", "test-pressure-1.md", "trigger-evals.json", ".env":
        repo.write(f"skills/debug/{name}", "shelf42")
    for name in "test-patterns.md", "references/testing.md", "scripts/test_runner.py":
        repo.write(f"skills/debug/{name}", f"guidance in {name}")
    text = seen()
    assert "shelf42" not in text and text.count("guidance in") == 3


def test_files_of_one_machine_reach_no_recording_and_stale_none(repo, seen):
    git(repo.root, "init")
    repo.write(".gitignore", ".env*\n*.log\n")
    names = ".env", "x.log", ".a.swp", "a~", "Thumbs.db"
    local = [f"{folder}/{name}" for folder in (FIXTURE, "skills/debug") for name in names]
    for name in local:
        repo.write(name, "TOKEN=shelf42")
    repo.write(f"{FIXTURE}/.env.test", "TOKEN=made-up")
    git(repo.root, "add", "--force", f"{FIXTURE}/.env.test")
    text = seen()
    assert "shelf42" not in text and "made-up" in text
    assert "git ignores .env, x.log" in repo.cli("lint").out
    for name in local:
        (repo.root / name).unlink()
    assert is_current(repo)


@pytest.mark.parametrize(("ignored", "has_git"), [("skills/\nscenarios/", True), (".env", False)])
def test_a_folder_that_git_does_not_track_loses_only_its_dotenv(repo, seen, ignored, has_git):
    if has_git:
        git(repo.root, "init")
    repo.write(".gitignore", ignored)
    repo.write(f"{FIXTURE}/.env", "shelf42")
    repo.write("skills/debug/notes.md", "guidance")
    text = seen()
    assert "shelf42" not in text and "guidance" in text


@pytest.mark.parametrize("has_git", [True, False])
@pytest.mark.parametrize("whole", ["skills/\nscenarios/", "/skills/*\n/scenarios/**", "*"])
def test_a_files_own_rule_counts_where_git_does_not_track_its_folder(repo, whole, has_git):
    if has_git:
        git(repo.root, "init")
    repo.write(".gitignore", f"{whole}\n*.pem\n!public.pem\nprivate/\n/skills/debug/local.txt\n")
    repo.write("skills/debug/deep/.gitignore", "/mine\n")
    kept = {"notes.md", "public.pem", "mine", "deep/local.txt"}
    for name in *kept, "a.pem", "deep/a.pem", "private/public.pem", "local.txt", "deep/mine":
        repo.write(f"skills/debug/{name}", "text")
    (repo.root / "skills/debug/link").symlink_to("a.pem")
    assert set(read_tree(repo.root / "skills/debug")) - {"SKILL.md", "deep/.gitignore"} == kept


def test_a_commands_secrets_are_neither_recorded_nor_kept_packed(repo, seen):
    repo.write(f"{FIXTURE}/settings", 'DB_PASSWORD="made-up-9"')
    command = ". ./settings; echo DB_PASSWORD=$DB_PASSWORD; echo MY_PASSWORD=shelf$((6 * 7)) | tee /tmp/k"
    text = seen(f"{command}; tar czf k.tar.gz -C /tmp k")
    assert "DB_PASSWORD=made-up-9" in text and "MY_PASSWORD=redacte" in text and "shelf42" not in text
    assert "not recorded: binary" in text and not list(repo.root.rglob("k.tar.gz"))
    assert is_current(repo)


def test_a_recording_in_wording_1_still_counts_every_file(repo, seen, monkeypatch):
    repo.write("skills/debug/evals/evals.json", "[]")
    repo.write(f"{FIXTURE}/Thumbs.db", "")
    with monkeypatch.context() as released:
        released_up_to(released, 1)
        released.setattr("skill_tdd.core.files.tree.is_scrap", lambda name: False)
        released.setattr("skill_tdd.trials.skill_folder._EVALUATIONS", re.compile("$^"))
        text = seen()
    assert '"wording": 1' in text and "evals.json" in text and "Thumbs.db" in text
    assert is_current(repo)


def test_a_fixtures_repository_is_copied_and_its_history_counts(repo, seen):
    for arguments in ["init"], ["add", "a"], ["commit", "-m", "First of all"]:
        git(repo.root / FIXTURE, *arguments)
    assert "First of all" in seen("git log; git status --short")
    assert is_current(repo)
    git(repo.root / FIXTURE, "commit", "--allow-empty", "-m", "Second")
    assert not is_current(repo)


def test_a_fixture_that_points_to_a_repository_is_refused(repo, server, seen):
    repo.write(f"{FIXTURE}/.git", "gitdir: ../../../.git/modules/shop\n")
    assert "only points to a repository" in repo.pytest(*RECORD).out and not server.requests


@pytest.mark.parametrize("moved", ["scenarios", "recordings"])
def test_names_in_another_normal_form_keep_their_recordings(repo, seen, moved):
    (repo.root / "scenarios/debug/total.yaml").unlink()
    repo.write("scenarios/debug/café.yaml", SCENARIO + "variations: {été: {situation: Fix it now.}}")
    repo.write(f"{FIXTURE}/menü", "")
    seen()
    for path in sorted((repo.root / moved).rglob("*"), reverse=True):
        path.rename(path.with_name(unicodedata.normalize("NFD", path.name)))
    before = repo.files().keys()
    assert repo.cli("prune").code == 0
    assert repo.files().keys() == before
    assert is_current(repo) and outcomes(repo, "refactor") == ["complied"]


@pytest.mark.parametrize("skill", ["debug", "other"])
def test_a_scenario_in_a_subfolder_is_refused(repo, seen, skill):
    repo.write(f"{FIXTURE}/data.yaml", SCENARIO)
    repo.write("scenarios/debug/_drafts/later.yaml", SCENARIO)
    seen("true")
    repo.write(f"scenarios/{skill}/hard/night.yaml", SCENARIO)
    for ran in repo.pytest("--skill", "all"), repo.cli("lint"):
        assert ran.code != 0 and "night.yaml" in ran.out and "in a subfolder" in ran.out
