"""Serving the files of a page: the analysis page, and the hunt."""

from collections.abc import Awaitable, Callable
from pathlib import Path

from starlette.requests import Request
from starlette.responses import Response
from starlette.staticfiles import StaticFiles

# The system's own table cannot be trusted: on some Windows machines .js is text/plain, which no browser will run.
MEDIA_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
}


def file_endpoint(folder: Path, page: str) -> Callable[[Request], Awaitable[Response]]:
    """An endpoint that serves the file of `folder` that its route's `{path}` names, or `page` if the route has none."""
    files = StaticFiles(directory=folder)

    async def endpoint(request: Request) -> Response:
        path = Path(request.path_params.get("path", page))
        found = await files.get_response(str(path), request.scope)
        if "Content-Type" in found.headers:  # "not modified" has none
            found.headers["Content-Type"] = MEDIA_TYPES.get(path.suffix.lower(), "application/octet-stream")
        found.headers["Cache-Control"] = "no-cache"  # or an upgrade could pair a new page with an old script
        return found

    return endpoint
