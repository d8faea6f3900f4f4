"""Installed on PATH under the names of scripted programs. It answers a command, or runs the real program."""

import json
import os
import re
import shlex
import signal
import sys
from pathlib import Path


def main() -> int:
    folder, name = Path(sys.argv[0]).parent, Path(sys.argv[0]).name
    command = [name, *sys.argv[1:]]
    # A pattern that backtracks without end must not use up the call's time. The signal ends this process.
    signal.setitimer(signal.ITIMER_PROF, 2)
    for pattern, output, exit_code in json.loads((folder / ".json").read_bytes()):
        if re.search(pattern, shlex.join(command)) or re.search(pattern, " ".join(command)):
            sys.stdout.buffer.write(output.encode("utf-8", "replace"))
            return int(exit_code)
    signal.setitimer(signal.ITIMER_PROF, 0)
    # Python ignores these signals, and the real program would inherit that.
    for number in signal.SIGPIPE, signal.SIGXFSZ:
        signal.signal(number, signal.SIG_DFL)
    for place in map(Path, os.get_exec_path()):
        if place != folder and (place / name).is_file() and os.access(place / name, os.X_OK):
            os.execv(place / name, [str(place / name), *command[1:]])
    print(f"{name}: command not found", file=sys.stderr)
    return 127


if __name__ == "__main__":
    sys.exit(main())
