"""`provider = "ollama"`: Ollama's own chat API, for scenarios without tools."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from skill_tdd import Agent, CallFailed, Exchange, Provider, Reply, RunStopped, Session, Setting, Usage


class Ollama(Provider):
    def read(self, body: dict[str, Any]) -> Reply:
        message = {"role": "assistant", "content": [{"type": "text", "text": body["message"]["content"]}]}
        stop = "max_tokens" if body["done_reason"] == "length" else "end_turn"
        return Reply((message,), stop, Usage(body.get("prompt_eval_count", 0), body.get("eval_count", 0)))

    def connect(self, name: str, agent: Agent) -> "OllamaClient":
        return OllamaClient(agent)


class OllamaClient:
    def __init__(self, agent: Agent) -> None:
        import httpx2

        self.http = httpx2.AsyncClient(base_url=agent.base_url or "http://127.0.0.1:11434", timeout=None)

    @asynccontextmanager
    async def session(self, setting: Setting) -> AsyncIterator[Session]:
        yield self  # Each request holds the whole conversation, so a session has no state.

    async def send(self, request: dict[str, Any]) -> Exchange:
        import httpx2

        if request.get("tools"):
            raise RunStopped("the ollama provider has no tools. Use the openai provider for this scenario.")
        system = [{"role": "system", "content": request["system"]}] if "system" in request else []
        messages = [{"role": each["role"], "content": _text(each["content"])} for each in request["messages"]]
        body = {"model": request["model"], "messages": system + messages, "stream": False}
        try:
            response = await self.http.post(
                "/api/chat", json=body | {"options": {"num_predict": request["max_tokens"]}}
            )
        except httpx2.TransportError as error:
            raise CallFailed(f"the connection failed: {error}", retry=True) from None
        if response.is_error:
            raise CallFailed(f"HTTP {response.status_code}: {response.text}", retry=response.is_server_error)
        return Exchange("ollama://api/chat", response.json())

    async def close(self) -> None:
        await self.http.aclose()


def _text(content: str | list[dict[str, Any]]) -> str:
    return content if isinstance(content, str) else "".join(block["text"] for block in content)
