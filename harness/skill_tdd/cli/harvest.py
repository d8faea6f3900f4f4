"""`skill-tdd harvest`"""

import contextlib

import click

from skill_tdd.cli.output import json_option, say, say_json
from skill_tdd.errors import shown
from skill_tdd.files.locks import file_lock
from skill_tdd.project import Project
from skill_tdd.skills.table import render_table
from skill_tdd.text import one_line
from skill_tdd.workflows.harvest import Decisions, Harvest, harvest

Numbered = tuple[tuple[int, str], ...]
_FIELDS = ("scenario", "quote", "count", "status", "counter", "still_appears")


@click.command("harvest")
@click.argument("name", metavar="SKILL")
@click.option("--write", is_flag=True, help="Write the ledger and the table. Without it, show a diff.")
@click.option("--agent", "agents", multiple=True, metavar="NAME", help="Harvest this agent's trials.")
@click.option(
    "--counter", type=(int, str), multiple=True, metavar="N TEXT", help="Answer excuse N with TEXT."
)
@click.option(
    "--link", type=(int, str), multiple=True, metavar="N ROW", help="An existing row answers excuse N."
)
@click.option(
    "--dismiss", type=(int, str), multiple=True, metavar="N REASON", help="Excuse N needs no answer."
)
@json_option
def command(
    name: str,
    write: bool,
    agents: tuple[str, ...],
    counter: Numbered,
    link: Numbered,
    dismiss: Numbered,
    as_json: bool,
) -> None:
    """Put violating agents' excuses in the ledger and the table."""
    skill = Project.find().skill(name)
    # The skill's lock covers its ledger too, and is held from the first read to the last write.
    with file_lock(skill.file) if write else contextlib.nullcontext():
        found = harvest(skill, agents, Decisions(counter, link, dismiss))
        if write:
            for edit in found.edits:
                edit.write()
    if as_json:
        excuses = [
            {"number": n} | {key: getattr(e, key) for key in _FIELDS} for n, e in enumerate(found.excuses, 1)
        ]
        files = [shown(edit.path) for edit in found.edits]
        say_json(
            {
                "skill": skill.name,
                "excuses": excuses,
                "changes": files,
                "written": write,
                "notes": found.notes,
            }
        )
        return
    _list(found)
    for edit in found.edits:
        if edit.path != skill.ledger_path:
            say(f"\n{edit.diff()}")
    if found.waiting:
        say(f"\nThere is no {shown(skill.file)} yet. Write it, with this table:\n")
        say(render_table(found.waiting))
    say()
    for note in found.notes:
        say(note)
    files = [shown(edit.path) for edit in found.edits]
    if not files:
        say("Nothing to change.")
    elif not write:
        say(f"To write {' and '.join(files)}, add --write.")
    else:
        say(f"Wrote {' and '.join(files)}.")
        if found.waiting or any(edit.path != skill.ledger_path for edit in found.edits):
            say(f"Sharpen the counters, and then run: pytest --skill {skill.name} --skill-record missing")


def _list(found: Harvest) -> None:
    for number, excuse in enumerate(found.excuses, 1):
        if excuse.count:
            status = f"{excuse.status}, still appears" if excuse.still_appears else excuse.status
            say(f'{number:>3}. {excuse.scenario} x{excuse.count} ({status}): "{one_line(excuse.quote)}"')
            if meta := next((trial.meta for trial, _ in excuse.sightings if trial.meta), None):
                say(f"     meta-test, {meta.kind}: {one_line(meta.answer)}")
