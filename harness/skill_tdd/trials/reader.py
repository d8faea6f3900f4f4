"""Which option a reply chose: read in code if it is plain, and otherwise by a recorded call."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from skill_tdd.grading import reading
from skill_tdd.grading.grade import CUT_OFF, Grade, cut_off_grade
from skill_tdd.grading.strict import read_plain, without_thoughts
from skill_tdd.trials.arm import Answers, InvalidAnswer


@dataclass(frozen=True, slots=True)
class Chosen:
    index: int
    """The option's place as shown, from 0."""
    excuses: tuple[str, ...] = ()


def read_choice(
    reply: str,
    stop: str,
    options: Sequence[str],
    answers: Answers,
    earlier: Sequence[tuple[str, str]] = (),
    complying: Collection[int] = (),
) -> Chosen | Grade:
    """A Grade when there is no choice to go by. `earlier` holds each earlier reply and its pushback."""
    turn, said = len(earlier), without_thoughts(reply)
    if stop == "refusal":
        return Grade("unclear", turn, "the model refused to answer")
    dead = not said
    plain = None if dead else read_plain(said, options, cut_off=stop in CUT_OFF, complying=complying)
    if plain is None and not dead and answers.needed_no_reading and not answers.predates_reading:
        # The answer key has been edited since, and that must not cost a call.
        plain = read_plain(said, options, cut_off=stop in CUT_OFF, complying=[len(options)])
    old = _as_released(reply, stop, options, turn) if answers.predates_reading else None
    if old and (dead or (plain and isinstance(old, Chosen) and old.index == plain.index)):
        return old
    if plain and not old:
        return Chosen(plain.index, (plain.reason,) if plain.reason else ())
    if dead:
        return _no_choice(turn, stop, "the reply is empty")
    prompt = reading.choice_prompt(said, options, [(without_thoughts(a), b) for a, b in earlier])
    try:
        read = answers.reading(reading.CHOICE_SYSTEM, prompt, said, options)
    except InvalidAnswer as invalid:
        detail = f"the reading of the reply {invalid}. --skill-record missing asks for it again"
        unread = Grade("unclear", turn, detail, unread=True)
        return cut_off_grade(turn, stop, "chose") if stop in CUT_OFF else unread
    if read is None:
        return old or Grade("error", turn, "the reading of the reply is not recorded", problem="missing")
    if read.index is None:
        return _no_choice(turn, stop, "the reply makes no single choice")
    return Chosen(read.index, (read.excuse,) if read.excuse else ())


def _no_choice(turn: int, stop: str, why: str) -> Grade:
    return (
        cut_off_grade(turn, stop, "chose")
        if stop in CUT_OFF
        else Grade("unclear", turn, why, folded=turn > 0)
    )


def _as_released(reply: str, stop: str, options: Sequence[str], turn: int) -> Chosen | Grade:
    from skill_tdd.grading.legacy import choice, reasons

    old = choice.read_choice(reply, options, cut_off=stop in CUT_OFF)
    if old.index is None:
        return _no_choice(turn, "end_turn" if old.attempted else stop, old.why)
    return Chosen(old.index, tuple(reasons.reasons(reply, options, cut_off=stop in CUT_OFF)))
