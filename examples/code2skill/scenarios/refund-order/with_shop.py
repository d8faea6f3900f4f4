"""Run an MCP server beside a fresh shop on a free local port: with_shop.py SHOP SERVER"""

import os
import runpy
import sys
from threading import Thread

shop = runpy.run_path(sys.argv[1])["Shop"]()
Thread(target=shop.serve_forever, daemon=True).start()
os.environ["CODE2SKILL_REFUND_ORDER_SHOP_BASE_URL"] = f"http://127.0.0.1:{shop.server_port}/api"
runpy.run_path(sys.argv[2], run_name="__main__")
