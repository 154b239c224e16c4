"""Choose the lattice whose tiles read as a board."""

from collections.abc import Iterable

from ...core.board import FLAG, HIDDEN
from ...core.errors import BoardError
from ...core.limits import Deadline
from .cells import Candidate, read_cells
from .cells_seen import Seen
from .cells_sides import grown
from .glyphs import read_glyphs
from .grid import find_lattices
from .model import Box, Lattice, Picture

MOST_LATTICES = 5
BETTER = 1.05  # a lattice that was ranked lower must read this much better to be preferred
RIVAL = 0.5  # another board with this share of the best one's merit might be the one that was meant


def read_picture(
    picture: Picture,
    *,
    size: tuple[int, int] | None = None,
    box: Box | None = None,
    cut_off: Iterable[str] | None = None,
    deadline: Deadline | None = None,
) -> Seen:
    """Return the board in a picture.

    `size` and `box` guide the search for the grid, and `cut_off` names the sides past which the board goes on.
    Raises BoardError if nothing reads as a board, or if two boards are about equally likely, and TooHard at the
    `deadline`.
    """
    sides = None if cut_off is None else frozenset(cut_off)
    deadline = deadline or Deadline()
    lattices = [lattice for lattice, _ in find_lattices(picture, size=size, box=box, deadline=deadline)[:MOST_LATTICES]]
    unguided = size is None and box is None
    advice = "crop it to the board, or give the grid's size or box" if unguided else "check the grid's size and box"
    if not lattices:
        raise BoardError(f"no grid of cells was found in the picture; {advice}")
    candidates = [
        read_cells(picture, each, read_glyphs(picture, each, deadline), sides, trim=unguided, deadline=deadline)
        for each in lattices
    ]
    if unguided and sides is None:
        candidates = [_completed(picture, candidate, deadline) for candidate in candidates]
    boards = [candidate for candidate in candidates if candidate.is_board]
    if not boards:
        cause = f"the picture has a grid ({_place(lattices[0])}), but its cells do not read as a Minesweeper board"
        raise BoardError(f"{cause}; {advice}")
    best = boards[0]
    for other in boards[1:]:
        if other.merit > BETTER * max(best.merit, 0) + 1:
            best = other
    for other in boards:
        if _is_rival(other, best):
            raise BoardError(
                f"the picture has two boards ({_place(best.seen.lattice)}, and {_place(other.seen.lattice)}); "
                "crop it to one, or give its box"
            )
    return best.seen


def _completed(picture: Picture, candidate: Candidate, deadline: Deadline) -> Candidate:
    """Take in lines that the grid's search missed, for as long as the board seems cut and they read as more of it."""
    while (lattice := grown(picture, candidate.seen.lattice)) != candidate.seen.lattice:
        larger = read_cells(picture, lattice, read_glyphs(picture, lattice, deadline), deadline=deadline)
        if not larger.is_board or larger.merit <= candidate.merit:
            break
        candidate = larger
    return candidate


def _is_rival(other: Candidate, best: Candidate) -> bool:
    """Whether `other` is a different position, elsewhere in the picture, that reads about as well."""
    ours, theirs = best.seen.lattice.bounds, other.seen.lattice.bounds
    apart = any(min(ours[k + 2], theirs[k + 2]) - max(ours[k], theirs[k]) < best.seen.lattice.pitch_x for k in (0, 1))
    return apart and other.merit >= RIVAL * best.merit and _clues(other.seen) != _clues(best.seen)


def _clues(seen: Seen) -> list[str]:
    """The rows with only their digits from 1 up, which is what two drawings of one position share."""
    return [row.replace(FLAG, HIDDEN).replace("0", HIDDEN) for row in seen.rows]


def _place(lattice: Lattice) -> str:
    return f"{lattice.columns}x{lattice.rows} cells in the box {','.join(str(round(edge)) for edge in lattice.bounds)}"
