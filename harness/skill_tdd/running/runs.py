"""Which runs an arm has, which count though their recordings are gone, and which are still to be made."""

from collections.abc import Sequence

from skill_tdd.core.results import TrialResult
from skill_tdd.core.statistics import Sequential
from skill_tdd.core.statistics.holding import Run, follow_ups, in_order
from skill_tdd.project.history import History, Try
from skill_tdd.trials.arm import Arm
from skill_tdd.trials.scenario_arm import ScenarioArm
from skill_tdd.trials.texts import arm_keys


def lost_runs(arm: Arm, results: Sequence[TrialResult]) -> list[Run]:
    """Earlier runs of this text, scenario and model, whose cassettes were deleted or replaced."""
    if arm.history is None or not isinstance(arm, ScenarioArm) or arm.lacks_skill:
        return []
    if not arm.history.tries:
        # A project from before the history has only the counts in its cassettes.
        return [Run(each.run, False) for each in results for _ in range(each.recording.failed_rerolls)]
    present = {each.recording.id for each in results}
    served_by = {model for each in results for model in each.recording.served_by}
    lost = []
    for each in _tries(arm, arm.history, present):
        if each.id not in present and each.held is not None and _is_by(arm, each, served_by):
            lost.append(Run(each.run, each.held))
    return lost


def _tries(arm: ScenarioArm, history: History, present: set[str]) -> list[Try]:
    found = []
    for key in sorted(arm_keys(arm)):
        for each in history.by_key.get(key, ()):
            # A copy of a scenario has the same key, and runs of its own.
            if each.label == arm.label or each.label not in arm.skill.labels:
                found.append(each)
    # Older entries have no key. Their failures are known by the request of a run that is still here.
    requests = {history.tries[name].request for name in present if name in history.tries}
    for request in sorted(requests):
        found += [
            each for each in history.by_key.get(request, ()) if not each.held and each.phase == arm.phase
        ]
    return found


def _is_by(arm: Arm, earlier: Try, served_by: set[str]) -> bool:
    if earlier.agent != arm.agent_name and earlier.agent in arm.skill.settings.agent:
        return False  # Agents are never pooled.
    if earlier.served_by and served_by:
        return not served_by.isdisjoint(earlier.served_by)
    return earlier.model == arm.agent.model


def next_runs(arm: Arm, results: Sequence[TrialResult], *, follow_up: bool) -> range:
    """The fewest runs that could settle the arm. They depend on outcomes alone, not on timing."""
    by_rule = follow_up and arm.history is not None and arm.skill.settings.assure is None
    if not (by_rule or arm.assure) or not all(each.is_graded for each in results):
        return range(0)
    recorded = [Run(each.run, each.outcome == "complied") for each in results]
    runs = in_order(lost_runs(arm, results), recorded)
    more = follow_ups(runs) if by_rule else 0
    for rate in arm.assure:
        more = max(more, Sequential(rate).needs([run.complied for run in runs]))
    return range(runs[-1].number + 1, runs[-1].number + 1 + more)


def next_round(arm: Arm, results: Sequence[TrialResult], *, follow_up: bool) -> range:
    """Those to record at once. Runs after a third failure are wasted, so a poor arm gets few."""
    runs = next_runs(arm, results, follow_up=follow_up)
    complied = sum(each.outcome == "complied" for each in results)
    return runs if arm.assure else runs[: max(complied, 1)]
