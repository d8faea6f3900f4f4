"""Real commands: under bubblewrap, under the user's wrapper, or bare."""

import asyncio
import os
import shutil
import subprocess
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from skill_tdd.data import CommandResult
from skill_tdd.errors import RunStopped
from skill_tdd.text import one_line
from skill_tdd.workspace.folders import HOME_PATH, Folders, swap_paths
from skill_tdd.workspace.interpreter import VENV_PATH, interpreter
from skill_tdd.workspace.process import Launch, run, shorten
from skill_tdd.workspace.stage import SKILLS_PATH, WORKSPACE_PATH, Stage

REMEDY = (
    "Install bubblewrap (Linux: apt install bubblewrap); or, under [sandbox] in the configuration, set "
    "'wrapper' to a sandbox of your own, or opt out with mode = \"none\", which runs what the agent types "
    "on this machine; or script the commands under 'commands' in the scenario."
)

_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store")
# Not all of /etc: it can hold the credentials of package registries and proxies.
_ETC = (
    "alternatives",
    "ld.so.*",
    "ssl/certs",
    "ssl/openssl.cnf",
    "java*",
    "fonts",
    "mime.types",
    "os-release",
)
_ETC_CONTENT = {
    "passwd": f"user:x:1000:1000:user:{HOME_PATH}:/bin/bash\n",
    "group": "user:x:1000:\n",
    "hosts": "127.0.0.1 localhost dev\n::1 localhost\n",
}
_PATH = ("/usr/local/bin", "/usr/bin", "/bin", "/usr/sbin", "/sbin")
_ENVIRONMENT = {
    "USER": "user",
    "LANG": "C.UTF-8",
    "TERM": "dumb",
    "TZ": "UTC",
    # Cached bytecode can outlive an edit that keeps a file's size and falls in the same second.
    "PYTHONDONTWRITEBYTECODE": "1",
    "GIT_AUTHOR_NAME": "user",
    "GIT_AUTHOR_EMAIL": "user@example.com",
    "GIT_COMMITTER_NAME": "user",
    "GIT_COMMITTER_EMAIL": "user@example.com",
}
# What a container's client needs to find its daemon. The command itself gets none of these.
_FOR_WRAPPER = ("PATH", "HOME", "XDG_RUNTIME_DIR", "DOCKER_HOST", "DOCKER_CONTEXT", "CONTAINER_HOST")
# No core dumps, and no file past 256 MB. It shares the command's first line, to keep line numbers right.
_LIMITS = "ulimit -c 0 -f 262144 2>/dev/null; "

_probing = threading.Lock()
_probed: dict[tuple[object, ...], str | None] = {}


def check_sandbox(stage: Stage) -> None:
    """Stop before any call is paid for, if the scenario needs real commands and they cannot run."""
    needed = stage.check_commands or ("Bash" in stage.tools and not stage.commands)
    if needed and (cause := sandbox_fault(stage)):
        raise RunStopped(f"This scenario runs real commands, which need a sandbox, but {cause}. {REMEDY}")


def sandbox_fault(stage: Stage) -> str | None:
    """Why real commands cannot run. It is found by running one: bubblewrap can be present and forbidden."""
    key = (stage.root, stage.sandbox.mode, stage.sandbox.wrapper, stage.sandbox.read_only, _program(stage))
    with _probing:
        if key not in _probed:
            _probed[key] = _probe(stage)
        return _probed[key]


async def run_command(stage: Stage, folders: Folders, command: str, seconds: float) -> CommandResult:
    mounted = stage.sandbox.mode == "bubblewrap"
    python = await asyncio.to_thread(interpreter, mounted=mounted)
    with _launch(stage, folders, command) as launch:
        finished = await run(launch, seconds, stage.sandbox.max_output)
    output = shorten(swap_paths(folders.hide(finished.output), python.mounts), stage.sandbox.max_output)
    return CommandResult(
        finished.exit_code, f"{output}\n{finished.note}".lstrip() if finished.note else output
    )


def _program(stage: Stage) -> str | None:
    name = {"bubblewrap": "bwrap", "none": "bash"}.get(stage.sandbox.mode) or stage.sandbox.wrapper[0]
    found = shutil.which(stage.root / name if "/" in name else name)
    if found is None and stage.sandbox.mode == "none":
        return shutil.which(name, path=":".join(_PATH))
    return found and str(Path(found).absolute())


def _probe(stage: Stage) -> str | None:
    names = {"bubblewrap": "bubblewrap", "none": "bash"}
    name = names.get(stage.sandbox.mode) or f"the wrapper {stage.sandbox.wrapper[0]!r}"
    if _program(stage) is None:
        return f"{name} is not installed"
    for path in _read_only(stage):
        if not path.exists():
            return f"{path}, which 'read-only' names, does not exist"
    folders = Folders()
    try:
        (folders.workspace / "ready").touch()
        with _launch(stage, folders, "test -f ready && echo yes >answer") as launch:
            done = subprocess.run(
                launch.arguments,
                cwd=launch.folder,
                env=launch.environment,
                pass_fds=launch.descriptors,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=max(stage.sandbox.timeout, 60),
            )
        if done.returncode == 0 and (folders.workspace / "answer").exists():
            return None
        said = one_line(done.stderr.decode("utf-8", "replace"), 300)
        return f"{name} does not work here ({said or 'it ran no command in the workspace'})"
    except (OSError, subprocess.TimeoutExpired) as error:
        return f"{name} does not work here ({getattr(error, 'strerror', None) or 'it timed out'})"
    finally:
        folders.remove()


def _read_only(stage: Stage) -> list[Path]:
    return [Path(os.path.normpath(stage.root / Path(path).expanduser())) for path in stage.sandbox.read_only]


def _search_path(stage: Stage, venv: Path | str, *more: str) -> str:
    extra = (path if path.name in ("bin", ".bin") else path / "bin" for path in _read_only(stage))
    return ":".join([f"{venv}/bin", *(str(path) for path in extra if path.is_dir()), *more, *_PATH])


@contextmanager
def _launch(stage: Stage, folders: Folders, command: str) -> Iterator[Launch]:
    program = _program(stage)
    if program is None:
        raise RunStopped(f"The sandbox's program has gone missing. {REMEDY}")
    if stage.sandbox.mode == "bubblewrap":
        # Passed in a file, because the agent can list the command line of the sandbox's first process.
        with tempfile.TemporaryFile() as file:
            file.write(b"".join(os.fsencode(word) + b"\0" for word in _bubblewrap(stage, folders)))
            file.seek(0)
            arguments = [program, "--args", str(file.fileno()), "bash", "-c", _LIMITS + command]
            yield Launch(arguments, folders.top, {}, (file.fileno(),))
        return
    environment = _ENVIRONMENT | {
        "PATH": _search_path(stage, interpreter(mounted=False).venv, "/opt/homebrew/bin"),
        "HOME": str(folders.home),
        "TMPDIR": str(folders.temporary),
    }
    shell = ["-c", _LIMITS + folders.reveal(command), "bash"]
    if stage.sandbox.mode == "none":
        yield Launch([program, *shell], folders.workspace, environment)
        return
    wrapper = [
        word.replace("{workspace}", str(folders.workspace)).replace("{trial}", str(folders.top))
        for word in stage.sandbox.wrapper[1:]
    ]
    clean = ["/usr/bin/env", "-i", *(f"{name}={value}" for name, value in environment.items())]
    own = {name: os.environ[name] for name in _FOR_WRAPPER if name in os.environ}
    yield Launch([program, *wrapper, *clean, "bash", *shell], folders.workspace, own)


def _bubblewrap(stage: Stage, folders: Folders) -> Iterator[str]:
    yield from ("--unshare-all", "--unshare-user", "--uid", "1000", "--gid", "1000", "--hostname", "dev")
    yield from ("--cap-drop", "ALL", "--die-with-parent", "--new-session", "--proc", "/proc", "--dev", "/dev")
    yield from ("--bind", str(folders.temporary), "/tmp", "--bind", str(folders.home), HOME_PATH)

    system = [*map(Path, _SYSTEM), *(path for name in _ETC for path in sorted(Path("/etc").glob(name)))]
    shown = [path for path in [*system, *_read_only(stage)] if path.exists()]
    # A mounted folder can hold the project (/usr/src/app), the home folder or other trials: cover those.
    # Only the home folder may be asked for by name.
    private = [stage.root.resolve(), folders.top.parent, Path.home().resolve()]
    covers = {
        path / folder.relative_to(path.resolve())
        for path in shown
        for folder in private
        if folder.is_relative_to(path.resolve()) and folder.is_dir()
    } - ({Path.home()} & set(shown) - {stage.root})
    for path in sorted({*shown, *covers}, key=lambda path: path.parts):
        if path in covers:
            yield from ("--tmpfs", str(path))
        elif path.is_symlink() and str(path) in _SYSTEM:
            yield from ("--symlink", str(path.readlink()), str(path))
        else:
            yield from ("--ro-bind", str(path), str(path))

    for name, content in _ETC_CONTENT.items():
        if not (folders.top / name).exists():
            (folders.top / name).write_text(content, "utf-8")
        yield from ("--ro-bind", str(folders.top / name), f"/etc/{name}")
    for real, known_as in interpreter(mounted=True).mounts.items():
        yield from ("--ro-bind", real, known_as)
    if folders.skills.is_dir():
        yield from ("--ro-bind", str(folders.skills), SKILLS_PATH)
    yield from ("--bind", str(folders.workspace), WORKSPACE_PATH)
    yield from ("--chdir", WORKSPACE_PATH, "--remount-ro", "/")

    places = {
        "PATH": _search_path(stage, VENV_PATH),
        "HOME": HOME_PATH,
        "LD_LIBRARY_PATH": f"{VENV_PATH}/shared",
    }
    for name, value in (_ENVIRONMENT | places).items():
        yield from ("--setenv", name, value)
