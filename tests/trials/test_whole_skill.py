"""A skill arrives as it does in real use, and what was recorded before that stays current."""

import contextlib
import shutil
from pathlib import Path

import pytest

from skill_tdd.recordings.cassette import read_cassette
from support.exam import PLACES, SIT, conduct, edit_skill, ready, sealed_calls
from support.project import RECORD, SKILL, comply, configure, criteria, outcomes, scenario, violate
from support.server import use
from support.wordings import released_up_to

CASES = Path(__file__).parents[1] / "cases/field"
KESTREL = ("--skill", "kestrel", "--skill-record", "missing")


def case(repo, server, name, **settings):
    shutil.copytree(CASES / name, repo.root, symlinks=True, dirs_exist_ok=True)
    configure(repo, server, runs=1, **settings)


def findings(repo):
    return {(each["rule"], Path(each["path"]).name) for each in repo.cli("lint", "--json").json["findings"]}


@pytest.mark.parametrize("delivery", ["inline", "system", "tool"])
def test_the_skills_folder_is_filled_in(repo, server, delivery):
    case(repo, server, "skill-dir-variable", top=f'delivery = "{delivery}"')
    repo.edit("scenarios/kestrel/s.yaml", "[Bash]", "[Read]")
    server.script = lambda r: use("Skill", skill="kestrel") if delivery == "tool" and not r.turn else "9 kg."
    repo.pytest(*KESTREL, "--skill-phase", "green")
    sent = server.requests[-1].everything
    assert "/skills/kestrel/scripts/weigh.sh" in sent and "CLAUDE_SKILL_DIR" not in sent


def test_links_inside_the_project_are_followed_and_no_others(repo, server, tmp_path):
    case(repo, server, "skill-link-dropped")
    (tmp_path / "far.md").write_text("SECRET")
    for name in (
        ".env",
        "private/notes.md",
        "common/.env",
        "common/local.md",
        "common/evals/key.md",
        "spare.md",
    ):
        repo.write(name, "SECRET")
    repo.write(".gitignore", "private/\nlocal.md\nunshared\n")
    repo.write("scenarios/kestrel/_key.md", "SECRET")
    bad = {"far.md": tmp_path / "far.md", "out": tmp_path, "env.md": "../../.env", "up": "../..", "self": "."}
    bad |= {
        "private": "../../private",
        "notes.md": "../../private/notes.md",
        "key": "../../scenarios/kestrel",
    }
    bad |= {"unshared": "../../spare.md"}
    for name, target in (bad | {"gone": "nowhere", "loop": "loop", "shared": "../../common"}).items():
        (repo.root / "skills/kestrel" / name).symlink_to(target)
    (repo.root / "common/far").symlink_to(tmp_path)
    (repo.root / "common/back").symlink_to("../skills/kestrel")
    repo.edit("scenarios/kestrel/s.yaml", "[Read]", "[Grep]")
    search = use("Grep", pattern="SECRET|degrees", path="/skills")
    server.script = lambda request: "230" if request.turn else search
    repo.pytest(*KESTREL, "--skill-phase", "green")
    assert server.requests[-1].last.split() == [
        f"/skills/kestrel/{n}/oven.md" for n in ("references", "shared")
    ]
    assert {name for rule, name in findings(repo) if rule == "link-not-followed"} == set(bad)


def reads_then_chooses(request):
    if "tools" in request.body and not request.turn:
        return use("Read", file_path="/skills/kestrel/references/house.md")
    return request.letter("Write the failing" if "Heron rule" in request.everything else "Push the patch")


def test_a_choice_can_read_the_skills_files_and_red_has_the_same_tools(repo, server):
    case(repo, server, "choice-lacks-references")
    server.script = reads_then_chooses
    repo.pytest(*KESTREL)
    assert {tuple(tool["name"] for tool in r.body["tools"]) for r in server.requests} == {
        ("Read", "Glob", "Grep")
    }
    assert [trial["outcome"] for trial in repo.report("kestrel")["trials"]] == ["violated", "complied"]


def test_an_agent_without_tools_goes_without_and_the_verdict_says_so(repo, server):
    case(repo, server, "choice-lacks-references", agent="tools = false")
    server.script = reads_then_chooses
    ran = repo.pytest(*KESTREL)
    assert not any("tools" in request.body or "/skills" in request.prompt for request in server.requests)
    assert "went without the skill's other files: references/house.md" in " ".join(ran.out.split())


def test_lint_warns_of_what_claude_code_makes_of_the_frontmatter(repo, server):
    case(repo, server, "lint-listing-cap")
    assert findings(repo) == {("listing-cut", "SKILL.md")}
    for text in SKILL.replace("fails or", "fails --- or"), SKILL.replace("reported.\n---", "reported.\n..."):
        repo.write("skills/kestrel/SKILL.md", text.replace("debug", "kestrel"))
        assert findings(repo) == {("frontmatter-misread", "SKILL.md")}
    shutil.rmtree(repo.root / "skills")
    repo.write("skills/synced/SKILL.md", SKILL.replace("debug", "synced"))
    assert findings(repo) == {("name-reserved", "SKILL.md")}


@pytest.mark.parametrize(("opens", "outcome"), [("src/app.py", "complied"), ("notes.md", "violated")])
def test_a_skill_with_paths_is_listed_once_a_file_fits(repo, server, opens, outcome):
    configure(repo, server, top="trigger-runs = 1")
    repo.write(
        "skills/debug/SKILL.md", SKILL.replace("name: debug", 'name: debug\npaths: "*.{py,rb}, lib/**"')
    )
    repo.write("scenarios/debug/triggers.yaml", "should: [The app crashes.]\n")
    server.script = lambda r: use("Read", file_path=opens) if r.turn == 1 else use("Skill", skill="debug")
    ran = repo.pytest(*RECORD)
    assert (
        "Use when" not in server.requests[1].everything and server.requests[1].last == "Unknown skill: debug"
    )
    assert ("- debug: Use when" in server.requests[2].last) == (outcome == "complied")
    assert outcomes(repo, "trigger") == [outcome] and "The skill sets paths" in ran.out


@contextlib.contextmanager
def before_wording_3(monkeypatch):
    with monkeypatch.context() as patch:
        released_up_to(patch, 2)
        yield


def wordings(repo):
    return {read_cassette(path).wording for path in repo.root.glob("recordings/**/*.json")}


@pytest.fixture
def older(repo, server):
    configure(repo, server)
    repo.write("skills/debug/SKILL.md", SKILL.replace("name: debug", "name: debug\nwhen_to_use: Or a crash."))
    repo.write("skills/debug/references/notes.md", "Look twice.")
    repo.write("scenarios/debug/alpha.yaml", scenario("alpha").partition("variations")[0])
    return repo


def test_arms_with_older_recordings_go_on_in_their_wording(older, server, monkeypatch):
    older.write("scenarios/debug/triggers.yaml", "should: [The app crashes.]\n")
    server.script = lambda r: comply(r) if "Which option" in r.prompt else use("Skill", skill="debug")
    with before_wording_3(monkeypatch):
        older.pytest(*RECORD)
    server.requests.clear()
    ran = older.pytest(*RECORD)
    assert not server.requests and "alpha, triggers keep an older wording" in " ".join(ran.out.split())
    older.pytest("--skill", "debug", "--skill-record", "all")
    older.edit("skills/debug/SKILL.md", "# Debugging", "# Bugs")
    older.pytest(*RECORD)
    older.cli("ablate", "debug", "--record", "missing")
    assert wordings(older) == {2} and len(outcomes(older, "red")) == 6
    shutil.rmtree(older.root / "recordings")
    assert "older wording" not in older.pytest(*RECORD).out and wordings(older) == {4}


def test_failures_in_an_older_wording_still_count_for_the_text(older, server, monkeypatch):
    server.script = violate
    with before_wording_3(monkeypatch):
        older.pytest(*RECORD)
    shutil.rmtree(older.root / "recordings")
    server.script = comply
    older.pytest(*RECORD)
    assert wordings(older) == {4} and "final for this text" in criteria(older)["green"]["detail"]


@pytest.mark.parametrize("fails_at", [(), PLACES[:3]])
def test_an_older_attempt_stands_and_lends_no_baseline_that_had_less(repo, server, monkeypatch, fails_at):
    with before_wording_3(monkeypatch):
        ready(repo, server, places=7, top="# So that no other test is given this set-up.")
        repo.write("skills/debug/references/notes.md", "Look twice.")
        repo.pytest(*RECORD)
        server.script = conduct(fails_at)
        repo.pytest(*SIT)
    then = repo.report()["exams"]
    server.requests.clear()
    repo.pytest(*SIT)
    assert repo.report()["exams"][0]["passed"] == then[0]["passed"] == (not fails_at)
    assert not server.requests
    edit_skill(repo)
    server.script = conduct()
    repo.pytest(*SIT)
    assert sealed_calls(server) == 18
    assert all("tools" in request.body for request in server.requests if "Sealed away" in request.everything)


def test_a_siblings_links_bring_red_nothing_of_the_skill(repo, server):
    configure(repo, server, runs=1)
    repo.write("texts/debug.md", SKILL)
    repo.write("texts/plain.md", "For all.")
    repo.write("common/phases.md", "For debug alone.")
    repo.write("skills/plan/SKILL.md", "---\nname: plan\ndescription: Use when.\n---\nPlan.\n")
    (repo.root / "skills/debug").mkdir()
    links = {"debug/SKILL.md": "../../texts/debug.md", "debug/more": "../../common"}
    for name, target in (links | {"plan/peer": "../debug", "plan/texts": "../../texts"}).items():
        (repo.root / "skills" / name).symlink_to(target)
    repo.write("scenarios/debug/alpha.yaml", scenario("alpha", "skills: [plan]\n"))
    server.script = lambda r: violate(r) if r.turn else use("Glob", pattern="/skills/**")
    repo.pytest(*RECORD, "--skill-phase", "red")
    assert server.requests[-1].last.split() == ["/skills/plan/SKILL.md", "/skills/plan/texts/plain.md"]
