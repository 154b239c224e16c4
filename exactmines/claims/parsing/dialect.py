"""What an instructor teaches the reader about a class's output, and the templates that describe its lines.

A template looks like "{row} {col} SAFE". Unlike an instructor's regular expression, none can backtrack for long.
"""

import re
from functools import lru_cache
from typing import NamedTuple

AXES_CHOICES = ("x=col", "x=row")

Patterns = tuple[tuple[str, str], ...]


_LONGEST_SHAPE = 120

_NUMBER = r"(?<![0-9])-?[0-9]{1,9}+(?![0-9])"
_PAIR = rf"(?:\( ?{_NUMBER}(?:, ?| ){_NUMBER} ?\)|\[ ?{_NUMBER}, ?{_NUMBER} ?\])"
_PAIRS = rf"{_PAIR}(?:[,; ]{{0,2}}{_PAIR})*+"
_BARE_PAIRS = rf"{_NUMBER}, ?{_NUMBER}(?:[,; ]{{1,2}}{_NUMBER}, ?{_NUMBER})*+"
# A list begins at its first pair. To try it from each of the others too would take quadratic time.
_FIRST = r"(?<![0-9)\]][,; ])(?<![0-9)\]][,;] )"
_FIGURE = r"(?<![0-9])-?[0-9]++(?:\.[0-9]++)?+"
_PARTS = {
    **{f"{{{name}}}": f"(?P<{name}>{_NUMBER})" for name in ("row", "col", "x", "y", "var")},
    "{cells}": f"(?P<cells>{_PAIRS}|{_BARE_PAIRS})",
    "{n}": _FIGURE,
    " ": " ?+",
}
_PLACEHOLDER = re.compile(r"\{[a-z]+\}")
_VARYING = re.compile(f"(?P<cells>{_PAIRS})|{_FIGURE}")

_CELL = [{"{row}", "{col}"}, {"{x}", "{y}"}, {"{cells}"}]
# For each meaning, the sets of placeholders of which a template needs one.
_NEEDS: dict[str, list[set[str]]] = {
    **dict.fromkeys(["safe", "mine", "open", "flag", "unflag"], _CELL),
    "hint": [*_CELL, set()],
    "true": [{"{var}"}],
    "false": [{"{var}"}],
}


class Dialect(NamedTuple):
    """Additions to the grammar. docs/teach/claims.md describes each field as a key of the rubric."""

    safe_words: tuple[str, ...] = ()
    mine_words: tuple[str, ...] = ()
    noise: tuple[str, ...] = ()  # templates of lines to pass over
    patterns: Patterns = ()  # a template, and what a line of that form means
    axes: str = AXES_CHOICES[0]
    strict: bool = False  # only the patterns are read


PLAIN = Dialect()


@lru_cache(maxsize=1024)
def matcher(template: str) -> re.Pattern[str]:
    """The pattern for a template, to match a line with single spaces.

    Each `{any}` takes as little as it can, and is never tried again.
    """
    seen = set[str]()

    def pattern(part: str) -> str:
        found = _PARTS.get(part) or re.escape(part)
        repeated = part in seen
        seen.add(part)
        return re.sub(r"\?P<\w+>", "?:", found) if repeated else found

    first, *others = (
        "".join(map(pattern, re.findall(rf"{_PLACEHOLDER.pattern}|.", piece)))
        for piece in " ".join(template.split()).split("{any}")
    )
    if others:
        others[-1] += r"\Z"
    return re.compile(first + "".join(f"(?>.*?{_from_first_pair(piece)})" for piece in others), re.IGNORECASE)


def template_fault(template: str, meaning: str | None = None) -> str | None:
    """What is wrong with a template for this meaning, or for noise. None if it will do."""
    names = _PLACEHOLDER.findall(template)
    if unknown := [name for name in names if name not in (*_PARTS, "{any}")]:
        return f"has {unknown[0]}, which is none of {', '.join(filter(str.strip, _PARTS))} and {{any}}"
    if not template.replace("{any}", "").strip():
        return "would fit any line, or none"
    if meaning is None:
        return None
    if meaning not in _NEEDS:
        return f"must mean one of {', '.join(_NEEDS)}, not {meaning!r}"
    fields = [name for name in names if name not in ("{n}", "{any}")]
    if set(fields) not in _NEEDS[meaning] or len(set(fields)) < len(fields):
        choices = (" and ".join(sorted(needed)) or "no cell" for needed in _NEEDS[meaning])
        return f"needs, once each, {', or '.join(choices)}"
    return None


def shape(text: str) -> str:
    """A template that fits this line, and those that differ from it only in their numbers and cells."""
    general = _VARYING.sub(lambda found: "{cells}" if found["cells"] else "{n}", " ".join(text.split()))
    if len(general) <= _LONGEST_SHAPE:
        return general
    return re.sub(r"\{[a-z]*\Z", "", general[: _LONGEST_SHAPE - 5]) + "{any}"


def _from_first_pair(piece: str) -> str:
    return piece.replace("(?P<cells>", f"{_FIRST}(?P<cells>")
