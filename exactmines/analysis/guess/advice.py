"""Which cell should be opened? A safe one, else the one that perfect play opens, else the one that looks best."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction

from ...core.board import SAFE, Board, Cell, cells_showing, whole_number
from ...core.errors import TooHard, UsageError
from ...core.limits import Deadline
from ...engine.counting.budget import Budget
from ..forced_cells import check_board
from ..odds import Odds, count_board
from .answer import Guess
from .candidates import examine, safety_of
from .fifty_fifty import unavoidable
from .lookahead import rank_cells
from .perfect import DEFAULT_WORK, Perfect, play_perfectly
from .sentences import reason

MOST_CANDIDATES = 5
MOST_CELLS_TO_COMPARE = 10_000  # each clue of each candidate costs a count of the whole board
WORK_WHEN_SAFE = DEFAULT_WORK // 25  # nobody should wait long to hear that a cell is safe
TOTAL_NEEDED = "the best guess depends on the total of mines, and this board has none"


def best_guess(
    board: Board, *, every_cell: bool = False, work: int | None = None, timeout: float | None = None
) -> Guess:
    """Return as a `Guess` the cell to open on `board`: proved best where a search can finish, and else an estimate.

    `work` is the budget of that search. It counts steps and not seconds, so that answers repeat; 0 skips the search.
    With `every_cell`, the search finds the probability of winning for each first move, which takes more work.
    After `timeout` seconds the best move so far is returned, and its `complete` is False.

    Raises UsageError for a bad argument, such as a board without a total, and Contradiction if no layout fits.
    Raises TooHard if a limit is reached before there is any move to name.

    >>> guess = best_guess(Board(["???", "???", "???"], mines=2))
    >>> guess.method, guess.safety, guess.win
    ('perfect', Fraction(7, 9), Fraction(2, 3))
    """
    return guess_by(Deadline(timeout), board, every_cell=every_cell, work=work)


def guess_by(deadline: Deadline, board: Board, *, every_cell: bool, work: int | None) -> Guess:
    """`best_guess`, for a caller who has spent some of the time already."""
    check_board(board)
    work = None if work is None else whole_number(work, "work")
    if board.total_mines is None:
        raise UsageError(f"{TOTAL_NEEDED}: give it with mines=")
    try:
        odds = count_board(board, None, Budget(deadline))
    except TooHard as limit:
        cell = min([*cells_showing(board, SAFE), *(limit.partial.safe if limit.partial else ())], default=None)
        if cell is None:
            raise
        guess = Guess(board, "safe", cell, Fraction(1), stopped=str(limit))
        return replace(guess, text=reason(guess))
    guess = _at_a_glance(odds)
    if work is None:
        work = WORK_WHEN_SAFE if guess.method == "safe" and not every_cell else DEFAULT_WORK
    try:
        for better in _improvements(guess, odds, every_cell, work, deadline):
            guess = better
    except TooHard as limit:
        guess = replace(guess, stopped=str(limit))
    return replace(guess, text=reason(guess))


def _at_a_glance(odds: Odds) -> Guess:
    """The answer from the probabilities alone."""
    board = odds.board
    cell = next(cells_showing(board, SAFE), None) or next(iter(odds.safest), None)
    if cell is None or not (safety := safety_of(odds, cell)):
        return Guess(board, "finished", None, Fraction(1), Fraction(1), layouts=1)
    win = Fraction(1) if odds.layouts == 1 else None
    return Guess(board, "safe" if safety == 1 else "estimate", cell, safety, win, odds.layouts)


def _improvements(guess: Guess, odds: Odds, every_cell: bool, work: int, deadline: Deadline) -> Iterator[Guess]:
    """Ever fuller answers, the most wanted part first, so that a limit costs only what comes after it."""
    large = odds.board.height * odds.board.width > MOST_CELLS_TO_COMPARE
    if (safest := guess.cell) is None or (large and guess.method == "safe" and not every_cell):
        return
    try:
        for perfect in _searches(odds, every_cell, work, deadline):
            yield (guess := _proved(guess, odds, perfect))
    except TooHard as limit:
        if guess.method == "estimate" and isinstance(limit.partial, Perfect):
            yield _moved(guess, odds, limit.partial.cell)
        raise
    ranked = []
    if guess.method != "safe" and not large:
        ranked = [cell for cell, _ in rank_cells(odds.board, deadline, most=MOST_CANDIDATES)]
    if guess.method == "estimate" and ranked:
        yield (guess := _moved(guess, odds, ranked[0]))
    yield (guess := replace(guess, fifty_fifties=tuple(unavoidable(odds.board, deadline))))
    for cell in _shortlist(guess, odds, ranked, safest):
        win = guess.win if cell == guess.cell else guess.wins.get(cell)
        candidate = replace(examine(odds, cell, deadline), win=win)
        dead = {cell} if len(candidate.clues) == 1 and candidate.safety < 1 else set()
        yield (guess := replace(guess, candidates=(*guess.candidates, candidate), dead=guess.dead | dead))


def _searches(odds: Odds, every_cell: bool, work: int, deadline: Deadline) -> Iterator[Perfect]:
    """The best move first, which is not lost if there is too little work or time for every cell."""
    for for_all in [False, True] if every_cell else [False]:
        found = play_perfectly(odds.board, odds, work=work, deadline=deadline, every_cell=for_all) if work else None
        if found is None:
            return
        yield found


def _moved(guess: Guess, odds: Odds, cell: Cell) -> Guess:
    return replace(guess, cell=cell, safety=safety_of(odds, cell))


def _proved(guess: Guess, odds: Odds, perfect: Perfect) -> Guess:
    if guess.method == "estimate":
        guess = replace(_moved(guess, odds, perfect.cell), method="perfect")
    wins = {cell: Fraction(won, perfect.layouts) for cell, won in sorted((perfect.wins_by_cell or {}).items())}
    dead = frozenset(cell for cell in perfect.dead if 0 < safety_of(odds, cell) < 1)
    return replace(guess, win=Fraction(perfect.wins, perfect.layouts), wins=wins, dead=dead)


def _shortlist(guess: Guess, odds: Odds, ranked: list[Cell], safest: Cell) -> list[Cell]:
    """The chosen cell and its runners-up. One of them is a safest cell, since a player will ask about that."""
    if guess.method != "safe" and guess.wins:
        ranked = sorted(filter(guess.wins.get, guess.wins), key=lambda cell: (-guess.wins[cell], odds[cell]))
    cells = list(dict.fromkeys([guess.cell or safest, *ranked]))[:MOST_CANDIDATES]
    if max(safety_of(odds, cell) for cell in cells) < safety_of(odds, safest):
        cells[MOST_CANDIDATES - 1 :] = [safest]
    return cells
