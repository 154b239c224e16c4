"""A student's page."""

from collections.abc import Sequence, Set
from functools import lru_cache
from typing import NamedTuple, cast

from ...claims.coordinates import Coordinates
from ...core.board import HIDDEN, Board, Cell
from ...core.layout import Layout
from ...render.drawing import Picture, close_up, ground, on_board, overview, picture
from ..model import Grade, Mark, Remark
from ..remarks import with_own_name
from .templating import rendered

Items = Set[Cell | int]

LEVELS_IN_WORDS = {
    "zeros": "what a neighbouring 0 proves",
    "count": "what one clue proves by itself, with the flags around it",
    "subset": "what follows, step by step, from single clues and from taking one clue's cells out of another's",
    "window": "what the clues in a small square around a cell prove about it",
    "clues": "what all the clues prove together, without the total of mines",
    "total": "what all the clues prove together, with the total of mines if the board gives it",
}


class _Figures(NamedTuple):
    """The pictures of a remark: the cell's surroundings, and all of a counterexample that reaches beyond them."""

    near: Picture | None = None
    whole: Picture | None = None


class _Section(NamedTuple):
    """One board. `verdicts` share no cell, and `outside` are the claims that are not on the board."""

    mark: Mark
    verdicts: dict[str, Items]
    outside: Items
    picture: Picture | None
    remarks: Sequence[tuple[Remark, _Figures]]


class Pages:
    """Writes feedback pages, and keeps the latest drawings that students have in common."""

    def __init__(self) -> None:
        self._ground = lru_cache(maxsize=256)(ground)
        self._shared_figures = lru_cache(maxsize=8192)(self._figures)

    def student(self, grade: Grade) -> bytes:
        """The page, in UTF-8. It does not depend on the pages before it."""
        sections = [self._section(mark) for mark in grade.marks]
        pictures = [section.picture for section in sections]
        pictures += [figures.whole for section in sections for _, figures in section.remarks]
        return rendered(
            "feedback.html",
            grade=grade,
            sections=sections,
            grounds={drawn.ground.id: drawn.ground for drawn in pictures if drawn}.values(),
            with_own_name=with_own_name,
            levels=LEVELS_IN_WORDS,
            own_coordinates=grade.coordinates != Coordinates(),
        )

    def _section(self, mark: Mark) -> _Section:
        # No two games go alike, so to keep their boards would only fill the memory.
        figures = self._figures if mark.kind == "game" else self._shared_figures
        remarks = [
            (remark, figures(remark.board, remark.cell, frozenset(remark.clues), remark.counterexample))
            for remark in mark.remarks
        ]
        verdicts = {
            "wrong": mark.wrong,
            "unproven": mark.unproven,
            "missed": mark.missed,
            "correct": mark.correct - mark.beyond,
            "beyond": mark.beyond,
        }
        if mark.board is None or mark.status not in ("graded", "empty", "withheld"):
            return _Section(mark, verdicts, frozenset(), None, remarks)
        outside = {cell for cell in _cells(mark.wrong) if not on_board(mark.board, cell)}
        verdicts["wrong"] = mark.wrong - outside
        return _Section(mark, verdicts, outside, self._claims(mark, mark.board, verdicts), remarks)

    def _claims(self, mark: Mark, board: Board, verdicts: dict[str, Items]) -> Picture:
        window = overview(board, next((min(_cells(cells)) for cells in verdicts.values() if cells), (0, 0)))
        if mark.kind == "game":
            moves = {"left": mark.missed, "proved": mark.correct, "guess": mark.unproven, "fatal": mark.wrong}
            layers = {sign: _cells(cells) for sign, cells in moves.items()}
            return picture(ground(board, window), layers, "The end of the game", shared=True)
        judged = {*mark.correct, *mark.unproven, *mark.wrong}  # the other claims only repeat the board
        safe, mines = judged.intersection(mark.safe), judged.intersection(mark.mines)
        signs = {**verdicts, "tS": safe - mines, "tM": mines - safe, "both": safe & mines}
        layers = {sign: _cells(cells) for sign, cells in signs.items()}
        return picture(self._ground(board, window), layers, "The board with your claims", shared=True)

    def _figures(self, board: Board | None, cell: Cell | None, clues: Set[Cell], layout: Layout | None) -> _Figures:
        if board is None or cell is None or not on_board(board, cell):
            return _Figures()
        mines = [(r, c) for r, c in layout.mines if board.rows[r][c] == HIDDEN] if layout else []
        zeros = [(r, c) for r, c in clues if board.rows[r][c] == "0"]  # blank elsewhere, but the reason names them
        layers = {"lit": clues, "b0": zeros, "mine": mines, "focus": [cell]}
        window = close_up(board, cell, clues, margin=2 if clues else 3)
        near = picture(ground(board, window), layers, f"Around {cell}", shared=False)
        if layout is None or not near.ground.cropped:
            return _Figures(near)
        base = self._ground(board, overview(board, cell))
        return _Figures(near, picture(base, {"mine": mines, "focus": [cell]}, "The whole layout", shared=True))


def _cells(items: Items) -> Set[Cell]:
    """Where there is a board, a mark holds cells and no variables."""
    return cast("Set[Cell]", items)
