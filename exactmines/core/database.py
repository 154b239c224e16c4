"""Telling our SQLite files from those of other programs, and of other releases.

Each file says what it is in two fields of SQLite's header: `application_id` and `user_version`.
"""

from collections.abc import Iterable
from pathlib import PurePath
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    import sqlite3


def create_or_identify(
    database: "sqlite3.Connection", *, application: bytes, version: int, schema: Iterable[str]
) -> Literal["created", "current", "older", "newer", "foreign"]:
    """Give an empty database its header and run the statements of `schema`. Of any other, only say what it is.

    `application` is four bytes that name the kind of file. The caller begins the transaction, and commits it.
    """
    application_id = int.from_bytes(application)
    (found_id,) = database.execute("PRAGMA application_id").fetchone()
    (found_version,) = database.execute("PRAGMA user_version").fetchone()
    if not (found_id or found_version or database.execute("SELECT 1 FROM sqlite_master").fetchone()):
        database.execute(f"PRAGMA application_id = {application_id}")
        database.execute(f"PRAGMA user_version = {version}")
        for statement in schema:
            database.execute(statement)
        return "created"
    if found_id != application_id:
        return "foreign"
    if found_version == version:
        return "current"
    return "newer" if found_version > version else "older"


def unlocked_uri(path: PurePath) -> str:
    """How to open an absolute `path` without SQLite's own locks, which fail on some network drives."""
    address = path.as_uri().removeprefix("file:")
    # SQLite takes no host, so that of a Windows share must stay part of the path.
    return f"file:{'' if address.startswith('///') else '//'}{address}?nolock=1"
