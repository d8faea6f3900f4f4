"""The gate's criteria, for one agent. docs/gate.md explains each."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from skill_tdd.data import Phase
from skill_tdd.gate.excuses import Traced
from skill_tdd.results import Criterion, Tally, TrialResult, TriggerRates
from skill_tdd.skills.description import description_faults, starts_with_trigger
from skill_tdd.statistics import Sequential, Stratum, pass_k, runs_to_settle, stratified_p
from skill_tdd.text import counted
from skill_tdd.trials.arm import Arm
from skill_tdd.trials.plan import Plan

MIN_SCENARIOS = 3
MIN_RUNS = 3
ALPHA = 0.05


def listed(items: Iterable[str], most: int = 5) -> str:
    names = list(items)
    return ", ".join(names[:most]) + (f" and {len(names) - most} more" if len(names) > most else "")


@dataclass(frozen=True)
class Evidence:
    """One agent's evidence. An arm that a partial run left out has no results."""

    plan: Plan
    agent: str
    results: Mapping[Arm, Sequence[TrialResult]]
    excuses: Sequence[Traced]

    def arms(self, *phases: Phase) -> list[Arm]:
        return [arm for arm in self.plan.arms if arm.agent_name == self.agent and arm.phase in phases]

    def tally(self, *arms: Arm) -> Tally:
        return Tally.of(trial for arm in arms for trial in self.results.get(arm, ()))

    def criteria(self) -> list[Criterion]:
        found = [self._red(), self._documented(), self._holds("green"), self._holds("refactor")]
        found += [self._beats("effect", "red"), self._description()]
        if self.arms("trigger"):
            found.append(self._triggers())
        if self.arms("placebo"):
            found.append(self._beats("placebo", "placebo"))
        if self.plan.assure is not None:
            met, detail = self._assured(self.arms("green", "refactor"), self.plan.assure)
            found.append(self._criterion("assure", met, detail, self._improve("green", "refactor")))
        return found

    def unmet_by(self, arm: Arm) -> list[Criterion]:
        """The criteria that one arm's item answers for, as far as that arm breaks them."""
        if arm.phase == "trigger":
            return [each for each in [self._triggers()] if each.blocks]
        verdicts = [self._assured([arm], rate) for rate in arm.assure]
        if self.plan.skill.settings.assure is None:
            tally = self.tally(arm)
            verdicts.append((tally.complied == tally.graded, "every run must comply"))
        return [self._criterion(arm.phase, False, detail, "") for met, detail in verdicts if not met]

    def _criterion(self, name: str, met: bool, detail: str, remedy: str, required: bool = True) -> Criterion:
        return Criterion(self.agent, name, met, detail, required, "" if met else remedy)

    def _first(self, arms: Sequence[Arm]) -> str | None:
        """What has to happen before these arms can say anything."""
        if any(arm.lacks_skill for arm in arms):
            return f"Write the skill, and then run: {self.plan.record_command}"
        if any(arm not in self.results for arm in arms):
            return self.plan.command()
        return self.plan.record_command if self.tally(*arms).error else None

    def _is_own(self, trial: TrialResult) -> bool:
        """Agents are never pooled, but one that is replaced leaves its evidence to the next."""
        return trial.agent == self.agent or trial.agent not in (
            *self.plan.agents,
            *self.plan.skill.settings.agent,
        )

    @cached_property
    def _pressured(self) -> list[Arm]:
        return [arm for arm in self.arms("red") if arm.under_pressure]

    @cached_property
    def _broken(self) -> dict[str, bool]:
        """The pressure scenarios whose baseline violated, and whether only kept evidence shows it."""
        kept = {t.scenario for e in self.excuses for t in e.cited if t.phase == "red" and self._is_own(t)}
        now = {arm.name: self.tally(arm).violated > 0 for arm in self._pressured}
        return {name: not violated for name, violated in now.items() if violated or name in kept}

    def _red(self) -> Criterion:
        name, total = self.plan.skill.name, counted(len(self._pressured), "pressure scenario")
        detail = f"the baseline violated in {len(self._broken)} of {total}"
        if earlier := sum(self._broken.values()):
            detail += f" ({earlier} by kept evidence from an earlier recording)"
        met = len(self._broken) >= MIN_SCENARIOS
        calm = [arm.name for arm in self._pressured if arm.name not in self._broken]
        remedy = f"Add scenarios, and then run: {self.plan.record_command}"
        if len(self._pressured) >= MIN_SCENARIOS and calm:
            remedy = f"skill-tdd vary {name} {calm[0]} --hunt --baseline --record missing"
        needed = "" if met else f"; {MIN_SCENARIOS} are needed"
        return self._criterion("red", met, detail + needed, self._first(self._pressured) or remedy)

    def _documented(self) -> Criterion:
        traced = {e.entry.scenario for e in self.excuses if e.row and any(map(self._is_own, e.cited))}
        lacking = [name for name in self._broken if name not in traced]
        detail = f"each of {counted(len(self._broken), 'scenario')} has a row traced to a verbatim quote"
        remedy = f"skill-tdd harvest {self.plan.skill.name} --write"
        if lacking:
            detail = f"no table row is traced to a quote for {listed(lacking)}"
        elif not self._broken:
            detail, remedy = "no baseline violated, so there is no excuse to trace", self._red().remedy
        return self._criterion("documented", bool(self._broken) and not lacking, detail, remedy)

    def _improve(self, *phases: Phase) -> str:
        name = self.plan.skill.name
        improve = (
            f"skill-tdd harvest {name} --write, sharpen the skill, and then run: {self.plan.record_command}"
        )
        return self._first(self.arms(*phases)) or improve

    def _holds(self, phase: Phase) -> Criterion:
        arms = self.arms(phase)
        if not arms:
            what = "variation" if phase == "refactor" else "scenario"
            remedy = f"skill-tdd {'vary' if phase == 'refactor' else 'new'} {self.plan.skill.name}"
            return self._criterion(phase, False, f"there is no {what}", remedy)
        tallies = {arm: self.tally(arm) for arm in arms}
        total = self.tally(*arms)
        if not total.graded:
            return self._criterion(phase, False, "no trial has an outcome", self._improve(phase))
        if (rate := self.plan.skill.settings.assure) is not None:
            met, detail = self._assured(arms, rate)
        else:
            short = {a: t for a, t in tallies.items() if not t.graded or t.complied < t.graded + t.error}
            met, detail = (
                not short,
                f"{total.complied} of {counted(total.graded + total.error, 'trial')} complied",
            )
            if short:
                detail += ": " + listed(
                    f"{a.label} {t.complied}/{t.graded + t.error}" for a, t in short.items()
                )
        fewest = min(tally.graded for tally in tallies.values())
        if met and phase == "green" and fewest < MIN_RUNS:
            remedy = f"Set runs = {MIN_RUNS} or more, and then run: {self.plan.record_command}"
            return self._criterion(
                phase, False, f"{counted(fewest, 'run')} a scenario; {MIN_RUNS} are needed", remedy
            )
        return self._criterion(phase, met, detail, self._improve(phase))

    def _assured(self, arms: Sequence[Arm], rate: float) -> tuple[bool, str]:
        test, unshown = Sequential(rate), []
        for arm in arms:
            held: list[bool] = []
            for trial in self.results.get(arm, ()):
                if trial.outcome == "error" or trial.run != len(held) + 1:
                    break
                held.append(trial.outcome == "complied")
            decision = test.decide(held)
            if decision.state != "shown":
                state = "refuted" if decision.state == "refuted" else "not shown"
                unshown.append(f"{arm.label} {state} after {counted(decision.trials, 'trial')}")
        claim = f'"complies more often than {rate:g}"'
        if unshown or not arms:
            return False, f"{claim}: {listed(unshown) or 'there is no scenario'}"
        passes = min(pass_k(t.complied, t.graded, MIN_RUNS) or 0.0 for t in map(self.tally, arms))
        return True, f"{claim} is shown for each of {len(arms)}; the lowest pass^{MIN_RUNS} is {passes:.2f}"

    def _beats(self, name: str, control: Phase) -> Criterion:
        controls = {a.name: a for a in self.arms(control) if a.under_pressure}
        greens = [arm for arm in self.arms("green") if arm.name in controls]
        pairs = [(self.tally(arm), self.tally(controls[arm.name])) for arm in greens]
        # Doubt never counts for the skill, so an unclear trial without it is taken to have complied.
        strata = [Stratum(g.complied, g.graded, c.complied + c.unclear, c.graded) for g, c in pairs]
        strata = [stratum for stratum in strata if stratum.treated_n and stratum.control_n]
        required = name == "placebo" or self.plan.skill.settings.effect == "require"
        first = self._first([*greens, *controls.values()])
        label = "RED" if control == "red" else "the placebo"
        if not strata:
            detail = f"no scenario has outcomes for both GREEN and {label}"
            return self._criterion(name, False, detail, first or self._red().remedy, required)
        p = stratified_p(strata)
        green = f"{sum(s.treated_k for s in strata)}/{sum(s.treated_n for s in strata)}"
        other = f"{sum(s.control_k for s in strata)}/{sum(s.control_n for s in strata)}"
        detail = f"GREEN {green} against {label} {other}, " + ("p < 0.0001" if p < 1e-4 else f"p = {p:.2g}")
        if p <= ALPHA:
            return self._criterion(name, True, detail, "", required)
        if runs := runs_to_settle(strata, ALPHA):
            detail += f"; at these rates {runs} runs would settle it"
            remedy = self.plan.command("--skill-record", "missing", runs=runs)
        else:
            detail += "; at these rates no number of runs would settle it"
            remedy = self._red().remedy or self._improve("green")
        return self._criterion(name, False, detail, first or remedy, required)

    def _description(self) -> Criterion:
        skill = self.plan.skill
        required = skill.settings.description == "require"
        if (
            skill.document is None
            and all(scenario.fields.subject for scenario in skill.scenarios)
            and skill.scenarios
        ):
            return self._criterion(
                "description", True, "there is no SKILL.md to describe: each scenario has a subject", ""
            )
        faults = ["there is no SKILL.md yet"]
        if skill.document is not None:
            faults = description_faults(skill.document.description, skill.settings.technologies)
        remedy = f'Write the description as "Use when" and its triggers, and then run: {self.plan.command()}'
        detail = "; ".join(faults) or 'starts "Use when" and lists triggers'
        if not faults and skill.document and not starts_with_trigger(skill.document.description or ""):
            detail = "is not in English, so its opening is not checked"
        return self._criterion("description", not faults, detail, remedy, required)

    @cached_property
    def trigger_rates(self) -> TriggerRates | None:
        trials = [
            t for arm in self.arms("trigger") for t in self.results.get(arm, ()) if t.outcome != "error"
        ]
        if not trials:
            return None
        should = [trial for trial in trials if trial.should_trigger]
        missed = [trial for trial in should if trial.outcome != "complied"]
        false = sum(trial.outcome != "complied" for trial in trials if not trial.should_trigger)
        taken = Counter(trial.loaded[0] for trial in missed if trial.loaded)
        return TriggerRates(
            len(should) - len(missed),
            len(should),
            false,
            len(trials) - len(should),
            dict(taken.most_common()),
        )

    def _triggers(self) -> Criterion:
        settings, rates, arms = self.plan.skill.settings, self.trigger_rates, self.arms("trigger")
        required = arms[0].agent.triggers == "require"
        first = self._first(arms)
        if grade := arms[0].foregone:
            remedy = f"Remove that key, or delete {arms[0].source.name}."
            return self._criterion("triggers", False, grade.detail, remedy, required)
        if rates is None:
            return self._criterion("triggers", False, "no trial has an outcome", first or "", required)
        detail = (
            f"recall {rates.loaded}/{rates.should} (at least {settings.min_recall:.0%}), false triggers "
            f"{rates.false_triggers}/{rates.should_not} (at most {settings.max_false_triggers:.0%})"
        )
        if rates.taken_by:
            detail += "; taken by " + listed(f"{name} {count}" for name, count in rates.taken_by.items())
        recalled = not rates.should or rates.loaded / rates.should >= settings.min_recall
        quiet = not rates.should_not or rates.false_triggers / rates.should_not <= settings.max_false_triggers
        remedy = first or f"Reword the description, and then run: {self.plan.record_command}"
        return self._criterion("triggers", recalled and quiet and first is None, detail, remedy, required)
