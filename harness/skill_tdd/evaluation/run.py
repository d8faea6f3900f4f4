"""Running a skill outside pytest, and publishing a result from either."""

import dataclasses
import os
from collections.abc import Sequence
from pathlib import Path

from skill_tdd.core.data import RecordMode
from skill_tdd.core.errors import InputError
from skill_tdd.core.results import SkillResult
from skill_tdd.evaluation.attempt import replay_attempt
from skill_tdd.evaluation.attempts import forecast, make_attempt
from skill_tdd.evaluation.counts import Results
from skill_tdd.evaluation.exam import exam_for
from skill_tdd.evaluation.experiments import load_experiments
from skill_tdd.evaluation.past_attempts import latest
from skill_tdd.evaluation.result import judge_plan, why_partial
from skill_tdd.project.history import load_history
from skill_tdd.project.ledger import load_ledger
from skill_tdd.project.project import Project, Skill
from skill_tdd.reports.write import write_reports
from skill_tdd.running.cited import earlier_trials
from skill_tdd.running.engine import Engine
from skill_tdd.trials.plan import Plan, plan_skill
from skill_tdd.trials.trial import Trial


def run_skill(
    name: str,
    *,
    root: str | os.PathLike[str] | None = None,
    record: RecordMode = "none",
    agents: Sequence[str] = (),
    runs: int | None = None,
    jobs: int | None = None,
    budget: float | None = None,
    placebo: bool = False,
    assure: float | None = None,
    reports: bool = False,
    exam: bool = False,
    batch: bool = False,
) -> SkillResult:
    """Run a skill as `pytest --skill NAME` does, and return what it found.

    The arguments are those of the `--skill-*` options. `root` is any folder of the project, by default
    the working one. Reports are written only with `reports=True`. A verdict other than `ship` is a
    result, not an exception; bad input, and a run that cannot go on, raise `SkillTddError`.
    """
    if runs is not None and runs < 1:
        raise InputError(f"there cannot be {runs} runs", remedy="Give 1 or more.")
    if assure is not None and not 0.5 <= assure <= 0.99:
        raise InputError(f"the rate {assure} cannot be assured", remedy="Give one from 0.5 to 0.99.")
    if exam and record == "none":
        raise InputError("the exam calls a model", remedy='Add record="missing".')
    project = Project.find(None if root is None else Path(root))
    skill = project.skill(name)
    names = [agents] if isinstance(agents, str) else agents
    plan = plan_skill(skill, names, runs=runs, placebo=placebo, assure=assure, exam=exam)
    with Engine(project, record=record, budget=budget, jobs=jobs, batch=batch) as engine:
        if record != "none":  # One estimate of it all, which sets the default cap.
            check_files(plan)
            follow_up_if_whole(plan, len(plan.arms), engine)
            sealed, _ = forecast([plan] if exam else [], engine)
            engine.prepare([*plan.arms, *sealed], unread_trials(plan, engine))
        result = run_plan(plan, engine)
    if reports:
        publish(skill, result)
    return result


def check_files(plan: Plan) -> None:
    """So that a fault in the ledger or the history shows before any call is paid for."""
    load_ledger(plan.skill.ledger_path)
    load_history(plan.skill.scenarios_dir)


def follow_up_if_whole(plan: Plan, selected: int, engine: Engine) -> None:
    """Before any arm starts. `selected` is how many of the plan's arms will run."""
    if why_partial(plan, selected) is None:
        engine.follows_up.update(plan.arms)


def run_plan(plan: Plan, engine: Engine) -> SkillResult:
    check_files(plan)
    follow_up_if_whole(plan, len(plan.arms), engine)
    return conclude(plan, dict(zip(plan.arms, engine.run(plan.arms), strict=True)), engine)


def conclude(plan: Plan, results: Results, engine: Engine) -> SkillResult:
    """The verdict, after the exam if the plan asks for it and an agent is ready."""
    if engine.options.record != "none":
        engine.complete(unread_trials(plan, engine))
    result = judge_plan(plan, results, engine)
    ready = [agent.name for agent in result.agents if plan.exam and agent.ready_for_exam]
    for name in ready:
        make_attempt(plan, name, engine)
    return judge_plan(plan, results, engine) if ready else result


def unread_trials(plan: Plan, engine: Engine) -> list[Trial]:
    """Recordings that no working arm holds, and that lack an answer: the ledger's, and an ended attempt's."""
    found = earlier_trials(plan, load_ledger(plan.skill.ledger_path), current=())
    history = load_history(plan.skill.scenarios_dir)
    for agent in plan.agents:
        exam = exam_for(plan, agent, history)
        if (start := latest(exam)) and start.id in history.ended:
            for arm, results in replay_attempt(exam, start, engine).results.items():
                found |= {Trial(arm, result.run): result for result in results}
    return [trial for trial, result in found.items() if result.lacks_answer]


def publish(skill: Skill, result: SkillResult) -> None:
    write_reports(dataclasses.replace(result, experiments=load_experiments(skill)), skill.reports_dir)


def verdict_of(skill: Skill) -> str:
    """The verdict by replay, or `untested` for a skill with no scenarios."""
    if skill.name not in skill.project.tested_names():
        return "untested"
    try:
        return run_plan(plan_skill(skill), Engine(skill.project)).verdict
    except InputError:
        return "incomplete"
