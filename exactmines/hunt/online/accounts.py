"""Passwords and tokens."""

import asyncio
import secrets
from array import array
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from hashlib import sha256
from ipaddress import IPv6Address, IPv6Network
from math import ceil
from time import monotonic, time
from typing import TypeVar

from argon2 import PasswordHasher
from argon2.exceptions import InvalidHashError, VerificationError

from ...core.errors import UsageError
from .protocol import name_key
from .store import Account, Login, Store

LOGIN_SECONDS = 7 * 86_400
HASHING, WAITING = 2, 64  # a hash takes 64 MiB while it runs

T = TypeVar("T")


class Accounts:
    def __init__(self, store: Store) -> None:
        self._store, self._hasher = store, PasswordHasher()
        self._threads, self._waiting = ThreadPoolExecutor(HASHING, "argon2"), 0
        self._by_name = Throttle("attempts for this name", burst=5, every=60)
        # A whole class may sit behind one address.
        self._logins = Throttle("logins from this address", burst=100, every=5)
        self._registrations = Throttle("registrations from this address", burst=60, every=60)

    async def register(self, name: str, password: str, address: str) -> tuple[Login, str]:
        key = name_key(name)
        self._registrations.take(address)
        self._by_name.take(("register", key))
        password_hash = await self._in_turn(lambda: self._hasher.hash(password))
        account = await self._store.add_account(name, key, password_hash)
        if account is None:
            raise UsageError("that name is taken")
        return await self._new_login(account)

    async def log_in(self, name: str, password: str, address: str) -> tuple[Login, str]:
        key = name_key(name)
        self._logins.take(address)
        self._by_name.take(key)
        account, password_hash = await self._store.credentials(key) or (None, None)
        if not await self._in_turn(lambda: self._fits(password, password_hash)) or account is None:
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

    def _fits(self, password: str, password_hash: str | None) -> bool:
        if password_hash is None:
            self._hasher.hash(password)  # an unknown name takes as long as a wrong password
            return False
        try:
            return self._hasher.verify(password_hash, password)
        except (VerificationError, InvalidHashError):
            return False

    async def _in_turn(self, work: Callable[[], T]) -> T:
        if self._waiting >= WAITING:
            raise UsageError("the server is busy with other logins; try again in a moment")
        self._waiting += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(self._threads, work)
        finally:
            self._waiting -= 1


def _digest(token: str) -> bytes:
    """A token is 256 random bits, so a fast hash is enough."""
    return sha256(token.encode(errors="replace")).digest()


class Throttle:
    """Allows each key `burst` turns at once, and then one `every` so many seconds.

    Keys are hashed into a fixed table of the times at which they have all their turns back. So no flood of keys
    can use up memory or push out another's record; at worst two keys share their turns.
    """

    def __init__(
        self, what: str, *, burst: int, every: float, slots: int = 65521, clock: Callable[[], float] = monotonic
    ) -> None:
        self._what, self._burst, self._every, self._clock = what, burst, every, clock
        self._rested = array("d", [clock()]) * slots

    def take(self, key: Hashable = None) -> None:
        """Use up a turn, or raise UsageError. It comes before the work, so that parallel attempts all count."""
        slot, now = hash(key) % len(self._rested), self._clock()
        owed = max(0.0, self._rested[slot] - now)
        if (wait := owed - (self._burst - 1) * self._every) > 0:
            raise UsageError(f"too many {self._what}; try again in {ceil(wait)} s")
        self._rested[slot] = now + owed + self._every

    def give_back(self, key: Hashable) -> None:
        self._rested[hash(key) % len(self._rested)] -= self._every


def network_of(host: str) -> str:
    """What counts as one address: with IPv6, one customer has a whole /64."""
    try:
        address = IPv6Address(host)
    except ValueError:
        return host
    return str(address.ipv4_mapped or IPv6Network((int(address), 64), strict=False))
