"""Exact probabilities in words and in JSON."""

from fractions import Fraction

from ...core.phrases import digits
from ...render.shading import percent

_SHORT = 10**6  # a longer fraction tells a reader less than its percentage


def figure(probability: Fraction) -> str:
    """`1/8 (12.5%)`."""
    if probability in (0, 1):
        return percent(float(probability))
    # As a float, a probability very near to 0 or 1 would look certain.
    rounded = percent(min(max(float(probability), 1e-9), 1 - 1e-9), 1)
    return f"{probability} ({rounded})" if probability.denominator < _SHORT else rounded


def figure_keys(name: str, probability: Fraction | None) -> dict[str, object]:
    """Such as `risk`, a number, and `exact_risk`, a fraction."""
    if probability is None:
        return {name: None, f"exact_{name}": None}
    return {name: float(probability), f"exact_{name}": "/".join(map(digits, probability.as_integer_ratio()))}
