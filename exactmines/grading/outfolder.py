"""The output folder. Files appear whole or not at all. A file is replaced only if we wrote it and nobody edited it."""

import json
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path

from ..core.errors import UsageError
from ..core.files import check_folder, check_not_open, lock, naming

LEDGER, DRAFTS = ".exactmines-grades.json", ".exactmines-drafts"

Ledger = dict[str, list[str]]
"""For each file that we wrote, the digests that it may have: two while it is being replaced."""


class OutFolder:
    def __init__(self, path: Path) -> None:
        self._path, self._drafts = path, path / DRAFTS
        self._old = _read_ledger(path / LEDGER)
        self._new: Ledger = {}

    def reserve(self, names: Iterable[str]) -> None:
        """Refuse now, and not after the work, if any of these is in the way."""
        for name in names:
            check_folder((self._path / name).parent)
            check_not_open(self._path / name)
            if os.path.lexists(self._path / name) and not self._is_ours(name):
                cause = "was changed since it was written" if name in self._old else "was not written by grading"
                raise UsageError(f"{self._path / name} {cause}: move it away, or choose another --out")

    def add(self, name: str, data: bytes) -> None:
        (self._drafts / name).parent.mkdir(parents=True, exist_ok=True)
        with naming(self._path / name):
            (self._drafts / name).write_bytes(data)
        self._new[name] = [sha256(data).hexdigest()]

    def publish(self) -> None:
        """If this is cut short, the ledger covers the old files and the new, so the next run can finish it."""
        self.reserve(self._new)
        outdated = [self._path / name for name in self._old.keys() - self._new.keys() if self._is_ours(name)]
        for path in outdated:
            check_not_open(path)
        self._write_ledger({name: self._old.get(name, []) + self._new.get(name, []) for name in self._old | self._new})
        for path in outdated:
            path.unlink()
        for name in self._new:
            (self._path / name).parent.mkdir(exist_ok=True)
            with naming(self._path / name):
                (self._drafts / name).replace(self._path / name)
        self._write_ledger(self._new)

    def _is_ours(self, name: str) -> bool:
        file = self._path / name
        if name not in self._old or not file.is_file() or not file.resolve().is_relative_to(self._path.resolve()):
            return False
        return sha256(file.read_bytes()).hexdigest() in self._old[name]

    def _write_ledger(self, ledger: Ledger) -> None:
        with naming(self._path / LEDGER):
            (self._drafts / LEDGER).write_text(json.dumps({"version": 1, "files": ledger}, indent=0, sort_keys=True))
        (self._drafts / LEDGER).replace(self._path / LEDGER)


@contextmanager
def out_folder(path: Path) -> Iterator[OutFolder]:
    """What is added is published at the end, and only if all went well."""
    check_folder(path)
    existed = path.exists()
    path.mkdir(parents=True, exist_ok=True)
    try:
        with _locked(path):
            try:
                folder = OutFolder(path)
                shutil.rmtree(path / DRAFTS, ignore_errors=True)  # left by a run that was killed
                (path / DRAFTS).mkdir()
                yield folder
                folder.publish()
            finally:
                shutil.rmtree(path / DRAFTS, ignore_errors=True)
    finally:
        if not existed:
            with suppress(OSError):  # it fails unless the folder is still empty
                path.rmdir()


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """Two runs on one folder would mix their results."""
    if sys.platform == "win32":  # which cannot open a folder, but has files that vanish with their process
        descriptor = os.open(path / ".exactmines-lock", os.O_CREAT | os.O_RDWR | os.O_TEMPORARY)
    else:
        descriptor = os.open(path, os.O_RDONLY)
    try:
        lock(descriptor, f"another grading is writing {path}: wait for it, or choose another --out")
        yield
    finally:
        os.close(descriptor)


def _read_ledger(file: Path) -> Ledger:
    try:
        return {name: list(digests) for name, digests in json.loads(file.read_bytes())["files"].items()}
    except FileNotFoundError:
        return {}
    except (ValueError, LookupError, TypeError, AttributeError):
        raise UsageError(f"{file} is damaged, so we cannot tell which files are ours: choose another --out") from None
