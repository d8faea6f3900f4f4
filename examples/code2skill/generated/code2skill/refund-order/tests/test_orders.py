"""The requests that the functions build. They need no shop."""

import runpy
from pathlib import Path

import pytest

orders = runpy.run_path(str(Path(__file__).parents[1] / "function-core/orders.py"))


@pytest.mark.parametrize(("dollars", "cents"), [(19.99, 1999), ("42.50", 4250), (0.125, 13), ("all", None)])
def test_a_refund_is_sent_as_the_page_sends_it(monkeypatch, dollars, cents):
    monkeypatch.setenv(orders["BASE_URL"], "http://127.0.0.1/api/")
    monkeypatch.setenv("CODE2SKILL_DRY_RUN", "1")
    assert orders["refund_order"]({"order_id": " a-1/2 ", "dollars": dollars, "note": "not sent"}) == {
        "dryRun": True,
        "method": "POST",
        "url": "http://127.0.0.1/api/orders/A-1%2F2/refunds",
        "body": {"amt": cents, "src": "desk"},
    }


def test_the_address_has_no_default(monkeypatch):
    monkeypatch.delenv(orders["BASE_URL"], raising=False)
    with pytest.raises(ValueError, match=orders["BASE_URL"]):
        orders["get_order"]({"order_id": "A-1001"})
