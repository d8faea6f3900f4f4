"""A trial that stopped halfway: where it goes on, and what it has cost."""

import dataclasses
from collections.abc import Iterable

from skill_tdd.core.data import Usage
from skill_tdd.core.results import TrialResult
from skill_tdd.core.text import counted
from skill_tdd.recordings.layout import journal_path
from skill_tdd.recordings.recording import Recording
from skill_tdd.running.journal import Journal
from skill_tdd.running.options import RunOptions
from skill_tdd.running.steps import step
from skill_tdd.running.store import load
from skill_tdd.trials.advance import Graded, Turn
from skill_tdd.trials.arm import Arm
from skill_tdd.trials.cut_off import conversation_had_all_room, is_given_up
from skill_tdd.trials.trial import Trial


def first_step(journal: Journal, recording: Recording | None, options: RunOptions) -> Graded | None:
    """The stored conversation's result and the questions to ask of it. None if it has to be recorded."""
    trial = journal.trial
    # Work that was begun in batches is finished under either record mode.
    if journal.holds_conversation and journal.is_batched and (journal.pending or journal.calls):
        return None
    # The gate's trials are kept, and `all` adds to them.
    records_afresh = trial.afresh or (options.record == "all" and trial.arm.experiment)
    if recording is None or not trial.matches(recording) or (records_afresh and not journal.pending):
        return None
    found = step(trial, recording)
    if isinstance(found, Turn):
        return None
    repeats = options.record == "all"  # Even what was cut off with all the room that there is.
    # An unusable reply is no outcome, so asking again is no re-roll of a failure. It is still counted.
    if found.result.problem == "reply":
        if repeats or not conversation_had_all_room(trial.arm, recording):
            return None
        return Graded(found.result)
    questions = options.wanted(found.questions)
    if not repeats:
        questions = tuple(each for each in questions if not is_given_up(trial.arm, recording, each))
    return None if records_afresh and not questions else Graded(found.result, questions)


def waits_on_batch(arms: Iterable[Arm]) -> bool:
    trials = (Trial(arm, run) for arm in arms for run in range(1, arm.runs + 1))
    return any(
        Journal(trial, load(trial)).is_batched for trial in trials if journal_path(trial.path).exists()
    )


def with_paid_calls(
    error: TrialResult,
    journal: Journal,
    saved: Recording | None = None,
    midway: tuple[Usage, float | None] | None = None,
) -> TrialResult:
    """`saved` is the part of this attempt that is in the cassette already.

    `midway` is the usage and cost of a turn that an agent's own program did not finish.
    """
    calls = [*(saved.calls if saved else ()), *journal.calls]
    parts = []
    stopped_midway = journal.calls or midway or (error.problem == "call" and not saved)
    if stopped_midway and journal.trial.arm.runs_own_tools:
        parts.append("it cannot be resumed, because the agent's own program held its conversation")
    elif journal.calls:
        parts.append(f"the next run goes on from its {counted(len(calls), 'kept call')}")
    if journal.pending:
        parts.append(f"batch {journal.pending.batch or '(id unknown)'} is still to be collected")
    paid_for = [(call.reply.usage, call.cost) for call in calls] + ([midway] if midway else [])
    costs = [cost for _, cost in paid_for]
    paid = dataclasses.replace(
        error.recording,
        usage=sum((usage for usage, _ in paid_for), Usage()),
        cost=None if None in costs or not costs else sum(filter(None, costs), 0.0),
    )
    detail = "; ".join([error.detail.rstrip("."), *parts]) if parts else error.detail
    return dataclasses.replace(error, detail=detail, recording=paid)
