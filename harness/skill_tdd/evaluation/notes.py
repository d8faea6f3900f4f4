"""What a reader must know beside a verdict. No note changes one."""

import glob
from collections import Counter
from collections.abc import Iterator, Sequence

from skill_tdd.core.errors import shown
from skill_tdd.core.results import TrialResult
from skill_tdd.core.text import counted, listed, words
from skill_tdd.evaluation.attempt import Attempt
from skill_tdd.evaluation.quoting import without_quotes
from skill_tdd.gate.advice import EXAM
from skill_tdd.gate.exam import is_large_enough, power_warning
from skill_tdd.gate.facts import Facts, Policy
from skill_tdd.gate.verdict import Decision
from skill_tdd.project.config.model import MIN_COMPLIANCE
from skill_tdd.project.history import FOLDER, History
from skill_tdd.project.project import Skill
from skill_tdd.project.scenarios.load import Scenario
from skill_tdd.project.scenarios.sameness import near_copies, quoted_option
from skill_tdd.project.skills.table import without_excuses
from skill_tdd.trials.arm import EXAMS
from skill_tdd.trials.plan import Plan, skips
from skill_tdd.trials.scenario_arm import ScenarioArm
from skill_tdd.trials.skill_folder import reading_matter

MAX_CAUSES = 3


def policy_notes(plan: Plan, name: str) -> Iterator[str]:
    """Whatever makes this agent's gate differ from the default one."""
    skill = plan.skill
    settings, agent = skill.settings, skill.project.agent(name)
    if settings.assure is not None:
        yield f"By configuration, assure = {settings.assure:g} replaces the 9-in-10 rule."
    if settings.min_compliance != MIN_COMPLIANCE:
        yield f"By configuration, the exam asks for min-compliance = {settings.min_compliance:g}."
    for criterion in ("effect", "description", "exam"):
        if getattr(settings, criterion) == "warn":
            yield f"By configuration, {criterion} is only a warning."
    if agent.triggers != "require":
        state = "off" if agent.triggers == "off" else "only a warning"
        yield f"By configuration, triggers is {state} for this agent."
    if skipped := [scenario for scenario in skill.all_scenarios if skips(skill, name, scenario)]:
        yield f"By configuration, this agent skips {_named(skill, skipped, 20)}."
    run = [scenario for scenario in skill.all_scenarios if not skips(skill, name, scenario)]
    checks = [check for scenario in run for check in scenario.fields.checks]
    if checks and not settings.review:
        yield "By configuration, review = false: nothing asks whether a trial that passed did the job."
    if checks and settings.judge is None and (settings.review or any(each.asks_judge for each in checks)):
        yield "No judge is configured, so this agent judged its own transcripts."


def delivery_notes(plan: Plan, name: str) -> Iterator[str]:
    """Where this agent did not meet the text as its author may suppose."""
    skill, agent = plan.skill, plan.skill.project.agent(name)
    arms = [arm for arm in plan.arms if arm.agent_name == name and arm.subject]
    working = [arm for arm in arms if isinstance(arm, ScenarioArm)]
    choices = [arm for arm in working if arm.scenario.fields.options and not arm.scenario.fields.subject]
    if choices and not agent.tools and (files := sorted(reading_matter(skill))):
        yield (
            "This agent has tools = false, so in scenarios with options it went without the skill's other "
            f"files: {listed(files, 3)}."
        )
    if older := [arm.name for arm in arms if not arm.wording.as_in_use]:
        yield (
            f"The recordings of {listed(dict.fromkeys(older))} keep an older wording, which gives the agent "
            "less than real use does. To move on, delete their folders of recordings and record again."
        )
    if stand_ins := [arm.placement.stand_in for arm in working if arm.placement.stand_in]:
        yield (
            f"Here {agent.provider} would not read the file under its own name, so it was given as "
            f"{stand_ins[0]} too. For real use, link one name to the other."
        )
    chooses = [arm for arm in arms if not isinstance(arm, ScenarioArm) or arm.delivery == "tool"]
    listing = next((arm.subject.listing for arm in chooses if arm.subject and arm.subject.listing), None)
    if listing and listing.never_because:
        yield f"The skill is not listed to the agent: {listing.never_because}."
    elif listing and listing.paths:
        yield f"The skill sets paths, so it is listed only once the agent opens {listed(listing.paths)}."


def scenario_notes(plan: Plan) -> Iterator[str]:
    """Scenarios that test less than they seem to."""
    skill = plan.skill
    if plan.copies:
        repeats = listed(f"{label} repeats {original}" for label, original in plan.copies.items())
        yield f"Copies count once: {repeats}."
    bases = [scenario for scenario in skill.all_scenarios if scenario.label not in plan.copies]
    near, sealed = [], 0
    for one, other in near_copies(bases):
        if one.sealed or other.sealed:
            sealed += 1
        else:
            near.append(f"{one.name} and {other.name}")
    if sealed:
        near.insert(0, f"{counted(sealed, 'pair')} with a sealed scenario")
    if near:
        yield f"Warning: near copies are little new evidence: {listed(near, 3)}."
    if skill.document:
        description, body = skill.document.description, skill.document.body
        every = [each for scenario in skill.all_scenarios for each in (scenario, *scenario.variations)]
        # The whole body first, since finding its table takes a Markdown parser.
        found = _quoted_in(f"{description} {body}", every)
        found = found and _quoted_in(f"{description} {without_excuses(body)}", found)
        if found:
            names = _named(skill, found)
            yield f"Warning: the skill quotes an option of {names}, which gives the answer away."


def _named(skill: Skill, scenarios: Sequence[Scenario], most: int = 5) -> str:
    """Sealed ones are only counted."""
    names = list(dict.fromkeys(each.name for each in scenarios))
    sealed = {each.name for each in skill.sealed_scenarios}.intersection(names)
    count = [counted(len(sealed), "sealed scenario")] if sealed else []
    return listed([*count, *(name for name in names if name not in sealed)], most)


def _quoted_in(text: str, scenarios: Sequence[Scenario]) -> list[Scenario]:
    plain = " ".join(words(text))
    return [scenario for scenario in scenarios if quoted_option(scenario, plain)]


def exam_notes(attempt: Attempt, decision: Decision, policy: Policy, whole_history: History) -> Iterator[str]:
    exam, skill = attempt.exam, attempt.exam.plan.skill
    passed = decision.exam and decision.exam.passed
    if exam.left_out:
        reasons = listed(f"{count} {why}" for why, count in sorted(exam.left_out.items()))
        yield f"The exam leaves out sealed scenarios that are no new situation: {reasons}."
    failed_on = {key for each in attempt.earlier_failures for key in each.situations}
    if gone := failed_on - set(exam.scenarios):
        changed = counted(len(gone), "sealed scenario has", "sealed scenarios have")
        yield f"{changed} been edited, removed or unsealed since a failed attempt, which still counts."
    cassettes = skill.recordings_dir.glob(f"{glob.escape(exam.agent)}/{EXAMS}/*/*/*.json")
    if unlisted := {path.parts[-3] for path in cassettes} - set(whole_history.started):
        yield (
            f"Warning: the history lacks {counted(len(unlisted), 'recorded attempt')}. "
            f"Restore {shown(skill.scenarios_dir / FOLDER)}, and commit it."
        )
    if not passed and (warning := power_warning(attempt.counts, policy)):
        yield warning
    if errors := {
        _cause(trial) for trial in attempt.trials if trial.problem not in (None, "missing", "judge")
    }:
        causes = sorted({without_quotes(error, skill.sealed_scenarios) for error in errors})
        yield f"The attempt's errors: {listed(causes, MAX_CAUSES)}"


def _cause(sealed: TrialResult) -> str:
    """A check's own message would show what a sealed scenario tests."""
    if sealed.problem == "check":
        return "a check crashed. Have someone who does not edit the skill look at the checks."
    return sealed.detail


def refusal_notes(plan: Plan, facts: Facts, decision: Decision) -> Iterator[str]:
    """Why an exam cannot be run. A failure is noted in a replay too, so that the report stays the same."""
    if facts.exam.stored_failure:
        yield "This text has failed the exam, so another attempt needs a change to the skill."
        return
    if not plan.exam:
        return
    if decision.ready_for_exam:
        if not is_large_enough(facts.exam):
            yield "The exam was refused: it has too few sealed scenarios."
    elif facts.partial and facts.exam.state == "unfinished":
        yield f"A whole run resumes the attempt: {plan.command(*EXAM)}"
    else:
        yield "The exam was refused: it waits for a whole run in which every working trial is recorded."


def call_notes(trials: Sequence[TrialResult], sealed: Sequence[TrialResult]) -> Iterator[str]:
    """Calls that gave no answer or were paid for twice, where the verdict alone would not show it."""
    if refused := [trial for trial in trials if trial.refusal]:
        reasons = listed(sorted({trial.refusal for trial in refused}), MAX_CAUSES)
        yield (
            f"The model refused in {counted(len(refused), 'trial')} ({reasons}). "
            "What a refusal cuts short is no evidence."
        )
    yield from failed_calls(trials)
    if lacking := [trial for trial in trials if trial.unanswered]:
        purposes = ", ".join(sorted({purpose for trial in lacking for purpose in trial.unanswered}))
        yield (
            f"A follow-up question ({purposes}) has no usable answer in {counted(len(lacking), 'trial')}. "
            "--skill-record missing asks it again."
        )
    not_resumed: dict[str, list[str]] = {}
    for trial in (*trials, *sealed):
        if why := trial.this_run.not_resumed:
            not_resumed.setdefault(why, []).append("a sealed trial" if trial.sealed else trial.label)
    for why, labels in sorted(not_resumed.items()):
        yield f"{listed(labels)} {why}."


def failed_calls(trials: Sequence[TrialResult]) -> Iterator[str]:
    causes = Counter(trial.this_run.failed_call for trial in trials if trial.this_run.failed_call)
    for cause, count in causes.most_common(MAX_CAUSES):
        yield f"A follow-up call failed in {counted(count, 'trial')}: {cause.rstrip('.')}."
