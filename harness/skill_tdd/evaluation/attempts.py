"""Making attempts at an exam. This file alone writes their start and end to the history."""

import os
from collections.abc import Iterable
from datetime import UTC, datetime

from skill_tdd.core.errors import RunStopped
from skill_tdd.core.files.locks import file_lock
from skill_tdd.evaluation.attempt import Attempt, replay_attempt, run_arms, with_results
from skill_tdd.evaluation.counts import policy_of
from skill_tdd.evaluation.exam import Exam, exam_for
from skill_tdd.evaluation.past_attempts import latest
from skill_tdd.evaluation.quoting import without_quotes
from skill_tdd.gate.exam import can_be_passed, is_large_enough, mark, power_warning
from skill_tdd.project.history import (
    FOLDER,
    AttemptEnded,
    AttemptStalled,
    AttemptStarted,
    History,
    load_history,
)
from skill_tdd.running.engine import Engine
from skill_tdd.running.unfinished import waits_on_batch
from skill_tdd.trials.plan import Plan
from skill_tdd.trials.scenario_arm import ScenarioArm
from skill_tdd.trials.wording import newest

_MOST_MERGED = 50


def _attempt_to_make(exam: Exam, engine: Engine) -> Attempt:
    """The attempt in hand. Only after a pass does `all` start another, once no batch is due."""
    start = latest(exam)
    # An attempt that waits on a batch comes first, though it has no reply yet.
    for each in exam.history.started.values():
        if (
            each.id not in exam.history.ended
            and exam.is_still_that_of(each)
            and waits_on_batch(exam.arms(each))
        ):
            start = each
    attempt = replay_attempt(exam, start, engine)
    if engine.options.record == "all" and start and start.id in exam.history.ended:
        result = attempt.result
        if result and result.passed:
            return Attempt(exam)
    return attempt


def _can_go_on(attempt: Attempt) -> bool:
    counts, exam = attempt.counts, attempt.exam
    if not is_large_enough(counts) or counts.stored_failure:
        return False
    # A hopeless attempt would cost money, and then hold this text for good.
    return bool(attempt.start) or can_be_passed(counts, counts.attempt, policy_of(exam.plan, exam.agent))


def forecast(plans: Iterable[Plan], engine: Engine) -> tuple[list[ScenarioArm], list[str]]:
    """The arms of the attempts that these plans would make, and warnings about those that are due."""
    arms, warnings = [], []
    for plan in plans:
        history = load_history(plan.skill.scenarios_dir)
        for agent in plan.agents:
            attempt = _attempt_to_make(exam_for(plan, agent, history), engine)
            if _can_go_on(attempt):
                arms += list(attempt.results) or attempt.exam.arms(_new_start(attempt.exam, history))
            warning = power_warning(attempt.counts, policy_of(plan, agent))
            if warning and attempt.counts.state != "finished":
                warnings.append(f"{plan.skill.name}: {warning}")
    return arms, list(dict.fromkeys(warnings))


def make_attempt(plan: Plan, agent: str, engine: Engine) -> None:
    skill = plan.skill
    engine.history.write(skill)
    # Two commands at once share one attempt.
    with file_lock(skill.scenarios_dir / FOLDER / "sitting"):
        history = load_history(skill.scenarios_dir)
        attempt = _attempt_to_make(exam_for(plan, agent, history), engine)
        if not _can_go_on(attempt):
            return
        start = attempt.start or _new_start(attempt.exam, history)
        engine.prepare(attempt.exam.arms(start))
        if attempt.start is None:
            engine.history.write(skill, start)
    try:
        results = run_arms(attempt.exam, start, engine.run)
    except RunStopped as stopped:
        raise RunStopped(without_quotes(str(stopped), skill.sealed_scenarios)) from None
    exam = exam_for(plan, agent, load_history(skill.scenarios_dir))
    attempt = with_results(exam, start, results)
    if start.id not in exam.history.ended and (entry := _end(start, attempt) or _stall(start, attempt)):
        engine.history.write(skill, entry)


def _new_start(exam: Exam, whole_history: History) -> AttemptStarted:
    version, skill = newest().version, exam.plan.skill
    return AttemptStarted(
        id=os.urandom(6).hex(),
        at=datetime.now(UTC).isoformat(timespec="seconds"),
        agent=exam.agent,
        model=skill.project.agent(exam.agent).model,
        paper=exam.digest(version),
        situations=tuple(exam.scenarios),
        runs=skill.settings.exam_runs,
        wording=version,
        after=tuple(whole_history.started),
        min_compliance=skill.settings.min_compliance,
        review=skill.settings.review,
        grading=exam.grading,
        texts=exam.texts(version),
        baselines=exam.baselines(),
    )


def _end(start: AttemptStarted, attempt: Attempt) -> AttemptEnded | None:
    counts, result = attempt.counts, attempt.result
    if result is None:
        return None
    passes_until = None
    if result.passed:
        for number in range(counts.attempt + 1, counts.attempt + _MOST_MERGED):
            if not mark(counts.scored_results, counts.task_results, number, result.min_compliance).passed:
                passes_until = number - 1
                break
    return AttemptEnded(
        id=start.id,
        passed=result.passed,
        with_skill=result.with_skill,
        baseline=result.baseline,
        tasks=result.tasks_with_skill,
        passes_until=passes_until,
        p=result.p,
        spoiled=result.spoiled_tasks,
        unclear=result.unclear,
        meanwhile=tuple(each.id for each in attempt.exam.history.oldest_first if start.id in each.after),
    )


def _stall(start: AttemptStarted, attempt: Attempt) -> AttemptStalled | None:
    """If answers from the judge are all that it lacks: whether the best ones would let it pass."""
    counts = attempt.counts
    if counts.state != "unfinished" or counts.unread < counts.trials.error:
        return None
    return AttemptStalled(id=start.id, could_pass=attempt.could_pass)
