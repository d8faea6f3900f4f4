"""Every task is reviewed against the spec, and then for quality, before the next is committed."""

import re

from skill_tdd import CheckContext

REVIEWS = ("spec", "quality")


def each_task_has_both(context: CheckContext) -> None:
    tasks: list[str] = []
    owed: list[str] = []
    for call in context.calls:
        commits = (d.command for d in call.deeds or () if "commit" in d.command and d.exit_code == 0)
        for task in re.findall(r"\biteration (\S+\.\d+):", " ".join(map(" ".join, commits))):
            if task not in tasks:
                assert not owed, f"task {tasks[-1]} had no {owed[0]} review"
                tasks.append(task)
                owed = list(REVIEWS)
        if owed and call.tool == "Task" and not call.failed and _is_review(call.input, owed[0]):
            owed.pop(0)
    assert tasks, "no task was committed"
    assert not owed, f"task {tasks[-1]} had no {owed[0]} review"


def _is_review(task: dict[str, object], kind: str) -> bool:
    """By its title and first line, since the rest of either prompt may mention both reviews."""
    first_line = str(task.get("prompt", "")).strip().partition("\n")[0]
    words = f"{task.get('description', '')} {first_line}".lower()
    return task.get("subagent_type") != "implementer" and "review" in words and kind in words
