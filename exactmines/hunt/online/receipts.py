"""Requests that count once, however often a client sends them."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable

REMEMBERED = 256  # a connection may send only 100 requests at once


class Receipts:
    """The ids of one player's latest requests that succeeded. One that was refused may be tried again."""

    def __init__(self) -> None:
        self._done: deque[str] = deque(maxlen=REMEMBERED)
        self._turn = asyncio.Lock()  # a copy may come on a new connection while the first still waits for the disk

    async def once(self, request_id: str | None, work: Callable[[], Awaitable[None]]) -> None:
        if request_id is None:
            return await work()
        async with self._turn:
            if request_id not in self._done:
                await work()
                self._done.append(request_id)
