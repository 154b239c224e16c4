"""CaDiCaL with cardinality constraints as clauses, which stands in for Minicard and Glucose on Windows.

None of the MiniSat family will do in python-sat's Windows wheel. It reads their conflict budgets into half of an
uninitialised integer. Minicard and MiniSat sort their learnt clauses with Glucose's comparison, and may crash. Glucose
and Gluecard heed an interrupt only at a restart, and on a pigeonhole may never restart.
"""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations
from math import comb

from pysat.card import CardEnc, EncType
from pysat.solvers import Cadical195

MOST_PLAIN_CLAUSES, MOST_COUNTER = 130, 2000  # the first is enough for any clue

_SEARCHES = ThreadPoolExecutor(1)


class ClausalSolver(Cadical195):  # type: ignore[misc]
    """For the variables 1..`size`. Those that the encodings add come after them, and stay out of the models."""

    def __init__(self, size: int = 0, *, with_proof: bool = False) -> None:
        super().__init__(with_proof=with_proof)
        self._size = self._top = size
        if size:
            self.add_clause([size, -size])  # a model stops at the highest variable seen

    def add_atmost(self, literals: Iterable[int], most: int) -> None:
        literals = list(literals)
        if most >= len(literals):
            return
        if most < 0 or comb(len(literals), most + 1) <= MOST_PLAIN_CLAUSES:
            clauses = combinations([-literal for literal in literals], max(0, most + 1))
        else:
            encoding = EncType.seqcounter if most * (len(literals) - most) <= MOST_COUNTER else EncType.kmtotalizer
            counter = CardEnc.atmost(literals, most, top_id=self._top, encoding=encoding)
            clauses, self._top = counter.clauses, max(self._top, counter.nv)
        for clause in clauses:
            self.add_clause(clause)

    def solve_limited(self, *, expect_interrupt: bool) -> bool | None:
        """Off the main thread, since there PySAT would take over Ctrl-C, and jump out of the solver."""
        found: bool | None = _SEARCHES.submit(super().solve_limited).result()
        return found

    def get_model(self) -> list[int]:
        model: list[int] = super().get_model()
        return model[: self._size]
