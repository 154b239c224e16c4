"""exactmines solve"""

import sys
from typing import Any

import click

from exactmines.analysis.solve.question import SolveAnswer, SolveOptions, ask_solve, check_solve_options
from exactmines.analysis.solve.report import answer_svg
from exactmines.core.limits import Deadline
from exactmines.formats import Reading, ReadOptions

from .boards import BoardLimit, Place, answer_each, one_picture, show
from .options import (
    backend_option,
    board_options,
    json_option,
    level_option,
    odds_options,
    timeout_option,
    trust_flags_option,
    window_option,
)
from .output import write_text


@click.command("solve", short_help="Find the forced cells, and the odds of the rest.")
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@odds_options
@click.option("--svg", metavar="FILE", help="Also draw the answer in FILE: a heat map, with --probabilities.")
@click.option("--overlay", metavar="FILE", help="Also draw the answer on a copy of the screenshot, in FILE.")
@level_option
@window_option
@trust_flags_option
@click.option("--ignore-flags", is_flag=True, help="Hide every flag and known mine, even those that can be proved.")
@backend_option
@timeout_option
@json_option
@board_options
def command(
    files: tuple[str, ...],
    read_options: ReadOptions,
    as_json: bool,
    svg: str | None,
    overlay: str | None,
    timeout: float | None,
    **asked: Any,
) -> None:
    """Find every cell that is certainly safe or a mine, and the odds of the rest.

    Each FILE holds one board or several, or is a screenshot, and - is standard input. The exit code is 0 for an
    answer, 1 for an impossible board, 2 for unreadable input and 3 for a search that was stopped; with several boards,
    the highest.
    """
    options = SolveOptions(**asked)
    check_solve_options(options)
    limit = one_picture(svg, files)

    if overlay is not None:
        from .overlay import check_is_picture, check_overlay, write_overlay

        check_overlay(overlay, files[0])
        limit = BoardLimit(1, "--overlay draws one board")

    def search(reading: Reading) -> SolveAnswer:
        if overlay is not None:
            check_is_picture(reading)
        return ask_solve(reading, options, Deadline(timeout))

    def report(place: Place, reading: Reading, answer: SolveAnswer) -> int:
        code = show(place, answer, as_json)
        if svg is not None and answer.status != "error":
            write_text(svg, answer_svg(answer))
        if overlay is not None:
            write_overlay(overlay, reading, answer)
        return code

    sys.exit(answer_each(files, read_options, search, report, as_json=as_json, limit=limit, shows_board=True).code)
