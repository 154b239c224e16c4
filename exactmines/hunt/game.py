"""The hunt itself: its `Rules`, one `Hunt` from hiding the mine to the score, and `simulate`, which plays many.

The simulation sets measured hit rates beside the exact chance and the rule of thumb.
"""

from collections.abc import Callable, Set
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import product
from math import inf, isqrt
from numbers import Real
from random import Random
from time import monotonic
from typing import Literal, NamedTuple

from ..core.board import Cell, grid_cell, whole_number
from ..core.errors import UsageError

MAX_SIDE, MAX_CLICKS, MAX_STEPS, MAX_FACTOR = 1000, 1000, 100, 1000

Outcome = Literal["won", "out of clicks", "out of time", "given up"]


@dataclass(frozen=True, kw_only=True)
class Rules:
    """The settings of a hunt: a field of `width` by `height` cells, and the `clicks` and `seconds` allowed.

    `seconds` may be inf. `steps` is the length of the signal bar, and `factor` the rule of thumb's gain a click. Raises
    UsageError for a setting that is out of range.
    """

    width: int = 10
    height: int = 10
    clicks: int = 6
    seconds: float = 60
    steps: int = 10
    factor: int = 4

    def __post_init__(self) -> None:
        most = {"width": MAX_SIDE, "height": MAX_SIDE, "clicks": MAX_CLICKS, "steps": MAX_STEPS, "factor": MAX_FACTOR}
        for name, limit in most.items():
            object.__setattr__(self, name, whole_number(getattr(self, name), f"setting '{name}'", least=1, most=limit))
        if isinstance(self.seconds, bool) or not isinstance(self.seconds, Real) or not self.seconds > 0:
            raise UsageError(f"the setting 'seconds' must be a number above 0, not {self.seconds!r}")

    def cells(self) -> list[Cell]:
        """Every cell of the field, in reading order."""
        return list(product(range(self.height), range(self.width)))

    def signal(self, click: Cell, mine: Cell) -> int:
        """The reading, from 0 to `steps`, of a click on the cell `click` when the mine is on the cell `mine`.

        It is ceil(steps * (1 - d / D)), for the distance d and the diagonal D. That is steps - floor(steps * d / D),
        and the floor of a root is the whole root of the floor of its square.
        """
        squared = (click[0] - mine[0]) ** 2 + (click[1] - mine[1]) ** 2
        diagonal_squared = (self.height - 1) ** 2 + (self.width - 1) ** 2
        return self.steps - isqrt(self.steps**2 * squared // max(1, diagonal_squared))

    def rule_of_thumb(self, click: int) -> Fraction:
        """The usual estimate for click number 1, 2, 3...: each one before it kept 1 / `factor` of the field."""
        return min(Fraction(1), Fraction(self.factor ** (click - 1), self.width * self.height))


@dataclass(frozen=True, kw_only=True)
class Click:
    """One click of a hunt, and its reading.

    `number` counts from 1. `hit` says whether `cell` held the mine, and `signal` how near it was. `chance` is the exact
    chance that this click had of hitting, and `rule_of_thumb` the usual estimate of that. `possible` is where the mine
    can be after it.
    """

    number: int
    cell: Cell
    hit: bool
    signal: int
    chance: Fraction
    rule_of_thumb: Fraction
    possible: Set[Cell] = field(repr=False)


class Hunt:
    """A game by `rules`, whose `clock`, a function that returns seconds, starts now.

    The mine is placed by `seed`, or afresh without one, unless `mine` gives its cell. The chances hold for a mine
    placed at random. `placed` tells that this one was not. Raises UsageError for a bad seed or a mine off the field.
    """

    def __init__(
        self,
        *,
        rules: Rules = Rules(),
        seed: int | None = None,
        mine: Cell | None = None,
        clock: Callable[[], float] = monotonic,
    ) -> None:
        self.rules, self.placed = rules, mine is not None
        if mine is None:
            random = Random(None if seed is None else whole_number(seed, "seed"))
            mine = divmod(random.randrange(rules.height * rules.width), rules.width)
        self._mine = grid_cell(mine, rules.height, rules.width)
        self._possible = frozenset(rules.cells())
        self._clicks: list[Click] = []
        self._outcome: Outcome | None = None
        self._clock, self._end = clock, clock() + rules.seconds

    def click(self, cell: Cell) -> Click | None:
        """Use up a click on `cell`, (row, col), even if it was clicked before, and return the Click.

        Returns None if the game is over, as by the clock. Raises UsageError for a cell off the field.
        """
        cell = grid_cell(cell, self.rules.height, self.rules.width)
        if self.outcome is not None:
            return None
        number, hit, signal = len(self._clicks) + 1, cell == self._mine, self.rules.signal(cell, self._mine)
        chance = Fraction(cell in self._possible, len(self._possible))
        self._possible = frozenset(
            other for other in self._possible if (other == cell) == hit and self.rules.signal(cell, other) == signal
        )
        click = Click(
            number=number,
            cell=cell,
            hit=hit,
            signal=signal,
            chance=chance,
            rule_of_thumb=self.rules.rule_of_thumb(number),
            possible=self._possible,
        )
        self._clicks.append(click)
        self._outcome = "won" if hit else None if self.clicks_left else "out of clicks"
        return click

    def give_up(self) -> None:
        """End the game, unless it is over already."""
        self._outcome = self.outcome or "given up"

    @property
    def outcome(self) -> Outcome | None:
        """ "won", "out of clicks", "out of time" or "given up", and None while the game goes on."""
        if self._outcome is None and not self.seconds_left:
            self._outcome = "out of time"
        return self._outcome

    @property
    def won(self) -> bool:
        """Whether a click has hit the mine."""
        return self._outcome == "won"

    @property
    def clicks(self) -> tuple[Click, ...]:
        """The clicks so far, in order."""
        return tuple(self._clicks)

    @property
    def clicks_left(self) -> int:
        """How many of the rules' clicks are unused."""
        return self.rules.clicks - len(self._clicks)

    @property
    def seconds_left(self) -> float:
        """The time on the clock, never below 0."""
        return max(0.0, self._end - self._clock())

    @property
    def possible(self) -> Set[Cell]:
        """The cells that fit every reading so far."""
        return self._possible

    @property
    def score(self) -> Fraction:
        """The winning click's chance in percent, times the clicks that were left, counting that one."""
        return 100 * self._clicks[-1].chance * (self.clicks_left + 1) if self.won else Fraction(0)

    @property
    def mine(self) -> Cell | None:
        """Where it was, once the game is over."""
        return None if self.outcome is None else self._mine


class Rate(NamedTuple):
    """How a player's click number `click` fared in the `games` that got so far. `exact` is its mean exact chance."""

    player: str
    click: int
    games: int
    hits: int
    exact: Fraction
    rule_of_thumb: Fraction

    @property
    def measured(self) -> Fraction:
        return Fraction(self.hits, self.games)


def _at_random(hunt: Hunt, random: Random) -> Cell:
    """Any cell not clicked yet. It ignores the signal."""
    clicked = {click.cell for click in hunt.clicks}
    while (cell := (random.randrange(hunt.rules.height), random.randrange(hunt.rules.width))) in clicked:
        pass
    return cell


def _by_reasoning(hunt: Hunt, random: Random) -> Cell:
    """Any cell that fits every reading."""
    return random.choice(sorted(hunt.possible))


PLAYERS: dict[str, Callable[[Hunt, Random], Cell]] = {"random": _at_random, "reasoning": _by_reasoning}


def simulate(
    games: int,
    *,
    rules: Rules = Rules(),
    seed: int = 0,
    after_each: Callable[[], object] = lambda: None,
) -> list[Rate]:
    """Let a "random" and a "reasoning" player hunt the same `games` mines by `rules`, with no clock.

    `seed` picks the mines and the clicks. `after_each` is called when both have hunted one.

    Returns a row for each `player` and `click` number, with the `games` that got so far, their `hits`, and the
    `measured`, mean `exact` and `rule_of_thumb` chances of a hit. Raises UsageError unless `games` is a whole number
    from 1, and `seed` one from 0.
    """
    untimed, random = replace(rules, seconds=inf), Random(whole_number(seed, "seed"))
    sums: dict[tuple[str, int], tuple[int, int, Fraction]] = {}
    for _ in range(whole_number(games, "number of games", least=1)):
        mine_seed = random.getrandbits(64)
        for name, player in PLAYERS.items():
            hunt = Hunt(rules=untimed, seed=mine_seed)
            while hunt.outcome is None:
                hunt.click(player(hunt, random))
            for click in hunt.clicks:
                reached, hits, chances = sums.get((name, click.number), (0, 0, Fraction(0)))
                sums[name, click.number] = reached + 1, hits + click.hit, chances + click.chance
        after_each()
    return [
        Rate(name, number, reached, hits, chances / reached, rules.rule_of_thumb(number))
        for (name, number), (reached, hits, chances) in sorted(sums.items())
    ]
