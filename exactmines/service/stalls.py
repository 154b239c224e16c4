"""Dropping clients that stop sending their request, or stop reading their answer."""

import asyncio
from collections.abc import Callable

LIMIT = 20.0  # seconds
LIMIT_WHILE_STOPPING = 2.0
TICK = 0.5


class StallWatch:
    """Watches one transport until it is gone, also after it has become a WebSocket.

    `awaits_input` says whether it is the client's turn to send, and `give_up` closes the transport if it does not.
    Time is counted in ticks, so a request reads no clock, and a pause of the server is not held against its clients.
    """

    def __init__(
        self, transport: asyncio.Transport, awaits_input: Callable[[], bool], give_up: Callable[[], None]
    ) -> None:
        self.limit = LIMIT
        self._transport, self._awaits_input, self._give_up = transport, awaits_input, give_up
        self._not_sending = self._not_reading = 0.0  # seconds
        self._unsent = 0  # bytes of ours, at the last tick
        asyncio.get_running_loop().call_later(TICK, self._tick)

    def note_input(self) -> None:
        self._not_sending = 0.0

    def hurry(self) -> None:
        self.limit = min(self.limit, LIMIT_WHILE_STOPPING)

    def _tick(self) -> None:
        unsent = self._transport.get_write_buffer_size()
        if not unsent and self._transport.is_closing():
            return
        self._not_reading = self._not_reading + TICK if 0 < self._unsent <= unsent else 0.0
        self._not_sending = self._not_sending + TICK if not unsent and self._awaits_input() else 0.0
        self._unsent = unsent
        if self._not_reading >= self.limit:
            self._transport.abort()  # `close` would wait for the client to read the rest
        elif self._not_sending > self.limit:  # the first tick was only part of one
            self._give_up()
        asyncio.get_running_loop().call_later(TICK, self._tick)
