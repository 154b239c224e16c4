"""The built-in strategies by name, each with the level that it aims at."""

from collections.abc import Callable
from typing import Any, NamedTuple

from .exact import count, derive_rule, endgame, zeros
from .sampled import sampled_derive_rule, sampled_endgame


class BuiltIn(NamedTuple):
    function: Callable[..., Any]
    level: str


BUILT_IN = {
    "zeros": BuiltIn(zeros, "zeros"),
    "count": BuiltIn(count, "count"),
    "derive_rule": BuiltIn(derive_rule, "window"),
    "endgame": BuiltIn(endgame, "total"),
    "sampled_derive_rule": BuiltIn(sampled_derive_rule, "window"),
    "sampled_endgame": BuiltIn(sampled_endgame, "total"),
}


def built_in(name: str) -> BuiltIn | None:
    return BUILT_IN.get(name.lower().replace("-", "_"))
