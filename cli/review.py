"""exactmines review"""

import sys
from pathlib import Path

import click

from exactmines.claims.coordinates import Coordinates
from exactmines.core.errors import UsageError
from exactmines.core.files import naming_input, write_new
from exactmines.core.phrases import printable
from exactmines.game.review.page import check_drawable, review_page
from exactmines.game.review.recordings import Recording, from_log, from_replay
from exactmines.game.review.report import review_record, review_text
from exactmines.game.review.reviewing import review

from .inputs import load, only_layout_in
from .options import coordinate_options, json_option, timeout_option
from .output import EXIT_CODES, complain, print_json


@click.command("review")
@click.argument("file", metavar="LAYOUT")
@click.argument("log", required=False)
@click.option(
    "--html",
    "page",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Write a page that steps through the game.",
)
@coordinate_options
@timeout_option
@json_option
def command(
    file: str, log: str | None, page: Path | None, coordinates: Coordinates, timeout: float | None, as_json: bool
) -> None:
    """Judge a finished game: did you have to guess?

    Give a layout and a LOG of moves, or one file with both: a RAWVF replay, or a saved game of Tatham's Mines. Each
    guess gets its exact risk, and the safe cell that it passed up or how it compared with the best guess.
    """
    if file == log == "-":
        raise UsageError("only one of LAYOUT and LOG can come from standard input")
    recording = _replay_in(file, coordinates) if log is None else _log_in(file, log, coordinates, timeout)
    if page is not None:
        check_drawable(recording.layout)
    found = review(recording, timeout=timeout)
    for note in found.notes:
        complain(f"{log or file}: {note}")
    if page is not None:
        write_new({page: review_page(found, printable(Path(log or file).name)).encode()})
        complain(f"wrote {page}")
    if as_json:
        print_json({"file": log or file, **review_record(found)})
    else:
        click.echo(review_text(found))
    if not found.complete:
        complain("the verdicts stand, but a risk, a best guess or a reason was not found within the limits")
        sys.exit(EXIT_CODES["incomplete"])


def _replay_in(file: str, coordinates: Coordinates) -> Recording:
    with naming_input(file):
        recording = from_replay(load(file))
    if recording is None:
        raise UsageError(f"{file} is no RAWVF replay or saved game of Tatham's: give a layout, then its log of moves")
    if coordinates != Coordinates():
        raise UsageError("--coords, --base and --origin are for a log: a replay has coordinates of its own")
    return recording


def _log_in(file: str, log: str, coordinates: Coordinates, timeout: float | None) -> Recording:
    layout = only_layout_in(file, "review")
    with naming_input(log):
        return from_log(layout, load(log), coordinates, timeout=timeout)
