"""One client's HTTP connection: uvicorn's httptools protocol, with two faults corrected that the app cannot reach.

1. uvicorn waits for ever for a client that stops sending its request or reading its answer. We drop such a client.
2. uvicorn loses the body of a request that offers an upgrade, as Java's HttpClient does by default. We parse such a
   request again without its `Upgrade` header.

uvicorn's h11 protocol keeps that body, but it doubles the server's processor time for a request to /v1/solve, which
costs about a fifth of the throughput on two cores.

This module relies on uvicorn's internals: its `parser`, the request's `url` and `headers`, and the `cycle` that stands
for one request and its answer.
"""

import asyncio
from collections import deque
from collections.abc import Callable
from typing import Any, Literal

import httptools
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol, RequestResponseCycle

from .wire import JSON, refusal

STALL_LIMIT = 20.0  # seconds without progress, after which a client is dropped
STALL_LIMIT_WHILE_STOPPING = 2.0
TICK = 0.5  # seconds between two checks of a connection


class Connection(HttpToolsProtocol):
    """The methods named `on_...` are called by the parser."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self.parser = self._parser = _RequestParser(self)
        self._receiving: Literal["headers", "body"] | None = None
        self._cycles: deque[RequestResponseCycle] = deque()  # several, if the client does not wait for its answers
        self._watch = _StallWatch(transport, self._awaits_input, self._time_out)

    def data_received(self, data: bytes) -> None:
        if self._receiving == "body":  # headers are short, so all of them must come within one limit
            self._watch.note_input()
        super().data_received(data)
        while self._parser.upgrade_declined:
            plain_request = self._without_upgrade() + self._parser.unparsed
            self.parser = self._parser = _RequestParser(self)
            super().data_received(plain_request)

    def on_message_begin(self) -> None:
        self._receiving = "headers"
        self._watch.note_input()
        super().on_message_begin()

    def on_headers_complete(self) -> None:
        if self._parser.should_upgrade() and not self._is_websocket_or_connect():
            self._parser.upgrade_declined = True
            return
        self._receiving = "body"
        self._watch.note_input()
        super().on_headers_complete()
        if self.cycle is not None:  # a WebSocket has none
            self._unanswered().append(self.cycle)

    def on_message_complete(self) -> None:
        if not self._parser.upgrade_declined:
            self._receiving = None
            super().on_message_complete()

    def shutdown(self) -> None:
        self._watch.shorten_limit()
        super().shutdown()

    def connection_lost(self, exc: Exception | None) -> None:
        """Tell every unanswered request. uvicorn tells only the last, so the others would fail as they write."""
        for cycle in self._unanswered():
            cycle.disconnected = True
            cycle.message_event.set()
        super().connection_lost(exc)

    def _is_websocket_or_connect(self) -> bool:
        """uvicorn handles these two itself. The parser counts CONNECT as an upgrade even without the header."""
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
        """Whether it is the client's turn to send, because no complete request waits for its answer."""
        if self.transport.get_protocol() is not self:  # it is a WebSocket now, and pings find a dead client
            return False
        incomplete = 1 if self._receiving == "body" else 0
        return len(self._unanswered()) <= incomplete

    def _time_out(self) -> None:
        """Close the connection. The client gets a 408 if it has begun a request that has no answer yet."""
        if self._receiving == "headers" or self._unanswered():
            waited = f"the server waited {self._watch.limit:g} s for the rest of the request's {self._receiving}"
            self.transport.write(_response_408(waited))
        self.transport.close()


class _StallWatch:
    """Drops a client that stops sending or reading. It runs until the transport is closed, even under a WebSocket.

    `awaits_input` says whether it is the client's turn to send, and `time_out` closes the transport if it does not.
    Time is counted in ticks, so no request has to read the clock, and a pause of the server does not count as a stall.
    """

    def __init__(
        self, transport: asyncio.Transport, awaits_input: Callable[[], bool], time_out: Callable[[], None]
    ) -> None:
        self.limit = STALL_LIMIT
        self._transport, self._awaits_input, self._time_out = transport, awaits_input, time_out
        self._not_sending = self._not_reading = 0.0  # seconds
        self._unsent = 0  # bytes in the write buffer at the last tick
        asyncio.get_running_loop().call_later(TICK, self._tick)

    def note_input(self) -> None:
        self._not_sending = 0.0

    def shorten_limit(self) -> None:
        self.limit = min(self.limit, STALL_LIMIT_WHILE_STOPPING)

    def _tick(self) -> None:
        unsent = self._transport.get_write_buffer_size()
        if not unsent and self._transport.is_closing():
            return
        self._not_reading = self._not_reading + TICK if 0 < self._unsent <= unsent else 0.0
        self._not_sending = self._not_sending + TICK if not unsent and self._awaits_input() else 0.0
        self._unsent = unsent
        if self._not_reading >= self.limit:
            self._transport.abort()  # `close` would wait for the client to read the rest
        elif self._not_sending > self.limit:  # not >=, because the input came some time after a tick
            self._time_out()
        asyncio.get_running_loop().call_later(TICK, self._tick)


class _RequestParser(httptools.HttpRequestParser):
    """httptools stops after the headers of an upgrade. If we decline it, the remaining bytes are kept in `unparsed`."""

    upgrade_declined = False
    unparsed = b""

    def __init__(self, connection: Connection) -> None:
        super().__init__(connection)
        self.set_dangerous_leniencies(lenient_data_after_close=True)  # ignore bytes after `Connection: close`

    def feed_data(self, data: Any) -> None:
        try:
            super().feed_data(data)
        except httptools.HttpParserUpgrade as stop:
            if not self.upgrade_declined:
                raise
            self.unparsed = data[stop.args[0] :]


def _response_408(message: str) -> bytes:
    body = refusal(408, message).body
    head = f"HTTP/1.1 408 Request Timeout\r\ncontent-type: {JSON}\r\ncontent-length: {len(body)}\r\nconnection: close"
    return head.encode() + b"\r\n\r\n" + body
