"""Ten times the cells: how do time and memory grow? And up to what size can probabilities be had?"""

from statistics import median
from time import perf_counter, process_time

import numpy as np

import exactmines as em
from exactmines.core import limits

from .harness import in_fresh_process, peak_megabytes, table

PATIENCE = 10  # seconds of processor time for the probabilities of one position


def around(plane: np.ndarray) -> np.ndarray:
    size = len(plane)
    padded = np.pad(plane.astype(np.uint8), 1)
    return sum(padded[r : r + size, c : c + size] for r in range(3) for c in range(3))


def position(size: int, clicked: float, flood: bool) -> tuple[list[str], int]:
    """A square field with 20% mines, where a share of the safe cells was clicked."""
    rng = np.random.default_rng(size)
    mines = rng.permutation(size * size).reshape(size, size) < size * size // 5
    clues = around(mines)
    opened = ~mines & (rng.random(mines.shape) < clicked)
    while flood and ((grown := around(opened & (clues == 0)) > 0) & ~opened).any():
        opened |= grown
    symbols = np.where(opened, clues + ord("0"), ord("?")).astype(np.uint8)
    return [row.tobytes().decode() for row in symbols], int(mines.sum())


def timed(rows: list[str], mines: int) -> tuple[float, float]:
    em.solve(em.Board.from_rows(["1??"]))
    start = perf_counter()
    result = em.solve(em.Board.from_rows(rows, mines))
    list(result.safe), list(result.mines)
    return perf_counter() - start, peak_megabytes()


def row(name: str, clicked: float, flood: bool) -> list[str]:
    small, large = position(316, clicked, flood), position(1000, clicked, flood)
    runs = [(in_fresh_process(timed, *small), in_fresh_process(timed, *large)) for _ in range(3)]
    before, after = (median(pair[side][0] for pair in runs) for side in (0, 1))
    return [name, f"{before:.2f} s", f"{after:.2f} s", f"{after / before:.1f}x", f"{runs[0][1][1]:.0f} MB"]


def counted(rows: list[str], mines: int | None) -> str:
    """The processor time and the memory for every cell's probability."""
    limits.monotonic = process_time  # so that a busy machine gets as far as an idle one
    start = process_time()
    try:
        em.probabilities(em.Board.from_rows(rows, mines), timeout=PATIENCE).as_floats()
    except em.TooHard as limit:
        return str(limit)
    return f"{process_time() - start:.2f} s, {peak_megabytes():.0f} MB"


def probabilities_row(size: int) -> list[str]:
    rows, mines = position(size, 0.1, True)
    return [f"{size}x{size}", in_fresh_process(counted, rows, mines), in_fresh_process(counted, rows, None)]


def main() -> None:
    kinds = [
        ("2% clicked, zeros flooded", 0.02, True),
        ("10% clicked, zeros flooded", 0.1, True),
        ("30% scattered", 0.3, False),
    ]
    table(
        ["position", "316x316", "1000x1000", "growth", "peak memory"],
        (row(*kind) for kind in kinds),
    )
    print()
    table(
        ["probabilities, 10% clicked", "with the total", "without"],
        map(probabilities_row, [100, 200, 316, 500]),
    )
