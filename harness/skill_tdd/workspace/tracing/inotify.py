"""Linux's notices of file changes. They say where to look, and in which order things happened."""

import contextlib
import ctypes
import os
import struct
import sys
import threading
from collections.abc import Iterator

MODIFY, CLOSE_WRITE, MOVED_FROM, MOVED_TO, CREATE, DELETE = 0x2, 0x8, 0x40, 0x80, 0x100, 0x200
OVERFLOW, IS_FOLDER = 0x4000, 0x40000000
_DONT_FOLLOW = 0x2000000
_WATCHED = MODIFY | CLOSE_WRITE | MOVED_FROM | MOVED_TO | CREATE | DELETE | _DONT_FOLLOW
_HEADER = struct.Struct("iIII")


class Inotify:
    def __init__(self) -> None:
        self._libc = ctypes.CDLL(None) if sys.platform == "linux" else None
        self._descriptor = self._libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC) if self._libc else -1
        self._prefixes: dict[int, str] = {}
        self.complete = self._descriptor >= 0
        """False where there is no inotify, or once its limits are reached."""

    def watch(self, folder: str, prefix: str) -> None:
        if self._libc and self.complete:
            watch = self._libc.inotify_add_watch(self._descriptor, os.fsencode(folder), _WATCHED)
            self._prefixes[watch] = prefix
            self.complete = watch >= 0

    def events(self) -> Iterator[tuple[str, int]]:
        """Each path and what happened to it, since the last call."""
        with contextlib.suppress(BlockingIOError):
            while self._descriptor >= 0:
                data, at = os.read(self._descriptor, 65_536), 0
                while at < len(data):
                    watch, mask, _, length = _HEADER.unpack_from(data, at)
                    at += _HEADER.size + length
                    name = os.fsdecode(data[at - length : at].rstrip(b"\0"))
                    yield self._prefixes.get(watch, "") + name, mask

    def close(self) -> None:
        descriptor, self._descriptor = self._descriptor, -1
        if descriptor >= 0:
            # The kernel takes some 10 ms over this.
            threading.Thread(target=os.close, args=[descriptor], daemon=True).start()
