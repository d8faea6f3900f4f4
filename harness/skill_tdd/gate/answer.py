"""The answer: whether the skill helps, harms, or shows no effect. No verdict depends on it."""

from collections.abc import Sequence

from skill_tdd.core.results import Answer, Effect, ExamResult, Tally
from skill_tdd.core.statistics import stratified_p
from skill_tdd.core.statistics.bound import ALPHA
from skill_tdd.gate.facts import Facts, Pair
from skill_tdd.gate.rules import compared


def answer_of(facts: Facts, exam: ExamResult | None) -> Answer:
    """From the exam if there is one on this text, since the skill was written against the rest."""
    baselines = {arm.scenario: arm for arm in facts.distinct("red")}
    working, spoiled = {}, []
    for arm in facts.of("green"):
        if (baseline := baselines.get(arm.scenario)) and arm.tally.graded and baseline.tally.graded:
            working[arm.scenario] = pair = Pair(arm.tally, baseline.tally)
            if not arm.under_pressure and pair.is_spoiled:
                spoiled.append(arm.scenario)

    if exam and facts.exam.scored_results:
        scored = facts.exam.scored_results
        every = scored if facts.exam.tasks_only else (*scored, *facts.exam.task_results)
        effect, pairs = _effect(scored, every, exam.level)
        return Answer(effect, "exam", *_totals(pairs), tuple(spoiled))
    if exam:  # A failure whose recordings are stale or gone has only its totals.
        total = _as_one_pair(exam)
        effect, pairs = _effect([total], [total], exam.level)
        return Answer(effect, "exam", *_totals(pairs), tuple(spoiled))
    aimed_at = [working[arm.scenario] for arm, _ in compared(facts, "red") if arm.scenario in working]
    effect, pairs = _effect(aimed_at, list(working.values()), ALPHA)
    return Answer(effect, "working scenarios", *_totals(pairs), tuple(spoiled))


def _as_one_pair(exam: ExamResult) -> Pair:
    """The stored baseline counts an unclear trial as one that complied, which would be evidence of harm."""
    (complied, trials), (held, baselines) = exam.with_skill, exam.baseline
    unclear, unclear_baselines = exam.unclear
    return Pair(
        Tally(complied, trials - complied - unclear, unclear),
        Tally(held - unclear_baselines, baselines - held, unclear_baselines),
    )


def _effect(aimed_at: Sequence[Pair], every: Sequence[Pair], level: float) -> tuple[Effect, Sequence[Pair]]:
    """With the scenarios that it rests on. A skill helps where it is meant to, but can harm a task too."""
    if stratified_p(each.with_skill.against(each.without) for each in aimed_at) <= level:
        return "helps", aimed_at
    if stratified_p(each.without.against(each.with_skill) for each in every) <= level:
        return "harms", every
    return "no effect shown", aimed_at or every


def _totals(pairs: Sequence[Pair]) -> tuple[Tally, Tally]:
    return sum((each.with_skill for each in pairs), Tally()), sum((each.without for each in pairs), Tally())
