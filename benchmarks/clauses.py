"""What Windows' solver costs: CaDiCaL with clauses beside Minicard, on the same system."""

from statistics import median

from exactmines.engine.backends import sat

from .harness import Case, side_by_side, table
from .solve import ours as with_minicard

FAMILIES = ["expert", "100x100", "endgame", "tight", "scattered20", "scattered40"]


def with_clauses(case: Case) -> tuple[float, bool]:
    sat.AS_CLAUSES = True  # each side has a process of its own
    return with_minicard(case)


def main() -> None:
    contests = {family: side_by_side(family, with_clauses, with_minicard) for family in FAMILIES}
    table(
        ["family", "CaDiCaL median", "Minicard median", "ratio"],
        (
            [family, f"{median(both.ours) * 1000:.2f} ms", f"{median(both.peer) * 1000:.2f} ms", f"{both.ratio:.1f}x"]
            for family, both in contests.items()
        ),
    )
