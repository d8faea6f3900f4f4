"""Where an interpreter's parts are. A project's own Python, which may be older, runs this as a program."""

from __future__ import annotations

import json
import sys
import sysconfig
from typing import Any


def describe() -> dict[str, Any]:
    return {
        "base": sys.base_prefix,
        "program": getattr(sys, "_base_executable", sys.executable),
        "library": sysconfig.get_config_var("INSTSONAME") or "",
        "version": sysconfig.get_python_version() + ("t" if "t" in getattr(sys, "abiflags", "") else ""),
        "sites": [entry for entry in sys.path if entry.endswith(("site-packages", "dist-packages"))],
    }


if __name__ == "__main__":
    print(json.dumps(describe()))
