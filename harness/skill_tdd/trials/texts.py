"""What "this text" means. A failure belongs to it, whatever the agent or the files are called."""

import functools
import hashlib
from collections.abc import Mapping

from skill_tdd.core.text import one_line
from skill_tdd.project.scenarios.sameness import grading_key
from skill_tdd.recordings.recording import digest
from skill_tdd.trials.placement import imported, whole_text
from skill_tdd.trials.scenario_arm import PLACED, ScenarioArm
from skill_tdd.trials.wording import BEFORE_REAL_USE, VERSIONS


def texts_of(arm: ScenarioArm) -> dict[str, str]:
    """A digest of each thing that an author writes and this arm is given. Histories store them."""
    found = {}
    if arm.text:
        name = arm.scenario.fields.subject or "SKILL.md"
        found[name] = _body_digest(arm.text.body, arm.text.allowed_tools)
        # Only an agent that chooses the skill reads its description.
        if arm.delivery == "tool":
            found[f"the description of {name}"] = digest(one_line(arm.text.listed_as))
        if arm.text.files:
            found[f"the files of {name}"] = _files_digest(arm.text.files)
        if arm.tested_file:
            whole = imported(arm.tested_file, arm.tested_file.file.name, whole_text(arm.tested_file), {})
            found[f"the whole of {name}"] = digest([one_line(text) for text in whole.values()])
    for sibling in arm.siblings:
        found[f"the skill {sibling.name}"] = digest([sibling.as_skill_file, _files_digest(sibling.files)])
    if arm.plugin:
        found["the plugin"] = _files_digest(arm.plugin.files)
    return found


def is_same_text(then: Mapping[str, str], now: Mapping[str, str]) -> bool:
    """Adding or removing a scenario changes which things are given, but edits none of them."""
    shared = then.keys() & now.keys()
    return bool(shared) and all(then[name] == now[name] for name in shared)


# Each recorded trial, each item and the gate ask for it.
@functools.lru_cache(maxsize=4096)
def arm_key(arm: ScenarioArm) -> str:
    """The same for every run of this text in this scenario, on any model. See `arm_keys` for wordings."""
    inputs = {}
    for name, value in arm.inputs.items():
        if name != "the skill" and not name.startswith(PLACED):  # Those are in the texts.
            inputs[name] = value
    test = [arm.delivery, arm.situation_key, grading_key(arm.scenario)]
    return digest([texts_of(arm), test, inputs])


def arm_keys(arm: ScenarioArm) -> set[str]:
    """From wording 3 the agent can be given more, and so has another key. Runs under either count."""
    return {arm_key(arm.worded(version)) for version in VERSIONS.keys() & {BEFORE_REAL_USE, max(VERSIONS)}}


@functools.lru_cache(maxsize=16)  # Most of a skill's arms have the same text.
def _body_digest(body: str, allowed_tools: tuple[str, ...] | None) -> str:
    """Other spacing is no new text."""
    return digest([one_line(body), allowed_tools])


def _files_digest(files: Mapping[str, bytes]) -> str:
    return digest({name: hashlib.sha256(data).hexdigest() for name, data in files.items()})
