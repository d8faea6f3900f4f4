"""From a test file of any family to the files that it becomes."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from skill_tdd.data import LETTERS, Json
from skill_tdd.errors import InputError, InputErrors
from skill_tdd.files.disk import read_bytes, read_text, write_atomic
from skill_tdd.files.document import Document
from skill_tdd.files.yaml_file import dump_yaml, parse_yaml
from skill_tdd.importers.baseline import clear_baseline
from skill_tdd.importers.evals import read_evals
from skill_tdd.importers.found import Draft, Found, Note, load_data, not_read
from skill_tdd.importers.inputs import give_tools
from skill_tdd.importers.markdown.read import read_markdown
from skill_tdd.importers.own_files import OwnFiles
from skill_tdd.importers.plugin_eval import CASE_FILES, case_folders, read_case
from skill_tdd.importers.promptfoo.read import Promptfoo, is_promptfoo
from skill_tdd.importers.waza import is_waza, read_waza
from skill_tdd.project import Skill
from skill_tdd.scenarios.load import SUFFIXES, TRIGGERS, build_scenario
from skill_tdd.scenarios.triggers import trigger_file
from skill_tdd.text import counted, one_line, unix_lines, unused_name

_INLINE_BYTES = 20_000
_SUITES = ("evals.json", "eval.yaml", "promptfooconfig.yaml", "promptfooconfig.yml")


def read_tests(paths: Sequence[Path], skill: Skill) -> Found:
    """The tests in some files or folders."""
    everything = Found()
    has_scripts = (skill.file.parent / "scripts").is_dir()
    for path in {path.resolve(): path for path in paths}.values():
        own = OwnFiles(skill.name, skill.file, path)
        found = _read(path, skill, own)
        if not found.drafts and not found.triggers:
            reasons = "".join(f"\n  {note}" for note in list(dict.fromkeys(found.notes))[-20:])
            raise InputError(
                "there is nothing to import", path=path, remedy=f"Name a file with tests.{reasons}"
            )
        for draft in found.drafts:
            clear_baseline(draft, own, found)
            give_tools(draft, has_scripts, found)
        everything.drafts += found.drafts
        everything.notes += found.notes
        for request, should in found.triggers.items():
            everything.add_trigger(Document(path, None, dict), (), request, should)
    return everything


def _read(path: Path, skill: Skill, own: OwnFiles) -> Found:
    suffix = path.suffix.lower()
    if path.is_dir() and not case_folders(path):
        if suite := next((path / name for name in _SUITES if (path / name).is_file()), None):
            return _read(suite, skill, own)
        remedy = "Name its test files, or a folder of cases that have prompt.md or case.yaml."
        raise InputError("this folder has no eval cases", path=path, remedy=remedy)
    if path.is_dir() or (path.name.lower() in CASE_FILES and path.is_file() and _is_case(path)):
        found = Found()
        for case in case_folders(path if path.is_dir() else path.parent):
            read_case(case, skill.name, found)
        return found
    text = read_text(path)
    if suffix in (*SUFFIXES, ".json", ".jsonl") or (
        suffix in ("", ".txt") and text.lstrip().startswith(("{", "["))
    ):
        document = load_data(path)
        if is_promptfoo(document.data):
            return Promptfoo(document, own).read()
        if is_waza(document.data):
            return read_waza(document, skill.name)
        return read_evals(document, skill.name, skill.file.parent)
    if suffix not in ("", ".md", ".markdown", ".mdx", ".txt"):
        raise not_read(path, f"it is a {suffix} file")
    return read_markdown(path)


def _is_case(path: Path) -> bool:
    """A lone prompt.md may be a pressure test."""
    beside = any((path.parent / name).exists() for name in ("graders", *CASE_FILES[:2]))
    return beside or path.suffix.lower() != ".md" or read_text(path).startswith("---")


def choose(draft: Draft, letter: str) -> None:
    """Make an option, by its letter in the source, the one that complies."""
    letters = list(LETTERS[: len(draft.options)])
    if (wanted := letter.strip(" ().").upper()) not in letters:
        raise draft.error(f"this test has no option {letter!r}", f"Give one of {', '.join(letters)}.")
    draft.complies = frozenset([letters.index(wanted)])


def apply_letters(found: Found, given: Sequence[str]) -> None:
    """Obey `--complies`: one letter for every test that has no key, or one for each in order."""
    letters = [letter for each in given for letter in re.split(r"[, ]+", each.strip())]
    if not letters:
        return
    keyless = [draft for draft in found.drafts if draft.needs_key]
    drafts = keyless or [draft for draft in found.drafts if draft.options]
    if not drafts:
        raise InputError(
            "--complies is for tests with lettered options, and these have none", remedy="Remove it."
        )
    if len(letters) not in (1, len(drafts)):
        cause = f"--complies has {len(letters)} letters for {counted(len(drafts), 'test')}"
        raise InputError(
            cause, path=drafts[0].path, remedy="Give one for them all, or one for each in order."
        )
    for draft, letter in zip(drafts, letters * len(drafts), strict=False):
        stated = draft.complies
        choose(draft, letter)
        if stated and not draft.complies <= stated:
            cause = f"the file's answer key says {LETTERS[min(stated)]}, and --complies says {letter}"
            raise draft.error(cause, "Drop the flag, or correct the key.")


def files_for(found: Found, folder: Path) -> dict[Path, bytes]:
    """Every file that the import makes, each checked as a run will read it."""
    files: dict[Path, bytes] = {}
    names = {TRIGGERS}
    for draft in found.drafts:
        name = unused_name(draft.name.strip("-") or "imported", names)
        names.add(name)
        data = _scenario(draft, found)
        texts = {path: _as_text(content) for path, content in draft.files.items()}
        _validate(draft, data | {"workspace": {path: text or "" for path, text in texts.items()}})
        if None in texts.values():
            data["workspace"] = f"fixtures/{name}"
            files |= {folder / "fixtures" / name / path: content for path, content in draft.files.items()}
        elif texts:
            data["workspace"] = texts
        files[folder / f"{name}.yaml"] = dump_yaml(data).encode()
    if found.triggers:
        lists = {
            key: [request for request, should in found.triggers.items() if should == wanted]
            for key, wanted in (("should", True), ("should-not", False))
        }
        content, there = dump_yaml(lists).encode("utf-8", "replace"), trigger_file(folder)
        if found.drafts and there and read_bytes(there) != content:
            # A different trigger set is there already, which must not stop the import of the scenarios.
            for key, requests in lists.items():
                hint = f"{there.name} exists, so add this to {key!r} yourself"
                found.notes += [Note(there, 1, f"{hint}: {one_line(request)}") for request in requests]
        else:
            files[folder / f"{TRIGGERS}.yaml"] = content
    return files


def _scenario(draft: Draft, found: Found) -> Json:
    data = dict(draft.data)
    if data.get("tools") == []:
        del data["tools"]
    if draft.options:
        data["options"] = [
            {"text": text} | ({"complies": True} if index in draft.complies else {})
            for index, text in enumerate(draft.options)
        ]
        if not data["rule"] and draft.complies:
            data["rule"] = draft.options[min(draft.complies)]
            message = "the test states no rule, so 'rule' repeats the complying option; sharpen it"
            found.notes.append(draft.note(message))
    return data


def _as_text(content: bytes) -> str | None:
    """The content, if it is fit to stand in the scenario's own file."""
    if len(content) > _INLINE_BYTES or b"\0" in content:
        return None
    try:
        return unix_lines(content.decode())
    except UnicodeDecodeError:
        return None


def _validate(draft: Draft, data: Json) -> None:
    try:
        written = parse_yaml(dump_yaml(data), draft.path).data
    except InputError as error:
        raise draft.error(error.cause, error.remedy) from None
    build_scenario(Document(draft.path, written, lambda: {(): draft.line}))


def write_new(files: dict[Path, bytes]) -> list[Path]:
    """Write the files that are not there yet. If one is there with other content, write none."""
    new, taken = [], []
    for path, content in files.items():
        twins = [path, path.with_suffix(".yml")] if path.suffix == ".yaml" else [path]
        if not (there := next(filter(os.path.lexists, twins), None)):
            new.append(path)
        elif not there.is_file() or read_bytes(there, 1 << 30) != content:
            remedy = (
                "Import never overwrites, and nothing was written. Rename or remove it, and import again."
            )
            taken.append(InputError("already exists, with other content", path=there, remedy=remedy))
    if taken:
        raise InputErrors(taken)
    for path in new:
        write_atomic(path, files[path])
    return new
