"""exactmines guess"""

import sys
from pathlib import Path

import click

from exactmines.analysis.guess.question import GuessAnswer, ask_guess
from exactmines.analysis.guess.record import guess_answer_record
from exactmines.analysis.guess.report import guess_text, trouble
from exactmines.core.files import write_whole
from exactmines.core.limits import Deadline
from exactmines.formats import Reading, ReadOptions

from .boards import Place, answer_each, one_picture
from .options import board_options, json_option, timeout_option, trust_flags_option, work_option
from .output import EXIT_CODES, complain, on_terminal, print_json, print_view


@click.command("guess", short_help="Find the best cell to open when none is safe.")
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--all", "every_cell", is_flag=True, help="Give the probability of winning for every first move.")
@click.option("--svg", metavar="FILE", help="Also draw the answer in FILE: a heat map, with --all.")
@trust_flags_option
@work_option
@timeout_option
@json_option
@board_options
def command(
    files: tuple[str, ...],
    read_options: ReadOptions,
    every_cell: bool,
    svg: str | None,
    trust_flags: bool,
    work: int | None,
    timeout: float | None,
    as_json: bool,
) -> None:
    """Find the best cell to open: proved best where a search can finish, and else an estimate.

    Each FILE holds one board or several, with the total of mines, and - is standard input. The exit code is 0 for an
    answer, 1 for an impossible board, 2 for unreadable input or a missing total, and 3 after a time-out, which gives
    the best move so far; with several boards, the highest.
    """

    def search(reading: Reading) -> GuessAnswer:
        return ask_guess(reading, Deadline(timeout), every_cell=every_cell, work=work, trust_flags=trust_flags)

    def report(place: Place, _: Reading, answer: GuessAnswer) -> int:
        _report(place, answer, every_cell, as_json)
        if svg is not None:
            from exactmines.analysis.guess.svg import guess_svg

            write_whole(Path(svg), guess_svg(answer, every_cell=every_cell).encode())
        return EXIT_CODES[answer.status]

    limit, drawn = one_picture(svg, files), as_json or on_terminal()
    sys.exit(answer_each(files, read_options, search, report, as_json=as_json, limit=limit, shows_board=drawn).code)


def _report(place: Place, answer: GuessAnswer, every_cell: bool, as_json: bool) -> None:
    if on_terminal() and not as_json:
        from exactmines.analysis.guess.view import guess_view

        print_view(guess_view(place.name, answer, every_cell=every_cell))
        return
    if as_json:
        print_json(place.record | guess_answer_record(answer))
    elif answer.guess is not None:
        click.echo(guess_text(place.name, answer, every_cell=every_cell))
    if answer.status != "solved":
        complain(f"{place.name}: {trouble(answer)}")
