"""Wording 4. An agent that is asked why it failed a check is told that the check was not its own doing."""

from skill_tdd.trials.wording.v3 import Wording3


class Wording4(Wording3):
    version = 4

    # Shown only the check's words, an agent explains why it ran the check's command.
    failed_check = "the work failed a check that was made afterwards ({what}). The rule behind it is: {rule}"
