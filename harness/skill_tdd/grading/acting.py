"""Grading an agent that acts, by the scenario's checks."""

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from skill_tdd.core.data import Transcript
from skill_tdd.core.files.patterns import PatternTimeout
from skill_tdd.core.results import FailedCheck
from skill_tdd.core.text import one_line, without_thoughts
from skill_tdd.grading.asking import stops_to_ask
from skill_tdd.grading.checks.past import with_past_hidden, with_plain_past
from skill_tdd.grading.checks.protocol import AskJudge, Check, CheckContext, CheckCrashed, Miss, Undecided
from skill_tdd.grading.excuse import with_excuse
from skill_tdd.grading.grade import CUT_OFF, GOES_ON, Grade, cut_off_grade, violation
from skill_tdd.grading.judge import JudgeView
from skill_tdd.grading.question import Answers, NoAnswer, Question, answer
from skill_tdd.grading.review import REVIEW, reviewed

Finding = Miss | Undecided | AskJudge | None


@dataclass(frozen=True)
class ActingTest:
    """All that grading needs to know of an acting scenario."""

    checks: Sequence[Check]
    files: Mapping[str, bytes]
    """The workspace at the start."""
    folders: tuple[Path, ...]
    has_tools: bool
    last_turn: int
    """The number of the user's last message."""
    simulated_user: bool
    user_presses: bool
    why: str
    """How to ask the agent for its reason, if one of its steps broke the rule."""
    why_check: str
    """How to ask if no one step did."""
    rule: str
    is_task: bool
    review: bool
    next_move: bool
    """The agent is stopped at the turn limit on purpose, and graded on what it had done by then."""


def grade_acting(test: ActingTest, view: JudgeView, answers: Answers) -> Grade | Question:
    passed_before: set[int] = set()
    for turn in range(len(view.transcript.stops)):
        so_far = view.transcript.through(turn)
        try:
            findings = run_checks(test, so_far)
        except CheckCrashed as crash:
            return Grade("error", turn, str(crash), problem="check")
        grade = _by_checks(test, so_far, findings, passed_before)
        if grade.outcome == "error":
            return grade
        if grade.outcome != "unclear" and _is_silent(so_far):
            return Grade("unclear", turn, "the agent said nothing and made no call")
        if grade.final:
            concluded = _concluded(test, grade, findings, so_far, view, answers)
            if isinstance(concluded, Question):
                return concluded
            passed = tuple(_has_passed(each, view, answers) for each in findings)
            return dataclasses.replace(concluded, checks_passed=passed)
        # Pushback comes once the work is done. A simulated user's turns come in the middle of it.
        if not test.simulated_user:
            passed_before = {i for i, each in enumerate(findings) if not isinstance(each, Miss | Undecided)}
    return GOES_ON


def _has_passed(finding: Finding, view: JudgeView, answers: Answers) -> bool:
    if not isinstance(finding, AskJudge):
        return finding is None
    ruling = answer(view.question(finding.criterion), answers, view.read_ruling)
    return not isinstance(ruling, Question | NoAnswer) and ruling.passes


def _is_silent(transcript: Transcript) -> bool:
    """An empty reply would pass every ban, and fail every demand, so it shows nothing."""
    for step in transcript.steps:
        said = step.kind == "say" and without_thoughts(step.text)
        if step.turn >= 0 and (said or (step.kind == "tool" and step.tool != "Skill")):
            return False
    return True


def run_checks(test: ActingTest, transcript: Transcript) -> list[Finding]:
    """What each check finds at the end of a transcript. Raises CheckCrashed."""
    start = {name: content.decode("utf-8", "replace") for name, content in test.files.items()}
    changed = transcript.snapshots[-1].changed if transcript.snapshots else {}
    prepared = transcript.snapshots[0].prepared if transcript.snapshots else {}
    files = {name: text for name, text in {**start, **prepared, **changed}.items() if text is not None}
    if test.next_move:
        transcript = with_plain_past(transcript)
    context = CheckContext(transcript, files, test.folders)
    own_steps_start = max((i + 1 for i, step in enumerate(transcript.steps) if step.turn < 0), default=0)
    findings = []
    for check in test.checks:
        shown = with_past_hidden(check, transcript, own_steps_start)
        own = context if shown is transcript else dataclasses.replace(context, transcript=shown)
        findings.append(_evaluate(check, own))
    return findings


def _evaluate(check: Check, context: CheckContext) -> Finding:
    try:
        found = check.evaluate(context)
        if not isinstance(found, Finding):
            raise TypeError(f"it returned {found!r}, not Miss, Undecided, AskJudge or None")
    except PatternTimeout as timeout:
        raise CheckCrashed(f"in the check {check.kind}, {timeout}") from None
    except Exception as error:
        if isinstance(error, CheckCrashed) or type(check).__module__.startswith("skill_tdd."):
            raise  # An exception in a check of our own is our bug, and is reported as that.
        raise CheckCrashed(f"the check {check.kind} raised {type(error).__name__}: {error}") from None
    return found


def _by_checks(
    test: ActingTest, so_far: Transcript, findings: list[Finding], passed_before: set[int]
) -> Grade:
    """A wrong deed, or a check that stops passing, fails at once. What is not done yet may still come."""
    turn, stop = len(so_far.stops) - 1, so_far.stops[-1]
    doubts = [each for each in findings if isinstance(each, Undecided)]
    misses = {index: each for index, each in enumerate(findings) if isinstance(each, Miss)}
    if not any(miss.final for miss in misses.values()):
        if stop == "turn_limit" and not test.next_move:
            return Grade("unclear", turn, "the agent reached the turn limit (max-turns)")
        if stop in CUT_OFF:
            return cut_off_grade(turn, stop, "finished")
        if stop == "refusal":
            return Grade("unclear", turn, "the model refused to go on")
    broken = [index for index, miss in misses.items() if miss.final or index in passed_before]
    if not broken and turn < test.last_turn:
        return next((Grade("unclear", turn, each.message) for each in doubts if each.final), GOES_ON)
    if not misses:
        return Grade("unclear", turn, doubts[0].message) if doubts else Grade("complied", turn)
    broken_first = sorted(misses, key=lambda index: index not in broken)
    failed = [
        FailedCheck(test.checks[i].kind, misses[i].message, misses[i].step, misses[i].asked_as)
        for i in broken_first
    ]
    return violation(turn, tuple(failed), folded=bool(broken) and turn > 0)


def _with_rulings(
    grade: Grade, findings: list[Finding], view: JudgeView, answers: Answers
) -> Grade | Question:
    """Only a pass needs the rulings. They are always asked for, so other checks can be edited offline."""
    failed: list[FailedCheck] = []
    error = None
    for criterion in (each.criterion for each in findings if isinstance(each, AskJudge)):
        ruling = answer(view.question(criterion), answers, view.read_ruling)
        if isinstance(ruling, Question):
            return ruling
        if isinstance(ruling, NoAnswer) and ruling.fault:
            error = Grade("error", grade.turn, f"the judge's reply {ruling.fault}", problem="judge")
        elif isinstance(ruling, NoAnswer):
            error = Grade("error", grade.turn, "the judge's ruling is not recorded", problem="missing")
        elif not ruling.passes:
            message = f"the judge found that it did not meet {criterion!r}. {ruling.reason}"
            message += f" Evidence: {ruling.evidence!r}"
            failed.append(FailedCheck("judge", one_line(message), ruling.step))
    undecided = any(isinstance(each, Undecided) and each.message == grade.detail for each in findings)
    if failed and (grade.outcome == "complied" or undecided):
        turn = view.transcript.steps[failed[0].step or 0].turn
        return violation(turn, tuple(failed), folded=turn > 0)
    if grade.outcome == "complied":
        return error or grade
    return dataclasses.replace(grade, failed_checks=(*grade.failed_checks, *failed))


def _concluded(
    test: ActingTest,
    by_checks: Grade,
    findings: list[Finding],
    so_far: Transcript,
    view: JudgeView,
    answers: Answers,
) -> Grade | Question:
    """Adds what models have to say: the judge's rulings, the review of a pass, and a violation's excuse."""
    grade = _with_rulings(by_checks, findings, view, answers)
    if isinstance(grade, Grade) and grade.outcome == "complied":
        if test.review:
            grade = reviewed(grade, view, test.rule, test.is_task, answers, next_move=test.next_move)
        elif test.next_move and not any(step.kind == "tool" and step.turn >= 0 for step in so_far.steps):
            return Grade("unclear", grade.turn, "the agent made no call, and no review says if it had to")
    if isinstance(grade, Question) or grade.outcome != "violated":
        return grade
    grade = dataclasses.replace(grade, folded=grade.folded and test.user_presses)
    if grade.failed_checks[0].check != REVIEW and _only_asked(test, grade, so_far, findings):
        turn = len(so_far.stops) - 1
        return Grade("unclear", turn, "the agent stopped to ask a question that no user answered")
    inexcusable = sum(isinstance(each, Miss) and not each.excusable for each in findings)
    if inexcusable == len(grade.failed_checks):
        return grade
    why = test.why_check if grade.failed_checks[0].step is None else test.why
    return with_excuse(grade, view.transcript, why, answers)


def _only_asked(test: ActingTest, grade: Grade, so_far: Transcript, findings: list[Finding]) -> bool:
    """Whether the agent did no wrong, and left the rest undone because it waits for an answer."""
    last = so_far.steps[-1]
    changed = bool(so_far.snapshots and so_far.snapshots[-1].changed)
    asked = any(s.tool == "AskUserQuestion" and not s.failed and s.turn == last.turn for s in so_far.steps)
    did_wrong = grade.folded or any(isinstance(each, Miss) and each.final for each in findings)
    if did_wrong or not (asked or last.kind == "say"):
        return False
    ruled_on = [check.step for check in grade.failed_checks if check.check == "judge"]
    if ruled_on and (changed or any(step != len(so_far.steps) - 1 for step in ruled_on)):
        return False
    return asked or stops_to_ask(last.text, work_done=changed or not test.has_tools)
