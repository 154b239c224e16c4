"""Registering and logging in: passwords, tokens, and limits on how often anyone may try."""

import asyncio
import secrets
from array import array
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from math import ceil
from time import monotonic, time
from typing import TypeVar
from unicodedata import normalize

from argon2 import PasswordHasher
from argon2.exceptions import InvalidHashError, VerificationError

from ...core.errors import UsageError
from .store import Account, Login, Store

LOGIN_SECONDS = 7 * 86_400
HASHING_THREADS = 2  # a hash takes 64 MiB while it runs
MAX_WAITING_HASHES = 64

T = TypeVar("T")


class Accounts:
    """`register` and `log_in` return a new login and its token, or raise UsageError."""

    def __init__(self, store: Store) -> None:
        self._store, self._hasher = store, PasswordHasher()
        self._threads, self._waiting = ThreadPoolExecutor(HASHING_THREADS, "argon2"), 0
        self._by_name = Throttle("attempts for this name", burst=5, every=60)
        # A whole class may sit behind one address.
        self._logins = Throttle("logins from this address", burst=100, every=5)
        self._registrations = Throttle("registrations from this address", burst=60, every=60)

    async def register(self, name: str, password: str, address: str) -> tuple[Login, str]:
        key = _name_key(name)
        self._registrations.take(address)
        self._by_name.take(("register", key))
        password_hash = await self._on_hashing_thread(lambda: self._hasher.hash(password))
        account = await self._store.add_account(name, key, password_hash)
        if account is None:
            raise UsageError("that name is taken")
        return await self._new_login(account)

    async def log_in(self, name: str, password: str, address: str) -> tuple[Login, str]:
        key = _name_key(name)
        self._logins.take(address)
        self._by_name.take(key)
        account, password_hash = await self._store.credentials(key) or (None, None)
        is_right = await self._on_hashing_thread(lambda: self._is_right(password, password_hash))
        if not is_right or account is None:
            raise UsageError("wrong name or password")
        self._by_name.give_back(key)
        return await self._new_login(account)

    async def resume(self, token: str) -> Login | None:
        return await self._store.login(_digest(token))

    async def _new_login(self, account: Account) -> tuple[Login, str]:
        token = secrets.token_urlsafe(32)
        login = Login(account, _digest(token), time() + LOGIN_SECONDS)
        await self._store.add_login(login)
        return login, token

    def _is_right(self, password: str, password_hash: str | None) -> bool:
        if password_hash is None:
            self._hasher.hash(password)  # an unknown name takes as long as a wrong password
            return False
        try:
            return self._hasher.verify(password_hash, password)
        except (VerificationError, InvalidHashError):
            return False

    async def _on_hashing_thread(self, work: Callable[[], T]) -> T:
        if self._waiting >= MAX_WAITING_HASHES:
            raise UsageError("the server is busy with other logins; try again in a moment")
        self._waiting += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(self._threads, work)
        finally:
            self._waiting -= 1


def _name_key(name: str) -> str:
    """The same for names that differ only in case or in Unicode's ways of writing one thing."""
    return normalize("NFKC", normalize("NFKC", name).casefold())


def _digest(token: str) -> bytes:
    """A token is 256 random bits, so a fast hash is enough."""
    return sha256(token.encode(errors="replace")).digest()


class Throttle:
    """Allows each key `burst` turns at once, and then one `every` so many seconds.

    For each key it keeps the time at which all its turns are back. Keys are hashed into a table of fixed size, so a
    flood of them cannot use up memory or push out another's record. At worst, two keys share their turns.
    """

    def __init__(
        self, what: str, *, burst: int, every: float, slots: int = 65521, clock: Callable[[], float] = monotonic
    ) -> None:
        self._what, self._burst, self._every, self._clock = what, burst, every, clock
        self._full_at = array("d", [clock()]) * slots

    def take(self, key: Hashable = None) -> None:
        """Use up a turn, or raise UsageError. Call it before the work, so that parallel attempts all count."""
        slot, now = hash(key) % len(self._full_at), self._clock()
        until_full = max(0.0, self._full_at[slot] - now)
        if (wait := until_full - (self._burst - 1) * self._every) > 0:
            raise UsageError(f"too many {self._what}; try again in {ceil(wait)} s")
        self._full_at[slot] = now + until_full + self._every

    def give_back(self, key: Hashable) -> None:
        self._full_at[hash(key) % len(self._full_at)] -= self._every
