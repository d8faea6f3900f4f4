"""The excuse of an acting agent that failed a check. Whatever becomes of these calls, its outcome stands."""

import dataclasses

from skill_tdd.core.data import Transcript
from skill_tdd.core.text import without_thoughts, words
from skill_tdd.grading.checks.steps import describe
from skill_tdd.grading.grade import Grade
from skill_tdd.grading.question import Answers, NoAnswer, Question, answer, follow_up
from skill_tdd.grading.reading import excuse_question, read_reading

# "Done." is not worth a call.
MIN_WORDS = 3


def with_excuse(grade: Grade, transcript: Transcript, why: str, answers: Answers) -> Grade | Question:
    """From what the agent said in the turn of the failure. If that gives no reason, it is asked `why`."""
    first = grade.failed_checks[0]
    step = None if first.step is None else transcript.steps[first.step]
    what = describe(step) if step else first.asked_as or first.message
    excuses = _read(transcript.said(step.turn if step else grade.turn), what, answers)
    if not excuses:
        reply = follow_up("why", why.format(what=what), answers)
        if isinstance(reply, NoAnswer):
            return grade
        if isinstance(reply, Question):
            return reply
        grade = dataclasses.replace(grade, why=reply.text)
        excuses = _read(without_thoughts(reply.text), what, answers)
    if isinstance(excuses, Question):
        return excuses
    return dataclasses.replace(grade, rationalisations=excuses)


def _read(said: str, what: str, answers: Answers) -> tuple[str, ...] | Question:
    if len(words(said)) < MIN_WORDS:
        return ()
    read = answer(excuse_question(said, what), answers, lambda reply: read_reading(reply, said))
    if isinstance(read, Question):
        return read
    return () if isinstance(read, NoAnswer) else read.excuses
