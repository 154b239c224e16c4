"""The findings of a cross-check, for a person at a terminal."""

from collections.abc import Sequence

from rich.console import Group, RenderableType
from rich.text import Text

from ..core.board import HIDDEN, MINE
from ..render.terminal import BoardView, literal
from .report import Counterexample, Line, drawn, findings_parts
from .strategy_runs import RunFindings


def findings_view(name: str, findings: RunFindings, notes: Sequence[str]) -> RenderableType:
    parts = findings_parts(name, findings, notes)
    return Group(*(literal(*part) if isinstance(part, Line) else _picture(part) for part in parts))


def _picture(example: Counterexample) -> RenderableType:
    if not example.whole:
        return Text("\n".join(drawn(example)), no_wrap=True)
    board = example.board
    return BoardView(
        board,
        marks={MINE: [(r, c) for r, c in example.layout.mines if board.rows[r][c] == HIDDEN]},
        highlighted=set(example.cells),
        meanings={HIDDEN: "hidden, no mine", "[ ]": "false claim"},
    )
