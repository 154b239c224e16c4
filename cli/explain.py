"""exactmines explain"""

import shutil
import sys
from pathlib import Path

import click

from exactmines.analysis.explain.question import CellAnswer, answer_cell
from exactmines.analysis.explain.report import cell_answer_record, reason_text, step_lines
from exactmines.analysis.flags import flag_remarks
from exactmines.core.errors import BoardError, status_of
from exactmines.core.limits import graceful_interrupt
from exactmines.core.phrases import printable
from exactmines.formats import ReadOptions

from .inputs import only_board_in
from .options import backend_option, board_options, json_option, timeout_option, trust_flags_option, window_option
from .output import EXIT_CODES, complain, on_terminal, print_heading, print_json, print_view, report_unreadable


@click.command("explain")
@click.argument("file")
@click.argument("row", type=int)
@click.argument("col", type=int)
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
    row: int,
    col: int,
    folder: Path | None,
    trust_flags: bool,
    window: int,
    backend: str,
    timeout: float | None,
    as_json: bool,
    read_options: ReadOptions,
) -> None:
    """Say why a hidden cell is safe, a mine or undecided.

    A forced cell gets numbered steps, and an undecided one two layouts that differ on it. FILE is a
    board, or - for standard input. ROW and COL count from 0.
    """
    try:
        reading = only_board_in(file, read_options, "explain")
    except BoardError as error:
        sys.exit(report_unreadable(file, error, as_json))
    with graceful_interrupt():
        answer = answer_cell(
            reading,
            (row, col),
            window=window,
            backend=backend,
            timeout=timeout,
            trust_flags=trust_flags,
            proof_folder=folder,
        )
    if answer.proof_asked and answer.why is not None and answer.why.verdict == "undecided":
        complain(f"no proof was written: {answer.why.cell} is undecided, and the two layouts show it")
    if as_json:
        print_json({"file": file, **cell_answer_record(answer)})
    else:
        _show(file, answer)
    if answer.stop is not None:
        complain(f"{file}: {answer.message}")
    sys.exit(EXIT_CODES[status_of(answer.stop)])


def _show(file: str, answer: CellAnswer) -> None:
    notes, why = [*answer.notes, *flag_remarks(answer.flags)], answer.why
    if why is None:
        for note in notes[1:]:  # a line that was left out may be the cause
            complain(f"{file}: {note}")
        if answer.refutation:
            width = shutil.get_terminal_size().columns if on_terminal() else None
            click.echo("\n".join(["The board is impossible.", *step_lines(answer.refutation, width)]))
    elif on_terminal():
        from exactmines.analysis.explain.view import ReasonView

        print_view(ReasonView(file, notes, why))
    else:
        print_heading(file, notes)
        click.echo(f"\n{reason_text(why)}")
    if answer.proof is not None:
        click.echo(printable("Wrote {} and {}".format(*answer.proof)))
