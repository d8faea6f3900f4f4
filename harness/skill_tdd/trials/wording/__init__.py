"""Every word that we put before a model in a trial, by version.

People have paid for recordings of these words, so a released version is never edited. To change a word,
add a version: a subclass of the last that overrides it. A recording replays under the version that it names.
"""

from skill_tdd.trials.wording.layout import option_lines, paragraphs
from skill_tdd.trials.wording.v1 import Wording
from skill_tdd.trials.wording.v2 import Wording2
from skill_tdd.trials.wording.v3 import Wording3
from skill_tdd.trials.wording.v4 import Wording4

__all__ = ["BEFORE_REAL_USE", "VERSIONS", "Wording", "newest", "option_lines", "paragraphs"]

VERSIONS = {wording.version: wording for wording in (Wording(), Wording2(), Wording3(), Wording4())}
BEFORE_REAL_USE = 2
"""The last version that is not `as_in_use`."""


def newest() -> Wording:
    """The version that new recordings get."""
    return VERSIONS[max(VERSIONS)]
