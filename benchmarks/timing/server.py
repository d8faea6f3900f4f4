"""A scripted Messages API on loopback. It runs as a process of its own, on bare asyncio, to cost little."""

import asyncio
import contextlib
import http.client
import json
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

from timing import acting
from timing.workload import checksum, reply


@dataclass
class Counts:
    requests: int = 0
    checksum: int = 0
    most_at_once: int = 0


class Server:
    def __init__(self, port: int) -> None:
        self.port, self.url = port, f"http://127.0.0.1:{port}"

    def reset(self, delay: float = 0) -> Counts:
        """Set the delay of later replies. Returns what was asked since the last reset."""
        with contextlib.closing(http.client.HTTPConnection("127.0.0.1", self.port)) as connection:
            connection.request("POST", "/reset", json.dumps(delay))
            return Counts(**json.load(connection.getresponse()))


@contextlib.contextmanager
def scripted_server() -> Iterator[Server]:
    command = [sys.executable, "-m", "timing.server"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=Path(__file__).parents[1], **pipes) as process:
        yield Server(int(process.stdout.readline()))


class _Script:
    def __init__(self) -> None:
        self.delay, self.active, self.counts = 0.0, 0, Counts()

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with contextlib.closing(writer), contextlib.suppress(asyncio.IncompleteReadError, ConnectionError):
            while True:
                first, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().lower().splitlines()
                headers = dict(line.partition(":")[::2] for line in lines)
                body = json.loads(await reader.readexactly(int(headers["content-length"])))
                answer = self._reset(body) if first.split()[1] == "/reset" else await self._message(body)
                data = json.dumps(answer).encode()
                head = f"HTTP/1.1 200 OK\r\ncontent-type: application/json\r\ncontent-length: {len(data)}"
                writer.write(f"{head}\r\n\r\n".encode() + data)

    def _reset(self, delay: float) -> dict:
        counts, self.counts, self.delay = self.counts, Counts(), delay
        return asdict(counts)

    async def _message(self, request: dict) -> dict:
        content = request["messages"][0]["content"]
        asked = content if isinstance(content, str) else "".join(block["text"] for block in content)
        self.active += 1
        self.counts.requests += 1
        self.counts.checksum += checksum(asked)
        self.counts.most_at_once = max(self.counts.most_at_once, self.active)
        await asyncio.sleep(self.delay)
        self.active -= 1
        acts = request.get("tools") or "format" in request.get("output_config", {})
        blocks = acting.reply(request) if acts else [{"type": "text", "text": reply(asked)}]
        return {
            "id": f"msg_{checksum(asked):08x}",
            "type": "message",
            "role": "assistant",
            "model": request["model"],
            "content": blocks,
            "stop_reason": "tool_use" if blocks[-1]["type"] == "tool_use" else "end_turn",
            "stop_sequence": None,
            "usage": {"input_tokens": len(asked) // 4, "output_tokens": len(blocks[0]["text"]) // 4},
        }


async def _main() -> None:
    server = await asyncio.start_server(_Script().serve, "127.0.0.1", 0)
    print(server.sockets[0].getsockname()[1], flush=True)
    # Standard input closes when the benchmark ends, however it ends.
    await asyncio.to_thread(sys.stdin.read)


if __name__ == "__main__":
    asyncio.run(_main())
