"""exactmines solve"""

import sys
from typing import Any

import click

from exactmines.analysis.solve.plain import answer_text
from exactmines.analysis.solve.question import Answer, Question, answer_board, answer_record, check_question
from exactmines.analysis.solve.report import headline
from exactmines.formats import Reading, ReadOptions

from .boards import Limit, Place, answer_each, one_picture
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
from .output import EXIT_CODES, complain, on_terminal, print_json, print_view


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
    files: tuple[str, ...], read_options: ReadOptions, as_json: bool, svg: str | None, overlay: str | None, **asked: Any
) -> None:
    """Find every cell that is certainly safe or a mine, and the odds of the rest.

    Each FILE holds one board or several, or is a screenshot, and - is standard input. The exit code is 0 for an
    answer, 1 for an impossible board, 2 for unreadable input and 3 for a search that was stopped; with several boards,
    the highest.
    """
    question = Question(**asked)
    check_question(question)
    limit = one_picture(svg, files)

    if overlay is not None:
        from .overlay import check_is_picture, check_overlay, write_overlay

        check_overlay(overlay, files[0])
        limit = Limit(1, "--overlay draws one board")

    def search(reading: Reading) -> Answer:
        if overlay is not None:
            check_is_picture(reading)
        return answer_board(reading, question)

    def report(place: Place, reading: Reading, answer: Answer) -> int:
        _report(place, answer, as_json)
        if svg is not None and answer.board is not None:
            _draw(svg, answer)
        if overlay is not None:
            write_overlay(overlay, reading, answer)
        return EXIT_CODES[answer.status]

    sys.exit(answer_each(files, read_options, search, report, as_json=as_json, limit=limit, shows_board=True).code)


def _draw(name: str, answer: Answer) -> None:
    from pathlib import Path

    from exactmines.analysis.solve.svg import answer_svg
    from exactmines.core.files import write_whole

    write_whole(Path(name), answer_svg(answer).encode())


def _report(place: Place, answer: Answer, as_json: bool) -> None:
    drawn = answer.board is not None and not as_json and on_terminal()
    if as_json:
        print_json(place.record | answer_record(answer))
    elif drawn:
        from exactmines.analysis.solve.terminal import answer_view

        print_view(answer_view(place.name, answer))
    elif answer.board is not None:
        click.echo(answer_text(place.name, answer))
    # Output that goes to a file or a script would hide the trouble from the person watching.
    if answer.status != "solved" and not drawn:
        complain(f"{place.name}: {headline(answer)}")
