"""A skill's result: each agent's counts go through the gate, and the worst verdict is the skill's."""

import dataclasses
from collections import Counter
from collections.abc import Sequence

from skill_tdd.core.data import Usage, Verdict
from skill_tdd.core.results import (
    AgentResult,
    Criterion,
    ExamResult,
    RecordingInfo,
    ScenarioInfo,
    SkillResult,
    TrialResult,
)
from skill_tdd.core.text import counted, listed
from skill_tdd.evaluation import counts, notes
from skill_tdd.evaluation.attempt import Attempt, replay_attempt
from skill_tdd.evaluation.comparison import check_rates, per_trial
from skill_tdd.evaluation.counts import Results
from skill_tdd.evaluation.exam import exam_for
from skill_tdd.evaluation.excuses import Traced, most_urgent_first, trace_excuses
from skill_tdd.evaluation.past_attempts import latest
from skill_tdd.gate.advice import Step, next_step
from skill_tdd.gate.facts import Facts, Finding
from skill_tdd.gate.verdict import decide
from skill_tdd.project.history import History, load_history
from skill_tdd.running.engine import Engine
from skill_tdd.trials.plan import Plan

_BEST_FIRST: tuple[Verdict, ...] = ("ship", "hold", "incomplete")


def why_partial(plan: Plan, ran: int) -> str | None:
    """Why a run of this many of the plan's arms cannot give a verdict."""
    settings = plan.skill.settings
    if absent := [name for name in settings.agent if name not in plan.agents]:
        return f"the configured agent {listed(absent)} did not run"
    if plan.runs < settings.runs:
        return f"{counted(plan.runs, 'run')} of the configured {settings.runs}"
    return "some items did not run" if ran < len(plan.arms) else None


def judge_plan(plan: Plan, results: Results, engine: Engine, partial: str | None = None) -> SkillResult:
    """It replays the exam and the trials that the ledger cites, and calls no model."""
    skill = plan.skill
    partial = why_partial(plan, len(results)) or partial
    trials = counts.trials_of(plan.arms, results)
    traced = trace_excuses(plan, trials)
    history = load_history(skill.scenarios_dir)
    agents, exams = [], []
    for name in plan.agents:
        exam = exam_for(plan, name, history)
        attempt = replay_attempt(exam, latest(exam), engine)
        agent, exam_result = _judge_agent(attempt, results, traced, history, partial)
        agents.append(agent)
        if exam_result:
            exams.append(_with_trials(exam_result, attempt))
    scenarios = []
    for scenario in skill.scenarios:
        for each in (scenario, *scenario.variations):
            fields = each.fields
            scenarios.append(
                ScenarioInfo(each.name, each.variation, fields.rule, fields.kind, tuple(fields.pressures))
            )
    return SkillResult(
        skill=skill.name,
        argument=skill.argument,
        recordings_dir=skill.recordings_dir,
        verdict=max((agent.verdict for agent in agents), key=_BEST_FIRST.index),
        delivery=skill.delivery,
        agents=tuple(agents),
        scenarios=tuple(scenarios),
        trials=tuple(trials),
        excuses=most_urgent_first(traced, trials),
        exams=tuple(exams),
    )


def _facts(attempt: Attempt, results: Results, traced: Sequence[Traced], partial: str | None) -> Facts:
    plan, name = attempt.exam.plan, attempt.exam.agent
    skill, arms = plan.skill, counts.arms_of(plan, name)
    trials = counts.trials_of(arms, results)
    errors = Counter(str(trial.problem) for trial in trials if trial.outcome == "error")
    if unread := {trial.recording.id for each in traced for trial in each.unread}:
        errors["unread evidence"] = len(unread)
    return Facts(
        skill=skill.argument,
        model=skill.project.agent(name).model,
        delivery=skill.delivery,
        arms=tuple(counts.arm_counts(plan, arm, results) for arm in arms),
        tasks_only=skill.tasks_only,
        is_sentence=bool(skill.settings.sentence),
        has_author=bool(skill.settings.author),
        partial=partial,
        errors=errors,
        excuses=counts.excuse_counts(plan, name, traced),
        description=counts.description_of(skill),
        triggers=counts.trigger_counts(plan, name, results),
        loads=counts.load_counts(plan, name, results, attempt.trials),
        served_by=counts.served_by([*trials, *attempt.trials]),
        exam=attempt.counts,
    )


def _judge_agent(
    attempt: Attempt, results: Results, traced: Sequence[Traced], history: History, partial: str | None
) -> tuple[AgentResult, ExamResult | None]:
    plan, name = attempt.exam.plan, attempt.exam.agent
    facts, policy = _facts(attempt, results, traced, partial), counts.policy_of(plan, name)
    decision = decide(facts, policy)
    criteria = [
        _criterion(plan, name, finding, next_step(finding, decision, facts, policy))
        for finding in decision.findings
    ]

    trials = counts.trials_of(counts.arms_of(plan, name), results)
    lines = list(notes.policy_notes(plan, name))
    lines += notes.delivery_notes(plan, name)
    lines += notes.scenario_notes(plan)
    lines += notes.exam_notes(attempt, decision, policy, history)
    lines += notes.call_notes(trials, attempt.trials)
    lines += notes.refusal_notes(plan, facts, decision)
    if facts.baseline_holds:
        lines.append(
            f"The baseline held in every trial: {facts.model} does not need the skill in these scenarios."
        )
    agreed = [trial.judge_agrees for trial in trials if trial.judge_agrees is not None]
    if agreed:
        lines.append(f"The judge agreed with the answer key on {sum(agreed)} of {len(agreed)} choice trials.")

    agent = AgentResult(
        name=name,
        provider=plan.skill.project.agent(name).provider,
        model=facts.model,
        verdict=decision.verdict,
        criteria=tuple(criteria),
        reach=decision.reach,
        answer=decision.answer,
        per_trial=per_trial(trials),
        checks=check_rates(plan.skill, trials),
        gaps=decision.gaps,
        notes=tuple(lines),
        triggers=facts.triggers.rates if facts.triggers else None,
        judge_agreement=(sum(agreed), len(agreed)) if agreed else None,
        ready_for_exam=decision.ready_for_exam,
        unfinished_exam=_spent(attempt.trials) if facts.exam.state == "unfinished" else None,
    )
    return agent, decision.exam


def _criterion(plan: Plan, agent: str, finding: Finding, step: Step | None) -> Criterion:
    criterion = Criterion(
        agent, finding.id, finding.met, finding.detail, finding.required, cause=finding.cause
    )
    if step is None:
        return criterion
    if step.tool is None:
        command = plan.command(*step.arguments, runs=step.runs)
        pytest_command = plan.command(*step.arguments, runs=step.runs, via_pytest=True)
    else:
        names_agent = step.tool in ("harvest", "show", "vary") and plan.skill.settings.agent != (agent,)
        option = ("--agent", agent) if names_agent else ()
        command = pytest_command = plan.tool(step.tool, *step.arguments, *option)
    return dataclasses.replace(
        criterion, advice=step.advice, command=command, pytest_command=pytest_command, tool=step.tool or ""
    )


def _cost(trials: Sequence[TrialResult]) -> float | None:
    costs = [trial.recording.cost for trial in trials]
    return None if None in costs else sum(filter(None, costs), 0.0)


def _spent(sealed: Sequence[TrialResult]) -> tuple[int, float | None] | None:
    live = [trial for trial in sealed if trial.this_run.live]
    recorded = [trial for trial in live if trial.transcript is not None]
    return (len(recorded), _cost(recorded)) if live else None


def _with_trials(result: ExamResult, attempt: Attempt) -> ExamResult:
    trials = attempt.trials
    return dataclasses.replace(
        result,
        agent=attempt.exam.agent,
        trials=tuple(_totals_only(trials)),
        usage=sum((trial.recording.usage for trial in trials), Usage()),
        cost=_cost(trials),
        recorded=sum(trial.this_run.live for trial in trials),
    )


def _totals_only(trials: Sequence[TrialResult]) -> list[TrialResult]:
    """Nothing that tells one scenario's outcome from another's: no name, no words, no order, no size."""
    hidden = []
    for number, trial in enumerate(sorted(trials, key=lambda each: (each.phase, each.outcome)), 1):
        unnamed = RecordingInfo(model=trial.recording.model)
        hidden.append(
            TrialResult(
                trial.agent,
                "sealed",
                trial.phase,
                None,
                number,
                trial.outcome,
                sealed=True,
                recording=unnamed,
            )
        )
    return hidden
