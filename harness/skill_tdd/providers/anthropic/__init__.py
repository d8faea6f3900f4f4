"""The Messages API: Anthropic, Bedrock, Vertex, Foundry, or any base URL."""

from skill_tdd.config.model import Agent
from skill_tdd.data import Json
from skill_tdd.providers.anthropic.reply import read_reply
from skill_tdd.providers.protocol import Client, Provider, Reply


class Anthropic(Provider):
    key_variable = "ANTHROPIC_API_KEY"
    settings = ("platform", "thinking")

    def read(self, body: Json) -> Reply:
        return read_reply(body)

    def connect(self, name: str, agent: Agent) -> Client:
        from skill_tdd.providers.anthropic.client import AnthropicClient

        return AnthropicClient(name, agent)
