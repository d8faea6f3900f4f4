"""One attempt at an exam: its trials, and how it stands."""

import dataclasses
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from skill_tdd.core.data import Outcome
from skill_tdd.core.results import ExamResult, Tally, TrialResult
from skill_tdd.core.statistics.bound import attempt_level, lower_bound
from skill_tdd.evaluation.counts import policy_of
from skill_tdd.evaluation.exam import Exam
from skill_tdd.evaluation.past_attempts import answered, failure_of, failures_before
from skill_tdd.gate.exam import TASK_FOLLOW_UPS, exam_result, is_large_enough
from skill_tdd.gate.facts import ExamCounts, Pair
from skill_tdd.project.history import AttemptEnded, AttemptStarted
from skill_tdd.project.scenarios.load import scenario_files
from skill_tdd.running.engine import Engine
from skill_tdd.trials.scenario_arm import ScenarioArm

Results = Mapping[ScenarioArm, Sequence[TrialResult]]


@dataclass(frozen=True)
class Attempt:
    """An agent's attempt at the present exam. With no `start`, it is the one still to be made."""

    exam: Exam
    start: AttemptStarted | None = None
    results: Results = field(default_factory=dict)
    """Empty for a failure whose recordings are gone, or whose sealed scenarios have changed."""
    lost_one: bool = False
    """Whether the latest attempt is void because a graded trial's cassette is gone."""

    @property
    def trials(self) -> list[TrialResult]:
        return [trial for trials in self.results.values() for trial in trials]

    @cached_property
    def earlier_failures(self) -> list[AttemptStarted]:
        return failures_before(self.exam.history, self.start)

    @cached_property
    def counts(self) -> ExamCounts:
        history, failures, start = self.exam.history, self.earlier_failures, self.start
        counts = dataclasses.replace(
            _size(self.exam),
            attempt=len(failures) + 1,
            next_attempt=len(failures_before(history, None)) + 1,
            last_was_abandoned=bool(failures) and failures[-1].id not in history.ended,
        )
        if self.lost_one:
            return dataclasses.replace(counts, state="lost")
        if start is None:
            return dataclasses.replace(counts, state="outdated" if answered(history) else "not run")

        counts = dataclasses.replace(counts, min_compliance=start.min_compliance)
        if ended := failure_of(start, history):
            stored = self._as_stored(start, ended, counts.attempt)
            counts = dataclasses.replace(counts, state="finished", stored_failure=stored)
        graded = [trial for trial in self.trials if trial.is_graded]
        tally = Tally.of(graded) + Tally(error=len(self.trials) - len(graded))
        if ended and (tally.error or not graded):
            return counts
        if tally.error:
            unread = sum(map(_waits_for_judge, self.trials))
            return dataclasses.replace(
                counts, state="unfinished", trials=tally, unread=unread, next_attempt=counts.attempt
            )
        scored, tasks = self._pairs(start)
        return dataclasses.replace(
            counts, state="finished", trials=tally, scored_results=scored, task_results=tasks
        )

    @property
    def result(self) -> ExamResult | None:
        return exam_result(self.counts, policy_of(self.exam.plan, self.exam.agent))

    @property
    def could_pass(self) -> bool:
        """With the best answers that the judge could still give."""
        at_best = self._assuming(green="complied", red="violated").result
        return at_best is not None and at_best.passed

    def without_waiting_in_vain(self) -> "Attempt":
        """A weak judge may never answer validly. If no answer could save the attempt, it ends without."""
        ungraded = [trial for trial in self.trials if not trial.is_graded]
        if ungraded and all(map(_has_invalid_answer, ungraded)) and not self.could_pass:
            return self._assuming(green="unclear", red="unclear")
        return self

    def _assuming(self, green: Outcome, red: Outcome) -> "Attempt":
        """With these outcomes for the trials that wait for the judge."""
        results = {}
        for arm, trials in self.results.items():
            outcome = green if arm.phase == "green" else red
            results[arm] = [_graded_as(outcome, t) if _waits_for_judge(t) else t for t in trials]
        return dataclasses.replace(self, results=results)

    def _pairs(self, start: AttemptStarted) -> tuple[tuple[Pair, ...], tuple[Pair, ...]]:
        """The scenarios that the bound rests on, and the tasks. Added runs count only for spoiling."""
        trials = {(arm.name, arm.phase): found for arm, found in self.results.items()}
        scored, tasks = [], []
        for scenario in self.exam.scenarios.values():
            green, red = trials[scenario.name, "green"], trials[scenario.name, "red"]
            if scenario.fields.kind == "task":
                tasks.append(Pair(Tally.of(green), Tally.of(red)))
            if scenario.fields.kind != "task" or self.exam.plan.skill.tasks_only:
                scored.append(Pair(Tally.of(green[: start.runs]), Tally.of(red[: start.runs])))
        return tuple(scored), tuple(tasks)

    def _as_stored(self, start: AttemptStarted, ended: AttemptEnded, number: int) -> ExamResult:
        skill, level = self.exam.plan.skill, attempt_level(number)
        complied, trials = ended.with_skill
        scenarios = trials // start.runs
        least = skill.settings.min_compliance if start.min_compliance is None else start.min_compliance
        return ExamResult(
            sitting=number,
            passed=False,
            lower_bound=lower_bound(complied / trials, scenarios, start.runs, level),
            level=level,
            scenarios=scenarios,
            with_skill=ended.with_skill,
            baseline=ended.baseline,
            p=ended.p,
            tasks=len(start.situations) - scenarios or scenarios,  # In a skill of tasks, all are scored.
            tasks_with_skill=ended.tasks,
            spoiled_tasks=ended.spoiled,
            min_compliance=least,
            unclear=ended.unclear,
        )


def _waits_for_judge(trial: TrialResult) -> bool:
    return trial.lacks_answer or trial.this_run.waits_for_judge


def _has_invalid_answer(trial: TrialResult) -> bool:
    return trial.unread or trial.problem == "judge"


def _graded_as(outcome: Outcome, trial: TrialResult) -> TrialResult:
    return dataclasses.replace(trial, outcome=outcome, problem=None, unread=False)


def _size(exam: Exam) -> ExamCounts:
    skill = exam.plan.skill
    kinds = [scenario.fields.kind for scenario in exam.scenarios.values()]
    return ExamCounts(
        pressure=kinds.count("pressure"),
        tasks=kinds.count("task"),
        tasks_only=skill.tasks_only,
        runs=skill.settings.exam_runs,
        drafts=len(scenario_files(skill.scenarios_dir)) - len(skill.all_scenarios),
        acting=sum(not scenario.fields.options for scenario in exam.scenarios.values()),
    )


def replay_attempt(exam: Exam, start: AttemptStarted | None, engine: Engine) -> Attempt:
    attempt = Attempt(exam)
    if start and is_large_enough(_size(exam)) and exam.is_still_that_of(start):
        results = run_arms(exam, start, lambda arms: list(map(engine.replay, arms)))
        attempt = with_results(exam, start, results)
    if start and not attempt.start and failure_of(start, exam.history):
        return Attempt(exam, start)
    return attempt


def run_arms(
    exam: Exam, start: AttemptStarted, run: Callable[[list[ScenarioArm]], list[list[TrialResult]]]
) -> Results:
    """A task that fails with the skill gets more runs in both arms, except in an older release's attempt."""
    arms = exam.arms(start)
    results = dict(zip(arms, run(arms), strict=True))
    if start.min_compliance is None:
        return results
    doubted = set()
    for arm, trials in results.items():
        if arm.phase == "green" and not arm.under_pressure:
            at_worst = Tally.of(_graded_as("unclear", t) if _has_invalid_answer(t) else t for t in trials)
            if at_worst.mostly_failed or arm.slot(arm.runs + 1).exists():
                doubted.add(arm.name)
    longer = [
        dataclasses.replace(arm, runs=arm.runs + TASK_FOLLOW_UPS) for arm in arms if arm.name in doubted
    ]
    settled = {arm: trials for arm, trials in results.items() if arm.name not in doubted}
    return settled | dict(zip(longer, run(longer), strict=True))


def with_results(exam: Exam, start: AttemptStarted, results: Results) -> Attempt:
    attempt = Attempt(exam, start, results)
    if any(trial.problem == "corrupt" for trial in attempt.trials):
        return attempt
    # Recording a graded trial again would be a re-roll.
    graded = {t.id for t in exam.history.tries.values() if t.sitting == start.id and t.held is not None}
    present = {trial.recording.id for trial in attempt.trials}
    borrowed = [arm for arm in results if arm.phase == "red" and arm.situation_key in start.baselines]
    if graded <= present and all(
        results[arm][0].problem != "stale" and arm.slot(1).exists() for arm in borrowed
    ):
        return attempt.without_waiting_in_vain()
    return Attempt(exam, lost_one=True)
