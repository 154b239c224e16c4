"""exactmines guess"""

import sys

import click

from exactmines.analysis.guess.question import GuessAnswer, GuessOptions, ask_guess
from exactmines.analysis.guess.report import guess_svg
from exactmines.core.limits import Deadline
from exactmines.formats import Reading, ReadOptions

from .boards import Place, answer_each, one_picture, show
from .options import board_options, json_option, timeout_option, trust_flags_option, work_option
from .output import on_terminal, write_text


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
        return ask_guess(reading, GuessOptions(every_cell, work, trust_flags), Deadline(timeout))

    def report(place: Place, _: Reading, answer: GuessAnswer) -> int:
        code = show(place, answer, as_json)
        if svg is not None:
            write_text(svg, guess_svg(answer))
        return code

    limit, drawn = one_picture(svg, files), as_json or on_terminal()
    sys.exit(answer_each(files, read_options, search, report, as_json=as_json, limit=limit, shows_board=drawn).code)
