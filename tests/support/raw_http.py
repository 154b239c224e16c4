"""HTTP over a bare socket, for what no library would send."""

import json
import select
import socket
from contextlib import contextmanager
from http.client import parse_headers
from urllib.parse import urlsplit

from support.serving import HANG

BODY = b'{"board": ["1??", "???"], "total_mines": 1}'
SAFE = [[0, 2], [1, 2]]


def head(*headers, start="POST /v1/solve"):
    return "\r\n".join([f"{start} HTTP/1.1", "Host: localhost", *headers, "", ""]).encode()


def request(body=BODY, *headers, start="POST /v1/solve"):
    return head(f"Content-Length: {len(body)}", *headers, start=start) + body


class Line:
    """A client's end of one connection."""

    def __init__(self, connected, incoming):
        self.socket, self.send, self.incoming = connected, connected.sendall, incoming

    def start_of_reply(self):
        """The status, and the length of the body. The rest is kept in `headers`."""
        status = int(self.incoming.readline().split()[1])
        self.headers = parse_headers(self.incoming)
        return status, int(self.headers.get("content-length", 0))

    def reply(self):
        """The status, and the body as JSON."""
        status, length = self.start_of_reply()
        return status, json.loads(self.incoming.read(length)) if length else None

    def is_readable(self):
        """Whether the server has sent more or closed the connection. This does not wait."""
        return bool(select.select([self.socket], [], [], 0)[0])

    def close(self):
        self.incoming.close()
        self.socket.close()

    def is_closed(self):
        """Waits for the next byte, or for the end."""
        return self.incoming.read(1) == b""


@contextmanager
def line_to(url, *, wrap=lambda plain: plain):
    """A connection whose buffer is small, so that the server notices soon when it is not read."""
    with socket.socket() as plain:
        plain.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 65536)
        plain.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        plain.settimeout(HANG)
        plain.connect((urlsplit(url).hostname, urlsplit(url).port))
        with wrap(plain) as connected, connected.makefile("rb") as incoming:
            yield Line(connected, incoming)


def catch_up(url):
    """Wait until the server has read what was sent to it so far. It gets to a new connection only after that."""
    with line_to(url) as line:
        line.send(head(start="GET /healthz"))
        assert line.reply()[0] == 200
