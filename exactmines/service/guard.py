"""Middleware for every route, including those added later: the token, the size limit and security headers."""

from hmac import compare_digest

from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from .settings import MIB, Settings
from .wire import Reply, refusal

GUARDED = "/v1/"  # the paths that need the token

_POLICY = b"default-src 'self'; img-src 'self' data: blob:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
_SECURITY_HEADERS = [(b"content-security-policy", _POLICY), (b"x-content-type-options", b"nosniff")]
_HEADERS_BY_STATUS = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "1"}}


def response(reply: Reply) -> Response:
    return Response(reply.body, reply.status, _HEADERS_BY_STATUS.get(reply.status), reply.media_type)


class Guard:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app, self._settings = app, settings
        self._token = None if settings.token is None else settings.token.encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        size = 0
        limit = self._settings.max_file_bytes if scope["path"] == GUARDED + "read" else self._settings.max_bytes

        async def receive_within_limit() -> Message:
            nonlocal size
            message = await receive()
            size += len(message.get("body", b""))
            if size > limit:
                raise HTTPException(413, _too_large(limit))
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *_SECURITY_HEADERS]
            await send(message)

        refused = self._refusal(scope, limit)
        app = self._app if refused is None else response(refused)
        await app(scope, receive_within_limit, send_with_headers)

    def _refusal(self, scope: Scope, limit: int) -> Reply | None:
        headers = dict(scope["headers"])
        if self._token is not None and scope["path"].startswith(GUARDED):
            scheme, _, token = headers.get(b"authorization", b"").partition(b" ")
            if not (compare_digest(token.strip(), self._token) and scheme.lower() == b"bearer"):
                return refusal(401, "this server needs its token, in the header 'Authorization: Bearer TOKEN'")
        # The HTTP parser has checked that this is a number. But it may be padded with more zeros than `int` accepts.
        if int(headers.get(b"content-length", b"").lstrip(b"0")[:30].strip() or 0) > limit:
            return refusal(413, _too_large(limit))
        return None


def _too_large(limit: int) -> str:
    return f"the request is past the limit of {limit / MIB:g} MiB"
