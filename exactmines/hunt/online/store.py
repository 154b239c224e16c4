"""Accounts, logins, chats and scores in SQLite. Whatever a method wrote is on the disk when it returns."""

import asyncio
import os
import sqlite3
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from fractions import Fraction
from pathlib import Path
from time import time
from typing import Any, Concatenate, NamedTuple, ParamSpec, TypeVar

from ...core.database import create_or_identify
from ...core.errors import UsageError
from ...core.records import Record

FILE, VERSION = "hunt.sqlite3", 1
HISTORY = 200  # the messages of a chat that are sent again
TOP = 100  # the high scores that are shown

_TABLES = {
    "accounts": "(id INTEGER PRIMARY KEY, name TEXT NOT NULL, key TEXT NOT NULL UNIQUE, password_hash TEXT NOT NULL)",
    "logins": "(digest BLOB PRIMARY KEY, account INTEGER NOT NULL REFERENCES accounts, expires REAL NOT NULL)",
    "messages": """(id INTEGER PRIMARY KEY, sender INTEGER NOT NULL REFERENCES accounts,
        receiver INTEGER NOT NULL REFERENCES accounts, text TEXT NOT NULL, at REAL NOT NULL)""",
    "scores": """(account INTEGER PRIMARY KEY REFERENCES accounts,
        numerator INTEGER NOT NULL, denominator INTEGER NOT NULL, at REAL NOT NULL)""",
}
_SCHEMA = [
    *(f"CREATE TABLE {table} {columns}" for table, columns in _TABLES.items()),
    "CREATE INDEX chats ON messages (min(sender, receiver), max(sender, receiver))",
]

P = ParamSpec("P")
T = TypeVar("T")


class Account(NamedTuple):
    id: int
    name: str


class Login(NamedTuple):
    """`digest` is the hash of the token, which itself is never stored."""

    account: Account
    digest: bytes
    expires: float


def _transaction(
    method: Callable[Concatenate["Store", P], T],
) -> Callable[Concatenate["Store", P], Coroutine[Any, Any, T]]:
    """Run it on the store's one thread: the disk never stalls the loop, and calls finish in the order made."""

    async def committed(store: "Store", /, *args: P.args, **kwargs: P.kwargs) -> T:
        def work() -> T:
            with store._db:
                return method(store, *args, **kwargs)

        return await asyncio.get_running_loop().run_in_executor(store._thread, work)

    return committed


class Store:
    def __init__(self, folder: Path) -> None:
        try:
            self._db = _opened(folder)
        except (OSError, sqlite3.Error, UsageError) as error:
            raise UsageError(f"cannot use {folder / FILE}: {getattr(error, 'strerror', None) or error}") from None
        self._thread = ThreadPoolExecutor(1, "store")

    def close(self) -> None:
        self._thread.shutdown()
        self._db.close()

    @_transaction
    def add_account(self, name: str, key: str, password_hash: str) -> Account | None:
        """None if the key is taken."""
        added = self._db.execute("INSERT OR IGNORE INTO accounts VALUES (NULL, ?, ?, ?)", (name, key, password_hash))
        return Account(added.lastrowid or 0, name) if added.rowcount else None

    @_transaction
    def credentials(self, key: str) -> tuple[Account, str] | None:
        row = self._db.execute("SELECT id, name, password_hash FROM accounts WHERE key = ?", (key,)).fetchone()
        return None if row is None else (Account(*row[:2]), row[2])

    @_transaction
    def add_login(self, login: Login) -> None:
        self._db.execute("DELETE FROM logins WHERE expires <= ?", (time(),))
        self._db.execute("INSERT INTO logins VALUES (?, ?, ?)", (login.digest, login.account.id, login.expires))

    @_transaction
    def login(self, digest: bytes) -> Login | None:
        row = self._db.execute(
            "SELECT id, name, expires FROM logins JOIN accounts ON id = account WHERE digest = ? AND expires > ?",
            (digest, time()),
        ).fetchone()
        return None if row is None else Login(Account(*row[:2]), digest, row[2])

    @_transaction
    def remove_login(self, login: Login) -> None:
        self._db.execute("DELETE FROM logins WHERE digest = ?", (login.digest,))

    @_transaction
    def add_message(self, sender: Account, receiver: Account, text: str) -> Record:
        at = time()
        self._db.execute("INSERT INTO messages VALUES (NULL, ?, ?, ?, ?)", (sender.id, receiver.id, text, at))
        return {"from": sender.name, "text": text, "at": at}

    @_transaction
    def messages(self, one: Account, other: Account) -> list[Record]:
        """The latest between the two, oldest first."""
        rows = self._db.execute(
            """SELECT sender, text, at FROM messages WHERE min(sender, receiver) = ? AND max(sender, receiver) = ?
            ORDER BY id DESC LIMIT ?""",
            (*sorted((one.id, other.id)), HISTORY),
        ).fetchall()
        names = dict((one, other))
        return [{"from": names[sender], "text": text, "at": at} for sender, text, at in reversed(rows)]

    @_transaction
    def add_score(self, account: Account, score: Fraction) -> None:
        """It is kept only if it beats the account's best."""
        self._db.execute(
            """INSERT INTO scores VALUES (?, ?, ?, ?) ON CONFLICT (account) DO UPDATE
            SET numerator = excluded.numerator, denominator = excluded.denominator, at = excluded.at
            WHERE excluded.numerator * denominator > numerator * excluded.denominator""",
            (account.id, score.numerator, score.denominator, time()),
        )

    @_transaction
    def scores(self) -> list[Record]:
        """Highest first, and of equal ones the earlier. No denominator is above 100, so floats order them rightly."""
        rows = self._db.execute(
            """SELECT name, numerator, denominator, at FROM scores JOIN accounts ON id = account
            ORDER BY 1.0 * numerator / denominator DESC, at LIMIT ?""",
            (TOP,),
        )
        return [{"name": name, "score": n / d, "fraction": str(Fraction(n, d)), "at": at} for name, n, d, at in rows]


def _opened(folder: Path) -> sqlite3.Connection:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    path = folder.absolute() / FILE  # a relative one that began with "file:" could be read as a URI
    os.close(os.open(path, os.O_RDWR | os.O_CREAT, 0o600))  # SQLite gives its side files the same permissions
    db = sqlite3.connect(path, check_same_thread=False)
    with ExitStack() as on_failure:
        on_failure.callback(db.close)
        db.executescript("PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; BEGIN IMMEDIATE")
        _create_or_check(db)
        db.execute(f"PRAGMA user_version = {VERSION}")  # as a write, this also finds out now if writing fails
        db.commit()
        db.execute("PRAGMA journal_mode = WAL")
        on_failure.pop_all()
    return db


def _create_or_check(db: sqlite3.Connection) -> None:
    found = create_or_identify(db, application=b"hunt", version=VERSION, schema=_SCHEMA)
    if found == "foreign":
        raise UsageError("it is another program's database")
    if found == "newer":
        raise UsageError(f"its schema is newer than version {VERSION}; upgrade exactmines")
    names = {name for (name,) in db.execute("SELECT name FROM sqlite_master")}
    # Version 1 is the first, so no sound file is older.
    if found == "older" or not names >= _TABLES.keys() or db.execute("PRAGMA quick_check").fetchone() != ("ok",):
        raise UsageError("it is damaged; restore it from a backup")
