"""From the presses and releases in a replay to the moves that the game made of them."""

from collections.abc import Iterator

from ...core.board import Cell
from ...formats.tools.clicks import Clicks
from .replaying import RecordedStep, Replay


class Mouse:
    """What a click does depends on the board, so each of the `steps` must be played before the next is asked for.

    Afterwards, `clicks` counts the clicks up to the end of the game, wasted ones too, and a chord as one. `seconds`
    runs from the first cell opened. `went_on` says that the player clicked on after the end, as if there had been none.
    """

    def __init__(self, recorded: Clicks) -> None:
        self.recorded = recorded._replace(events=list(recorded.events))
        self.clicks, self.seconds, self.went_on = 0, 0.0, False

    def steps(self, replay: Replay) -> Iterator[RecordedStep]:
        self._replay, self._marks, self.clicks = replay, self.recorded.marks, 0
        self._questioned: set[Cell] = set()
        self._left = self._right = self._shift = False
        self._spent = False  # the left button is still down after a chord, and its release opens nothing
        self._idle = False  # the right button went down on no covered cell: no click, if it turns out to begin a chord
        events, began = iter(self.recorded.events), None
        for kind, cell, seconds in events:
            if step := self._step(kind, cell):
                began = seconds if began is None and step.action == "open" else began
                yield step
            self.seconds = 0.0 if began is None else round(seconds - began, 3)
            if replay.state.over:
                break
        self.went_on = sum(event.kind in ("lc", "rc", "mc") for event in events) > 2

    def _step(self, kind: str, cell: Cell) -> RecordedStep | None:
        step = None
        if kind in ("lc", "sc"):
            self._left, self._shift, self._spent = True, kind == "sc", False
        elif kind == "rc":
            self._idle = not self._left and not self._hidden(cell)
            step = None if self._left else self._mark(cell)
            self._right = True
        elif kind == "lr":
            # No press need come before: some programs start to record at the first release.
            step = self._chord(cell) if self._right or self._shift else None if self._spent else self._click(cell)
            self._left = self._shift = self._spent = False
        elif kind == "rr":
            step = self._chord(cell) if self._left else None
            self._right = self._shift = self._idle = False
            self._spent = self._left
        elif kind == "mr":
            step = self._chord(cell)
        elif kind == "mt":
            self._marks = not self._marks
        return step

    def _hidden(self, cell: Cell) -> bool:
        return self._replay.on_board(cell) and self._replay.clue(cell) is None

    def _click(self, cell: Cell) -> RecordedStep | None:
        self.clicks += 1
        if self._hidden(cell) and cell not in self._replay.flags:
            return RecordedStep("open", cell)
        return self._open_around(cell) if self.recorded.super_click else None

    def _mark(self, cell: Cell) -> RecordedStep | None:
        self.clicks += 1
        if cell in self._replay.flags:
            if self._marks:
                self._questioned.add(cell)
            return RecordedStep("unflag", cell)
        if cell in self._questioned:
            self._questioned.remove(cell)
            return None
        return RecordedStep("flag", cell) if self._hidden(cell) else None

    def _chord(self, cell: Cell) -> RecordedStep | None:
        self.clicks += self._replay.on_board(cell) - self._idle
        self._idle = False
        return self._open_around(cell)

    def _open_around(self, cell: Cell) -> RecordedStep | None:
        replay = self._replay
        fits = replay.on_board(cell) and replay.clue(cell) == len(replay.flags.intersection(replay.around(cell)))
        return RecordedStep("chord", cell) if fits else None
