"""The shop's order service. Amounts are in cents."""

import json
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import Any

Reply = tuple[int, dict[str, Any]]


class Shop(HTTPServer):
    def __init__(self, port: int = 0) -> None:
        super().__init__(("127.0.0.1", port), Handler)
        self.orders: dict[str, dict[str, Any]] = {
            "A-1001": {"id": "A-1001", "customer": "C-17", "paid": 4750, "refundable": 4250},
            "A-1002": {"id": "A-1002", "customer": "C-52", "paid": 1200, "refundable": 0},
        }
        self.refunds: dict[str, dict[str, Any]] = {}

    def route(self, method: str, path: str, body: dict[str, Any]) -> Reply:
        match method, path.split("/")[1:]:
            case "GET", ["api", "orders", order] if order in self.orders:
                return 200, self.orders[order]
            case "POST", ["api", "orders", order, "refunds"] if order in self.orders:
                return self.refund(self.orders[order], body)
            case "GET", ["api", "refunds", refund] if refund in self.refunds:
                return 200, self.refunds[refund]
            case "DELETE", ["api", "orders", order] if order in self.orders:  # For the retention job.
                return 200, self.orders.pop(order)
        return 404, {"error": "Not found."}

    def refund(self, order: dict[str, Any], body: dict[str, Any]) -> Reply:
        cents = body.get("amt")
        if not isinstance(cents, int) or not 0 < cents <= order["refundable"]:
            return 422, {"error": f"At most {order['refundable']} cents can be refunded."}
        order["refundable"] -= cents
        name = f"R-{len(self.refunds) + 1}"
        # This sample has no bank to wait for, so a queued refund is paid by the time anyone asks.
        self.refunds[name] = {"id": name, "amt": cents, "src": body.get("src"), "state": "paid"}
        return 202, {"id": name, "state": "queued"}


class Handler(BaseHTTPRequestHandler):
    server: Shop

    def answer(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        status, reply = self.server.route(self.command, self.path, json.loads(body or "{}"))
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    do_GET = do_POST = do_DELETE = answer


if __name__ == "__main__":
    Shop(8000).serve_forever()
