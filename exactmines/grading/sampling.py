"""Fairness to samplers: one that is coded correctly still makes false claims when it has too few samples."""

from decimal import Decimal
from fractions import Fraction
from functools import cached_property

import gmpy2

from ..claims.crosscheck import Claims, Fault
from ..core.board import Board
from ..core.errors import TooHard
from ..core.phrases import percent
from ..strategies.risk.forecast import forecast, least_samples
from ..strategies.risk.models import BITS, LogNumber, derive_rule_model, endgame_model, precise
from ..strategies.risk.report import least_text
from .rubric import Terms

RISK = 0.01
"""A board *needs* the samples that bring a correct sampler's risk of any error down to this."""

_CLOSE = 2.0 ** (64 - BITS)  # far more than the rounding error of a figure's logarithm


_RARE = Decimal("1e-6")


class Sampler:
    """The rubric's sampler on one board. Raises TooHard if its probabilities take longer than `timeout`."""

    def __init__(self, board: Board, terms: Terms, timeout: float | None) -> None:
        usual = "endgame" if terms.level == "total" and board.total_mines is not None else "derive_rule"
        if (terms.sampler or usual) == "endgame":
            self.name, self._model = "EndGame", endgame_model(board, timeout=timeout)
        else:
            self.name = f"DeriveRule ({terms.window}x{terms.window})"
            self._model = derive_rule_model(board, window=terms.window, density=terms.density, timeout=timeout)
        self._samples, self._forgive, self._timeout = terms.samples or 1, terms.forgive, timeout
        self._forecast = forecast(self._model, self._samples, timeout=timeout)
        self._outlooks = {cell: outlook for outlook in self._forecast.outlooks for cell in outlook.kind.cells}

    def probability(self, fault: Fault) -> LogNumber:
        """How likely a correct sampler is to make this unsound claim."""
        outlook = self._outlooks.get(fault.cell)
        if outlook is None or fault.claim == "both":
            return LogNumber.of(0)
        return outlook.false_safe if fault.claim == "safe" else outlook.false_mine

    @cached_property
    def warnings(self) -> list[str]:
        """For the instructor, if the rubric has too few samples for the board."""
        # A run that accepts no draw costs marks only through the forced cells that it misses.
        costly = LogNumber.sum([(1, self._forecast.false_claims), (1, self._forecast.missed)])
        if not costly or costly.log <= LogNumber.of(Fraction(RISK)).log:
            return []
        try:
            least = least_samples(self._model, RISK, timeout=self._timeout)
        except TooHard:
            return ["working out how many samples the board needs took too long"]
        if least.samples <= self._samples:
            return []
        advice = "" if self._forgive else ". To excuse its likely false claims, add forgive = 0.001 to the rubric"
        return [
            f"a correct {self.name} sampler can lose marks with {self._samples:,} samples: "
            f"the board needs {least_text(least)} to keep that risk within {percent(RISK)}{advice}"
        ]

    def forgives(self, fault: Fault) -> bool:
        """Whether a correct sampler makes this claim with at least the rubric's probability."""
        probability = self.probability(fault)
        if not self._forgive or not probability:
            return False
        with precise():
            excess = probability.log - LogNumber.of(self._forgive).log
        return bool(excess > 0) if abs(excess) > _CLOSE else self._exactly(fault) >= self._forgive

    def _exactly(self, fault: Fault) -> Fraction:
        """The exact probability, for when it is too close to the rubric's to tell. That is slow, but rare."""
        acceptance, share, _ = self._outlooks[fault.cell].kind
        refuting = acceptance * (share if fault.claim == "safe" else 1 - share)
        exact = gmpy2.mpq((1 - refuting) ** self._samples - (1 - acceptance) ** self._samples)
        return Fraction(int(exact.numerator), int(exact.denominator))

    def without_forgiven(self, claims: Claims, unsound: list[Fault]) -> tuple[Claims, list[str]]:
        """The claims that are left to be marked, and a note on the others."""
        cells = sorted(fault.cell for fault in unsound if self.forgives(fault))
        if not cells:
            return claims, []
        listed = ", ".join(map(str, cells[:10])) + (f" and {len(cells) - 10} more" if cells[10:] else "")
        note = (
            f"Forgiven, and marked as if you had said nothing: {listed} (row,col from 0). The board does not prove "
            f"what you claimed, but a correct sampler with {self._samples:,} samples can claim it by bad luck."
        )
        return Claims(safe=claims.safe.difference(cells), mines=claims.mines.difference(cells)), [note]


def in_plain_words(probability: LogNumber) -> str:
    """What the probability of a correct sampler's false claim means to a student."""
    mantissa, power = probability.scientific(3) if probability else ("0", 0)
    value = Decimal(mantissa).scaleb(max(power, -99))  # a Decimal cannot hold every exponent
    if value < _RARE:
        how_often = "less than once in a million runs" if value else "never"
        return f"That is {how_often}, so bad luck does not explain it: look for a bug."
    if value >= Decimal("0.1"):
        tenths = round(10 * value)
        return f"That is {f'about {tenths} in 10 runs' if tenths < 10 else 'nearly every run'}, so it may be bad luck."
    cause = "it may be bad luck" if value >= Decimal("0.001") else "bad luck is unlikely"
    return f"That is about 1 run in {int(float(f'{1 / value:.2g}')):,}, so {cause}."
