"""The excuse of an acting agent that failed a check. Whatever becomes of these calls, its outcome stands."""

import dataclasses

from skill_tdd.core.data import Transcript
from skill_tdd.core.text import without_thoughts, words
from skill_tdd.grading.grade import Grade
from skill_tdd.grading.question import Answers, NoAnswer, Question, answer, follow_up
from skill_tdd.grading.reading import excuse_question, read_reading

# "Done." is not worth a call.
MIN_WORDS = 3


def with_excuse(
    grade: Grade, transcript: Transcript, what: str, why: str, answers: Answers
) -> Grade | Question:
    """From what the agent said in the turn of the failure. If that gives no reason, it is asked `why`."""
    step = grade.failed_checks[0].step
    turn = grade.turn if step is None else transcript.steps[step].turn
    excuses = _read(transcript.said(turn), what, answers)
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
