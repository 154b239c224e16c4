"""Whether a player knows the layouts, judged by how few mines its guesses hit.

We bet that it hits mines only L times as often as the risks say. The bet starts at 1, and a guess of risk p multiplies
it by L if it hits a mine, and by (1 - L p) / (1 - p) if not. For an honest player that is 1 on average, whatever it
guesses and whenever it stops. So the mean of a few such bets ever reaches a million with a probability of at most one
in a million (Ville's inequality). Rounding down, too low a risk, and leaving a guess out for a reason that does not
depend on its outcome all keep that bound. Hints change the risks, which `_hint_correction` makes up for.

The risks are true only of layouts that we deal. One from a file may have been made to need no guess, picked because
good play wins it, or played many times. So there only needless guesses count, only in the first game on each layout,
and only the bet with L = 0 is made. One mine ends that bet, so slightly wrong risks cannot add up over a long run.
"""

from collections.abc import Sequence
from fractions import Fraction
from math import floor, prod
from random import Random

from ...core.board import Board
from ...core.errors import TooHard
from ...core.limits import Deadline
from ..referee import Risked
from ..state import GameState
from .planning import Planned

THRESHOLD = 1_000_000
FACTORS = Fraction(0), Fraction(1, 4), Fraction(1, 2), Fraction(3, 4)
DRAWS = 8  # layouts behind each correction for hints; any number keeps the bound, and more make it steadier

MEMORY = 32 * 2**20
"""Bytes for counting one risk. A limit on time would leave out other guesses on a busier machine."""


class Evidence:
    """The `guesses` counted so far, and the mines that they were `expected` to hit and did `hit`.

    Counting ends with the first game after which the player is shown to know the layouts.
    """

    def __init__(self) -> None:
        self.knows_layout = False
        self.guesses = self.hit = 0
        self.expected = Fraction(0)
        self._bets = dict.fromkeys(FACTORS, Fraction(1))

    @property
    def strength(self) -> Fraction:
        return sum(self._bets.values(), Fraction(0)) / len(self._bets)

    def add_game(self, planned: Planned, risked: Sequence[Risked], timeout: float | None) -> None:
        """Raises TooHard if one risk takes more than `timeout` seconds to count."""
        if not planned.dealt:
            self._bets = {FACTORS[0]: self._bets[FACTORS[0]]}
            risked = [move for move in risked if move.needless and not planned.repeat]
        if risked and self.strength and not self.knows_layout:
            self._add_guesses(planned, risked, timeout)
            # Only now: a correction for hints holds for a whole game, and not for the best moment in it.
            self.knows_layout = self.strength >= THRESHOLD

    def _add_guesses(self, planned: Planned, risked: Sequence[Risked], timeout: float | None) -> None:
        from ...analysis.odds import probabilities

        state, corrected, random = risked[0].state, 0, Random(f"evidence {planned.seed}")
        zeros = state.count_zeros()
        for move in risked:
            hints = state.zeros_open_at_hints(move.played)
            if zeros in hints:  # that hint was no 0, and so gave away that none is left, which the risks do not know
                return
            board, deadline = state.clues_after(move.played), Deadline(timeout)
            try:
                risk = probabilities(board, timeout=deadline, memory=MEMORY)[move.cell]
                if planned.dealt and hints[corrected:]:
                    correction = _hint_correction(board, zeros, hints[corrected:], random, deadline)
                    self._bets = {factor: _rounded_down(bet * correction) for factor, bet in self._bets.items()}
                    corrected = len(hints)
            except TooHard as stop:
                if stop.limit in ("time", "interrupt"):  # past a limit on memory or work, the guess is just left out
                    raise
            else:
                self.add_guess(risk, move.fatal)

    def add_guess(self, risk: Fraction, hit: bool) -> None:
        if not 0 < risk < 1:  # it shows nothing, and a cheat could spoil the bets by opening a known mine
            return
        risk = _rounded_down(risk)
        self.guesses, self.hit, self.expected = self.guesses + 1, self.hit + hit, self.expected + risk
        for factor, bet in self._bets.items():
            self._bets[factor] = _rounded_down(bet * (factor if hit else (1 - factor * risk) / (1 - risk)))


def _hint_correction(board: Board, zeros: int, hints: Sequence[int], random: Random, deadline: Deadline) -> Fraction:
    """A factor for the bets, after which they may again take the layouts that fit `board` as equally likely.

    A hint picks among the hidden 0s, so a layout with n of them gives that hint with probability 1/n, and hints favour
    layouts with few 0s. Importance weighting undoes that: divide by the probability of the hints in the real layout,
    which has `zeros` 0s, and multiply by its mean over layouts drawn evenly. `hints` has the 0s open before each.
    """
    from ...analysis.sampling import draw_layouts
    from ...engine.counting.budget import Budget
    from ...engine.counting.drawing import Dice

    def chance_of_hints(all_zeros: int) -> Fraction:
        return Fraction(1, prod(all_zeros - opened for opened in hints))

    drawn = draw_layouts(board, DRAWS, Dice(random.getrandbits(64)), Budget(deadline, MEMORY))
    return sum(chance_of_hints(GameState(layout).count_zeros()) for layout in drawn) / chance_of_hints(zeros) / DRAWS


def _rounded_down(number: Fraction) -> Fraction:
    """To about 64 binary digits, since exact products would grow with every guess."""
    scale = Fraction(2) ** (64 + number.denominator.bit_length() - number.numerator.bit_length())
    return floor(number * scale) / scale
