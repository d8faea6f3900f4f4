"""A scripted stand-in for the Responses API, on loopback: `server.script = responding(script)`."""

import itertools
import json

from support.server import Raw, Request, event_stream

_numbers = itertools.count(1)


class ResponsesRequest(Request):
    @property
    def items(self):
        given = self.body["input"]
        return [{"role": "user", "content": given}] if isinstance(given, str) else given

    @property
    def prompt(self):
        """The user's last message before any reply. Codex puts its own context in earlier ones."""
        opening = itertools.takewhile(lambda item: not _from_model(item), self.items)
        return [_text(item) for item in opening if item.get("role") == "user"][-1]

    @property
    def last(self):
        return _text(self.items[-1])

    @property
    def turn(self):
        return sum(replied for replied, _ in itertools.groupby(self.items, _from_model))

    @property
    def tools(self):
        return [tool.get("name", tool["type"]) for tool in self.body.get("tools", ())]


def _from_model(item):
    kinds = ("reasoning", "function_call", "custom_tool_call")
    return item.get("role") == "assistant" or item.get("type") in kinds


def _text(item):
    content = item.get("content") or item.get("output") or ""
    return content if isinstance(content, str) else "".join(part.get("text", "") for part in content)


def call(name, /, namespace=None, **arguments):
    item = {"type": "function_call", "name": name, "arguments": json.dumps(arguments)}
    return item | {"namespace": namespace} if namespace else item


def custom_call(name, text):
    """A call to a tool that takes free text, as apply_patch does."""
    return {"type": "custom_tool_call", "name": name, "input": text}


def reasoning(summary):
    return {"type": "reasoning", "summary": [{"type": "summary_text", "text": summary}]}


def refusal(text):
    return {"type": "message", "role": "assistant", "content": [{"type": "refusal", "refusal": text}]}


def response(*items, incomplete=None, usage=None):
    """`incomplete` is the reason, such as `max_output_tokens`."""
    usage = usage or {"input_tokens": 100, "output_tokens": 20}
    return {
        "id": f"resp_{next(_numbers)}",
        "object": "response",
        "created_at": 0,
        "model": "scripted",
        "status": "incomplete" if incomplete else "completed",
        "incomplete_details": {"reason": incomplete} if incomplete else None,
        "output": [_item(each) for each in items],
        "usage": usage | {"total_tokens": usage["input_tokens"] + usage["output_tokens"]},
    }


def responses_error(status, code=None, text="scripted failure", **more):
    return Raw(status, {"error": {"type": code or "server_error", "code": code, "message": text} | more})


def _item(item):
    if isinstance(item, str):
        content = [{"type": "output_text", "text": item, "annotations": []}]
        item = {"type": "message", "role": "assistant", "content": content}
    number = next(_numbers)
    call_id = {"call_id": f"call_{number}"} if item["type"].endswith("_call") else {}
    return {"id": f"item_{number}", "status": "completed"} | call_id | item


def _events(reply):
    yield {"type": "response.created", "response": reply | {"status": "in_progress", "output": []}}
    for index, item in enumerate(reply["output"]):
        yield {"type": "response.output_item.added", "output_index": index, "item": item}
        yield {"type": "response.output_item.done", "output_index": index, "item": item}
    yield {"type": f"response.{reply['status']}", "response": reply}


def responding(script):
    """`script` takes a ResponsesRequest, and gives text, an item, a list of those, a response or a Raw."""

    def answer(request):
        request.__class__ = ResponsesRequest  # In place, so that `server.requests` holds the same kind.
        reply = script(request)
        if isinstance(reply, Raw):
            return reply
        if not (isinstance(reply, dict) and reply.get("object") == "response"):
            reply = response(*reply) if isinstance(reply, list) else response(reply)
        if not request.body.get("stream"):
            return Raw(200, reply)
        return event_stream(event | {"sequence_number": n} for n, event in enumerate(_events(reply)))

    return answer
