"""The runs that are kept in the output folder, so that a regrade or a killed grading runs no unchanged program again.

It is an SQLite file. Version 1 has one table, `runs(key, run)`: a digest of all that went into the run, and the `Run`'s
fields as compressed JSON. It only saves work, so a file that cannot be read is replaced.
"""

import json
import sqlite3
import zlib
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

from ...core.database import create_or_identify, unlocked_uri
from ...core.errors import UsageError
from .model import Run

NAME, VERSION = ".exactmines-runs.sqlite", 1
_SCHEMA = ["CREATE TABLE runs(key BLOB PRIMARY KEY, run BLOB)"]


class RunStore:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def get(self, key: bytes) -> Run | None:
        row = self._database.execute("SELECT run FROM runs WHERE key = ?", [key]).fetchone()
        return row and Run(**json.loads(zlib.decompress(row[0])))

    def put(self, runs: Mapping[bytes, Run]) -> None:
        rows = [(key, zlib.compress(json.dumps(run._asdict()).encode())) for key, run in runs.items()]
        with self._database:
            self._database.executemany("INSERT OR REPLACE INTO runs VALUES (?, ?)", rows)


@contextmanager
def open_store(folder: Path) -> Iterator[RunStore]:
    """The caller holds the lock on `folder`."""
    path = folder / NAME
    try:
        if path.exists() and not _is_usable(path):
            path.unlink()
        with _connected(path) as database:
            with database:
                database.execute("BEGIN")
                create_or_identify(database, application=b"EMru", version=VERSION, schema=_SCHEMA)
            yield RunStore(database)
    except sqlite3.Error as error:
        raise UsageError(f"cannot use {path}: {error}") from None


@contextmanager
def _connected(path: Path) -> Iterator[sqlite3.Connection]:
    with closing(sqlite3.connect(unlocked_uri(path.absolute()), uri=True)) as database:
        database.executescript("PRAGMA cache_size = -512")
        yield database


def _is_usable(path: Path) -> bool:
    try:
        with _connected(path) as database:
            found = create_or_identify(database, application=b"EMru", version=VERSION, schema=_SCHEMA)
            return found == "current" and database.execute("PRAGMA quick_check").fetchone() == ("ok",)
    except sqlite3.DatabaseError:
        return False
