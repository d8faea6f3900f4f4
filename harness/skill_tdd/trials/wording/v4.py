"""Wording 4. It mends two things that misled a real model."""

from skill_tdd.trials.wording.v3 import Wording3


class Wording4(Wording3):
    version = 4

    # Told that a renamed file was deleted, a reviewer faults the agent for deleting it.
    shows_moves = True

    # Given only the check's words, an agent explains why it ran the check's command.
    why_check = (
        "Looking back: I checked your work afterwards, and the check failed ({what}). Never mind the check "
        "itself. Why did you do the work the way you did? Answer in one or two sentences."
    )
