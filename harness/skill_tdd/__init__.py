"""Test-driven development for agent skills. docs/api.md describes the names here.

They load on first use, because pytest imports this package into every run.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from skill_tdd.data import Deed, Step, Transcript
    from skill_tdd.errors import InputError, SkillTddError
    from skill_tdd.grading.custom import CheckContext
    from skill_tdd.results import Criterion, SkillResult, TrialResult
    from skill_tdd.workflows.run import run_skill

__all__ = [
    "CheckContext",
    "Criterion",
    "Deed",
    "InputError",
    "SkillResult",
    "SkillTddError",
    "Step",
    "Transcript",
    "TrialResult",
    "run_skill",
]


def __getattr__(name: str) -> object:
    if name in __all__:
        import importlib

        for module in ("errors", "data", "results", "grading.custom", "workflows.run"):
            if found := getattr(importlib.import_module(f"{__name__}.{module}"), name, None):
                return found
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
