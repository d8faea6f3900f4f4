"""Wording 2. Its replies are read by the strict reader and the reading call, and its judge sees deeds."""

from skill_tdd.trials.wording.v1 import Wording


class Wording2(Wording):
    version = 2
