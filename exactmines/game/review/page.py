"""One self-contained page that steps through a review.

The last position is drawn once. The script covers what was not open yet, so a move costs only its own cells and words.
"""

import json
from html import escape
from importlib.resources import files
from string import Template

from ...core.errors import UsageError
from ...core.layout import Layout
from ...core.phrases import unbroken
from ...render.drawing import PAGE, Window, ground, picture
from .report import answer, missed_reason, move_lines, scores_text, summary
from .reviewing import GUESSES, Review, ReviewedMove

MOST_CELLS = 40_000
_KEY = {
    "focus": "the move",
    "guess": "a guess",
    "star": "the best guess, exact or estimated",
    "missed": "provably safe, and missed",
    "lit": "a clue that proves it",
    "bF": "a flag",
    "misplaced": "a wrong flag",
    "fatal": "the mine that was hit",
}


def check_drawable(layout: Layout) -> None:
    if layout.height * layout.width > MOST_CELLS:
        raise UsageError(f"a page shows at most {MOST_CELLS:,} cells, and this layout is larger: leave out --html")


def review_page(review: Review, title: str) -> str:
    board = review.board
    whole = Window(range(board.height), range(board.width))
    game = {
        "width": board.width,
        "height": board.height,
        "mines": [row * board.width + col for row, col in sorted(review.layout.mines)],
        "moves": [_move_record(move, board.width) for move in review.moves],
    }
    return Template(_asset("page.html")).substitute(
        title=escape(title),
        answer=escape(answer(review)),
        summary=escape(f"{summary(review)} {scores_text(review)}"),
        notes="".join(f"<li>{escape(note)}</li>" for note in review.notes),
        style=_asset("page.css") + PAGE.css(),
        definitions=PAGE.definitions(),
        board=picture(ground(board, whole), {}, "The board at this move").svg,
        key="".join(
            f'<li><svg viewBox="-.5 -.5 1 1" aria-hidden="true">{PAGE.stamp(sign, [(0, 0)])}</svg>{meaning}</li>'
            for sign, meaning in _KEY.items()
        ),
        game=json.dumps(game, separators=(",", ":")).replace("<", "\\u003c"),
        script=_asset("page.js"),
    )


def _move_record(move: ReviewedMove, width: int) -> dict[str, object]:
    """Cells are numbered row by row, and empty lists are left out."""
    findings, why = move.findings, missed_reason(move)
    cells = {
        "focus": [move.step.cell],
        "shown": move.shown,
        "toggled": [move.step.cell] if move.step.action in ("flag", "unflag") else [],
        "wrong_flag": [move.step.cell] if move.has("wrong flag") else [],
        "guess": [finding.cell for finding in findings if finding.verdict in GUESSES],
        "star": sorted({finding.comparison.best for finding in findings if finding.comparison}),
        "fatal": [finding.cell for finding in findings if finding.fatal],
        "missed": [finding.missed for finding in findings if finding.missed is not None],
        "lit": sorted(why.clues) if why else [],
    }
    numbered = {key: [row * width + col for row, col in some] for key, some in cells.items() if some}
    steps = {"steps": [[step.depth, unbroken(step.text)] for step in why.steps]} if why else {}
    return {"text": "\n".join(move_lines(move)), **steps, **numbered}


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")
