"""What a player can learn from many games."""

from collections import Counter
from dataclasses import dataclass, field

from ...analysis.explain import Explanation
from ...core.phrases import aligned
from .report import missed_reason
from .reviewing import Review

MOST_PATTERNS = 5  # in the table


@dataclass
class Lessons:
    """A move that opens several cells counts once. `excess_risk` adds up each guess's risk beyond the least."""

    games: int = 0
    won: int = 0
    lost: int = 0
    needless_losses: int = 0
    needless_guesses: int = 0
    excess_risk: float = 0.0
    missed: Counter[str] = field(default_factory=Counter)

    def add(self, review: Review) -> None:
        self.games += 1
        self.won += review.outcome == "won"
        self.lost += review.outcome == "lost"
        for move in review.moves:
            if move.risk is not None and move.least_risk is not None:
                self.excess_risk += float(move.risk - move.least_risk)
            if move.has("needless guess"):
                self.needless_guesses += 1
                self.needless_losses += move.fatal
                if why := missed_reason(move):
                    self.missed[_pattern(why)] += 1

    def record(self) -> dict[str, object]:
        return vars(self) | {"missed": dict(self.missed.most_common())}

    def text(self) -> str:
        rows = [
            ("games", self.games),
            ("won", self.won),
            ("lost", self.lost),
            ("lost by a needless guess", self.needless_losses),
            ("risk beyond the least, in mines a game", f"{self.excess_risk / self.games:.2f}"),
            ("needless guesses", self.needless_guesses),
            *((f"  that missed {pattern}", count) for pattern, count in self.missed.most_common(MOST_PATTERNS)),
        ]
        return "\n".join(aligned([[name, str(value)] for name, value in rows]))


def _pattern(why: Explanation) -> str:
    """What the player had to see. Of several named patterns, it is the first."""
    if named := next((step.pattern for step in why.steps if step.pattern), None):
        return f"the {named} pattern"
    if why.uses_total:
        return "the mine count"
    most = max((3 if step.depth else len(step.clues) for step in why.steps), default=3)
    return {1: "one clue at a time", 2: "two clues that overlap"}.get(most, "a longer argument")
