"""The result of a trial that stopped halfway: still an error, but with what it has cost."""

import dataclasses

from skill_tdd.data import Usage
from skill_tdd.recordings.recording import Recording
from skill_tdd.results import TrialResult
from skill_tdd.running.journal import Journal
from skill_tdd.text import counted


def with_paid_calls(error: TrialResult, journal: Journal, saved: Recording | None = None) -> TrialResult:
    """`saved` is the part of this attempt that is in the cassette already."""
    calls = [*(saved.calls if saved else ()), *journal.calls]
    parts = [error.detail]
    if journal.calls and journal.trial.arm.runs_own_tools:
        parts.append("it cannot be resumed, because the agent's own program held its conversation")
    elif journal.calls:
        parts.append(f"the next run goes on from its {counted(len(calls), 'kept call')}")
    if journal.pending:
        parts.append(f"batch {journal.pending.batch} is still to be collected")
    costs = [call.cost for call in calls]
    return dataclasses.replace(
        error,
        detail="; ".join(parts),
        usage=sum((call.reply.usage for call in calls), Usage()),
        cost=None if None in costs or not costs else sum(filter(None, costs), 0.0),
    )
