"""A Messages API request, in the words of Chat Completions."""

import json

from skill_tdd.data import Json


def chat_request(request: Json, *, hosted: bool) -> Json:
    messages = [{"role": "system", "content": _text(request["system"])}] if request.get("system") else []
    for message in request["messages"]:
        messages += _messages(message)
    # OpenAI's newer models refuse the old name, and Ollama ignores the new one.
    limit = "max_completion_tokens" if hosted else "max_tokens"
    chat = {"model": request["model"], "messages": messages, limit: request["max_tokens"]}
    if "temperature" in request:
        chat["temperature"] = request["temperature"]
    if request.get("tools"):
        chat["tools"] = [_function(tool) for tool in request["tools"]]
        if request.get("tool_choice", {}).get("type") == "none":
            chat["tool_choice"] = "none"
    output = request.get("output_config", {})
    if "effort" in output:
        chat["reasoning_effort"] = output["effort"]
    if "format" in output:
        schema = {"name": "reply", "schema": output["format"]["schema"]}
        chat["response_format"] = {"type": "json_schema", "json_schema": schema}
    return chat


def _text(content: str | list[Json]) -> str:
    if isinstance(content, str):
        return content
    return "\n\n".join(block["text"] for block in content if block["type"] == "text")


def _function(tool: Json) -> Json:
    function = {"name": tool["name"], "description": tool["description"], "parameters": tool["input_schema"]}
    return {"type": "function", "function": function}


def _messages(message: Json) -> list[Json]:
    blocks = [] if isinstance(message["content"], str) else message["content"]
    said: Json = {"role": message["role"], "content": _text(message["content"])}
    if calls := [_call(block) for block in blocks if block["type"] == "tool_use"]:
        said["tool_calls"] = calls
    results = [_result(block) for block in blocks if block["type"] == "tool_result"]
    return results if results and not said["content"] else [*results, said]


def _call(block: Json) -> Json:
    function = {"name": block["name"], "arguments": json.dumps(block["input"], ensure_ascii=False)}
    return {"id": block["id"], "type": "function", "function": function}


def _result(block: Json) -> Json:
    # This wire has no flag for a failure.
    text = ("Error: " if block.get("is_error") else "") + _text(block.get("content", ""))
    return {"role": "tool", "tool_call_id": block["tool_use_id"], "content": text}
