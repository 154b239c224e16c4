"""exactmines judge"""

import sys

import click

from exactmines.claims.coordinates import Coordinates
from exactmines.core.errors import BoardError
from exactmines.core.limits import Deadline, graceful_interrupt
from exactmines.formats import ReadOptions
from exactmines.game.judging.question import JudgeOptions, ask_judge

from .boards import Place, show
from .inputs import only_board_in
from .options import board_options, coordinate_options, json_option, timeout_option, trust_flags_option
from .output import report_unreadable


@click.command("judge")
@click.argument("file")
@click.argument("move")
@coordinate_options
@trust_flags_option
@timeout_option
@json_option
@board_options
def command(
    file: str,
    move: str,
    coordinates: Coordinates,
    trust_flags: bool,
    timeout: float | None,
    as_json: bool,
    read_options: ReadOptions,
) -> None:
    """Give one move its exact verdict and risk.

    FILE is a board, or - for standard input. MOVE is text such as "3,4" or "flag 3,4", or a language model's whole
    reply, of which the last action counts.
    """
    try:
        reading = only_board_in(file, read_options, "judge")
    except BoardError as error:
        sys.exit(report_unreadable(file, error, as_json))
    with graceful_interrupt():
        answer = ask_judge(reading, JudgeOptions(move, *coordinates, trust_flags), Deadline(timeout))
    sys.exit(show(Place(file), answer, as_json))
