"""Noticing a connection that has died without a word.

A page cannot see the WebSocket's own pings, so these are messages. The server sets the beat, because a browser slows
the timers of a tab in the background, but still lets it answer.
"""

import asyncio

from .outbox import Outbox

BEAT_SECONDS, SILENT_SECONDS = 2, 10


class Heartbeat:
    """Off until the client asks for it. `patience` is how many seconds the client may be silent, or None for ever."""

    def __init__(self, tab: Outbox) -> None:
        self._tab = tab
        self._next: asyncio.TimerHandle | None = None

    @property
    def patience(self) -> float | None:
        return None if self._next is None else SILENT_SECONDS

    def beat(self) -> None:
        """Now, and from now on."""
        self.stop()
        self._tab.send("ping", {})
        self._next = asyncio.get_running_loop().call_later(BEAT_SECONDS, self.beat)

    def stop(self) -> None:
        if self._next is not None:
            self._next.cancel()
