"""The replays of Arbiter (AVF), Metasweeper (EVF), Minesweeper Clone (MVF) and Viennasweeper (RMV).

ms-toollib parses them. It ends its whole process on a damaged file, so it runs in a worker.
"""

import os
from collections.abc import Iterable, Iterator
from functools import partial
from tempfile import TemporaryDirectory

import ms_toollib

from ...core.board import Cell
from ...core.errors import BoardError
from ...core.layout import Layout
from ..reading import Draft, LayoutReading, Source, layout_error
from ..source import replay_kind
from .clicks import OUTCOMES, Clicks, Event

MOST_SECONDS, MOST_BYTES = 60, 2**31  # a damaged length can ask for any amount of either
_ORDINARY_MODES = (0, 1, 3)  # standard, a known layout, and Clone's "density"


def boards(source: Source) -> Iterator[Draft]:
    raise layout_error()


def layouts(source: Source) -> Iterator[LayoutReading]:
    yield read_replay(source).as_layout()


def read_replay(source: Source) -> Clicks:
    from ...process.executor import ProcessPool, result_of
    from ...process.protocol import Options, WorkerDied

    kind = replay_kind(source.data) or ""
    with (
        TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        ProcessPool(1, Options(memory=MOST_BYTES, kill_after=MOST_SECONDS)) as pool,
    ):
        try:
            return result_of(pool.submit(partial(_parse, kind, source.data, scratch)))
        except (WorkerDied, ValueError, RuntimeError, ArithmeticError, MemoryError):
            raise BoardError(f"this .{kind} replay is damaged, or of a version that ms-toollib cannot read") from None


def _parse(kind: str, data: bytes, scratch: str) -> Clicks:
    # The library reports a panic on standard error, and in a `crash.log` that would replace the user's own.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    os.chdir(scratch)
    video = getattr(ms_toollib, f"{kind.title()}Video")(raw_data=data)
    video.parse()
    mines = frozenset((r, c) for r, row in enumerate(video.board) for c, value in enumerate(row) if value == -1)
    if len(mines) != video.mine_num:
        raise ValueError
    side = video.pix_size
    mouse = ((entry.event.unwrap_mouse(), entry.time) for entry in video.events if entry.event.is_mouse())
    events = list(_presses_and_releases((at.mouse, (at.y // side, at.x // side), time) for at, time in mouse))
    # The library tells whether question marks were on only in the flags of the EVF that it writes.
    video.generate_evf_v4_raw_data()
    return Clicks(
        Layout(height=video.row, width=video.column, mines=mines),
        events,
        outcomes=OUTCOMES if kind == "avf" else ["won"] if video.is_completed else ["lost", "stopped"],
        marks=bool(video.raw_data[2] & 0x80),
        usual_rules=video.mode in _ORDINARY_MODES,
        ends_with_game=True,
    )


def _presses_and_releases(events: Iterable[tuple[str, Cell, float]]) -> Iterator[Event]:
    """Some programs record only that a button changed, that both are down (cc), or an early flag (pf)."""
    held: set[str] = set()
    for name, cell, seconds in events:
        if name in ("l", "r", "m"):
            kinds = [name + ("r" if name in held else "c")]
        elif name == "cc":
            kinds = [f"{button}c" for button in "lr" if button not in held]
        else:
            kinds = {"pf": ["rc", "rr"], "mv": []}.get(name, [name])
        for kind in kinds:
            (held.add if kind.endswith("c") else held.discard)(kind[0])
            yield Event(kind, cell, seconds)
