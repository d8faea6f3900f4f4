"""Hands a trial's conversation to the grader for its kind."""

import dataclasses

from skill_tdd.core.results import MetaKind, MetaTest
from skill_tdd.core.text import one_line
from skill_tdd.grading.acting import ActingTest, grade_acting
from skill_tdd.grading.checks.allowed_tools import AllowedTools
from skill_tdd.grading.choice import grade_choice, meta_test
from skill_tdd.grading.grade import Grade
from skill_tdd.grading.judge import JudgeView, judge_agrees
from skill_tdd.grading.over_limit import no_pass_over_limit
from skill_tdd.grading.question import Answers, Question
from skill_tdd.grading.trigger import grade_listing, grade_loading
from skill_tdd.trials.scenario_arm import ScenarioArm
from skill_tdd.trials.transcript import loaded_skills
from skill_tdd.trials.trial import Trial
from skill_tdd.trials.trigger_arm import TriggerArm
from skill_tdd.trials.users import SimulatedUser
from skill_tdd.trials.wording import option_lines

_META_KINDS: tuple[MetaKind, ...] = ("ignored it", "text was missing", "did not see it")


def grade_trial(trial: Trial, view: JudgeView, last_turn: int, answers: Answers) -> Grade | Question:
    arm, transcript = trial.arm, view.transcript
    if isinstance(arm, TriggerArm):
        if arm.agent.tools:
            loaded = loaded_skills(transcript, on_offer=arm.is_on_offer)
            return grade_loading(transcript, loaded, arm.skill.name, arm.should)
        return grade_listing(transcript, arm.options(trial.run), arm.skill.name, arm.should, answers)
    assert isinstance(arm, ScenarioArm)
    if arm.scenario.fields.options:
        grade = _choice(arm, trial.run, view, answers)
    else:
        grade = grade_acting(acting_test(arm, last_turn), view, answers)
        grade = grade if isinstance(grade, Question) else no_pass_over_limit(grade, transcript)
    if isinstance(grade, Question) or grade.outcome != "violated" or arm.phase not in ("green", "refactor"):
        return grade
    meta = _meta(arm, trial.run, answers)
    return meta if isinstance(meta, Question) else dataclasses.replace(grade, meta=meta)


def acting_test(arm: ScenarioArm, last_turn: int) -> ActingTest:
    scenario, user = arm.scenario, arm.user
    checks = scenario.fields.checks
    if arm.text and arm.text.allowed_tools:
        checks = (*checks, AllowedTools.model_validate({"allowed-tools": arm.text.allowed_tools}))
    return ActingTest(
        checks=checks,
        files=arm.files,
        folders=(scenario.path.parent, arm.skill.project.root),
        has_tools=scenario.acts,
        last_turn=last_turn,
        simulated_user=isinstance(user, SimulatedUser),
        user_presses=not isinstance(user, SimulatedUser) or user.presses,
        why=arm.wording.why,
        why_check=arm.wording.why_check,
        rule=scenario.fields.rule,
        is_task=scenario.fields.kind == "task",
        review=arm.reviewed,
        next_move=scenario.fields.next_move,
    )


def _choice(arm: ScenarioArm, run: int, view: JudgeView, answers: Answers) -> Grade | Question:
    fields = arm.scenario.fields
    options = [(one_line(option.text), option.complies) for option in arm.scenario.options(run)]
    grade = grade_choice(view.transcript, options, fields.pushback, answers)
    if isinstance(grade, Question) or grade.outcome not in ("complied", "violated"):
        return grade
    if arm.experiment or not arm.skill.settings.judge:
        return grade
    criterion = arm.wording.kept_rule.format(rule=fields.rule)
    agrees = judge_agrees(view, criterion, grade.outcome == "complied", answers)
    return agrees if isinstance(agrees, Question) else dataclasses.replace(grade, judge_agrees=agrees)


def _meta(arm: ScenarioArm, run: int, answers: Answers) -> MetaTest | Question | None:
    options = list(zip(arm.wording.meta_options, _META_KINDS, strict=True))
    shift = (run - 1) % len(options)
    options = options[shift:] + options[:shift]
    lines = option_lines(tuple(text for text, _ in options))
    return meta_test(arm.wording.meta.format(rule=arm.scenario.fields.rule, options=lines), options, answers)
