"""Trigger trials: given a request and the descriptions of a skill and its neighbours, does it load?"""

import contextlib
import dataclasses
import functools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from skill_tdd.core.data import LETTERS, Json, Reply
from skill_tdd.core.errors import InputError
from skill_tdd.core.text import one_line
from skill_tdd.grading.grade import Grade
from skill_tdd.project.config.model import Agent
from skill_tdd.project.project import Skill
from skill_tdd.project.scenarios.load import TRIGGERS
from skill_tdd.project.scenarios.triggers import load_triggers, trigger_file
from skill_tdd.project.skills.document import SkillDocument, read_skill
from skill_tdd.project.skills.plugin import Plugin
from skill_tdd.providers.messages import new_request
from skill_tdd.recordings.recording import digest
from skill_tdd.trials import plugin as plugins
from skill_tdd.trials.arm import LOOKING_TOOLS, Arm
from skill_tdd.trials.subject import Subject, listed
from skill_tdd.trials.transcript import skill_asked_for
from skill_tdd.trials.wording import Wording, newest, option_lines
from skill_tdd.workspace.stage import Stage

# An agent may look around before it loads a skill. One that has not by then did not trigger.
MAX_TURNS = 8
MAX_NEIGHBOURS = len(LETTERS) - 2


@dataclass(frozen=True, eq=False, kw_only=True)
class TriggerArm(Arm):
    prompt: str
    should: bool
    neighbours: tuple[Subject, ...]

    def opening(self, run: int) -> str:
        return self.prompt

    def request(self, run: int) -> Json:
        if not self.agent.tools:
            options = option_lines(tuple(text for text, _ in self.options(run)))
            return new_request(
                self.agent, self.wording.trigger_choice.format(options=options, request=self.prompt)
            )
        skills = [(skill.name, skill.listed_as) for skill in self._listed(run) if skill]
        system = "" if self.runs_own_tools or not skills else self.wording.catalogue(skills)
        tools = self.wording.tools([*LOOKING_TOOLS, "Skill"])
        return new_request(self.agent, self.prompt, system=system, tools=tools)

    @property
    def known_grade(self) -> Grade | None:
        if self.subject is None or not self.subject.user_only:
            return None
        why = "the skill sets disable-model-invocation, so it is never offered, and no trigger test can pass"
        return Grade("violated" if self.should else "unclear", 0, why)

    def test_digest(self, run: int) -> str:
        return digest([self.prompt, self.stage.tools, {}])

    def is_settled_by(self, reply: Reply) -> bool:
        asked = (skill_asked_for(call["input"]) for call in reply.tool_calls if call["name"] == "Skill")
        return self.skill.name in asked and self.is_on_offer

    @property
    def is_on_offer(self) -> bool:
        """Whether a call for the skill is sure to load it. A CLI's own events show whether it did."""
        return self.runs_own_tools or self.subject is None or self.subject.is_listed_at_start

    @cached_property
    def stem(self) -> str:
        words = re.findall(r"[a-z0-9]+", self.prompt.lower())[:4]
        return "-".join([*(word[:12] for word in words), digest(self.prompt)[2:8]])

    @property
    def max_turns(self) -> int:
        return MAX_TURNS

    @property
    def should_trigger(self) -> bool:
        return self.should

    @property
    def loadable(self) -> tuple[Subject, ...]:
        return tuple(self._skills) if self.agent.tools else ()

    @cached_property
    def stage(self) -> Stage:
        project = self.skill.project
        files = self.subject.with_body(self.wording.trigger_body).installed_files if self.subject else {}
        tools = LOOKING_TOOLS if self.agent.tools else ()
        return Stage(project.root, project.config.sandbox, skill_files=files, tools=tools)

    @cached_property
    def inputs(self) -> Json:
        if not self.runs_own_tools:
            return self.listing_inputs
        described: Json = {f"the skill {skill.name}": skill.listed_as for skill in self._skills}
        described |= self.listing_inputs
        return {"provider": self.agent.provider} | described | plugins.fingerprints(self.plugin)

    @cached_property
    def plugin(self) -> Plugin | None:
        whole = plugins.configured_plugin(self.skill, self.agent_name) if self.agent.tools else None
        return whole and plugins.for_skill(whole, self.skill)

    @cached_property
    def _skills(self) -> list[Subject]:
        skills = sorted([*self.neighbours, *filter(None, [self.subject])], key=lambda skill: skill.name)
        return [skill.with_body(self.wording.trigger_body) for skill in skills]

    def _listed(self, run: int) -> list[Subject | None]:
        """The order of a run. Each request starts at its own place, so few runs still use every place."""
        skills: list[Subject | None] = [skill for skill in self._skills if skill.is_listed_at_start]
        skills += [] if self.agent.tools else [None]
        shift = (run + int(digest(self.prompt)[2:10], 16)) % max(len(skills), 1)
        return skills[shift:] + skills[:shift]

    def _reworded(self, wording: Wording) -> Self:
        subject, neighbours = _on_offer(self.skill, self.agent, wording)
        return dataclasses.replace(self, wording=wording, subject=subject, neighbours=neighbours)

    def options(self, run: int) -> list[tuple[str, str]]:
        """For an agent with no tools: each option's text, and its skill's name."""
        none = (self.wording.no_skill, "")
        return [(one_line(f"{s.name}: {s.listed_as}"), s.name) if s else none for s in self._listed(run)]


def trigger_arms(skill: Skill, agent_name: str, *, counts_all: bool) -> list[Arm]:
    path = trigger_file(skill.scenarios_dir)
    if path is None:
        return []
    triggers = load_triggers(path)
    subject, neighbours = _on_offer(skill, skill.project.agent(agent_name), newest())
    requests = [(text, True) for text in triggers.should] + [(text, False) for text in triggers.should_not]
    return [
        TriggerArm(
            skill=skill,
            agent_name=agent_name,
            phase="trigger",
            subject=subject,
            name=TRIGGERS,
            variation=text,
            source=path,
            runs=skill.settings.trigger_runs,
            prompt=text,
            counts_all=counts_all,
            should=should,
            neighbours=neighbours,
        )
        for text, should in requests
    ]


@functools.lru_cache(maxsize=16)
def _on_offer(skill: Skill, agent: Agent, wording: Wording) -> tuple[Subject | None, tuple[Subject, ...]]:
    """The skill, and its neighbours."""
    own = _without_body(skill.name, skill.document, agent, wording) if skill.document else None
    others = (_without_body(name, document, agent, wording) for name, document in _nearest_first(skill))
    found: dict[str, Subject] = {}
    for other in others:
        if other.listed_as and not other.user_only:
            found.setdefault(other.name, other)
        if len(found) == MAX_NEIGHBOURS:
            break
    return own, tuple(found.values())


def _without_body(name: str, document: SkillDocument, agent: Agent, wording: Wording) -> Subject:
    return listed(Subject(name, _description(document.frontmatter), ""), document, agent, wording)


def _description(values: Mapping[str, object]) -> str:
    """What an older wording lists."""
    return " ".join(
        v.strip() for key in ("description", "when_to_use") if isinstance(v := values.get(key), str)
    )


def _nearest_first(skill: Skill) -> Iterator[tuple[str, SkillDocument]]:
    """The project's other skills, by name."""

    def distance(parts: Sequence[str]) -> int:
        return -sum(a == b for a, b in zip(parts, skill.file.parts, strict=False))

    for file in sorted(skill.project.skill_files, key=lambda file: (distance(file.parts), file)):
        if file != skill.file and file.parent.name != skill.name:
            with contextlib.suppress(InputError):  # No agent could load it either.
                yield file.parent.name, read_skill(file)
