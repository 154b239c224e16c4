"""What a client sends, checked. Each function takes any JSON value, and raises UsageError for a wrong one."""

import asyncio
import json
import re
from contextlib import suppress
from dataclasses import fields
from unicodedata import category, normalize

from starlette.websockets import WebSocket, WebSocketDisconnect

from ...core.board import Cell, whole_number
from ...core.errors import UsageError
from ...render.records import Record
from ..game import MAX_FACTOR, MAX_STEPS, Rules

FRAME = 8192  # characters: room for the longest message, were it all escapes
REQUEST_ID = 64
LIMITS = {
    "name": 32,
    "password_min": 8,
    "password_max": 128,
    "message": 500,
    "side": 30,
    "clicks": 30,
    "seconds": 3600,
    "steps": MAX_STEPS,
    "factor": MAX_FACTOR,
}

# Controls, halves of surrogate pairs, line separators, and whatever changes the direction of writing.
_NOT_TEXT = re.compile("[\0-\x1f\x7f-\x9f\ud800-\udfff\u2028-\u202e\u061c\u200e\u200f\u2066-\u2069]")
# Unicode counts these as letters, marks or symbols, yet they show nothing: two names could look the same.
_BLANK = re.compile("[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0\U000e0100-\U000e01ef]")


def request(frame: str | None) -> Record:
    """`frame` is None for a binary one."""
    if frame is not None and len(frame) > FRAME:
        raise UsageError(f"a request has at most {FRAME} characters")
    try:
        found = json.loads(frame or "")
    except (ValueError, RecursionError):
        found = None
    if not isinstance(found, dict) or not isinstance(found.get("type"), str):
        raise UsageError("a request is a text frame that holds a JSON object with a 'type'")
    return found


def request_id(request: Record) -> str | None:
    value = request.get("request_id")
    return None if value is None else _text(value, "request_id", 1, REQUEST_ID)


def name(value: object) -> str:
    text = _text(value, "name", 1, LIMITS["name"])
    if _BLANK.search(text) or any(category(character).startswith("C") for character in text) or text.isspace():
        raise UsageError("a name must be made of visible characters")
    return " ".join(text.split())


def name_key(name: str) -> str:
    """The same for names that differ only in case or in Unicode's ways of writing one thing."""
    return normalize("NFKC", normalize("NFKC", name).casefold())


def password(value: object) -> str:
    """Normalised, because keyboards differ in how they write an accent."""
    return normalize("NFKC", _text(value, "password", LIMITS["password_min"], LIMITS["password_max"]))


def message(value: object) -> str:
    text = _text(value, "message", 1, LIMITS["message"])
    if text.isspace():
        raise UsageError("a message must not be blank")
    return text


def cell(value: object) -> Cell:
    if not (isinstance(value, list) and [type(part) for part in value] == [int, int]):
        raise UsageError("a cell is a pair of whole numbers, [row, col]")
    return value[0], value[1]


def rules(value: object) -> Rules:
    given, known = {} if value is None else value, [field.name for field in fields(Rules)]
    if not (isinstance(given, dict) and all(key in known and type(given[key]) in (int, float) for key in given)):
        raise UsageError(f"the rules are an object that gives numbers for any of: {', '.join(known)}")
    for key, limit in (("width", "side"), ("height", "side"), ("clicks", "clicks")):
        whole_number(given.get(key, 1), f"setting '{key}'", least=1, most=LIMITS[limit])
    if given.get("seconds", 1) > LIMITS["seconds"]:
        raise UsageError(f"the setting 'seconds' must be at most {LIMITS['seconds']}")
    return Rules(**given)


def _text(value: object, what: str, least: int, most: int) -> str:
    if not (isinstance(value, str) and least <= len(value) <= most):
        raise UsageError(f"a {what} must have {least} to {most} characters")
    if _NOT_TEXT.search(value):
        raise UsageError(f"a {what} must not have control characters")
    return value


BACKLOG = 2 << 20  # bytes; the longest chat history fits


class Outbox:
    """`writer` ends when the client has gone, or has fallen too far behind."""

    def __init__(self, socket: WebSocket) -> None:
        self._frames: asyncio.Queue[str] = asyncio.Queue()
        self._size = 0
        self.writer = asyncio.create_task(self._write(socket))

    def send(self, kind: str, fields: Record) -> None:
        frame = json.dumps({"type": kind} | fields, separators=(",", ":"))
        self._size += len(frame)
        if self._size > BACKLOG:
            self.writer.cancel()
        else:
            self._frames.put_nowait(frame)

    async def _write(self, socket: WebSocket) -> None:
        with suppress(WebSocketDisconnect, RuntimeError):  # the latter is uvicorn's word for a socket that it closed
            while True:
                frame = await self._frames.get()
                await socket.send_text(frame)
                self._size -= len(frame)
