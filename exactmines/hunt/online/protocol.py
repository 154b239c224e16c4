"""The messages on the hunt's WebSocket: a model for each request, and the outbox that sends to a client.

docs/play/hunt-protocol.md describes them for the authors of clients.
"""

import asyncio
import json
import re
from contextlib import suppress
from typing import Annotated, Literal
from unicodedata import category, normalize

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, Strict, StrictInt, TypeAdapter, ValidationError
from starlette.websockets import WebSocket, WebSocketDisconnect

from ...core.errors import UsageError
from ...core.records import Record
from ..game import MAX_FACTOR, MAX_STEPS, Rules

MAX_FRAME = 8192  # characters: room for the longest message, even if all of it is escaped
MAX_REQUEST_ID = 64
MAX_ECHO = 40  # characters of a client's own text that an error may repeat
MAX_BACKLOG = 2 << 20  # bytes that may wait for one client; the longest chat history fits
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


# People type names, passwords and messages, and read these errors on the page, so they have sentences of their own.


def _plain_text(text: str, what: str, least: int, most: int) -> str:
    if not least <= len(text) <= most:
        raise ValueError(f"a {what} must have {least} to {most} characters")
    if _NOT_TEXT.search(text):
        raise ValueError(f"a {what} must not have control characters")
    return text


def _name(text: str) -> str:
    _plain_text(text, "name", 1, LIMITS["name"])
    if _BLANK.search(text) or any(category(character).startswith("C") for character in text) or text.isspace():
        raise ValueError("a name must be made of visible characters")
    return " ".join(text.split())


def _password(text: str) -> str:
    """Normalised, because keyboards differ in how they write an accent."""
    return normalize("NFKC", _plain_text(text, "password", LIMITS["password_min"], LIMITS["password_max"]))


def _message(text: str) -> str:
    if _plain_text(text, "message", 1, LIMITS["message"]).isspace():
        raise ValueError("a message must not be blank")
    return text


class HuntRequest(BaseModel):
    """Any request. No value is converted to another type, and unknown fields are ignored."""

    model_config = ConfigDict(strict=True)

    request_id: str | None = Field(default=None, min_length=1, max_length=MAX_REQUEST_ID)


class LoginRequest(HuntRequest):
    type: Literal["register", "login"]
    name: Annotated[str, AfterValidator(_name)]
    password: Annotated[str, AfterValidator(_password)]


class ResumeRequest(HuntRequest):
    type: Literal["resume"]
    token: str


class LogoutRequest(HuntRequest):
    type: Literal["logout"]
    end_token: str


class RejoinRequest(HuntRequest):
    type: Literal["rejoin"]
    secret: str


class ScoresRequest(HuntRequest):
    type: Literal["scores"]


class PongRequest(HuntRequest):
    type: Literal["pong"]


class MoveRequest(HuntRequest):
    """A request of the player, whichever tab it comes from. It counts only once for each `request_id`."""

    game_id: str | None = None

    def is_meant_for(self, game_id: str | None) -> bool:
        """A `game_id` of null means that the player has no game. A move that has none is meant for any game."""
        return "game_id" not in self.model_fields_set or self.game_id == game_id


class SoloSettings(BaseModel):
    """The fields of `Rules`, within the server's limits."""

    model_config = ConfigDict(strict=True, extra="forbid")

    width: int = Field(default=Rules.width, ge=1, le=LIMITS["side"])
    height: int = Field(default=Rules.height, ge=1, le=LIMITS["side"])
    clicks: int = Field(default=Rules.clicks, ge=1, le=LIMITS["clicks"])
    seconds: float = Field(default=Rules.seconds, gt=0, le=LIMITS["seconds"])
    steps: int = Field(default=Rules.steps, ge=1, le=LIMITS["steps"])
    factor: int = Field(default=Rules.factor, ge=1, le=LIMITS["factor"])


class SoloRequest(MoveRequest):
    type: Literal["solo"]
    rules: SoloSettings = SoloSettings()


class QueueRequest(MoveRequest):
    type: Literal["queue"]
    role: Literal["bomber", "disarmer"]


class UnqueueRequest(MoveRequest):
    type: Literal["unqueue"]


_Cell = Annotated[tuple[StrictInt, StrictInt], Strict(False)]  # JSON has only lists, which a strict tuple refuses


class PlaceRequest(MoveRequest):
    type: Literal["place"]
    cell: _Cell


class ClickRequest(MoveRequest):
    type: Literal["click"]
    cell: _Cell
    click_number: int | None = None


class GiveUpRequest(MoveRequest):
    type: Literal["give_up"]


class LeaveRequest(MoveRequest):
    type: Literal["leave"]


class SayRequest(MoveRequest):
    type: Literal["say"]
    text: Annotated[str, AfterValidator(_message)]
    to: str | None = None


_REQUEST_ID = TypeAdapter(HuntRequest)
_REQUEST: TypeAdapter[HuntRequest] = TypeAdapter(
    Annotated[
        LoginRequest
        | ResumeRequest
        | LogoutRequest
        | RejoinRequest
        | ScoresRequest
        | PongRequest
        | SoloRequest
        | QueueRequest
        | UnqueueRequest
        | PlaceRequest
        | ClickRequest
        | GiveUpRequest
        | LeaveRequest
        | SayRequest,
        Field(discriminator="type"),
    ]
)


def decode(frame: str | None) -> Record:
    """The JSON object in a frame, which is None if it is binary. This and the next two functions raise UsageError.

    Pydantic's own parser would refuse the whole frame for half a surrogate pair, and the error would lack its id.
    """
    if frame is not None and len(frame) > MAX_FRAME:
        raise UsageError(f"a request has at most {MAX_FRAME} characters")
    try:
        fields = json.loads(frame or "")
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict) or not isinstance(fields.get("type"), str):
        raise UsageError("a request is a text frame that holds a JSON object with a 'type'")
    return fields


def request_id(fields: Record) -> str | None:
    """It is checked first, so that an error in any other field can carry it."""
    return _validated(_REQUEST_ID, fields).request_id


def request(fields: Record) -> HuntRequest:
    """The model that the request's `type` names."""
    return _validated(_REQUEST, fields)


def _validated(adapter: TypeAdapter[HuntRequest], fields: Record) -> HuntRequest:
    try:
        return adapter.validate_python(fields)
    except ValidationError as errors:
        error = errors.errors()[0]
    if error["type"] == "value_error":
        raise UsageError(str(error["ctx"]["error"]))
    if error["type"] == "union_tag_invalid":  # Pydantic's message would repeat the type, however long
        raise UsageError(f"a request's type is one of: {error['ctx']['expected_tags']}")
    path = ".".join(map(str, error["loc"]))
    raise UsageError(f"{path[:MAX_ECHO]!r}: {error['msg']}")


class Outbox:
    """Sends to one client without waiting, so that a slow reader stalls nobody else.

    The task `writer` ends when the client has gone, or has fallen too far behind.
    """

    def __init__(self, socket: WebSocket) -> None:
        self._frames: asyncio.Queue[str] = asyncio.Queue()
        self._size = 0
        self.writer = asyncio.create_task(self._write(socket))

    def send(self, kind: str, fields: Record) -> None:
        frame = json.dumps({"type": kind} | fields, separators=(",", ":"))
        self._size += len(frame)
        if self._size > MAX_BACKLOG:
            self.writer.cancel()
        else:
            self._frames.put_nowait(frame)

    async def _write(self, socket: WebSocket) -> None:
        with suppress(WebSocketDisconnect, RuntimeError):  # uvicorn raises the latter after closing a socket
            while True:
                frame = await self._frames.get()
                await socket.send_text(frame)
                self._size -= len(frame)
