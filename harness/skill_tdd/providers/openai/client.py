"""Chat Completions through the official SDK, for llama.cpp, Ollama, vLLM and the like."""

import json
import os
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from urllib.parse import urlsplit

from skill_tdd.config.model import Agent
from skill_tdd.data import Json
from skill_tdd.errors import CallFailed, RunStopped
from skill_tdd.providers import failures
from skill_tdd.providers.openai.request import chat_request
from skill_tdd.providers.protocol import Exchange, Session, Setting


class OpenAIClient:
    def __init__(self, name: str, agent: Agent) -> None:
        self.name, self.agent = name, agent
        try:
            import openai
        except ImportError:
            install = "pip install 'pytest-skill-tdd[openai]'"
            raise RunStopped(
                f"agent {name!r} needs a package that is not installed. Run: {install}"
            ) from None
        key = failures.configured_key(name, agent) or os.environ.get("OPENAI_API_KEY", "").strip()
        if not key:
            raise RunStopped(
                f"agent {name!r} has no credentials. Set OPENAI_API_KEY, or base-url under [agents.{name}] "
                "for a server of your own, or leave out --skill-record to replay."
            )
        url = agent.base_url
        self._headers: Json = {}
        if url:
            parts = urlsplit(url)
            url = url if parts.path.strip("/") else parts._replace(path="/v1").geturl()
            # Whatever the environment holds is meant for another server.
            ambient = [
                line.split(":")[0].strip() for line in os.environ.get("OPENAI_CUSTOM_HEADERS", "").split("\n")
            ]
            names = ["OpenAI-Organization", "OpenAI-Project", *filter(None, ambient)]
            self._headers = {each: openai.omit for each in names if each.lower() != "authorization"}
            self._headers["Authorization"] = f"Bearer {key}"
        # Retries and deadlines are the caller's, which sees all the trials at once.
        self._client = openai.AsyncOpenAI(
            api_key=key, base_url=url, max_retries=0, timeout=agent.timeout, default_headers=self._headers
        )

    @asynccontextmanager
    async def session(self, setting: Setting) -> AsyncIterator[Session]:
        yield self  # Each request holds its whole conversation.

    async def close(self) -> None:
        await self._client.close()

    async def send(self, request: Json) -> Exchange:
        import httpx2
        import openai

        chat = chat_request(request, hosted=self.agent.base_url is None)
        base = failures.public_url(str(self._client.base_url))
        try:
            if self.agent.stream:
                body = await self._streamed(chat)
            else:
                response = await self._client.chat.completions.with_raw_response.create(**chat)
                body = json.loads(response.content)
        except openai.APIStatusError as error:
            raise self._failure(
                error.status_code, error.body or error.message, error.response.headers
            ) from None
        except (openai.APIConnectionError, httpx2.TransportError) as error:
            raise failures.connection_failure(self.name, base, error) from None
        except openai.APIError as error:
            raise self._failure(200, error.body or error.message, {}) from None
        except (ValueError, AssertionError, KeyError, IndexError, TypeError, AttributeError):
            raise CallFailed("the response is not a whole JSON message", retry=True) from None
        if isinstance(body, dict) and body.get("error"):
            raise self._failure(200, body, {})
        return Exchange(f"{base.rstrip('/')}/chat/completions", body)

    async def _streamed(self, chat: Json) -> Json:
        from openai.lib.streaming.chat import ChatCompletionStreamState

        state: ChatCompletionStreamState[None] = ChatCompletionStreamState()
        options: Json = {"stream_options": {"include_usage": True}}
        async with await self._client.chat.completions.create(stream=True, **chat, **options) as stream:
            async for chunk in stream:
                state.handle_chunk(chunk)
        return state.current_completion_snapshot.to_dict(mode="json", exclude_none=True, warnings=False)

    def _failure(self, status: int, body: object, headers: Mapping[str, str]) -> Exception:
        error = body.get("error", body) if isinstance(body, dict) else body
        message = str(error.get("message", error) if isinstance(error, dict) else error)
        if status == 200:
            return CallFailed(f"an error came inside the response: {message}", retry=True)
        if status == 429 and "insufficient_quota" in str(error):
            status = 402  # Waiting will not mend it.
        return failures.status_failure(self.name, self.agent, status, message, headers)
