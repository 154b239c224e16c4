"""A strategy as a Python function or class: which keywords it takes, and running it in this process for its claims."""

import inspect
from collections.abc import Mapping
from functools import partial
from time import monotonic
from typing import Any, NamedTuple, Protocol

from ..core.board import Board
from ..core.errors import TooHard, UsageError
from ..process.failures import CodeFailed, TookTooLong, error_text, user_line
from ..process.loading import is_code_name, load_code
from ..strategies.catalogue import BUILT_IN, built_in
from ..strategies.cs50 import informed_agent, is_cs50_class, untold_symbols
from .crosscheck import Claims, as_claims


class Traits(NamedTuple):
    """What must be known of a strategy to plan its runs.

    `keywords` are those that it declares after the board, and `required` those of them that have no default.
    `samples` and `window` are its own defaults, or 0. `untold` are the symbols that a CS50 class cannot be told of.
    """

    level: str = "total"
    keywords: tuple[str, ...] = ()
    required: tuple[str, ...] = ()
    samples: int = 0
    window: int = 0
    untold: str = ""


class Strategy(Protocol):
    """A strategy that is ready to run, in this process or in a worker."""

    name: str
    traits: Traits

    def run(self, board: Board, keywords: Mapping[str, Any]) -> Claims:
        """Raises CodeFailed, or else TooHard or UsageError for what is no fault of the strategy."""


class LocalStrategy:
    """A function or CS50 class that runs in this process. Nothing can stop it, but a run past `timeout` fails."""

    def __init__(self, function: Any, name: str, timeout: float | None = None) -> None:
        if not callable(function):
            raise UsageError(f"a strategy is a function that takes a board, not {type(function).__name__}")
        self.name, self._timeout = name, timeout
        self.built_in = next((key for key, known in BUILT_IN.items() if known.function is function), None)
        level, untold = BUILT_IN[self.built_in].level if self.built_in else "total", ""
        if is_cs50_class(function):
            level, untold, function = "subset", untold_symbols(function), partial(informed_agent, function)
        self._function, declared = function, _declared_keywords(function)
        required = tuple(key for key, default in declared.items() if default is inspect.Parameter.empty)
        samples, window = _own_default(declared, "samples", least=1), _own_default(declared, "window", least=5)
        self.traits = Traits(level, tuple(declared), required, samples, window, untold)

    def run(self, board: Board, keywords: Mapping[str, Any]) -> Claims:
        began, returned = monotonic(), False
        try:
            result = self._function(board, **keywords)
            returned = True
            claims = as_claims(result)
        except CodeFailed:  # the function stands in for one in another process
            raise
        except (Exception, SystemExit) as error:
            if self.built_in and isinstance(error, TooHard | UsageError):
                raise  # our own search was stopped, or cannot take this board, as EndGame cannot without a total
            if returned and isinstance(error, UsageError):
                raise CodeFailed(f"returned no usable claims: {error}") from error
            raise CodeFailed(f"raised {error_text(error)}", user_line(error)) from error
        if not self.built_in and self._timeout is not None and monotonic() - began > self._timeout:
            raise TookTooLong(self._timeout)
        return claims


def load_strategy(name: str) -> Any:
    """A built-in, `module:function` from the current folder, or `folder/file.py:function`."""
    if (known := built_in(name)) is not None:
        return known.function
    if not is_code_name(name):
        raise UsageError(f"unknown strategy {name!r}: choose from {', '.join(BUILT_IN)}, or give module:function")
    return load_code(name)


def name_of(function: Any) -> str:
    function = getattr(function, "func", function)  # a functools.partial has no name of its own
    return str(getattr(function, "__name__", type(function).__name__))


def _declared_keywords(function: Any) -> dict[str, Any]:
    """The keywords that follow the board, with their defaults. `**options` declares none."""
    try:
        parameters = list(inspect.signature(function).parameters.values())[1:]
    except (TypeError, ValueError):  # compiled functions may have no signature
        return {}
    return {p.name: p.default for p in parameters if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)}


def _own_default(declared: Mapping[str, Any], name: str, least: int) -> int:
    default = declared.get(name)
    return int(default) if isinstance(default, int) and default >= least else 0
