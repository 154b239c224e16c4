"""A total with no sea: what does it cost, beside the same board without it?"""

from collections.abc import Callable
from random import Random
from statistics import median
from time import process_time

import exactmines as em

from .harness import table

TIMEOUT = 60
Pattern = Callable[[int, int], bool]

PATTERNS: dict[str, Pattern] = {
    "square": lambda row, col: row % 2 == 1 and col % 2 == 1,
    "staggered": lambda row, col: row % 2 == 1 and (col + row // 2) % 2 == 1,
    "knight's move": lambda row, col: (row + 2 * col) % 5 == 0,
}

KINDS = [(15, 0.16, 15), (21, 0.12, 15), (25, 0.16, 9), (31, 0.25, 3), (41, 0.4, 1), (81, 0.12, 1), (81, 0.18, 1)]
"""Size, density and how many boards. A sparse board is slow only if its total binds, so it takes many to meet one."""


def position(is_clue: Pattern, size: int, density: float, seed: int) -> tuple[list[str], int]:
    """The rows and total of a square board with clues in a pattern. A cell that no clue touches is known to be safe."""
    rng = Random(seed)
    cells = [(row, col) for row in range(size) for col in range(size)]
    around = {(r, c): {(r + i, c + j) for i in (-1, 0, 1) for j in (-1, 0, 1)} for r, c in cells if is_clue(r, c)}
    hidden = set().union(*around.values()) - around.keys()
    mines = {cell for cell in cells if cell in hidden and rng.random() < density}
    symbols = dict.fromkeys(hidden, "?") | {clue: str(len(near & mines)) for clue, near in around.items()}
    return ["".join(symbols.get((row, col), "S") for col in range(size)) for row in range(size)], len(mines)


def cpu_seconds(rows: list[str], total: int | None) -> float:
    start = process_time()
    em.solve(em.Board.from_rows(rows, total), timeout=TIMEOUT)
    return process_time() - start


def row(name: str, size: int, density: float, boards: int) -> list[object]:
    positions = [position(PATTERNS[name], size, density, seed) for seed in range(size, size + boards)]
    label = [name, f"{size}x{size}", f"{density:.0%}", boards]
    try:
        times = [(cpu_seconds(rows, None), cpu_seconds(rows, total)) for rows, total in positions]
    except em.TooHard:
        return [*label, "gave up", "-", "-", "-"]
    ratios = [seconds / without for without, seconds in times]
    slowest = [f"{max(column):.3f} s" for column in zip(*times)]
    return [*label, *slowest, f"{median(ratios):.1f}x", f"{max(ratios):.1f}x"]


def main() -> None:
    cpu_seconds(*position(PATTERNS["square"], 21, 0.2, seed=7))  # loads the solver and the counter
    table(
        ["clues", "size", "mines", "boards", "slowest without the total", "with it", "median ratio", "worst"],
        (row(name, *kind) for name in PATTERNS for kind in KINDS),
    )
