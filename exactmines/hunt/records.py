"""A hunt as JSON objects. Until it is over, none of them gives away more than the readings do."""

from dataclasses import asdict
from math import isinf

from ..render.records import Record, sorted_pairs
from .game import Click, Hunt
from .rules import Rules
from .simulation import Rate


def rules_record(rules: Rules) -> Record:
    return asdict(rules) | {"seconds": None if isinf(rules.seconds) else rules.seconds}


def click_record(click: Click) -> Record:
    return {
        "click": click.number,
        "cell": list(click.cell),
        "hit": click.hit,
        "signal": click.signal,
        "chance": float(click.chance),
        "fraction": str(click.chance),
        "rule_of_thumb": float(click.rule_of_thumb),
        "cells_left": len(click.possible),
    }


def ending_record(hunt: Hunt) -> Record:
    """For a game that is over. `review` has the clicks, last first, each with the cells that it left possible."""
    return {
        "won": hunt.won,
        "chance": float(hunt.clicks[-1].chance) if hunt.clicks else 0.0,
        "score": float(hunt.score),
        "clicks": len(hunt.clicks),
        "outcome": hunt.outcome,
        "mine": list(hunt.mine or ()),
        "placed": hunt.placed,
        "review": [click_record(click) | {"possible": sorted_pairs(click.possible)} for click in hunt.clicks[::-1]],
    }


def rate_record(rate: Rate) -> Record:
    figures = {name: float(getattr(rate, name)) for name in ("measured", "exact", "rule_of_thumb")}
    return rate._asdict() | figures
