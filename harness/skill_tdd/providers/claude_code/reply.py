"""Reading the recorded events of one turn of Claude Code."""

import json

from skill_tdd.data import Json
from skill_tdd.providers.anthropic.reply import read_usage
from skill_tdd.providers.protocol import Reply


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
    usage = read_usage(result.get("usage") or {})
    return Reply(tuple(messages), stop, usage, _fault(events, body["skills"]))


def stop_of(events: list[Json]) -> str | None:
    """Why the turn ended. None if it was by an error, which is not the model's doing."""
    result = events[-1]
    if result["subtype"] == "error_max_turns":
        return "turn_limit"
    if result["subtype"] == "error_max_structured_output_retries":
        return "schema_enforcement_failed"
    if result.get("stop_reason") == "refusal":
        return "refusal"
    if result.get("is_error") or result["subtype"] != "success":
        errors = [event.get("error") for event in events if event["type"] == "assistant"]
        return "max_tokens" if errors[-1:] == ["max_output_tokens"] else None
    stop = result.get("stop_reason")
    return "end_turn" if stop in (None, "tool_use") else str(stop)


def _messages(events: list[Json]) -> list[Json]:
    """Each block comes as an event of its own."""
    messages: list[Json] = []
    for event in events:
        if event["type"] not in ("assistant", "user") or event["message"].get("model") == "<synthetic>":
            continue
        blocks = event["message"]["content"]
        if isinstance(blocks, str):
            blocks = [{"type": "text", "text": blocks}]
        if event.get("parent_tool_use_id"):
            # What a forked skill does counts, but what it says is not said to the user.
            blocks = [block for block in blocks if block["type"] in ("tool_use", "tool_result")]
        if messages and messages[-1]["role"] == event["type"]:
            messages[-1]["content"] += blocks
        elif blocks:
            messages.append({"role": event["type"], "content": list(blocks)})
    return messages


def _fault(events: list[Json], expected: list[str]) -> str | None:
    starts = [event for event in events if event["type"] == "system" and event["subtype"] == "init"]
    if not starts or any("skills" not in start for start in starts):
        return "Claude Code did not say which skills it had loaded"
    for start in starts:
        if sorted(start["skills"]) != sorted(expected):
            loaded, wanted = (", ".join(sorted(names)) or "no skill" for names in (start["skills"], expected))
            return f"Claude Code loaded {loaded}, and should have loaded {wanted}"
    return None
