"""Results go to standard output, and everything else to standard error."""

import io
import json
import os
import sys
from collections.abc import Mapping
from typing import TYPE_CHECKING

import click

from exactmines.render.words import printable

if TYPE_CHECKING:
    from rich.console import RenderableType

EXIT_CODES = {"solved": 0, "contradiction": 1, "error": 2, "incomplete": 3}


def tolerate_any_encoding() -> None:
    """Spell out a character that the terminal's encoding lacks, rather than fail on it."""
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def on_terminal() -> bool:
    return sys.stdout is not None and sys.stdout.isatty()


def complain(message: str) -> None:
    click.echo(f"exactmines: {printable(message)}", err=True)


def print_json(record: Mapping[str, object]) -> None:
    click.echo(json.dumps(record))


def print_view(view: "RenderableType") -> None:
    """Show a rich renderable. Importing rich takes longer than solving a board, so it waits until here."""
    from rich.console import Console

    coloured = on_terminal() and not os.environ.get("NO_COLOR")
    Console(color_system="auto" if coloured else None, markup=False, emoji=False, highlight=False).print(view)
