"""The files of a skill that an agent may read. Its tests are not among them: only GREEN could look there."""

import dataclasses
import functools
import re
from collections.abc import Mapping
from pathlib import Path

from skill_tdd.core.errors import InputError
from skill_tdd.core.files.ignored import is_dotenv
from skill_tdd.core.files.links import Bounds, linked_files
from skill_tdd.core.files.names import normal
from skill_tdd.core.files.tree import Tree, read_tree
from skill_tdd.project.project import Project, Skill

# These two are slow to compile, and most skills have no file to try them on.
# Evaluations hold expected answers, so they stay hidden even if the skill names them.
_EVALUATIONS = (
    r"(?i)(?:.*/)?(?:\.?evals?|evaluations?|graders)/.*"
    r"|(?:[^/]*[-_.])?(?:evals?|evaluations?|eval[-_]\w+|triggers?|promptfooconfig)\.(?:jsonl?|ya?ml)"
)
_TESTS = (
    r"(?i)(?:_*tests?_*|[\w-]+[-_]tests|test[-_](?:cases|scenarios)|scenarios|recordings|benchmarks?)/.*"
    r"|(?:tests?|test[-_][^/]*|[^/]*[-_.]tests?|evals?|(?:pressure[-_])?scenarios|creation-log)"
    r"\.(?:md|txt|jsonl?|ya?ml)"
)


def is_private(name: str) -> bool:
    return is_dotenv(name) or re.fullmatch(_EVALUATIONS, name) is not None


def project_bounds(project: Project) -> Bounds:
    """The project, less its tests and our configuration."""
    tables = [project.config, *map(project.config.for_skill, project.config.skills)]
    ours = [project.path(p) for t in tables for p in (t.scenarios_dir, t.recordings_dir, t.reports_dir)]
    ours += [project.config_path] if project.config_path else []
    return Bounds(project.root.resolve(), [path.resolve() for path in ours], is_private)


def links_of(skill: Skill) -> dict[str, Path]:
    project = project_bounds(skill.project)
    project = dataclasses.replace(project, hidden=[*project.hidden, skill.file.resolve()])
    return linked_files(dataclasses.replace(project, root=skill.file.parent.resolve()), project)


@functools.lru_cache(maxsize=64)
def skill_files(skill: Skill, *, follow_links: bool = True) -> Tree:
    ours = [skill.scenarios_dir.parent, skill.recordings_dir.parent, skill.reports_dir, skill.file]
    files = read_tree(
        skill.file.parent,
        leave_out=[*ours, *filter(None, [skill.project.config_path])],
        hide=is_private,
    )
    if follow_links and (links := links_of(skill)):
        kept = {name: path for name, path in files.paths.items() if normal(name) in files}
        files = Tree(files.folder, {**files.paths, **links}, [*kept, *links])
    tests = [name for name in files if re.fullmatch(_TESTS, name)]
    if tests:
        # A file such as test-patterns.md can be guidance. Then the skill points to it.
        text = b"\n".join(content for name, content in files.items() if name not in tests)
        text += skill.document.body.encode() if skill.document else b""
        for name in (name for name in tests if name.encode() not in text):
            del files[name]
    return files


def reading_matter(skill: Skill) -> Mapping[str, bytes]:
    """The files for a scenario with options. `agents/` alone is for the CLI, unless the skill names it."""
    try:
        files = {} if skill.is_instructions else skill_files(skill)
    except InputError:  # Too large, which `lint` reports. It must not stop older recordings from replaying.
        return {}
    return files if "agents/" in skill.text or not all(name.startswith("agents/") for name in files) else {}
