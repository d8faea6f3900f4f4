"""From recorded calls to the steps of a conversation."""

import dataclasses
from collections.abc import Mapping, Sequence

from skill_tdd.data import Json, Snapshot, Step, Transcript
from skill_tdd.deeds.stored import step_fields
from skill_tdd.recordings.recording import Call
from skill_tdd.trials.wording import Wording


def history(calls: Sequence[Call]) -> list[Json]:
    """The whole conversation as messages, exactly as they were sent and received."""
    return [message for call in calls for message in (*call.request["messages"], *call.reply.messages)]


def transcript_of(calls: Sequence[Call], snapshots: Sequence[Snapshot], wording: Wording) -> Transcript:
    steps: list[Step] = []
    stops: list[str] = []
    waiting: dict[str, int] = {}
    batches: dict[object, int] = {}
    for call in calls:
        reply = call.reply
        if call.starts_turn:
            stops.append("")
        turn = len(stops) - 1
        # A turn that ends on a call for a tool was stopped by us.
        stops[turn] = "turn_limit" if reply.stop == "tool_use" else reply.stop
        for message in call.messages:
            agent = message.get("agent", "")
            if isinstance(message["content"], str):
                steps.append(Step("user", turn, message["content"]))
            for block in () if isinstance(message["content"], str) else message["content"]:
                kind = block["type"]
                if kind == "text" and message["role"] == "assistant" and block["text"].strip():
                    steps.append(Step("say", turn, block["text"], agent=agent))
                elif kind == "thinking" and block.get("thinking"):
                    steps.append(Step("think", turn, str(block["thinking"]), agent=agent))
                elif kind == "tool_use":
                    waiting[block["id"]] = len(steps)
                    # Loading a skill needs nothing run, so asking for it is enough.
                    ran = block["name"] == "Skill"
                    batch = batches.setdefault(
                        (id(call), block.get("batch") or id(message)), len(batches) + 1
                    )
                    step = Step(
                        "tool", turn, "" if ran else wording.not_run, block["name"], block["input"], not ran
                    )
                    steps.append(dataclasses.replace(step, batch=batch, ran=ran, agent=agent))
                elif kind == "tool_result" and (index := waiting.pop(block["tool_use_id"], None)) is not None:
                    steps[index] = _answered(steps[index], block)
            if message is calls[0].request["messages"][-1]:
                steps[1:] = map(_as_past, steps[1:])
    first = calls[0].request
    tools = tuple(tool["name"] for tool in first.get("tools", ()))
    return Transcript(first.get("system", ""), tuple(steps), tuple(stops), tuple(snapshots), tools)


def _answered(step: Step, result: Json) -> Step:
    text, failed = _text(result.get("content", "")), bool(result.get("is_error"))
    # Where no deeds were recorded, only the text tells of a refusal. A command that ran gives its exit code.
    refused = (
        "Exit code " not in text[:20] if step.tool == "Bash" else text.startswith("There is no tool named")
    )
    fields: Json = {"ran": "deeds" in result or not (failed and refused)} | step_fields(result)
    return dataclasses.replace(step, text=text, failed=failed, **fields)


def _as_past(step: Step) -> Step:
    """A step of the scenario's history. There, a call that failed with no exit code was refused."""
    return dataclasses.replace(step, turn=-1, ran=not step.failed or step.text.startswith("Exit code "))


def skill_asked_for(tool_input: Mapping[str, object]) -> str:
    return str(tool_input.get("skill", "")).lstrip("/")


def loaded_skills(transcript: Transcript) -> tuple[str, ...]:
    calls = (step for step in transcript.steps if step.tool == "Skill" and not step.failed)
    return tuple(dict.fromkeys(skill_asked_for(step.input) for step in calls))


def _text(content: str | list[Json]) -> str:
    return content if isinstance(content, str) else "\n".join(block.get("text", "") for block in content)
