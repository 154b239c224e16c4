"""A recorded game, from a log, a RAWVF replay or a saved game of Tatham's Mines."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import takewhile
from typing import NamedTuple

from ...analysis.question import COMMAND_LINE
from ...claims.coordinates import Coordinates
from ...claims.parsing import MovesRead, read_moves
from ...core.board import Cell, on_grid
from ...core.layout import Layout
from ...core.limits import Deadline
from ...core.phrases import counted
from ...formats import ReadOptions
from ...formats.readers import reader_for
from ...formats.reading import Source
from ...formats.tools import rawvf, tatham
from ...formats.tools.rawvf import Event
from ..state import check_start
from .replaying import RecordedStep, Replay, chooses_first_click, coordinates_that_survive, log_steps, opening_steps

_MOST_QUOTED = 5
_ENDINGS = {"won": "won", "win": "won", "lost": "lost", "loss": "lost", "blast": "lost", "boom": "lost"}


class Recording(NamedTuple):
    """`steps` gives the moves while they are played. `outcome` is the end that the file itself states, if any."""

    layout: Layout
    steps: Callable[[Replay], Iterable[RecordedStep]]
    notes: Sequence[str] = ()
    flags_protect: bool = False
    outcome: str | None = None


def from_replay(data: bytes) -> Recording | None:
    """The game in a file that holds both the mines and the moves, or None for any other file."""
    reader: object
    reader, source = reader_for(data, ReadOptions())
    return _from_rawvf(source) if reader is rawvf else _from_tatham(source) if reader is tatham else None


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


def _from_rawvf(source: Source) -> Recording:
    layout, parsed = rawvf.read_replay(source)
    events = list(parsed)

    def found(pattern: str) -> re.Match[str] | None:
        return re.search(rf"(?:\A|[\r\n])[ \t]*+{pattern}\b", source.text, re.IGNORECASE)

    marks, super_click = bool(found(r"(?:question)?marks: *on")), bool(found("superclick: *on"))
    notes = []
    if found(r"[-0-9.,]++ ++mt"):
        notes.append("Question marks were switched on or off in play. That is not followed, so flags may be amiss.")
    if found("mode: *lucky"):
        notes.append("In lucky mode the game moves mines. The risks are those of the usual rules.")
    end = found(rf"(?:status: *|[-0-9.,]++ ++)({'|'.join(_ENDINGS)})")
    outcome = _ENDINGS[end[1].lower()] if end else None
    return Recording(
        layout, lambda replay: _Mouse(replay, marks=marks, super_click=super_click).steps(events), notes, True, outcome
    )


class _Mouse:
    """Turns the presses and releases in a RAWVF replay into the moves that the game made of them.

    What a click does depends on the board, so each step must be played on `replay` before the next is asked for.

    With `marks`, the right button turns a flag into a question mark. With `super_click`, a left click on a clue chords.
    """

    def __init__(self, replay: Replay, *, marks: bool, super_click: bool) -> None:
        self._replay, self._marks, self._super_click = replay, marks, super_click
        self._questioned: set[Cell] = set()

    def steps(self, events: Iterable[Event]) -> Iterator[RecordedStep]:
        left = right = shift = False
        spent = False  # the left button is still down after a chord, and its release opens nothing
        for kind, cell in events:
            if kind in ("lc", "sc"):
                left, shift, spent = True, kind == "sc", False
            elif kind == "rc":
                if not left:
                    yield from self._mark(cell)
                right = True
            elif kind == "lr":
                # No press need come before: some programs start to record at the first release.
                if right or shift:
                    yield from self._chord(cell)
                elif not spent:
                    yield from self._click(cell)
                left = shift = spent = False
            elif kind == "rr":
                if left:
                    yield from self._chord(cell)
                right, shift, spent = False, False, left
            elif kind == "mr":
                yield from self._chord(cell)

    def _hidden(self, cell: Cell) -> bool:
        return self._replay.on_board(cell) and self._replay.clue(cell) is None

    def _click(self, cell: Cell) -> Iterator[RecordedStep]:
        if self._hidden(cell) and cell not in self._replay.flags:
            yield RecordedStep("open", cell)
        elif self._super_click:
            yield from self._chord(cell)

    def _mark(self, cell: Cell) -> Iterator[RecordedStep]:
        if cell in self._replay.flags:
            if self._marks:
                self._questioned.add(cell)
            yield RecordedStep("unflag", cell)
        elif cell in self._questioned:
            self._questioned.remove(cell)
        elif self._hidden(cell):
            yield RecordedStep("flag", cell)

    def _chord(self, cell: Cell) -> Iterator[RecordedStep]:
        replay = self._replay
        if replay.on_board(cell) and replay.clue(cell) == len(replay.flags.intersection(replay.around(cell))):
            yield RecordedStep("chord", cell)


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
