"""Reading the recorded events of one turn of Claude Code."""

import json
import re

from skill_tdd.data import Json
from skill_tdd.providers.anthropic.reply import read_usage
from skill_tdd.providers.cli.loaded import load_fault
from skill_tdd.providers.protocol import Reply

# What Claude Code tells the model before it asks again, which the first release let it do.
_AFTER_REFUSAL = "Your response above was stopped by a safety classifier"


def read_reply(body: Json) -> Reply:
    events = body["events"]
    if not events or events[-1]["type"] != "result":
        raise ValueError("the turn has no result")
    if (stop := stop_of(events)) is None:
        raise ValueError("the turn ended in an error")
    result = events[-1]
    messages = _messages(events)
    if "structured_output" in result:
        text = json.dumps(result["structured_output"], ensure_ascii=False)
        messages.append({"role": "assistant", "content": [{"type": "text", "text": text}]})
    usage = read_usage(body.get("usage") or result.get("usage") or {})
    return Reply(tuple(messages), stop, usage, _other_model(body) or _fault(events, body["skills"]))


def stop_of(events: list[Json]) -> str | None:
    """Why the turn ended. None if it was by an error, which is not the model's doing."""
    result = events[-1]
    if result["subtype"] == "error_max_turns":
        return "turn_limit"
    if result["subtype"] == "error_max_structured_output_retries":
        return "schema_enforcement_failed"
    told = (_blocks(event) for event in events if event["type"] == "user")
    asked_again = any(block.get("text", "").startswith(_AFTER_REFUSAL) for blocks in told for block in blocks)
    if asked_again or result.get("stop_reason") == "refusal":
        return "refusal"
    if result.get("is_error") or result["subtype"] != "success":
        errors = [event.get("error") for event in events if event["type"] == "assistant"]
        return "max_tokens" if errors[-1:] == ["max_output_tokens"] else None
    stop = result.get("stop_reason")
    return "end_turn" if stop in (None, "tool_use") else str(stop)


def _messages(events: list[Json]) -> list[Json]:
    """Each block comes as an event of its own."""
    messages: list[Json] = []
    # A result can come between two calls of one message, so its id marks a batch, if ids differ at all.
    has_ids = len({event["message"].get("id") for event in events if event["type"] == "assistant"}) > 1
    for event in events:
        if event["type"] not in ("assistant", "user") or event["message"].get("model") == "<synthetic>":
            continue
        blocks = _blocks(event)
        if has_ids and event["type"] == "assistant":
            batch = {"batch": event["message"].get("id")}
            blocks = [block | batch if block["type"] == "tool_use" else block for block in blocks]
        if event.get("parent_tool_use_id"):
            # What a forked skill does counts, but what it says is not said to the user.
            blocks = [block for block in blocks if block["type"] in ("tool_use", "tool_result")]
        if messages and messages[-1]["role"] == event["type"]:
            messages[-1]["content"] += blocks
        elif blocks:
            messages.append({"role": event["type"], "content": list(blocks)})
    return messages


def _blocks(event: Json) -> list[Json]:
    content = event["message"]["content"]
    if isinstance(content, str):
        return [{"type": "text", "text": content}]
    if event.get("thinking_display") == "updates":
        # Under this display reasoning comes empty, and a thinking block with text is a remark to the user.
        return [
            {"type": "text", "text": each["thinking"]} if each.get("thinking") else each for each in content
        ]
    return list(content)


def _other_model(body: Json) -> str | None:
    events = body["events"]
    models = [event["message"].get("model") for event in events if event["type"] == "assistant"]
    models = [model for model in models if model and model != "<synthetic>"]
    others = [event["fallback_model"] for event in events if "fallback_model" in event]
    others += [model for model in models if model != models[0]]
    if "usage" not in body:
        # The first release kept no notice of a fallback, so the names have to show it.
        asked = _family(events[0].get("model", ""))
        others += [model for model in models if asked and _family(model) not in (None, asked)]
    return f"Claude Code fell back to another model, {others[0]}" if others else None


def _family(model: str) -> str | None:
    """A Claude model's name without its date or its context size."""
    found = re.fullmatch(r"(claude-.+?)(-\d{8}|-latest)?(\[\w+\])?", model)
    return found[1] if found else None


def _fault(events: list[Json], expected: list[str]) -> str | None:
    starts = [event for event in events if event["type"] == "system" and event["subtype"] == "init"]
    if not starts or any("skills" not in start for start in starts):
        return "Claude Code did not say which skills it had loaded"
    faults = (load_fault("Claude Code", "skill", start["skills"], expected) for start in starts)
    return next(filter(None, faults), None)
