"""What passes between the server and a worker. Bodies stay bytes, so the server neither parses nor encodes."""

import json
from typing import NamedTuple

JSON, SVG = "application/json", "image/svg+xml"


class Job(NamedTuple):
    """A request, and the seconds for which it may search."""

    route: str
    body: bytes
    query: bytes
    seconds: float


class Reply(NamedTuple):
    """A response. It is `cut_short` if the job had less time than the request was due, and ran out of it."""

    status: int
    body: bytes
    media_type: str = JSON
    cut_short: bool = False


def refusal(status: int, message: str, **details: object) -> Reply:
    return Reply(status, json.dumps({"status": "error", "message": message, **details}).encode())
