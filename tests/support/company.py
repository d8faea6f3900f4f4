"""A skill with an agent's definition and a sibling, and scripts for whoever takes part in its trials."""

import json

from support.project import RECORD, RULE_LINE, SKILL, configure
from support.server import reading

FILE = "scenarios/debug/invoice.yaml"
GREEN = (*RECORD, "--skill-phase", "green")
PLAN_LINE = "Keep every step small."
REVIEWER_LINE = "Find fault with it."
REVIEWER = f"---\nname: reviewer\ndescription: Reviews a change.\ntools: Read, Grep\n---\n\n{REVIEWER_LINE}\n"
OPENING = "The invoice total is a cent short."


def set_up(repo, server, keys, top="", agent=""):
    user = f'[agents.person]\nmodel = "person"\nbase-url = "{server.url}"\nretries = 0\n{agent}'
    configure(repo, server, top=top, agent=f"retries = 0\n{agent}\n{user}", runs=1)
    repo.write("skills/debug/SKILL.md", SKILL)
    repo.write("skills/debug/agents/reviewer.md", REVIEWER)
    repo.write("skills/plan/SKILL.md", f"---\nname: plan\ndescription: Use for a plan.\n---\n\n{PLAN_LINE}\n")
    write_scenario(repo, keys)


def write_scenario(repo, keys, name=FILE):
    repo.write(name, f"rule: Never guess.\nsituation: {OPENING}\n{keys}")


def scripted(main, user=(), **subagents):
    """Each script lists replies in order. A subagent's is named by the first word of its task."""

    def script(request):
        if request.is_reading:
            return reading()
        if request.last.endswith("Answer in one or two sentences."):
            return "Because it was late."
        if request.body["model"] == "person":
            return user[request.prompt.count('{"you": ') - 1]
        return subagents.get(request.prompt.split()[0], main)[request.turn]

    return script


def trials(repo):
    return {trial["phase"]: trial for trial in repo.report()["trials"]}


def failed(repo, phase="green"):
    return [check["message"] for check in trials(repo)[phase]["failed_checks"]]


def without_skill(server):
    """The text of the requests of conversations that were not given the skill."""
    return json.dumps([each.body for each in server.requests if RULE_LINE not in each.everything])
