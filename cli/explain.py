"""exactmines explain"""

import sys
from pathlib import Path

import click

from exactmines.analysis.explain.question import ExplainOptions, ask_explain
from exactmines.core.errors import BoardError
from exactmines.core.limits import Deadline, graceful_interrupt
from exactmines.core.phrases import printable
from exactmines.formats import ReadOptions

from .boards import Place, show
from .inputs import only_board_in
from .options import backend_option, board_options, json_option, timeout_option, trust_flags_option, window_option
from .output import complain, report_unreadable


@click.command("explain")
@click.argument("file")
@click.argument("row", type=int, required=False)
@click.argument("col", type=int, required=False)
@click.option(
    "--proof",
    "folder",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Write a DIMACS formula and a DRAT proof into DIR.",
)
@trust_flags_option
@window_option
@backend_option
@timeout_option
@json_option
@board_options
def command(
    file: str,
    row: int | None,
    col: int | None,
    folder: Path | None,
    trust_flags: bool,
    window: int,
    backend: str,
    timeout: float | None,
    as_json: bool,
    read_options: ReadOptions,
) -> None:
    """Say why a hidden cell is safe, a mine or undecided, or give a hint.

    A forced cell gets numbered steps, and an undecided one two layouts that differ on it. FILE is a
    board, or - for standard input. ROW and COL count from 0. Without them you get the easiest next step.
    """
    if row is not None and col is None:
        raise click.UsageError("Missing argument 'COL'.")
    try:
        reading = only_board_in(file, read_options, "explain")
    except BoardError as error:
        sys.exit(report_unreadable(file, error, as_json))
    options = ExplainOptions(None if row is None or col is None else (row, col), window, trust_flags, backend, folder)
    with graceful_interrupt():
        answer = ask_explain(reading, options, Deadline(timeout))
    if answer.proof_asked and answer.why is not None and answer.why.verdict == "undecided":
        complain(f"no proof was written: {answer.why.cell} is undecided, and the two layouts show it")
    if folder is not None and answer.hint is not None and answer.hint.text:
        complain("no proof was written: this hint has nothing to prove")
    if answer.why is None and answer.hint is None and not as_json:
        for note in answer.all_notes[1:]:  # a line that was left out may be the cause
            complain(f"{file}: {note}")
    code = show(Place(file), answer, as_json)
    if answer.proof is not None and not as_json:
        click.echo(printable("Wrote {} and {}".format(*answer.proof)))
    sys.exit(code)
