"""A third-party CLI, in a network namespace that has only loopback.

As a program, this file enters the namespace and becomes the CLI. The one way out is a relay to a port on
127.0.0.1, where a test's scripted server listens: that of ANTHROPIC_BASE_URL, or of Codex's `base_url`.
"""

import contextlib
import ctypes
import fcntl
import functools
import os
import socket
import struct
import subprocess
import sys
import threading
import time
import tomllib
from pathlib import Path
from urllib.parse import urlsplit

TOOLS = Path(__file__).resolve().parents[2] / ".tools"
_LAUNCHER = [sys.executable, "-I", "-S", str(Path(__file__).resolve())]
_NEW_USER_AND_NETWORK = 0x10000000 | 0x40000000
_SET_FLAGS, _UP = 0x8914, 0x41


def isolated(tool, program):
    """The words that start a CLI from .tools. Skips the test if it cannot be started, or fails it in CI."""
    from support.stage import needs

    path = TOOLS / tool / "node_modules/.bin" / program
    needs(path.exists(), f"{tool} is not installed: run .ci/install-{tool}")
    needs(_can_isolate(), "this machine cannot make a network namespace")
    return [*_LAUNCHER, str(path)]


@functools.cache
def _can_isolate():
    return subprocess.run([*_LAUNCHER, "/bin/true"], env={}, capture_output=True).returncode == 0


def _pump(source, target):
    with contextlib.suppress(OSError):
        while data := source.recv(65536):
            target.sendall(data)
    with contextlib.suppress(OSError):
        target.shutdown(socket.SHUT_WR)


def _relay(listener, port):
    while True:
        inner, _ = listener.accept()
        try:
            outer = socket.create_connection(("127.0.0.1", port))
        except OSError:
            inner.close()
            continue
        for ends in (inner, outer), (outer, inner):
            threading.Thread(target=_pump, args=ends, daemon=True).start()


def _enter_namespace():
    user, group = os.getuid(), os.getgid()
    if ctypes.CDLL(None, use_errno=True).unshare(_NEW_USER_AND_NETWORK):
        raise OSError(ctypes.get_errno(), "unshare")
    for name, text in (
        ("setgroups", "deny"),
        ("uid_map", f"{user} {user} 1"),
        ("gid_map", f"{group} {group} 1"),
    ):
        Path("/proc/self", name).write_text(text)
    with socket.socket() as any_socket:
        fcntl.ioctl(any_socket, _SET_FLAGS, struct.pack("16sH22x", b"lo", _UP))


def _server_url():
    if "CODEX_HOME" not in os.environ:
        return os.environ.get("ANTHROPIC_BASE_URL", "")
    config = tomllib.loads(Path(os.environ["CODEX_HOME"], "config.toml").read_text("utf-8"))
    return config["model_providers"][config["model_provider"]]["base_url"]


def _main():
    url = urlsplit(_server_url())
    port = url.port if url.hostname == "127.0.0.1" else None
    inside, outside = socket.socketpair()
    parent = os.getpid()
    if port and os.fork() == 0:
        # This half stays outside, and accepts on a socket that was opened inside.
        inside.close()
        os.closerange(0, 3)
        listener = socket.socket(fileno=socket.recv_fds(outside, 1, 1)[1][0])
        threading.Thread(target=_relay, args=(listener, port), daemon=True).start()
        while os.getppid() == parent:
            time.sleep(0.1)
        os._exit(0)
    _enter_namespace()
    if port:
        with socket.create_server(("127.0.0.1", port)) as listener:
            socket.send_fds(inside, [b"."], [listener.fileno()])
    os.execv(sys.argv[1], sys.argv[1:])


if __name__ == "__main__":
    _main()
