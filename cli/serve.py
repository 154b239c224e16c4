"""exactmines serve"""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from exactmines.core.board import MAX_CELLS
from exactmines.core.extras import needs_extra
from exactmines.engine.counting.budget import DEFAULT_MEMORY
from exactmines.formats.limits import FILE_BYTES
from exactmines.service.settings import MIB, Settings

from .output import complain

TOKEN_VARIABLE = "EXACTMINES_TOKEN"
DEFAULTS = Settings()
# The cap leaves room for counting's whole budget, so that counting stops by itself and keeps what was proved.
LEAST_MEMORY = DEFAULT_MEMORY // MIB + 256
DAY = 86_400

Function = Callable[..., None]


def _number(name: str, default: int, least: int, most: int, meaning: str) -> Callable[[Function], Function]:
    return click.option(
        name, type=click.IntRange(least, most), default=default, show_default=True, metavar="N", help=meaning
    )


def _checked_token(_context: click.Context, _parameter: click.Parameter, token: str | None) -> str | None:
    if token is None:  # click takes an empty variable for none, but it is a secret that failed to arrive
        token = os.environ.get(TOKEN_VARIABLE)
    if token is not None and not (token and all("!" <= character <= "~" for character in token)):
        raise click.BadParameter("it must be ASCII without spaces, and not empty")
    return token


def _checked_origins(_context: click.Context, _parameter: click.Parameter, given: tuple[str, ...]) -> tuple[str, ...]:
    """As a browser sends them: in lower case, with no slash at the end, and without the scheme's usual port."""
    origins = [
        re.sub(r"^(http://.*):80$|^(https://.*):443$", r"\1\2", text.lower().removesuffix("/")) for text in given
    ]
    for origin in origins:
        if origin != "*" and not re.fullmatch(r"[a-z][a-z0-9+.-]*://([a-z0-9_.-]+|\[[0-9a-f:]+\])(:[0-9]+)?", origin):
            raise click.BadParameter(
                f"an origin is a scheme and a host, as in https://example.org:8080, not {origin!r}"
            )
    return tuple(origins)


def _checked_seconds(_context: click.Context, _parameter: click.Parameter, seconds: float) -> float:
    if not 0 < seconds <= DAY:
        raise click.BadParameter(f"it must be more than 0 seconds, and at most {DAY}")
    return seconds


@click.command("serve")
@click.option("--host", default="127.0.0.1", show_default=True, metavar="ADDRESS", help="Where to listen.")
@_number("--port", 8000, 0, 65535, "The port; 0 takes a free one.")
@click.option(
    "--token",
    envvar=TOKEN_VARIABLE,
    show_envvar=True,
    callback=_checked_token,
    metavar="SECRET",
    help="Require this bearer token on /v1/.",
)
@click.option(
    "--allow-origin",
    "origins",
    multiple=True,
    callback=_checked_origins,
    metavar="ORIGIN",
    help="Let pages on this origin, or with * on any, read the answers of /v1/. May be repeated.",
)
@_number("--workers", DEFAULTS.workers, 1, 256, "Long searches at a time. Spare workers come on top.")
@_number("--queue", DEFAULTS.queue, 0, 100_000, "Requests that may wait for a worker.")
@click.option(
    "--timeout",
    default=DEFAULTS.timeout,
    show_default=True,
    callback=_checked_seconds,
    metavar="SECONDS",
    help="The longest search for a request.",
)
@_number("--memory", DEFAULTS.memory // MIB, LEAST_MEMORY, 2**24, "A worker's memory cap, in MiB.")
@_number("--max-cells", DEFAULTS.max_cells, 1, MAX_CELLS, "The largest board.")
@click.option(
    "--max-body",
    type=click.IntRange(1, FILE_BYTES.most // MIB),
    metavar="N",
    help=f"The largest request, in MiB.  [default: {DEFAULTS.max_bytes // MIB}, "
    f"and {DEFAULTS.max_file_bytes // MIB} for /v1/read]",
)
@click.option(
    "--data",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Keep the hunt's accounts, chats and scores here. Without it, accounts are off.",
)
def command(host: str, port: int, memory: int, max_body: int | None, data: Path | None, **given: Any) -> None:
    """Serve the analysis page, the HTTP API, and the hunt at /hunt.

    The API is described at /openapi.json. SIGTERM or Ctrl-C finishes the requests at hand, and then exits.
    """
    with needs_extra("server", "exactmines serve"):
        from exactmines.hunt.online.routes import hunt_routes
        from exactmines.service.app import create_app
        from exactmines.service.running import is_loopback, listen, run, url_of

    settings = Settings(memory=memory * MIB, **given)
    if max_body is not None:
        settings = settings._replace(max_bytes=max_body * MIB, max_file_bytes=max_body * MIB)
    app = create_app(settings)
    with listen(host, port) as listener, hunt_routes(data) as routes:
        app.router.routes.extend(routes)
        url = url_of(listener)
        if settings.token is None and not is_loopback(listener):
            complain(f"warning: anyone who can reach {url} may use it; set {TOKEN_VARIABLE} to require a token")
        run(app, listener, settings, on_ready=lambda: click.echo(f"Serving on {url}"))
