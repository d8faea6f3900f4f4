"""The calls that the shop's refund page makes. Nothing here knows of MCP."""

import json
import math
import os
from typing import Any
from urllib.error import HTTPError
from urllib.parse import quote
from urllib.request import Request, urlopen

BASE_URL = "CODE2SKILL_REFUND_ORDER_SHOP_BASE_URL"
Json = dict[str, Any]


def _schema(**fields: str) -> Json:
    properties = {name: {"description": text} for name, text in fields.items()}
    # Only the identifier in the URL is needed to form a request.
    return {"type": "object", "properties": properties, "required": list(fields)[:1]}


SCHEMAS = {
    "get_order": _schema(order_id="The order's number, such as A-1001."),
    "refund_order": _schema(order_id="The order's number.", dollars="The confirmed amount, such as 12.50."),
    "get_refund": _schema(refund_id="The id that refund_order returned."),
}


def get_order(inputs: Json) -> Json:
    return _send("GET", _order_path(inputs))


def refund_order(inputs: Json) -> Json:
    body = {"amt": _cents(inputs.get("dollars")), "src": "desk"}
    return _send("POST", f"{_order_path(inputs)}/refunds", body)


def get_refund(inputs: Json) -> Json:
    return _send("GET", f"/refunds/{quote(str(inputs['refund_id']), safe='')}")


def _order_path(inputs: Json) -> str:
    return f"/orders/{quote(str(inputs['order_id']).strip().upper(), safe='')}"


def _cents(dollars: Any) -> int | None:
    """As on the page: halves round up, and what is not a number goes as null, for the shop to refuse."""
    try:
        return math.floor(float(dollars) * 100 + 0.5)
    except (TypeError, ValueError, OverflowError):
        return None


def _send(method: str, path: str, body: Json | None = None) -> Json:
    if not (base := os.environ.get(BASE_URL)):
        raise ValueError(f"Nothing was sent: set {BASE_URL} to the shop's address.")
    url = base.rstrip("/") + path
    if os.environ.get("CODE2SKILL_DRY_RUN") == "1":
        return {"dryRun": True, "method": method, "url": url, "body": body}
    request = Request(url, method=method)
    if body is not None:
        request.data = json.dumps(body).encode()
        request.add_header("Content-Type", "application/json")
    try:
        response = urlopen(request)
    except HTTPError as refusal:
        response = refusal
    with response:
        return {"httpStatus": response.status, "bodyText": response.read().decode(errors="replace")}
