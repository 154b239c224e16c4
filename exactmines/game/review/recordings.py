"""A recorded game, from a log, a replay or a saved game of Tatham's Mines."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import partial
from itertools import takewhile
from typing import Any, NamedTuple

from ...analysis.question import COMMAND_LINE
from ...claims.coordinates import Coordinates
from ...claims.parsing import MovesRead, read_moves
from ...core.board import on_grid
from ...core.errors import BoardError
from ...core.layout import Layout
from ...core.limits import Deadline
from ...core.phrases import counted
from ...formats import ReadOptions
from ...formats.readers import Family, family_of
from ...formats.reading import Source
from ...formats.tools import tatham
from ...formats.tools.clicks import OUTCOMES, Clicks
from ..state import check_start
from .mouse import Mouse
from .replaying import RecordedStep, Replay, chooses_first_click, coordinates_that_survive, log_steps, opening_steps

_MOST_QUOTED = 5


class Recording(NamedTuple):
    """`steps` gives the moves while they are played, by way of the `mouse` if the file has clicks.

    `outcomes` are those that agree with what the file says of its own end.
    """

    layout: Layout
    steps: Callable[[Replay], Iterable[RecordedStep]]
    notes: Sequence[str] = ()
    flags_protect: bool = False
    outcomes: Collection[str] = OUTCOMES
    mouse: Mouse | None = None


def is_replay(data: bytes) -> bool:
    """Whether `from_replay` is for this file, which may yet be damaged."""
    return _as_replay(data) is not None


def from_replay(data: bytes) -> Recording | None:
    """The game in a file that holds both the mines and the moves, or None for any other file."""
    if (recognised := _as_replay(data)) is None:
        return None
    family, source = recognised
    reader: Any = family.reader()
    return _from_tatham(source) if reader is tatham else _from_clicks(reader.read_replay(source))


def _as_replay(data: bytes) -> tuple[Family, Source] | None:
    try:
        family, source = family_of(data, ReadOptions())
    except BoardError:
        return None
    return (family, source) if family.module in ("tools.binary_replays", "tools.rawvf", "tools.tatham") else None


def from_log(layout: Layout, data: bytes, declared: Coordinates, *, timeout: float | None = None) -> Recording:
    """Raises TooHard if a long log takes more than `timeout` seconds to read."""
    check_start(layout)
    deadline = Deadline(timeout)
    read = read_moves(data, deadline=deadline)
    coordinates = Coordinates() if read.ours else declared
    steps = list(deadline.paced_stream(log_steps(read, coordinates, layout)))
    opening = opening_steps(read, coordinates, layout, deadline)
    notes = [*read.notes, *_not_understood(read)]
    if layout.start is not None and not chooses_first_click(opening) and opening[0].cell != layout.start:
        steps.insert(0, RecordedStep("open", layout.start))
        notes.append(f"The layout's first click, {layout.start}, was opened before the log's moves.")
    fits = all(on_grid(step.cell, layout.height, layout.width) for step in opening)
    fits = fits and layout.mines.isdisjoint(step.cell for step in opening)
    if not fits and not read.ours and (others := coordinates_that_survive(read, coordinates, layout, deadline)):
        options = COMMAND_LINE.settings(others[0].as_options())
        notes.append(f"The log was read as {coordinates}, but fits far better with {options}.")
    if coordinates != Coordinates():
        notes.append(f"The log was read as {coordinates}. The review names cells as {Coordinates()}.")
    return Recording(layout, lambda _: steps, notes)


def _not_understood(read: MovesRead) -> Iterator[str]:
    quoted = sorted(read.not_understood[:_MOST_QUOTED])
    for line in quoted:
        yield f"Line {line.line} was not understood, and is left out: {line.text}"
    if more := read.not_understood_count - len(quoted):
        yield f"Left out {counted(more, 'more line')} like that."
    doubted = {line.line for line in read.not_understood}
    if noise := [line for line in read.ignored if line.line not in doubted]:
        # A word and a number may be a mistyped move, as `open 00` is.
        shown = next((line for line in noise if re.search(r"[a-z]{3}\W*\d", line.text)), noise[0])
        passed = counted(read.ignored_count - read.not_understood_count, "line")
        yield f"Passed over {passed} with no move, such as line {shown.line}: {shown.text}"


def _from_clicks(clicks: Clicks) -> Recording:
    mouse = Mouse(clicks)
    notes = [] if clicks.usual_rules else ["The game had a special mode. The risks are those of the usual rules."]
    return Recording(clicks.layout, mouse.steps, notes, True, clicks.outcomes, mouse)


def _from_tatham(source: Source) -> Recording:
    layout, moves = tatham.read_game(source)
    notes = []
    if restarts := [at for at, move in enumerate(moves) if move.kind == "restart"]:
        moves = moves[restarts[-1] + 1 :]
        notes.append("The game was restarted. Only the last try is reviewed, as if nothing had been seen before.")
    own = list(takewhile(lambda move: move.kind != "solve", moves))
    if len(own) < len(moves):
        notes.append("The review ends where the player asked for the solution.")
    return Recording(layout, partial(_tatham_steps, own), notes, True)


def _tatham_steps(moves: Iterable[tatham.SavedMove], replay: Replay) -> Iterator[RecordedStep]:
    for kind, cell in moves:
        assert cell is not None
        if kind == "flag":
            yield RecordedStep("unflag" if cell in replay.flags else "flag", cell)
        else:
            yield RecordedStep("chord" if kind == "chord" else "open", cell)
