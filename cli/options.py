"""Options that several commands share, as decorators."""

import functools
import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import click

from exactmines.analysis.forced_cells import BACKENDS
from exactmines.core.board import check_size
from exactmines.core.errors import BoardError, UsageError
from exactmines.core.result import DEFAULT_WINDOW, LEVELS
from exactmines.formats import FORMATS, ReadOptions

if TYPE_CHECKING:
    from fractions import Fraction

DEFAULT_TIMEOUT = 60
REPEATS = click.IntRange(1, 10**9)

_COUNT = click.IntRange(min=0)
_READ_OPTIONS = [
    click.option("--mines", type=_COUNT, metavar="N", help="All mines on the board, flagged ones included."),
    click.option("--mines-left", type=_COUNT, metavar="N", help="The mines that are not flagged yet."),
    click.option("--no-total", is_flag=True, help="Ignore the total that the file states."),
    click.option("--format", type=click.Choice(list(FORMATS)), help="The file's format, if not as detected."),
    click.option("--symbols", metavar="MAP", help="What symbols mean, as in 'hidden=. flag=x'."),
    click.option("--header/--no-header", default=None, help="Whether a size header or rulers come first."),
    click.option(
        "--split/--no-split", default=None, help="Whether blank lines part several boards, or lie within one."
    ),
]
_PICTURE_OPTIONS = [
    click.option("--cut-off", metavar="SIDES", help="Where a picture cuts the board off, as in top,left; or none."),
    click.option("--grid", metavar="WxH", help="The cells that a picture shows, if not as detected."),
    click.option("--box", metavar="L,T,R,B", help="The left, top, right and bottom of a picture's grid, in pixels."),
]
_COORDINATE_OPTIONS = [
    click.option(name, type=click.Choice(choices), default=choices[0], show_default=True, help=meaning)
    for name, choices, meaning in [
        ("--coords", ["row,col", "x,y"], "The order of the numbers in a pair."),
        ("--base", ["0", "1"], "The number of the first row and column."),
        ("--origin", ["top", "bottom"], "The edge that rows count from."),
    ]
]


def _with(options: Sequence[Callable[[Any], Any]], function: Callable[..., None]) -> Callable[..., None]:
    """`function` under these decorators, the first on top."""
    for option in reversed(options):
        function = option(function)
    return function


def board_options(function: Callable[..., None]) -> Callable[..., None]:
    """Add the options that say how to read a board. The command gets them as one argument, `read_options`."""
    return _with(_READ_OPTIONS + _PICTURE_OPTIONS, _gathering_read_options(function))


def text_board_options(function: Callable[..., None]) -> Callable[..., None]:
    """The same, for a command that takes no pictures."""
    return _with(_READ_OPTIONS, _gathering_read_options(function))


def _gathering_read_options(function: Callable[..., None]) -> Callable[..., None]:
    @functools.wraps(function)
    def gathered(**given: Any) -> None:
        read = {name: given.pop(name) for name in ReadOptions._fields if name in given}
        function(read_options=ReadOptions(**read), **given)

    return gathered


def coordinate_options(function: Callable[..., None]) -> Callable[..., None]:
    """Add the options that say which cell a pair names. The command gets them as one argument, `coordinates`."""

    @functools.wraps(function)
    def gathered(*, coords: str, base: str, origin: str, **given: Any) -> None:
        from exactmines.claims.coordinates import Coordinates

        function(coordinates=Coordinates(coords, int(base), origin), **given)

    return _with(_COORDINATE_OPTIONS, gathered)


class Density(click.ParamType):  # type: ignore[type-arg]  # older versions of click take no argument here
    """A share of mines, strictly between 0 and 1 and never rounded: `0.2` and `1/5` are the same."""

    name = "density"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> "Fraction":
        from exactmines.analysis.odds import exact_density

        try:
            return exact_density(value)
        except UsageError as error:
            self.fail(str(error), param, ctx)


class CellType(click.ParamType):  # type: ignore[type-arg]
    name = "ROW,COL"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> tuple[int, int]:
        try:
            row, col = map(int, value.strip("() ").split(","))
        except ValueError:
            self.fail(f"a cell is ROW,COL, such as 0,3, not {value!r}", param, ctx)
        return row, col


class SizeType(click.ParamType):  # type: ignore[type-arg]
    """WIDTHxHEIGHT, as (width, height)."""

    name = "WxH"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> tuple[int, int]:
        try:
            width, height = map(int, value.lower().replace("\N{MULTIPLICATION SIGN}", "x").split("x"))
            check_size(height, width)
        except BoardError as error:
            self.fail(str(error), param, ctx)
        except ValueError:
            self.fail(f"a size is WIDTHxHEIGHT, such as 30x16, not {value!r}", param, ctx)
        return width, height


def odds_options(function: Callable[..., None]) -> Callable[..., None]:
    options = [
        click.option("--probabilities", is_flag=True, help="Count the layouts, and give each cell's chance of a mine."),
        click.option(
            "--density", type=Density(), metavar="P", help="Chances from a prior such as 0.2, without a total."
        ),
        click.option("--exact", is_flag=True, help="Give the chances as fractions too."),
    ]
    return _with(options, function)


def _checked_timeout(_context: click.Context, _parameter: click.Parameter, seconds: float) -> float | None:
    if not seconds >= 0:
        raise click.BadParameter("it must be 0 or more seconds")
    return None if math.isinf(seconds) else seconds


def _checked_window(_context: click.Context, _parameter: click.Parameter, window: int) -> int:
    if window < 5 or window % 2 == 0:
        raise click.BadParameter("it must be odd, and 5 or more")
    return window


timeout_option = click.option(
    "--timeout",
    type=float,
    default=DEFAULT_TIMEOUT,
    show_default=True,
    callback=_checked_timeout,
    metavar="SECONDS",
    help="The time limit for each search; inf for none.",
)
backend_option = click.option(
    "--backend",
    type=click.Choice(BACKENDS),
    default="sat",
    show_default=True,
    help="The engine that searches.",
)
level_option = click.option(
    "--level",
    type=click.Choice(LEVELS),
    default="total",
    show_default=True,
    help="How much reasoning to use.",
)
window_option = click.option(
    "--window",
    default=DEFAULT_WINDOW,
    show_default=True,
    callback=_checked_window,
    metavar="W",
    help="The side of the window at level window.",
)
work_option = click.option(
    "--work", type=_COUNT, metavar="N", help="The budget of the exact search for the best guess, in steps; 0 for none."
)
seed_option = click.option(
    "--seed", type=_COUNT, default=0, show_default=True, metavar="S", help="The same seed gives the same output."
)
trust_flags_option = click.option(
    "--trust-flags", is_flag=True, help="Take every flag as a known mine, and not only those that can be proved."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, one object a line.")
