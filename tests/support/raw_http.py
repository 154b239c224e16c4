"""HTTP over a bare socket, for what no library would send."""

import json
import socket
from contextlib import contextmanager
from http.client import parse_headers
from urllib.parse import urlsplit

BODY = b'{"board": ["1??", "???"], "total_mines": 1}'
SAFE = [[0, 2], [1, 2]]


def head(*headers, start="POST /v1/solve"):
    return "\r\n".join([f"{start} HTTP/1.1", "Host: localhost", *headers, "", ""]).encode()


def request(body=BODY, *headers):
    return head(f"Content-Length: {len(body)}", *headers) + body


class Line:
    def __init__(self, connected, incoming):
        self.socket, self.send, self.incoming = connected, connected.sendall, incoming

    def start_of_reply(self):
        """The status, and the length of the body."""
        status = int(self.incoming.readline().split()[1])
        return status, int(parse_headers(self.incoming).get("content-length", 0))

    def reply(self):
        """The status, and the body as JSON."""
        status, length = self.start_of_reply()
        return status, json.loads(self.incoming.read(length)) if length else None

    def is_closed(self):
        """Waits for the next byte, or for the end."""
        return self.incoming.read(1) == b""


@contextmanager
def line_to(url, *, wrap=lambda plain: plain):
    """A connection whose buffer is small, so that the server notices soon when it is not read."""
    with socket.socket() as plain:
        plain.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 65536)
        plain.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        plain.settimeout(30)
        plain.connect((urlsplit(url).hostname, urlsplit(url).port))
        with wrap(plain) as connected, connected.makefile("rb") as incoming:
            yield Line(connected, incoming)
