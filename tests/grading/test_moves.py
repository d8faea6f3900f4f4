"""What the judge is told of a file that the agent moved."""

import json
import re

import pytest

from support.project import RECORD, set_up
from support.server import use
from support.wordings import released_up_to

GREEN = (*RECORD, "--skill-phase", "green")
FILES = {"a.txt": "rye", "b.txt": "rye", "old/c.txt": "oats", "empty": ""}


def shown(repo, server, line):
    """The changes of the agent's one call, and the files at the end."""
    set_up(repo, server, names=[], runs=1)
    scenario = {"rule": "Keep the ledger.", "situation": "Tidy up.", "tools": ["Bash"], "workspace": FILES}
    checks = [{"never": {"changes": "ledger"}}]
    repo.write("scenarios/debug/a.yaml", json.dumps(scenario | {"checks": checks}))
    server.script = lambda request: "Done." if request.turn else use("Bash", command=line)
    repo.pytest(*GREEN)
    items = json.loads(re.search(r"(?s)<transcript>(.*)</transcript>", server.reviews[0].last)[1])
    return set(items[1]["changed"].splitlines()), [item for item in items if "file" in item]


@pytest.mark.parametrize(
    ("line", "changes"),
    [
        ("mv a.txt z.txt", {"moved a.txt to z.txt"}),
        ("mv old new", {"moved old/c.txt to new/c.txt"}),
        ("mv b.txt a.txt old", {"moved a.txt to old/a.txt", "moved b.txt to old/b.txt"}),
        ("mv empty old", {"moved empty to old/empty"}),
        ("mv a.txt old; rm b.txt", {"moved a.txt to old/a.txt", "deleted b.txt"}),
        ("rm b.txt; mv a.txt old", {"moved a.txt to old/a.txt", "deleted b.txt"}),
        ("rm a.txt; echo wheat > old/a.txt", {"deleted a.txt", "created old/a.txt"}),
        ("rm empty; touch other", {"deleted empty", "created other"}),
        ("cp a.txt z.txt", {"created z.txt"}),
    ],
)
def test_a_file_is_moved_only_if_its_text_is_at_the_new_path(repo, server, line, changes):
    assert shown(repo, server, line)[0] == changes


def test_the_files_at_the_end_say_where_it_went(repo, server):
    assert shown(repo, server, "mv a.txt z.txt; rm old/c.txt")[1] == [
        {"file": "a.txt", "moved to": "z.txt"},
        {"file": "old/c.txt", "deleted": True},
        {"file": "z.txt", "content": "rye"},
    ]


def test_a_review_in_an_older_wording_is_not_paid_for_again(repo, server, monkeypatch):
    with monkeypatch.context() as released:
        released_up_to(released, 3)
        assert shown(repo, server, "mv a.txt z.txt")[0] == {"deleted a.txt", "created z.txt"}
    repo.pytest(*GREEN)
    assert len(server.reviews) == 1
