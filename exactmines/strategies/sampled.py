"""The two rejection samplers: draw mines at random, keep the draws that fit, and claim what those agree on."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from ..analysis.forced_cells import check_board, check_level
from ..analysis.frontier import UNDECIDED, Frontier, clue_constraint, clues_around
from ..analysis.odds import Density, exact_density
from ..core.board import FLAG, HIDDEN, Board, Cell, cells_showing, count_showing, whole_number
from ..core.index import cell_at, find_all, index_of
from ..core.limits import Deadline, Timeout
from ..core.result import DEFAULT_WINDOW
from ..engine.constraints import Constraint, System, Unsatisfiable
from .exact import required_total

if TYPE_CHECKING:
    from .rejection import Agreement, RejectionSampler

MAX_SAMPLES = 2**62


@dataclass(frozen=True)
class Sampled:
    """What a sampler claims, which may be false, and the draws behind it.

    `safe` and `mines` are the claimed cells. `accepted` of the `draws` fitted the clues. DeriveRule's draws are summed
    over the cells.
    """

    safe: frozenset[Cell]
    mines: frozenset[Cell]
    draws: int
    accepted: int


def sampled_derive_rule(
    board: Board,
    *,
    samples: int = 1000,
    seed: int = 0,
    window: int = DEFAULT_WINDOW,
    density: Density = 0.5,
    timeout: Timeout = None,
) -> Sampled:
    """For each hidden cell, fill its window `samples` times, each cell a mine with chance `density`.

    Fillings that break a clue inside the window's rim are thrown away. If the rest agree on the cell, it is claimed.
    `window` is the square's side: an odd number, 5 or more.

    Returns the claims on `board` as Sampled, the same for the same `seed`. Raises TooHard after `timeout` seconds, and
    UsageError for a bad argument. An impossible board raises nothing.
    """
    check_board(board)
    check_level("window", window)
    chance, deadline = float(exact_density(density)), Deadline.of(timeout)
    sampler, live = new_sampler(samples, seed, deadline), Frontier(board).live_clues()
    clues = {clue: clue_constraint(board, clue) for clue in deadline.paced(list(live))}
    windows: dict[Cell, list[Constraint]] = {}
    for clue, constraint in clues.items():
        deadline.check()
        for cell in _hidden_within(board, clue, window // 2 - 1):
            windows.setdefault(cell, []).append(constraint)
    alone = [index_of(board, cell) for cell in cells_showing(board, HIDDEN) if cell not in windows]
    agreements = [sampler.fill(index_of(board, cell), constraints, chance) for cell, constraints in windows.items()]
    return _sampled(board, [*agreements, sampler.fill_each(alone, chance)])


def sampled_endgame(board: Board, *, samples: int = 1000, seed: int = 0, timeout: Timeout = None) -> Sampled:
    """Scatter the unflagged mines over all hidden cells `samples` times, each scattering as likely as any other.

    Those that break a clue are thrown away. Each cell on which the rest agree is claimed.

    Returns the claims on `board` as Sampled, the same for the same `seed`. Raises TooHard after `timeout` seconds, and
    UsageError for a bad argument or a board with no total. An impossible board raises nothing.
    """
    return scatter_mines(board, new_sampler(samples, seed, Deadline.of(timeout)))


def scatter_mines(board: Board, sampler: "RejectionSampler") -> Sampled:
    left = required_total(board) - count_showing(board, FLAG)
    frontier = Frontier(board)
    try:
        system = frontier.system(sampler.deadline)
    except Unsatisfiable:  # a clue that no scattering can meet
        system = System([], [(1, ())])
    return _sampled(board, [sampler.scatter(find_all(frontier.marks(), UNDECIDED), system, left)])


def fill_window(board: Board, cell: Cell, window: int, sampler: "RejectionSampler") -> Sampled:
    """DeriveRule for one cell, at the default density."""
    constraints = [constraint for _, constraint in clues_around(board, cell, sampler.deadline, window // 2 - 1)]
    return _sampled(board, [sampler.fill(index_of(board, cell), constraints, 0.5)])


def new_sampler(samples: int, seed: int, deadline: Deadline) -> "RejectionSampler":
    from .rejection import RejectionSampler  # NumPy takes longer to import than the exact strategies take to run

    return RejectionSampler(
        whole_number(samples, "number of samples", most=MAX_SAMPLES), whole_number(seed, "seed"), deadline
    )


def _hidden_within(board: Board, centre: Cell, radius: int) -> list[Cell]:
    row, col = centre
    rows = range(max(0, row - radius), min(board.height, row + radius + 1))
    cols = range(max(0, col - radius), min(board.width, col + radius + 1))
    return [(r, c) for r in rows for c in cols if board.rows[r][c] == HIDDEN]


def _sampled(board: Board, agreements: "list[Agreement]") -> Sampled:
    return Sampled(
        safe=frozenset(cell_at(board, index) for agreement in agreements for index in agreement.false),
        mines=frozenset(cell_at(board, index) for agreement in agreements for index in agreement.true),
        draws=sum(agreement.draws for agreement in agreements),
        accepted=sum(agreement.accepted for agreement in agreements),
    )
