"""One client's HTTP connection: uvicorn's fast one, with two gaps filled.

It loses the body of a request that offers an upgrade, as Java's HttpClient does by default, and it waits for a stalled
client for ever. Neither can be mended from inside the app. This is the only module that knows uvicorn's insides: its
`parser`, the request's `url` and `headers`, and the `cycle` that stands for a request and its answer.
"""

import asyncio
from collections import deque
from collections.abc import Callable
from typing import Any, Literal

import httptools
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol, RequestResponseCycle

from .wire import JSON, refusal

LIMIT = 20.0  # seconds
LIMIT_WHILE_STOPPING = 2.0
TICK = 0.5


class Connection(HttpToolsProtocol):
    """The methods named `on_...` are called by the parser."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.parser = self._parser = _Parser(self)
        self._arriving: Literal["headers", "body"] | None = None
        self._cycles: deque[RequestResponseCycle] = deque()  # several, if the client does not wait for its answers
        self._watch = StallWatch(transport, self._awaits_input, self._give_up)

    def data_received(self, data: bytes) -> None:
        if self._arriving == "body":  # headers are short, so they get no more time by trickling in
            self._watch.note_input()
        super().data_received(data)
        while self._parser.declined:
            again = self._without_upgrade() + self._parser.unparsed
            self.parser = self._parser = _Parser(self)
            super().data_received(again)

    def on_message_begin(self) -> None:
        self._arriving = "headers"
        self._watch.note_input()
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        if self._parser.should_upgrade() and not self._is_for_uvicorn():
            self._parser.declined = True
            return
        self._arriving = "body"
        self._watch.note_input()
        super().on_headers_complete()
        if self.cycle is not None:  # a WebSocket has none
            self._unanswered().append(self.cycle)

    def on_message_complete(self) -> None:
        if not self._parser.declined:
            self._arriving = None
            super().on_message_complete()

    def shutdown(self) -> None:
        self._watch.hurry()
        super().shutdown()

    def connection_lost(self, exc: Exception | None) -> None:
        """uvicorn tells only the last request. An earlier one would write to the closed transport, and fail."""
        for cycle in self._unanswered():
            cycle.disconnected = True
            cycle.message_event.set()
        super().connection_lost(exc)

    def _is_for_uvicorn(self) -> bool:
        """Whether the upgrade is a WebSocket's handshake, or a CONNECT, which has no header to leave out."""
        method, wanted = self._parser.get_method(), dict(self.headers).get(b"upgrade", b"")
        return method == b"CONNECT" or (method, wanted.lower()) == (b"GET", b"websocket")

    def _without_upgrade(self) -> bytes:
        """The request up to its body, as plain HTTP. A server is free to ignore an upgrade (RFC 9110, 7.8)."""
        first = b"%s %s HTTP/%s" % (self._parser.get_method(), self.url, self._parser.get_http_version().encode())
        headers = [b"%s: %s" % (name, value) for name, value in self.headers if name != b"upgrade"]
        return b"\r\n".join([first, *headers, b"", b""])

    def _unanswered(self) -> deque[RequestResponseCycle]:
        while self._cycles and self._cycles[0].response_complete:
            self._cycles.popleft()
        return self._cycles

    def _awaits_input(self) -> bool:
        """Not while a whole request is being answered, nor in a WebSocket, which has pings for that."""
        owed = len(self._unanswered()) - (self._arriving == "body")
        return owed <= 0 and self.transport.get_protocol() is self

    def _give_up(self) -> None:
        """A client that has begun no request, or that was refused before its body, is due no answer."""
        if self._arriving == "headers" or self._unanswered():
            waited = f"the server waited {self._watch.limit:g} s for the rest of the request's {self._arriving}"
            self.transport.write(_timed_out(waited))
        self.transport.close()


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


class _Parser(httptools.HttpRequestParser):
    """After the headers of an upgrade the parser stops. If that was `declined`, this keeps what follows."""

    declined = False
    unparsed = b""

    def __init__(self, connection: Connection) -> None:
        super().__init__(connection)
        self.set_dangerous_leniencies(lenient_data_after_close=True)  # ignore what follows a last request

    def feed_data(self, data: Any) -> None:
        try:
            super().feed_data(data)
        except httptools.HttpParserUpgrade as stop:
            if not self.declined:
                raise
            self.unparsed = data[stop.args[0] :]


def _timed_out(message: str) -> bytes:
    body = refusal(408, message).body
    head = f"HTTP/1.1 408 Request Timeout\r\ncontent-type: {JSON}\r\ncontent-length: {len(body)}\r\nconnection: close"
    return head.encode() + b"\r\n\r\n" + body
