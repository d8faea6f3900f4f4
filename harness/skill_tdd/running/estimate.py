"""How many calls a recording will make, and about what they will cost."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field

from skill_tdd.data import Usage
from skill_tdd.errors import InputError
from skill_tdd.providers.prices import cost_of, price_of
from skill_tdd.running.options import RunOptions
from skill_tdd.running.steps import reusable_step, step
from skill_tdd.running.store import load, locate
from skill_tdd.statistics import Sequential
from skill_tdd.text import counted, estimate_tokens
from skill_tdd.trials.arm import Arm
from skill_tdd.trials.questions import Question

# A guess. A budget is charged what calls really cost.
REPLY_TOKENS = 150


@dataclass
class Estimate:
    trials: int = 0
    calls: int = 0
    exact: bool = True
    cost: float = 0.0
    unpriced: set[str] = field(default_factory=set)
    """Agents whose price is not known."""
    arms: list[Arm] = field(default_factory=list)
    """Those with a conversation to record."""

    def __str__(self) -> str:
        if not self.calls:
            return "nothing to record: 0 calls"
        cost = f"about ${self.cost:,.{2 if self.cost >= 0.1 or not self.cost else 4}f}"
        if self.unpriced:
            cost = f"unknown (no price for {', '.join(sorted(self.unpriced))})"
        calls = f"{'' if self.exact else 'about '}{counted(self.calls, 'call')}"
        return f"{counted(self.trials, 'trial')} to record: {calls}, cost {cost}"

    def add(self, arm: Arm, agent_name: str, calls: int, tokens: int) -> None:
        if not calls:
            return
        agent = arm.skill.project.agent(agent_name)
        reply = min(REPLY_TOKENS, agent.max_tokens)
        # Each call sends again all that came before it.
        usage = Usage(calls * tokens + reply * calls * (calls - 1), calls * reply)
        cost = cost_of(price_of(agent), usage)
        self.calls += calls
        self.cost += cost or 0.0
        if cost is None:
            self.unpriced.add(agent_name)


def estimate(arms: Iterable[Arm], options: RunOptions) -> Estimate:
    total = Estimate()
    for arm in arms:
        if arm.lacks_skill:
            continue
        tokens = estimate_tokens(json.dumps(arm.request(1)))
        calls = arm.expected_calls()
        # With a rate to assure, as many runs as a skill that always holds would need.
        runs = max([arm.runs, *(_perfect_runs(rate) for rate in arm.assure)])
        for run in range(1, runs + 1):
            questions = None if options.record == "all" else _unanswered(arm, run, options)
            if questions is None:
                total.add(arm, arm.agent_name, calls, tokens)
                questions, may_be_more = arm.expected_questions()
                total.exact &= calls == 1 and not arm.assure and not may_be_more
                if not total.arms or total.arms[-1] is not arm:
                    total.arms.append(arm)
            elif not questions:
                continue
            total.trials += 1
            for name in questions:
                total.add(arm, name, 1, tokens + calls * REPLY_TOKENS)
    return total


def _perfect_runs(rate: float) -> int:
    test = Sequential(rate)
    held: list[bool] = []
    while test.decide(held).state == "open":
        held += [True] * test.needs(held)
    return len(held)


def _unanswered(arm: Arm, run: int, options: RunOptions) -> list[str] | None:
    """The agents that still have a question to answer; None when the conversation itself is needed."""
    try:
        trial = locate(arm, run)
        recording = load(trial)
    except InputError:
        return []  # A corrupt cassette is reported, not replaced.
    found: object = reusable_step(trial, recording, options)
    if found is None:
        return None
    agents: dict[str, str] = {}
    while isinstance(found, Question):
        agents[found.digest] = found.agent_name
        found = step(trial, recording, (*options.skipped_questions, *agents))
    return list(agents.values())
