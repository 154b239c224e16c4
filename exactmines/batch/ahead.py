"""`OUT.ahead`: answers that are finished, but must wait for an earlier line before they can go into the output.

It is an SQLite file, made when it is first needed and removed when nothing waits. Version 1 has two tables:

    batch(note)                              one row: the JSON of OUT.resume, for the input and the options
    answers(start, length, crc32, data)      `length` lines of output, which belong after the first `start` lines

SQLite keeps it whole however the process ends, uses the room of written answers again, and holds little in memory.
Like the output, it is not forced to the disk, so a row that a power cut has spoilt is known by its checksum.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from zlib import crc32

from ..core.database import create_or_identify, unlocked_uri
from ..core.errors import UsageError

VERSION = 1
_SCHEMA = [
    "CREATE TABLE batch(note TEXT)",
    "CREATE TABLE answers(start INTEGER PRIMARY KEY, length INTEGER, crc32 INTEGER, data BLOB)",
]


class Ahead:
    """With no `path`, for an output that cannot be resumed, the file is a temporary one."""

    def __init__(self, path: Path | None = None, note: str = "") -> None:
        self._path, self._note = path, note
        self._database: sqlite3.Connection | None = None
        self._rows = 0

    def resume(self, written: int | None) -> Iterator[tuple[int, int, bytes]]:
        """The rows that an earlier run of this batch has left, past `written` lines. None is for a fresh start."""
        if self._path is None or not self._path.exists():
            return
        with self._errors():
            database = self._open()
            if written is None or database.execute("SELECT note FROM batch").fetchall() != [(self._note,)]:
                database.execute("DELETE FROM answers")
                database.execute("UPDATE batch SET note = ?", [self._note])
            database.create_function("checksum", 1, lambda data: crc32(data) if isinstance(data, bytes) else None)
            database.execute("DELETE FROM answers WHERE start < ? OR crc32 IS NOT checksum(data)", [written])
            database.commit()
            self._rows = database.execute("SELECT count(*) FROM answers").fetchone()[0]
            yield from database.execute("SELECT start, length, data FROM answers ORDER BY start")

    def keep(self, start: int, length: int, data: bytes) -> None:
        with self._errors(), self._open() as database:
            database.execute("INSERT INTO answers VALUES (?, ?, ?, ?)", [start, length, crc32(data), data])
            self._rows += 1

    def following(self, start: int) -> Iterator[tuple[int, bytes]]:
        """Lengths and answers from `start` up to a gap. They are forgotten only once the caller has had them all."""
        if not self._rows:
            return
        with self._errors(), self._open() as database:
            while row := database.execute("SELECT length, data FROM answers WHERE start = ?", [start]).fetchone():
                yield row
                start += row[0]
            self._rows -= database.execute("DELETE FROM answers WHERE start < ?", [start]).rowcount

    def close(self) -> None:
        if self._database is None:
            return
        try:
            with self._errors():
                self._database.rollback()
                is_empty = not self._database.execute("SELECT 1 FROM answers").fetchone()
        finally:
            self._database.close()
        if is_empty and self._path is not None:
            self._path.unlink(missing_ok=True)

    def _open(self) -> sqlite3.Connection:
        if self._database is None:
            # The lock on the output covers this file.
            database = sqlite3.connect(unlocked_uri(self._path.absolute()) if self._path else "", uri=True)
            try:
                self._prepare(database)
            except BaseException:
                database.close()
                raise
            self._database = database
        return self._database

    def _prepare(self, database: sqlite3.Connection) -> None:
        database.executescript("PRAGMA synchronous = OFF; PRAGMA secure_delete = OFF; PRAGMA cache_size = -256")
        database.execute("BEGIN")
        found = create_or_identify(database, application=b"EMba", version=VERSION, schema=_SCHEMA)
        if found == "created":
            database.execute("INSERT INTO batch VALUES (?)", [self._note])
        database.commit()
        if found in ("foreign", "older"):  # version 1 is the first
            raise self._refusal("is not a batch's")
        if found == "newer":
            raise self._refusal("was begun by a later release")

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.OperationalError as error:
            raise UsageError(f"cannot use {self._path or 'a temporary file for answers'}: {error}") from None
        except sqlite3.DatabaseError:
            raise self._refusal("is damaged, or is not a batch's") from None

    def _refusal(self, cause: str) -> UsageError:
        return UsageError(f"{self._path} {cause}: move it away, and the run goes on from the end of the output")
