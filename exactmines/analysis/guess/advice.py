"""Which cell should be opened? A safe one, else the one that perfect play opens, else the one that looks best.

What follows from opening a candidate is exact: the board is counted again for each clue that it could show. Each
sentence of the reason rests on such a figure, or on a proof.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

from ...core.board import FLAG, HIDDEN, SAFE, Board, Cell, cells_showing, count_showing, touching, whole_number
from ...core.errors import TooHard, UsageError
from ...core.limits import Deadline, Timeout
from ...core.phrases import cell_list, percent
from ...engine.constraints import Unsatisfiable
from ...engine.counting.budget import Budget
from ..forced_cells import check_board
from ..frontier import Frontier
from ..odds import Odds, count_board, count_system
from .answer import Candidate, Guess
from .fifty_fifty import unavoidable
from .perfect import DEFAULT_WORK, Perfect, play_perfectly
from .policy import rank_cells

MOST_CANDIDATES = 5
MOST_CELLS_TO_COMPARE = 10_000  # each clue of each candidate costs a count of the whole board
WORK_WHEN_SAFE = DEFAULT_WORK // 25  # nobody should wait long to hear that a cell is safe
TOTAL_NEEDED = "the best guess depends on the total of mines, and this board has none"


_LONG = 10_000  # a count of more bits than this is too long to be cancelled by Fraction


def best_guess(board: Board, *, every_cell: bool = False, work: int | None = None, timeout: Timeout = None) -> Guess:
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
    deadline = Deadline.of(timeout)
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
        guess = Guess(board, "safe", cell, Fraction(1), stopped=str(limit), _limit=limit.limit)
        return replace(guess, text=_reason(guess))
    guess = _at_a_glance(odds)
    if work is None:
        work = WORK_WHEN_SAFE if guess.method == "safe" and not every_cell else DEFAULT_WORK
    try:
        for better in _improvements(guess, odds, every_cell, work, deadline):
            guess = better
    except TooHard as limit:
        guess = replace(guess, stopped=str(limit), _limit=limit.limit)
    return replace(guess, text=_reason(guess))


def _at_a_glance(odds: Odds) -> Guess:
    """The answer from the probabilities alone."""
    board = odds.board
    cell = next(cells_showing(board, SAFE), None) or next(iter(odds.safest), None)
    if cell is None or not (safety := _safety_of(odds, cell)):
        return Guess(board, "finished", None, Fraction(1), Fraction(1), layouts=1)
    win = Fraction(1) if odds.layouts == 1 else None
    return Guess(board, "safe" if safety == 1 else "estimate", cell, safety, win, odds.layouts)


def _improvements(guess: Guess, odds: Odds, every_cell: bool, work: int, deadline: Deadline) -> Iterator[Guess]:
    """Yields fuller and fuller answers. The most useful part comes first, so that a limit loses only the later ones."""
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
        candidate = replace(_examine(odds, cell, deadline), win=win)
        dead = {cell} if len(candidate.clues) == 1 and candidate.safety < 1 else set()
        yield (guess := replace(guess, candidates=(*guess.candidates, candidate), dead=guess.dead | dead))


def _searches(odds: Odds, every_cell: bool, work: int, deadline: Deadline) -> Iterator[Perfect]:
    """Searches for the best move and then for every cell's wins, so that a limit on the second keeps the first."""
    for for_all in [False, True] if every_cell else [False]:
        found = play_perfectly(odds.board, odds, work=work, deadline=deadline, every_cell=for_all) if work else None
        if found is None:
            return
        yield found


def _moved(guess: Guess, odds: Odds, cell: Cell) -> Guess:
    return replace(guess, cell=cell, safety=_safety_of(odds, cell))


def _proved(guess: Guess, odds: Odds, perfect: Perfect) -> Guess:
    if guess.method == "estimate":
        guess = replace(_moved(guess, odds, perfect.cell), method="perfect")
    wins = {cell: Fraction(won, perfect.layouts) for cell, won in sorted((perfect.wins_by_cell or {}).items())}
    dead = frozenset(cell for cell in perfect.dead if 0 < _safety_of(odds, cell) < 1)
    return replace(guess, win=Fraction(perfect.wins, perfect.layouts), wins=wins, dead=dead)


def _shortlist(guess: Guess, odds: Odds, ranked: list[Cell], safest: Cell) -> list[Cell]:
    """The chosen cell and its runners-up. One of them is a safest cell, since a player will ask about that."""
    if guess.method != "safe" and guess.wins:
        ranked = sorted(filter(guess.wins.get, guess.wins), key=lambda cell: (-guess.wins[cell], odds[cell]))
    cells = list(dict.fromkeys([guess.cell or safest, *ranked]))[:MOST_CANDIDATES]
    if max(_safety_of(odds, cell) for cell in cells) < _safety_of(odds, safest):
        cells[MOST_CANDIDATES - 1 :] = [safest]
    return cells


def _safety_of(odds: Odds, cell: Cell) -> Fraction:
    return Fraction(1) if odds.board[cell] == SAFE else 1 - odds[cell]


def _needs_no_guess(odds: Odds) -> bool:
    """Whether a cell is certainly safe, or all that are left are mines."""
    safest = next(iter(odds.safest), None)
    return safest is None or odds[safest] in (0, 1) or count_showing(odds.board, SAFE) > 0


def _examine(odds: Odds, cell: Cell, deadline: Deadline) -> Candidate:
    """The figures for opening `cell`. Raises TooHard at the `deadline`."""
    clues, progress = {}, Fraction(0)
    for clue, after in _outcomes(odds, cell, deadline):
        clues[clue] = _share(after.layouts, odds.layouts)
        if _needs_no_guess(after):
            progress += clues[clue]
    return Candidate(cell, _safety_of(odds, cell), progress, clues)


def _outcomes(odds: Odds, cell: Cell, deadline: Deadline) -> Iterator[tuple[int, Odds]]:
    board = odds.board
    around = [odds[other] for other in touching(board, cell, HIDDEN)]
    fewest = len(touching(board, cell, FLAG)) + around.count(Fraction(1))
    for clue in range(fewest, fewest + sum(0 < mine < 1 for mine in around) + 1):
        deadline.check()
        with suppress(Unsatisfiable):
            frontier = Frontier(board.with_cells({cell: clue}))
            frontier.apply_pairs(deadline)
            yield clue, count_system(frontier, frontier.system(deadline), {}, None, Budget(deadline))


def _share(part: int, whole: int) -> Fraction:
    """On a huge board both have millions of digits, which Fraction would take minutes to cancel."""
    if whole.bit_length() < _LONG:
        return Fraction(part, whole)
    from gmpy2 import mpq

    share = mpq(part, whole)
    return Fraction(int(share.numerator), int(share.denominator))


def _reason(guess: Guess) -> str:
    """What to open and why."""
    if guess.method == "finished":
        return "Nothing is left to open: the game is won."
    if guess.method == "safe":
        return " ".join(_safe(guess))
    return " ".join(_perfect(guess) if guess.method == "perfect" else _estimate(guess))


def _safe(guess: Guess) -> Iterator[str]:
    yield f"No guess is needed: {guess.cell} is certainly safe."
    if guess.win == 1:
        yield "The game can be won without any guess."
    elif guess.win is not None:
        yield f"From here, perfect play wins {_layouts_won(guess, guess.win)}."


def _perfect(guess: Guess) -> Iterator[str]:
    assert guess.win is not None
    yield f"Open {guess.cell}: with perfect play it wins {_layouts_won(guess, guess.win)}, and no move wins more."
    if guess.win * (guess.layouts or 0) == 1 and guess.cell in guess.dead:
        yield f"It is {percent(guess.safety, 1)} safe. Only luck is left."
    elif guess.win == guess.safety:
        yield "If it is safe, no other guess is needed."
    else:
        yield _merit(guess)


def _estimate(guess: Guess) -> Iterator[str]:
    yield f"{guess.cell} {'looks best' if guess.complete else 'is the best so far'}: an estimate, not a proof."
    yield _merit(guess)


def _layouts_won(guess: Guess, win: Fraction) -> str:
    return f"{int(win * (guess.layouts or 0)):,} of the {guess.layouts:,} layouts ({percent(win, 1)})"


def _merit(guess: Guess) -> str:
    safe = f"{percent(guess.safety, 1)} safe"
    for group in guess.fifty_fifties:
        if guess.cell in group and guess.safety == Fraction(1, 2):
            return f"It is in a 50/50 that no later clue can settle, {cell_list(group, 4)}, so waiting gains nothing."
    if not guess.candidates:
        return f"It is {safe}."
    chosen = guess.candidates[0]
    if not guess.complete:  # a list that was cut short may lack the safest cell
        return f"It is {safe}, {_sequel(chosen)}."
    safest = max(guess.candidates, key=lambda candidate: candidate.safety)
    if safest.safety == chosen.safety:
        return f"It is {safe}, as safe as any cell, {_sequel(chosen)}."
    if not _differ(safest.safety, chosen.safety):
        return f"It is {safe}, a shade less than {safest.cell}, but {_worth_the_risk(chosen, safest)}."
    return (
        f"It is {safe}, against {percent(safest.safety, 1)} for {safest.cell}, but {_worth_the_risk(chosen, safest)}."
    )


def _worth_the_risk(chosen: Candidate, safest: Candidate) -> str:
    if chosen.win is not None and safest.win is not None and safest.win < chosen.win:
        return f"that cell wins {'only ' + percent(safest.win, 1) if _differ(chosen.win, safest.win) else 'less'}"
    if len(safest.clues) == 1 < len(chosen.clues):
        return "that cell can show only one clue"
    if chosen.progress > safest.progress and _differ(chosen.progress, safest.progress):
        other = f"not {percent(safest.progress, 1)}" if safest.progress else "which that cell never does"
        return f"it leads to a safe cell {percent(chosen.progress, 1)} of the time, {other}"
    if chosen.win is None:
        return "it scores better once the next move, and 50/50s that may form, are weighed"
    return "what it reveals makes up for the risk"


def _differ(one: Fraction, other: Fraction) -> bool:
    return percent(one, 1) != percent(other, 1)


def _sequel(candidate: Candidate) -> str:
    if not candidate.progress:
        return "though another guess must follow"
    if candidate.progress == candidate.safety:
        return "and if you survive it, the next move needs no guess"
    return f"and leads to a safe cell {percent(candidate.progress, 1)} of the time"
