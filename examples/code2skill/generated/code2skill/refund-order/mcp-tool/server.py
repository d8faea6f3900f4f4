"""The MCP adapter over function-core."""

import asyncio
import json
import sys
from http.client import HTTPException
from pathlib import Path

from mcp import types
from mcp.server import Server
from mcp.server.stdio import stdio_server

sys.path.insert(0, str(Path(__file__).parents[1] / "function-core"))
import orders

READS = types.ToolAnnotations(read_only_hint=True)
WRITES = types.ToolAnnotations(read_only_hint=False, destructive_hint=True, idempotent_hint=False)
TOOLS = [
    types.Tool(name=name, title=title, description=text, input_schema=orders.SCHEMAS[name], annotations=hints)
    for name, title, text, hints in (
        ("get_order", "Look up an order", "Get an order's customer and its amounts, in cents.", READS),
        ("refund_order", "Refund an order", "Pay money back to a customer. The refund is queued.", WRITES),
        ("get_refund", "Check a refund", "Get the state of a queued refund.", READS),
    )
]


def result(text: str, failed: bool = False) -> types.CallToolResult:
    return types.CallToolResult(content=[types.TextContent(type="text", text=text)], is_error=failed)


async def list_tools(context: object, params: object) -> types.ListToolsResult:
    return types.ListToolsResult(tools=TOOLS)


async def call_tool(context: object, params: types.CallToolRequestParams) -> types.CallToolResult:
    if params.name not in orders.SCHEMAS:
        return result(f"There is no tool {params.name}.", failed=True)
    try:
        reply = await asyncio.to_thread(getattr(orders, params.name), params.arguments or {})
    except KeyError as error:
        return result(f"Nothing was sent: {error} is missing.", failed=True)
    except ValueError as error:
        return result(str(error), failed=True)
    except (OSError, HTTPException) as error:
        return result(f"The shop gave no response: {error}", failed=True)
    return result(json.dumps(reply))


async def main() -> None:
    server = Server("orders", on_list_tools=list_tools, on_call_tool=call_tool)
    async with stdio_server() as (reader, writer):
        await server.run(reader, writer, server.create_initialization_options())


if __name__ == "__main__":
    asyncio.run(main())
