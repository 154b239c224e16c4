"""Running a stranger's program where it can do no harm, with Linux's bubblewrap.

Inside the sandbox there are the languages' runtimes, read-only, and a fresh copy of the program's own files. There is
no network, no other file and no other process. The files go in and out as a tar archive that only the sandbox unpacks,
so no name or link in them ever touches our disk.

Bubblewrap sets no limits. What is written goes to small file systems in memory. The kernel limits each process, and
since it cannot limit their sum, or the number of root's processes, `_Watch` adds them up fifty times a second.
"""

import io
import os
import shutil
import site
import subprocess
import sys
import tarfile
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from time import monotonic
from typing import IO, NamedTuple

from ..core.errors import UsageError
from .failures import CodeFailed
from .output import Tail
from .programs import Program

MEMORY = 2 << 30  # bytes, for all of a program's processes together
THREADS = 256  # and processes
DISK = 64 << 20  # bytes, in each of its own folder, /tmp and /dev/shm

GUEST = Path(__file__).parent / "guest"
"""The Python files that run beside a stranger's code."""

_LOOK_EVERY = 0.02  # seconds
_HOME, _ARCHIVE, _LIBRARY = "/program", "/given/files.tar", "/given/library"

# Of an installation such as /usr or a virtual environment, only these parts are shown. Others may hold anything.
_RUNTIME_PARTS = ("bin", "sbin", "lib", "lib32", "lib64", "libexec", "include", "share", "conf", "pyvenv.cfg")
_SETTINGS = ("alternatives", "ld.so.cache", "localtime", "java*")  # the parts of /etc that runtimes need

_ISOLATION = "--unshare-all --unshare-user --disable-userns --cap-drop ALL --die-with-parent --clearenv --hostname box"
_LIMITS = f"prlimit --data={MEMORY} --nproc={2 * THREADS} --fsize={DISK} --nofile=256 --core=0"
_ENVIRONMENT = {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
# Java sizes its heap and its threads by the whole machine, and on a large one would pass the limits as it starts.
_JAVA = f"-XX:MaxRAM={MEMORY} -XX:MaxRAMPercentage=70 -XX:ActiveProcessorCount=2 -Dfile.encoding=UTF-8"


class NoSandbox(UsageError):
    """No sandbox can be made on this machine. The message is the cause."""


class Sandbox(NamedTuple):
    """The start of bubblewrap's command line, as `make_sandbox` has tried it."""

    arguments: tuple[str, ...]


def make_sandbox(programs: Iterable[str], secrets: Iterable[Path]) -> Sandbox:
    """A sandbox with the system's runtimes, our Python, and the installations that these `programs` belong to.

    The `secrets` are hidden even if they lie inside one of those. Raises NoSandbox if it does not work here.
    """
    if sys.platform != "linux":
        raise NoSandbox("it needs Linux, which on Windows may be WSL 2")
    if (bwrap := shutil.which("bwrap")) is None:
        raise NoSandbox("bubblewrap is not installed")
    if not Path(f"/proc/self/task/{os.getpid()}/children").exists():
        raise NoSandbox("this kernel does not list a process's children, so they could not be limited")
    found = [Path(sys.executable), *(Path(path).absolute() for path in map(shutil.which, programs) if path)]
    bins = [each.parent for path in found for each in (path, path.resolve()) if each.parent.name == "bin"]
    packages = [path for path in (*site.getsitepackages(), *sys.path) if path.endswith("-packages")]
    shown = list(_runtimes([Path(sys.prefix), Path(sys.base_prefix), *(each.parent for each in bins)], packages))
    environment = _ENVIRONMENT | {
        "PATH": ":".join(dict.fromkeys([*map(str, bins), "/usr/local/bin", "/usr/bin", "/bin"])),
        "PYTHONPATH": ":".join([f"{_LIBRARY}/exactmines/process/guest", _LIBRARY, *dict.fromkeys(packages)]),
        "JAVA_TOOL_OPTIONS": _JAVA,
        "HOME": _HOME,
        "LANG": "C.UTF-8",
    }
    arguments = [bwrap, *_ISOLATION.split(), "--proc", "/proc", "--dev", "/dev"]
    for folder in _HOME, "/tmp", "/dev/shm":
        arguments += ["--size", str(DISK), "--tmpfs", folder]
    arguments += [*_mounts(shown, secrets), "--ro-bind", str(GUEST.parents[1]), f"{_LIBRARY}/exactmines"]
    for name, value in environment.items():
        arguments += ["--setenv", name, value]
    sandbox = Sandbox((*arguments, "--chdir", _HOME))
    _try_out(sandbox)
    return sandbox


def packed(files: Iterable[tuple[str, bytes]]) -> bytes:
    """The archive that a Workspace takes, from each file's relative path and content. Equal files give equal bytes."""
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w") as tar:
        for path, content in files:
            entry = tarfile.TarInfo(path)
            entry.size, entry.mode = len(content), 0o755  # zips and course platforms lose the right to run a script
            tar.addfile(entry, io.BytesIO(content))
    return archive.getvalue()


class Workspace(ABC):
    """One stranger's files, and the place where their programs run. Each method raises CodeFailed."""

    @abstractmethod
    def build(self, script: str, seconds: float, errors: Tail) -> None:
        """Run a line of shell. What it leaves in the folder is there for the programs that are started later."""

    @abstractmethod
    def start(self, command: Sequence[str], errors: Tail, file: tuple[str, bytes] | None = None) -> Program:
        """Start `command`. A `file`, given by its name and content, has its path added as the last argument."""

    @abstractmethod
    def close(self) -> None: ...

    def seconds_kept_waiting(self) -> float | None:
        """How long the latest program has had to wait for a free core, or None if that is not known."""
        return None


def open_workspace(files: bytes, sandbox: Sandbox | None) -> Workspace:
    return _PlainFolder(files) if sandbox is None else _Sandboxed(files, sandbox)


class _Sandboxed(Workspace):
    def __init__(self, files: bytes, sandbox: Sandbox) -> None:
        self._files, self._sandbox, self._watch = files, sandbox, _Watch()

    def build(self, script: str, seconds: float, errors: Tail) -> None:
        program = self.start(["sh", "-c", 'sh -c "$1" >&2 && tar -cf - .', "sh", script], errors)
        self._files = program.run_to_end(seconds, most_mb=2 * DISK >> 20)

    def start(self, command: Sequence[str], errors: Tail, file: tuple[str, bytes] | None = None) -> Program:
        given = {_ARCHIVE: self._files}
        if file is not None:
            path = f"/given/task/{file[0]}"
            given[path], command = file[1], [*command, path]
        self._watch = _Watch()
        with ExitStack() as stack:
            opened = {path: stack.enter_context(_nameless_file(data)).fileno() for path, data in given.items()}
            words = [word for path, descriptor in opened.items() for word in ("--ro-bind-data", str(descriptor), path)]
            words += ["--remount-ro", "/dev", "--remount-ro", "/", *_LIMITS.split()]
            words += ["sh", "-c", f'tar -xmf {_ARCHIVE} --no-same-owner && exec "$@"', "sh", *command]
            descriptors = tuple(opened.values())
            return Program([*self._sandbox.arguments, *words], errors, descriptors=descriptors, watch=self._watch.look)

    def close(self) -> None:
        """Nothing is left once its programs have ended."""

    def seconds_kept_waiting(self) -> float | None:
        return self._watch.kept_waiting


class _PlainFolder(Workspace):
    """No sandbox: a temporary folder, in which programs run with all our rights."""

    def __init__(self, files: bytes) -> None:
        self._temporary = TemporaryDirectory(prefix="exactmines-", ignore_cleanup_errors=True)
        self._root = Path(self._temporary.name)
        self._folder = self._root / "program"
        self._folder.mkdir()
        with tarfile.open(fileobj=io.BytesIO(files)) as tar:
            for entry in tar:  # `packed` makes only plain files
                path, content = self._folder / entry.name, tar.extractfile(entry)
                if content is None or not path.resolve().is_relative_to(self._folder.resolve()):
                    continue
                with suppress(OSError):  # a name that this system cannot hold
                    path.parent.mkdir(parents=True, exist_ok=True)
                    path.write_bytes(content.read())
                    path.chmod(entry.mode)

    def build(self, script: str, seconds: float, errors: Tail) -> None:
        shell = ["sh", "-c", 'sh -c "$1" >&2', "sh", script]
        if sys.platform == "win32":  # as an argument, the script's quotes would be escaped in a way that cmd lacks
            (self._root / "build.cmd").write_text(f"@chcp 65001 >nul\n@{script}\n", encoding="utf-8")
            shell = ["cmd", "/c", r"..\build.cmd"]
        self.start(shell, errors).run_to_end(seconds)

    def start(self, command: Sequence[str], errors: Tail, file: tuple[str, bytes] | None = None) -> Program:
        if file is not None:
            (path := self._root / "task" / file[0]).parent.mkdir(exist_ok=True)
            path.write_bytes(file[1])
            command = [*command, str(path)]
        python_path = os.pathsep.join(filter(None, [str(GUEST), os.environ.get("PYTHONPATH")]))
        environment = {**os.environ, **_ENVIRONMENT, "PYTHONPATH": python_path}
        return Program(command, errors, folder=self._folder, environment=environment)

    def close(self) -> None:
        self._temporary.cleanup()


class _Watch:
    """Adds up what a sandbox's processes use. All descend from bubblewrap, even those whose parent has ended."""

    def __init__(self) -> None:
        self.kept_waiting: float | None = None
        self._next_look = monotonic() + _LOOK_EVERY

    def look(self, bubblewrap: int) -> None:
        """Raises CodeFailed past a limit."""
        if monotonic() < self._next_look:
            return
        unseen, threads, memory, waits = [bubblewrap], 0, 0, []
        while unseen:
            process = Path(f"/proc/{unseen.pop()}")
            with suppress(OSError):  # it has just ended
                memory += int((process / "statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")
                for thread in (process / "task").iterdir():
                    threads += 1
                    unseen += map(int, (thread / "children").read_text().split())
                    with suppress(OSError):  # some kernels do not keep this
                        waits.append(int((thread / "schedstat").read_text().split()[1]) / 1e9)
            if threads + len(unseen) > THREADS:
                raise CodeFailed(f"passed the limit of {THREADS} processes and threads")
            if memory > MEMORY:
                raise CodeFailed(f"passed the limit of {MEMORY >> 20} MiB of memory")
        self.kept_waiting, self._next_look = sum(waits) if waits else None, monotonic() + _LOOK_EVERY


def _runtimes(installations: Sequence[Path], packages: Sequence[str]) -> Iterator[Path]:
    for installation in Path("/"), Path("/usr"), Path("/usr/local"), *installations:
        yield from (installation / part for part in _RUNTIME_PARTS)
    yield from (path for pattern in _SETTINGS for path in Path("/etc").glob(pattern))
    yield from map(Path, packages)


def _mounts(shown: Sequence[Path], secrets: Iterable[Path]) -> Iterator[str]:
    """Bubblewrap's arguments that show these paths, and then cover each secret wherever one of them would show it."""
    existing = sorted({path for path in shown if path.exists()})
    outermost = [path for path in existing if not any(other in path.parents for other in existing)]
    for path in outermost:
        yield from ("--ro-bind", str(path.resolve()), str(path))
    for secret in {path.resolve() for path in secrets if path.exists()}:
        for path in outermost:
            if secret.is_relative_to(path.resolve()):
                place = str(path / secret.relative_to(path.resolve()))
                as_folder = "--tmpfs", place, "--remount-ro", place
                yield from as_folder if secret.is_dir() else ("--ro-bind", os.devnull, place)


def _try_out(sandbox: Sandbox) -> None:
    errors = Tail()
    try:
        _Sandboxed(packed([]), sandbox).start([sys.executable, "-c", ""], errors).run_to_end(60)
    except CodeFailed as failed:
        said = " ".join(errors.last_lines(2)) or f"bubblewrap {failed}"
        version = subprocess.run([sandbox.arguments[0], "--version"], capture_output=True, text=True).stdout.strip()
        raise NoSandbox(f"{said} (this is {version or 'an unknown bubblewrap'}; 0.8 or later is needed)") from None


def _nameless_file(data: bytes) -> IO[bytes]:
    file = TemporaryFile()  # noqa: SIM115 (the caller closes it)
    file.write(data)
    file.seek(0)
    return file
