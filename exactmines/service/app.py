"""The routes. Each hands its bytes to a worker, and waits."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Receive, Scope, Send

from .. import __version__
from ..questions import QUESTIONS
from .guard import GUARDED, Guard, response
from .pool import Pool
from .settings import Settings
from .static_files import file_endpoint
from .wire import JSON, Reply, refusal

STATIC = Path(__file__).parent / "static"
WATCH_AFTER = 0.1  # seconds; most requests are over by then, and are spared the cost of being watched


def create_app(settings: Settings) -> FastAPI:
    """The service. Routers that are added to it get the same guard and the same shape of errors."""
    pool = Pool(settings)
    app = FastAPI(
        title="exactmines",
        version=__version__,
        description="The exact Minesweeper solver. Cells are [row, col], from 0, with the origin at the top left.",
        lifespan=lambda _app: pool.running(),
        docs_url=None,  # both pages load from a CDN
        redoc_url=None,
    )
    app.add_middleware(Guard, settings=settings)
    if settings.origins:  # outside the guard: a browser asks leave without the token, and must be able to read a 401
        app.add_middleware(_CrossOrigin, origins=settings.origins)
    app.add_exception_handler(HTTPException, _refuse)
    for route in [*QUESTIONS, "read", "svg", "generate", "csp"]:
        app.add_route(GUARDED + route, _endpoint(pool, route), methods=["POST"])

    @app.get("/healthz", include_in_schema=False)
    async def healthz() -> Response:
        return Response(b'{"status":"ok"}', media_type=JSON)

    file = file_endpoint(STATIC, "index.html")
    app.add_route("/", file)
    app.add_route("/static/{path:path}", file)
    app.openapi = partial(_described, app.openapi, guarded=settings.token is not None)  # type: ignore[method-assign]
    return app


class _CrossOrigin:
    """Lets pages on the `origins` read the API's answers, and nothing else that the server has."""

    def __init__(self, app: ASGIApp, origins: Sequence[str]) -> None:
        self._app = app
        self._shared = CORSMiddleware(
            app, origins, allow_methods=["POST"], allow_headers=["Authorization"], expose_headers=["Retry-After"]
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await (self._shared if scope.get("path", "").startswith(GUARDED) else self._app)(scope, receive, send)


def _described(derive: Callable[[], dict[str, Any]], *, guarded: bool) -> dict[str, Any]:
    from .description import described  # it loads every question, which otherwise only the workers need

    return described(derive, guarded=guarded)


async def _refuse(_request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    refused = response(refusal(error.status_code, error.detail))
    refused.headers.update(error.headers or {})
    return refused


def _endpoint(pool: Pool, route: str) -> Callable[[Request], Awaitable[Response]]:
    async def endpoint(request: Request) -> Response:
        try:
            body = await request.body()
            return response(await _while_connected(request, pool.reply(route, body, request.scope["query_string"])))
        except ClientDisconnect:
            return response(refusal(400, "the client has left"))

    return endpoint


async def _while_connected(request: Request, work: Awaitable[Reply]) -> Reply:
    """Raises ClientDisconnect, and cancels `work`, if the client leaves first."""
    loop, watchers = asyncio.get_running_loop(), []

    async def watch() -> None:
        await request.receive()  # after the body, the only message is that the client has left
        patience.reschedule(loop.time())

    timer = loop.call_later(WATCH_AFTER, lambda: watchers.append(loop.create_task(watch())))
    try:
        async with asyncio.timeout(None) as patience:
            return await work
    except TimeoutError:
        raise ClientDisconnect from None
    finally:
        timer.cancel()
        for watcher in watchers:
            watcher.cancel()
