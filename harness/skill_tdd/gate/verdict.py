"""Each agent's verdict, what it reaches, and the skill's: the worst of them."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from skill_tdd.data import Verdict
from skill_tdd.gate.criteria import Evidence, listed
from skill_tdd.gate.excuses import Traced
from skill_tdd.results import AgentResult, ScenarioInfo, SkillResult, TrialResult
from skill_tdd.text import counted
from skill_tdd.trials.arm import Arm
from skill_tdd.trials.plan import Plan, skips

_BEST_FIRST: tuple[Verdict, ...] = ("ship", "hold", "incomplete")
_PROBLEMS = {
    "missing": "not recorded",
    "stale": "stale",
    "corrupt": "in a corrupt cassette",
    "no-skill": "waiting for a SKILL.md",
    "budget": "stopped by the budget",
}


def why_partial(plan: Plan, ran: int) -> str | None:
    """Why a run of this many of the plan's arms cannot give a verdict."""
    settings = plan.skill.settings
    if absent := [name for name in settings.agent if name not in plan.agents]:
        return f"the configured agent {listed(absent)} did not run"
    if plan.runs < settings.runs:
        return f"{counted(plan.runs, 'run')} of the configured {settings.runs}"
    return "some items did not run" if ran < len(plan.arms) else None


def decide(
    plan: Plan, results: Mapping[Arm, Sequence[TrialResult]], traced: Sequence[Traced], partial: str | None
) -> SkillResult:
    skill = plan.skill
    partial = why_partial(plan, len(results)) or partial
    trials = tuple(trial for arm in plan.arms for trial in results.get(arm, ()))
    agents = tuple(
        _agent_result(Evidence(plan, name, results, traced), trials, partial) for name in plan.agents
    )
    scenarios = tuple(
        ScenarioInfo(
            each.name, each.variation, each.fields.rule, each.fields.kind, tuple(each.fields.pressures)
        )
        for scenario in skill.scenarios
        for each in (scenario, *scenario.variations)
    )
    excuses = sorted(
        (each.excuse() for each in traced if each.sightings), key=lambda e: (e.scenario, -e.count)
    )
    verdict = max((agent.verdict for agent in agents), key=_BEST_FIRST.index)
    return SkillResult(
        skill.name, verdict, skill.settings.delivery, agents, scenarios, trials, tuple(excuses)
    )


def _agent_result(evidence: Evidence, everyone: Sequence[TrialResult], partial: str | None) -> AgentResult:
    agent = evidence.plan.skill.project.agent(evidence.agent)
    trials = [trial for trial in everyone if trial.agent == evidence.agent]
    criteria = tuple(evidence.criteria())
    problems = Counter(_PROBLEMS.get(str(t.problem), "in error") for t in trials if t.outcome == "error")
    gaps = [f"Partial run: {partial}."] if partial else []
    gaps += [f"{counted(count, 'trial is', 'trials are')} {what}." for what, count in problems.items()]
    verdict: Verdict = "incomplete" if gaps else "hold" if any(each.blocks for each in criteria) else "ship"
    asked = [trial.judge_agrees for trial in trials if trial.judge_agrees is not None]
    agreement = (sum(asked), len(asked)) if asked else None
    notes = [*gaps, *_policy(evidence), *_history(trials)]
    if agreement:
        notes.append(
            f"The judge agreed with the answer key on {agreement[0]} of {agreement[1]} choice trials."
        )
    return AgentResult(
        name=evidence.agent,
        provider=agent.provider,
        model=agent.model,
        verdict=verdict,
        criteria=criteria,
        reach=_reach(evidence, trials),
        notes=tuple(notes),
        triggers=evidence.trigger_rates,
        judge_agreement=agreement,
    )


def _reach(evidence: Evidence, trials: Sequence[TrialResult]) -> str:
    skill = evidence.plan.skill
    arms = evidence.arms("green", "refactor")
    total = evidence.tally(*arms)
    where = f"On {skill.project.agent(evidence.agent).model}, with {skill.settings.delivery} delivery"
    if not total.graded:
        return f"{where}, no trial with the skill has an outcome."
    weakest = min(tally.interval[0] for tally in map(evidence.tally, arms) if tally.graded)
    with_skill = [trial for trial in trials if trial.phase in ("green", "refactor")]
    here = sum(trial.failed_rerolls for trial in with_skill)
    before = sum(trial.failed_on_earlier_text for trial in with_skill)
    # Rounded down, since these are lower bounds.
    return (
        f"{where}, {total.complied} of {counted(total.graded, 'trial')} with the skill complied: "
        f"the 95% lower bound on compliance is {int(total.interval[0] * 100)}% overall, "
        f"and {int(weakest * 100)}% for the weakest scenario. "
        f"Earlier attempts that failed: {here} on this text, {before} on earlier texts."
    )


def _policy(evidence: Evidence) -> Iterator[str]:
    """Whatever makes this gate differ from the default one."""
    skill = evidence.plan.skill
    settings, agent = skill.settings, skill.project.agent(evidence.agent)
    if settings.assure is not None:
        yield f"By configuration, assure = {settings.assure:g} replaces the every-run rule."
    for name in ("effect", "description"):
        if getattr(settings, name) == "warn":
            yield f"By configuration, {name} is only a warning."
    if agent.triggers != "require":
        state = "off" if agent.triggers == "off" else "only a warning"
        yield f"By configuration, triggers is {state} for this agent."
    if left_out := [scenario.name for scenario in skill.scenarios if skips(skill, evidence.agent, scenario)]:
        yield f"By configuration, this agent skips {listed(left_out, 20)}."
    checks = (check for arm in evidence.plan.scenario_arms for check in arm.scenario.fields.checks)
    if settings.judge is None and any(check.asks_judge for check in checks):
        yield "No judge is configured, so this agent judged its own transcripts."


def _history(trials: Sequence[TrialResult]) -> Iterator[str]:
    if rerolls := sum(trial.rerolls for trial in trials):
        yield f"{counted(rerolls, 're-roll')}: trials recorded again with nothing changed."
