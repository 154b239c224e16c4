"""An interpreter for the notation of rules.py, which is that of a parsing expression grammar.

Lark does not fit. These rules need ordered choice and lookahead, which neither its LALR nor its Earley parser has, and
each process of a grading run would spend 70 ms on importing it, which is the time to read a hundred files.
"""

import re
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple


class Span(NamedTuple):
    """The tokens from `start` up to `stop` that a rule matched."""

    rule: str
    start: int
    stop: int


# Takes the kinds of token, a position and the spans so far. Returns the next position, or None and adds no span.
Matcher = Callable[[Sequence[str], int, list[Span]], int | None]


class Grammar:
    """`kinds` are the tokens that the rules may name, beside ANY and END. Matches of the `kept` rules are reported.

    Each repetition calls `tick`, which may raise to end a long match.
    """

    def __init__(
        self, text: str, kinds: Collection[str], kept: Collection[str], tick: Callable[[], object] = lambda: None
    ) -> None:
        self._tick = tick
        bodies = dict(re.findall(r"^(\w+) *= (.+)", text, re.MULTILINE))
        self._names = {*bodies, *kinds, "ANY", "END"}
        self._rules: dict[str, Matcher] = {}
        for name, body in bodies.items():
            matcher = self._choice([")", *reversed(re.findall(r"\w+|\S", body))])
            self._rules[name] = _kept(name, matcher) if name in kept else matcher

    def match(self, rule: str, kinds: Sequence[str]) -> list[Span] | None:
        """The kept spans in the order in which they end, or None if the rule does not fit."""
        spans: list[Span] = []
        return None if self._rules[rule]([*kinds, "END"], 0, spans) is None else spans

    def _choice(self, symbols: list[str]) -> Matcher:
        """Takes from a stack of symbols, up to the closing bracket."""
        choices: list[list[Matcher]] = [[]]
        while (symbol := symbols.pop()) != ")":
            if symbol == "/":
                choices.append([])
            else:
                choices[-1].append(self._term(symbol, symbols))
        return _first_of(choices)

    def _term(self, symbol: str, symbols: list[str]) -> Matcher:
        if symbol in "&!":
            return _ahead(self._term(symbols.pop(), symbols), wanted=symbol == "&")
        matcher = self._choice(symbols) if symbol == "(" else self._named(symbol)
        return _repeated(matcher, symbols.pop(), self._tick) if symbols[-1] in "?*+" else matcher

    def _named(self, name: str) -> Matcher:
        if name not in self._names:
            raise ValueError(f"the grammar has no {name}")
        if name == "ANY":
            return lambda kinds, at, _: None if kinds[at] == "END" else at + 1
        if name.isupper():
            step = 0 if name == "END" else 1
            return lambda kinds, at, _: at + step if kinds[at] == name else None
        return lambda kinds, at, spans: self._rules[name](kinds, at, spans)


def _first_of(choices: list[list[Matcher]]) -> Matcher:
    def match(kinds: Sequence[str], start: int, spans: list[Span]) -> int | None:
        before = len(spans)
        for sequence in choices:
            at = start
            for matcher in sequence:
                if (after := matcher(kinds, at, spans)) is None:
                    del spans[before:]
                    break
                at = after
            else:
                return at
        return None

    return match


def _repeated(matcher: Matcher, how: str, tick: Callable[[], object]) -> Matcher:
    def match(kinds: Sequence[str], start: int, spans: list[Span]) -> int | None:
        at = start
        while (after := matcher(kinds, at, spans)) is not None and after > at:
            at = after
            if how == "?":
                break
            tick()
        return None if how == "+" and at == start else at

    return match


def _ahead(matcher: Matcher, wanted: bool) -> Matcher:
    return lambda kinds, at, _: at if (matcher(kinds, at, []) is not None) == wanted else None


def _kept(rule: str, matcher: Matcher) -> Matcher:
    def match(kinds: Sequence[str], start: int, spans: list[Span]) -> int | None:
        if (stop := matcher(kinds, start, spans)) is not None:
            spans.append(Span(rule, start, stop))
        return stop

    return match
