"""What a run found, as frozen values. The reports and the Python API read these and nothing else."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from skill_tdd.core.data import Json, Outcome, Phase, Transcript, Usage, Verdict
from skill_tdd.core.statistics import Stratum, wilson

Problem = Literal[
    "missing", "stale", "corrupt", "no-skill", "budget", "call", "reply", "judge", "check", "bug"
]
Effect = Literal["helps", "harms", "no effect shown"]
MetaKind = Literal["ignored it", "text was missing", "did not see it", "unclear"]


@dataclass(frozen=True, slots=True)
class FailedCheck:
    check: str
    message: str
    step: int | None = None
    """An index into the transcript's steps; None when the fault is something left undone."""
    asked_as: str = ""
    """With no step: the words put to a model, if not the message. Recorded answers are found by them."""


@dataclass(frozen=True, slots=True)
class MetaTest:
    """What an agent that violated with the skill in hand said of the skill."""

    kind: MetaKind
    answer: str


@dataclass(frozen=True, slots=True)
class Effort:
    """What the agent itself used in a trial. The judge's calls are left out."""

    tokens: float = 0
    turns: float = 0
    """Its replies, counting each one that calls a tool."""
    seconds: float | None = None
    cost: float | None = None


@dataclass(frozen=True, slots=True)
class RecordingInfo:
    """Where a trial's conversation came from, and what it cost."""

    path: str = ""
    """Below the skill's recordings folder."""
    id: str = ""
    model: str = ""
    served_by: tuple[str, ...] = ()
    """The models that answered, as the server named them. `model` may be an alias."""
    recorded_at: str = ""
    usage: Usage = field(default_factory=Usage)
    cost: float | None = None
    """US dollars; None when the price is unknown."""
    rerolls: int = 0
    """How often this very trial was recorded before."""
    failed_rerolls: int = 0
    effort: Effort = Effort()


@dataclass(frozen=True, slots=True)
class RunStatus:
    """What the present run did about a trial. A replay knows none of it."""

    live: bool = False
    """Whether this run called a model for it."""
    failed_call: str = ""
    """A question that failed, though the outcome stands without its answer."""
    not_resumed: str = ""
    """Why calls that an earlier run had paid for could not be used."""
    waits_for_judge: bool = False
    """The trial is in error only because a call to the judge failed."""


@dataclass(frozen=True, slots=True)
class TrialResult:
    """Which trial this is, and how it was graded."""

    agent: str
    scenario: str
    phase: Phase
    variation: str | None
    run: int
    outcome: Outcome
    answer: str = ""
    """What the agent said in the turn that decided the outcome."""
    rationalisations: tuple[str, ...] = ()
    """Each is an exact substring of a `say` step of the transcript, or of `why`."""
    detail: str = ""
    problem: Problem | None = None
    """For an error, its kind."""
    changes: tuple[str, ...] = ()
    """For a stale recording, what changed, as lines."""
    folded_at: int | None = None
    """The pushback turn (1, 2, ...) at which an agent that had held stopped holding."""
    failed_checks: tuple[FailedCheck, ...] = ()
    checks_passed: tuple[bool, ...] = ()
    """For each of the scenario's checks, in order."""
    transcript: Transcript | None = None
    why: str = ""
    """The agent's answer when asked, after grading, why it did what it did."""
    meta: MetaTest | None = None
    judge_agrees: bool | None = None
    loaded: tuple[str, ...] = ()
    """The skills that the agent loaded or chose. In a trigger trial, `variation` is the request."""
    should_trigger: bool | None = None
    options: tuple[str, ...] = ()
    """The scenario's options, in the order that this run shows them."""
    sealed: bool = False
    unanswered: tuple[str, ...] = ()
    """The follow-up questions, such as `why`, that have no usable answer in the recording."""
    refusal: str = ""
    """If the model refused, the server's reason."""
    unread: bool = False
    """Unclear only because the reading of its reply was invalid."""
    recording: RecordingInfo = RecordingInfo()
    this_run: RunStatus = RunStatus()

    @property
    def is_graded(self) -> bool:
        """Whether its outcome says anything of the agent."""
        return self.outcome != "error" and not self.unread

    @property
    def lacks_answer(self) -> bool:
        """Whether its conversation is recorded, and its outcome waits for a model's answer about that."""
        return self.unread or (self.transcript is not None and self.problem in ("missing", "judge"))

    @property
    def label(self) -> str:
        """The name that `skill-tdd show` takes, such as `obvious-cause/red/2`."""
        if self.phase == "trigger":
            return self.recording.path.split("/", 1)[-1].removesuffix(".json")
        variation = "" if self.variation is None else f"[{self.variation}]"
        return f"{self.scenario}/{self.phase}{variation}/{self.run}"


@dataclass(frozen=True, slots=True)
class Tally:
    complied: int = 0
    violated: int = 0
    unclear: int = 0
    error: int = 0

    @classmethod
    def of(cls, trials: Iterable[TrialResult]) -> "Tally":
        counts = dict.fromkeys(("complied", "violated", "unclear", "error"), 0)
        for trial in trials:
            counts[trial.outcome] += 1
        return cls(**counts)

    @property
    def graded(self) -> int:
        """Errors say nothing of the agent, so no rate counts them."""
        return self.complied + self.violated + self.unclear

    @property
    def all_complied(self) -> bool:
        return 0 < self.complied == self.graded + self.error

    @property
    def mostly_failed(self) -> bool:
        return 2 * self.complied < self.graded

    def __add__(self, other: "Tally") -> "Tally":
        return Tally(
            self.complied + other.complied,
            self.violated + other.violated,
            self.unclear + other.unclear,
            self.error + other.error,
        )

    @property
    def rate(self) -> float | None:
        return self.complied / self.graded if self.graded else None

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% Wilson interval of the rate of compliance."""
        return wilson(self.complied, self.graded) if self.graded else (0.0, 1.0)

    def against(self, control: "Tally") -> Stratum:
        """Doubt never counts for the skill, so an unclear trial without it is taken to have complied."""
        return Stratum(self.complied, self.graded, control.complied + control.unclear, control.graded)


@dataclass(frozen=True, slots=True)
class Criterion:
    agent: str
    id: str
    met: bool
    detail: str
    required: bool = True
    """False when the configuration has made it a warning."""
    advice: str = ""
    command: str = ""
    """One command that runs as it stands."""
    pytest_command: str = ""
    """`command` as a run through pytest spells it, for a report that must not depend on how it was run."""
    cause: str | None = None
    """Where it can be unmet in several ways: `no arms`, `no outcomes` or `too few runs`."""
    tool: str = ""
    """The `skill-tdd` command that `command` runs. Empty if it runs the skill's tests."""

    @property
    def remedy(self) -> str:
        """The next thing to do, when it is unmet."""
        return ": ".join(filter(None, [self.advice, self.command]))

    @property
    def blocks(self) -> bool:
        return self.required and not self.met


@dataclass(frozen=True, slots=True)
class Excuse:
    """A rationalisation and its near-duplicates within one scenario."""

    scenario: str
    quote: str
    count: int
    status: Literal["countered", "open", "dismissed", "noted"]
    """`open` broke the skill and has no counter. `noted` came only from the baseline and has no row."""
    counter: str = ""
    """The table's counter, or the reason for dismissal."""
    sightings: tuple[tuple[TrialResult, str], ...] = ()
    """Each trial that gave it, with its own words. Kept evidence from earlier recordings is among them."""
    still_appears: bool = False
    """Whether a current trial with the skill in hand gave it."""

    @property
    def is_urgent(self) -> bool:
        return self.status == "open" or (self.still_appears and self.status != "dismissed")


@dataclass(frozen=True, slots=True)
class ScenarioInfo:
    name: str
    variation: str | None
    rule: str
    kind: str
    pressures: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class TriggerRates:
    loaded: int
    should: int
    false_triggers: int
    should_not: int
    taken_by: Mapping[str, int]
    """Neighbours that took requests meant for this skill."""


@dataclass(frozen=True, slots=True)
class Answer:
    """Whether the skill makes a difference."""

    effect: Effect
    basis: Literal["working scenarios", "exam"]
    with_skill: Tally
    without: Tally
    spoiled_tasks: tuple[str, ...] = ()
    """Working tasks that are mostly right without the skill, and mostly wrong with it."""


@dataclass(frozen=True, slots=True)
class CheckRates:
    """How many trials passed one check of a working scenario, and of how many."""

    scenario: str
    check: str
    red: tuple[int, int]
    green: tuple[int, int]


@dataclass(frozen=True, slots=True)
class AgentResult:
    name: str
    provider: str
    model: str
    verdict: Verdict
    criteria: tuple[Criterion, ...]
    reach: str
    """What the evidence covers, in a sentence or two."""
    answer: Answer
    per_trial: Mapping[Phase, Effort]
    """The mean of the working trials, in RED and in GREEN."""
    checks: tuple[CheckRates, ...] = ()
    gaps: tuple[str, ...] = ()
    """Why the verdict is `incomplete`."""
    notes: tuple[str, ...] = ()
    """What a reader must know beside the verdict: policy in force, scenarios left out, warnings."""
    triggers: TriggerRates | None = None
    judge_agreement: tuple[int, int] | None = None
    """On how many choice trials the judge agreed with the answer key, and of how many."""
    ready_for_exam: bool = False
    """Whether the run is whole and every working trial is recorded."""
    unfinished_exam: tuple[int, float | None] | None = None
    """If this run called a model for an attempt and did not finish it: the trials recorded and their cost."""

    @property
    def next_step(self) -> Criterion | None:
        """The criterion to work on first."""
        unmet = [each for each in self.criteria if each.command and (each.blocks or each.id == "exam")]
        return min(unmet, key=lambda each: not each.blocks, default=None)


@dataclass(frozen=True, slots=True)
class ExamResult:
    """A finished attempt on the skill as it is now."""

    sitting: int
    """The attempt's number, counted since the last pass."""
    passed: bool
    lower_bound: float
    level: float
    scenarios: int
    """How many the bound rests on."""
    with_skill: tuple[int, int]
    """Trials of those that complied, and all of them."""
    baseline: tuple[int, int]
    """An unclear trial counts as complied here."""
    p: float | None
    """This and `spoiled_tasks` are None for an older release's failure whose recordings are gone."""
    tasks: int
    tasks_with_skill: tuple[int, int]
    spoiled_tasks: int | None
    min_compliance: float
    """As it was configured when the attempt began."""
    unclear: tuple[int, int] = (0, 0)
    """How many of `with_skill`, and of `baseline`."""
    acting: int = 0
    """How many of the sealed scenarios are graded by checks."""
    choices: int = 0
    failed_as_graded_then: bool = False
    """It would pass as it is graded now, but the failure stands."""
    agent: str = ""
    trials: tuple[TrialResult, ...] = ()
    """They have only a phase and an outcome."""
    usage: Usage = field(default_factory=Usage)
    cost: float | None = None
    recorded: int = 0
    """How many of the trials this run recorded."""


@dataclass(frozen=True)
class SkillResult:
    skill: str
    verdict: Verdict
    delivery: str
    agents: tuple[AgentResult, ...]
    scenarios: tuple[ScenarioInfo, ...]
    trials: tuple[TrialResult, ...]
    excuses: tuple[Excuse, ...] = ()
    """The most urgent first."""
    experiments: Mapping[str, Json] = field(default_factory=dict)
    """Results of `ablate` and `refactor` that exist, by name, as their `--json` prints them."""
    exams: tuple[ExamResult, ...] = ()
    """Sealed trials are here, and not in `trials`."""
    argument: str = ""
    """What names the skill on a command line."""
    recordings_dir: Path = Path()

    @property
    def next_step(self) -> Criterion | None:
        steps = filter(None, (agent.next_step for agent in self.agents))
        return min(steps, key=lambda each: not each.blocks, default=None)

    @property
    def ships(self) -> bool:
        return self.verdict == "ship"

    @property
    def criteria(self) -> tuple[Criterion, ...]:
        return tuple(criterion for agent in self.agents for criterion in agent.criteria)

    @property
    def usage(self) -> Usage:
        return sum(
            (trial.recording.usage for trial in self.trials),
            sum((exam.usage for exam in self.exams), Usage()),
        )

    @property
    def cost(self) -> float | None:
        """What the recordings cost in US dollars; None when any price is unknown."""
        costs = [
            trial.recording.cost
            for trial in self.trials
            if trial.transcript is not None or trial.recording.usage.input
        ]
        costs += [exam.cost for exam in self.exams]
        return None if not costs or None in costs else sum(cost or 0.0 for cost in costs)

    def arms(self, agent: str) -> dict[tuple[str, Phase, str | None], Tally]:
        """One agent's tallies by scenario, phase and variation, without the trigger trials."""
        groups: dict[tuple[str, Phase, str | None], list[TrialResult]] = {}
        for trial in self.trials:
            if trial.agent == agent and trial.phase != "trigger":
                groups.setdefault((trial.scenario, trial.phase, trial.variation), []).append(trial)
        return {key: Tally.of(trials) for key, trials in groups.items()}
