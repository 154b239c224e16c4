"""Boards on which every hidden cell touches a clue."""

from random import Random

import exactmines as em


def lattice(height, width, seed, wall=None, density=0.4):
    """Rows with a clue at each odd row and column, and their total. A `wall` of safe cells cuts that column."""
    rng = Random(seed)
    hidden = [(r, c) for r in range(height) for c in range(width) if not r % 2 == c % 2 == 1 and c != wall]
    mines = {cell for cell in hidden if rng.random() < density}

    def symbol(r, c):
        if r % 2 == c % 2 == 1:
            return str(sum((r + i, c + j) in mines for i in (-1, 0, 1) for j in (-1, 0, 1)))
        return "S" if c == wall else "?"

    return ["".join(symbol(r, c) for c in range(width)) for r in range(height)], len(mines)


def verdicts(rows, mines):
    try:
        result = em.solve(em.Board.from_rows(rows, mines))
    except em.Contradiction:
        return None
    return result.safe, result.mines
