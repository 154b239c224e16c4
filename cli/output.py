"""Results go to standard output, and everything else to standard error."""

import io
import json
import os
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from exactmines.core.errors import Choice, TooHard, worded
from exactmines.core.phrases import printable

if TYPE_CHECKING:
    from rich.console import Console, RenderableType

    from exactmines.core.board import Board
    from exactmines.formats import Reading
    from exactmines.game import Move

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


def write_text(name: str, text: str) -> None:
    from pathlib import Path  # it is slow to import, and a plain solve writes no file

    from exactmines.core.files import write_whole

    write_whole(Path(name), text.encode())


def with_flags(error: Exception) -> str:
    """An error's message, in which any advice names flags."""
    return worded(error, Choice.as_flag)


def report_unreadable(file: str, error: Exception, as_json: bool, **more: object) -> int:
    """Say why a file could not be read, and return the exit code."""
    message = with_flags(error)
    status = "incomplete" if isinstance(error, TooHard) else "error"
    if as_json:
        print_json({"file": file, "status": status, "message": message, **more})
    complain(f"{file}: {message}")
    return EXIT_CODES[status]


def print_heading(name: str, notes: Sequence[str]) -> None:
    """A board's name, and how it was read."""
    click.echo("\n".join(map(printable, [name, *notes])))


def show_seen(file: str, reading: "Reading") -> None:
    """The board that was read from a picture, for a command whose own output does not draw it."""
    if reading.screenshot is not None:
        complain(f"{file} was read as:")
        click.echo("\n".join(reading.board.rows), err=True)


def console() -> "Console":
    """Importing rich takes longer than solving a board, so it waits until here."""
    from rich.console import Console

    coloured = on_terminal() and not os.environ.get("NO_COLOR")
    return Console(color_system="auto" if coloured else None, markup=False, emoji=False, highlight=False)


def print_view(view: "RenderableType") -> None:
    console().print(view)


def watch(final: "Board", moves: Sequence["Move"]) -> None:
    """Show a game move by move."""
    if not on_terminal():
        complain("--watch needs a terminal, so only the result is shown")
        return
    from exactmines.game.animation import animate

    animate(console(), final, moves)


@contextmanager
def progress(doing: str, total: int | None, *, hidden: bool = False) -> Iterator[Callable[[int], None]]:
    """A bar on standard error, if that is a terminal, and the function that moves it on by some steps."""
    if hidden or sys.stderr is None or not sys.stderr.isatty():
        yield lambda steps: None
        return
    from rich.console import Console
    from rich.progress import Progress

    errors = Console(stderr=True, color_system=None if os.environ.get("NO_COLOR") else "auto")
    with Progress(console=errors, transient=True, redirect_stdout=False, refresh_per_second=4) as bar:
        task = bar.add_task(doing, total=total)
        yield lambda steps: bar.advance(task, steps)
