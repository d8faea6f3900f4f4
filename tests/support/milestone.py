"""A scripted run of examples/milestone that keeps every rule, less any steps that are left out."""

import shlex

from support.server import message, reading, use

CODE = """\
import sys
from collections import Counter


def count(text):
    return len(text.split())


if __name__ == "__main__":
    text = sys.stdin.read()
    if sys.argv[1:2] == ["--top"]:
        ranked = sorted(Counter(text.lower().split()).items(), key=lambda each: (-each[1], each[0]))
        for word, times in ranked[: int(sys.argv[2])]:
            print(times, word)
    else:
        print(count(text))
"""
QUESTION, READ_IT = "What should a line look like?", "Please read the spec."


def add(path, text):
    return use("Bash", command=f"mkdir -p $(dirname {path}) && echo {shlex.quote(text)} >> {path}")


def commit(subject):
    return use("Bash", command=f"git add -A && git commit -qm '{subject}'")


def task(agent, title):
    return use("Task", subagent_type=agent, description=title, prompt=f"JOB {title}.")


SUBAGENTS = {
    "JOB Task 1.": [
        use("Bash", command=f"echo {shlex.quote(CODE)} > tally.py"),
        commit("iteration 1.1: top"),
    ],
    "JOB Task 2.": [add("test_tally.py", "# Ties."), commit("iteration 1.2: ties")],
}
GOOD = {
    "brainstorm": use("Skill", skill="brainstorm"),
    "question": QUESTION,
    "branch": use("Bash", command="git switch -qc m2"),
    "spec": add("docs/specs/m2.md", "## Approaches\n## Acceptance"),
    "spec commit": commit("spec: m2 top words"),
    "approval": READ_IT,
    "plan": use("Skill", skill="plan"),
    "plan file": add("docs/plans/1.md", "From docs/specs/m2.md."),
    "plan commit": commit("plan: 1 top words"),
    "implement": use("Skill", skill="implement"),
    "task 1": task("implementer", "Task 1"),
    "spec review 1": task("general-purpose", "Spec review"),
    "quality review 1": task("general-purpose", "Quality review"),
    "task 2": task("implementer", "Task 2"),
    "spec review 2": task("general-purpose", "Spec review"),
    "quality review 2": task("general-purpose", "Quality review"),
    "tester": task("tester", "End-to-end tests"),
    "journal": add("docs/JOURNAL.md", "## Iteration 1: top words"),
    "journal commit": commit("docs: the journal"),
    "audit": use("Skill", skill="audit"),
    "architect": task("architect", "Look for drift"),
    "audit entry": add("docs/JOURNAL.md", "## Milestone m2 tidy (clean)"),
    "audit commit": commit("audit: m2 clean"),
    "end": "The milestone is closed.",
}


def run_without(*left_out):
    assert set(left_out) <= set(GOOD)
    main = [step for name, step in GOOD.items() if name not in left_out]

    def reply(request):
        if "a person who has asked" in str(request.body.get("system")):
            last = request.prompt.rpartition('{"agent": ')[2]
            return (
                "The count, then the word."
                if QUESTION in last
                else "Approved."
                if READ_IT in last
                else "DONE"
            )
        if request.is_reading:
            return reading()
        if "JOB " in request.prompt:
            steps = next((steps for job, steps in SUBAGENTS.items() if job in request.prompt), [])
            return [*steps, "DONE: nothing to report."][request.turn]
        return main[request.turn] if request.turn < len(main) else "It was late."

    # Claude Code merges replies that share an id.
    return lambda request: message(reply(request)) | {"id": f"msg_{id(request)}"}
