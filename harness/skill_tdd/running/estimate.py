"""How many calls a recording will make, and about what they will cost."""

import functools
import json
from collections.abc import Iterable
from dataclasses import dataclass, field

from skill_tdd.config.model import Agent
from skill_tdd.data import Usage
from skill_tdd.errors import InputError
from skill_tdd.providers.anthropic.request import hides_remarks
from skill_tdd.providers.prices import cost_of, price_of
from skill_tdd.running.earlier import Earlier
from skill_tdd.running.options import RunOptions
from skill_tdd.running.steps import reusable_step, step
from skill_tdd.running.store import load, locate
from skill_tdd.statistics import Sequential
from skill_tdd.text import counted, estimate_tokens
from skill_tdd.trials.arm import CALLS_IN_A_TASK, Arm
from skill_tdd.trials.questions import READING, Question
from skill_tdd.trials.users import SimulatedUser

# Guesses, for when nothing is recorded yet. A budget is charged what calls really cost.
REPLY_TOKENS = 150
THINKING_REPLY_TOKENS = 1000
READING_TOKENS = 200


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
    added_readings: int = 0
    """Those of `calls` that read a conversation which is already recorded."""
    possible_readings: "Estimate | None" = None
    """Further calls, which depend on what the agent replies."""
    earlier: Earlier = field(default_factory=Earlier, repr=False, compare=False)

    def __str__(self) -> str:
        if not self.calls:
            return "nothing to record: 0 calls"
        calls = f"{'' if self.exact else 'about '}{counted(self.calls, 'call')}"
        text = f"{counted(self.trials, 'trial')} to record: {calls}, cost {self._cost}"
        if self.added_readings:
            text += f"; that adds {counted(self.added_readings, 'reading')} to conversations that are kept"
        if more := self.possible_readings:
            text += f"; up to {more.calls:,} more for reading replies that are not plain, cost {more._cost}"
        return text

    @property
    def _cost(self) -> str:
        if self.unpriced:
            return f"unknown (no price for {', '.join(sorted(self.unpriced))})"
        return f"about ${self.cost:,.{2 if self.cost >= 0.1 or not self.cost else 4}f}"

    def add(self, arm: Arm, agent_name: str, calls: int, tokens: int, *, in_turn: bool = False) -> None:
        if not calls:
            return
        agent = arm.skill.project.agent(agent_name)
        guess = THINKING_REPLY_TOKENS if _thinks(agent) else REPLY_TOKENS
        reply = min(self.earlier.reply_tokens(arm, agent_name, in_turn=in_turn) or guess, agent.max_tokens)
        # Each call sends again all that came before it: replies, and tools' results of about the usual size.
        resent = (reply + REPLY_TOKENS) * calls * (calls - 1) // 2
        self.add_usage(arm, agent_name, calls, Usage(calls * tokens + resent, calls * reply))

    def add_usage(self, arm: Arm, agent_name: str, calls: int, usage: Usage) -> None:
        cost = cost_of(price_of(arm.skill.project.agent(agent_name)), usage)
        self.calls += calls
        self.cost += cost or 0.0
        if cost is None:
            self.unpriced.add(agent_name)


def estimate(arms: Iterable[Arm], options: RunOptions) -> Estimate:
    total = Estimate()
    readings = Estimate(earlier=total.earlier)
    for arm in arms:
        if arm.lacks_skill or arm.foregone:
            continue
        tokens = estimate_tokens(json.dumps(arm.request(1)))
        calls = arm.expected_calls()
        as_before = functools.cache(functools.partial(total.earlier.conversation, arm, tokens))
        # With a rate to assure, as many runs as a skill that always holds would need.
        runs = max([arm.runs, *(_perfect_runs(rate) for rate in arm.assure)])
        for run in range(1, runs + 1):
            unanswered = None if options.record == "all" else _unanswered(arm, run, options)
            if unanswered is None:
                if before := as_before():
                    total.add_usage(arm, arm.agent_name, *before)
                else:
                    total.add(arm, arm.agent_name, calls, tokens, in_turn=True)
                for _ in range(arm.expected_subagents()):
                    total.add(arm, arm.agent_name, CALLS_IN_A_TASK, tokens, in_turn=True)
                if isinstance(user := arm.user, SimulatedUser):
                    briefing = estimate_tokens(user.briefing + arm.opening(run))
                    total.add(arm, user.agent_name, user.last_turn, briefing)
                questions, may_be_more = arm.expected_questions()
                for _ in range(arm.possible_readings()):
                    readings.add(arm, arm.judge_name, 1, READING_TOKENS + REPLY_TOKENS)
                total.exact &= calls == 1 and not arm.assure and not may_be_more
                if not total.arms or total.arms[-1] is not arm:
                    total.arms.append(arm)
            elif unanswered:
                questions = [question.agent_name for question in unanswered]
                total.added_readings += sum(question.purpose == READING for question in unanswered)
            else:
                continue
            total.trials += 1
            for name in questions:
                total.add(arm, name, 1, tokens + calls * REPLY_TOKENS)
    total.possible_readings = readings if readings.calls else None
    return total


def _thinks(agent: Agent) -> bool:
    if agent.thinking:
        return agent.thinking not in ("disabled", "between_tools")
    return hides_remarks(agent.model) or agent.effort not in (None, "none")


def _perfect_runs(rate: float) -> int:
    test = Sequential(rate)
    held: list[bool] = []
    while test.decide(held).state == "open":
        held += [True] * test.needs(held)
    return len(held)


def _unanswered(arm: Arm, run: int, options: RunOptions) -> list[Question] | None:
    """The questions that are still to be asked; None when the conversation itself is needed."""
    try:
        trial = locate(arm, run)
        recording = load(trial)
    except InputError:
        return []  # A corrupt cassette is reported, not replaced.
    found: object = reusable_step(trial, recording, options)
    if found is None:
        return None
    questions: dict[str, Question] = {}
    while isinstance(found, Question):
        questions[found.digest] = found
        found = step(trial, recording, (*options.skipped_questions, *questions))
    return list(questions.values())
