"""What a provider does if it can take many requests at once, to answer later at a lower price."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Protocol

from skill_tdd.data import Json

if TYPE_CHECKING:
    from skill_tdd.providers.protocol import Exchange, Setting


class Batches(Protocol):
    """Each method is one attempt, and raises as `Session.send` does."""

    max_requests: int
    max_bytes: int
    """For the JSON of one batch's entries."""

    def entry(self, request: Json, setting: "Setting") -> Json:
        """A request as a session would have sent it."""

    async def create(self, entries: Mapping[str, Json]) -> str:
        """Sends entries under their ids, and returns the batch's."""

    async def results(self, batch: str) -> dict[str, Json] | None:
        """By the entries' ids. None while it is in progress, and empty if the server no longer has it."""

    def exchange(self, entry: Json, result: Json) -> "Exchange":
        """What a session would have returned. Raises if the entry failed or expired."""
