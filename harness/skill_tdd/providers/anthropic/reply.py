"""Reading a recorded Messages API response."""

from skill_tdd.data import Json, Usage
from skill_tdd.providers.protocol import Reply


def read_reply(body: Json) -> Reply:
    content, stop = body["content"], body["stop_reason"]
    if not isinstance(content, list) or not isinstance(stop, str):
        raise ValueError("not a finished message")
    return Reply(({"role": "assistant", "content": content},), stop, read_usage(body.get("usage") or {}))


def read_usage(usage: Json) -> Usage:
    fresh, output, read, written = (
        int(usage.get(f"{key}_tokens") or 0)
        for key in ("input", "output", "cache_read_input", "cache_creation_input")
    )
    return Usage(fresh + read + written, output, read, written)
