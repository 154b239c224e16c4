"""The small pieces that messages are made of."""

import heapq
import re
from collections.abc import Callable, Collection, Sequence
from typing import TYPE_CHECKING

from .board import Cell

if TYPE_CHECKING:
    from fractions import Fraction

Spell = Callable[[Cell], str]
"""How a sentence writes a cell. Feedback to a student, for one, adds the cell in their own coordinates."""

_NO_BREAK = "\N{NO-BREAK SPACE}"


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 'es' if noun.endswith('s') else 's'}"


def joined(words: Sequence[str]) -> str:
    """`a`, `a and b`, `a, b and c`."""
    return f"{', '.join(words[:-1])} and {words[-1]}" if len(words) > 1 else "".join(words)


def first_few(words: Sequence[str], most: int) -> str:
    """`a, b and 3 more`."""
    return joined([*words[:most], f"{len(words) - most} more"] if len(words) > most else words)


def name_list(names: Sequence[str], most: int) -> str:
    """As `first_few`, but with semicolons if a name holds a comma: `Doe, Jo; Roe, Al; and 3 more`."""
    if len(names) < 2 or not any("," in name for name in names[:most]):
        return first_few(names, most)
    return "; ".join(names[:most]) + (f"; and {len(names) - most} more" if len(names) > most else "")


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """A table's lines: names to the left in the first column, and figures to the right in the others."""
    first, *widths = (max(map(len, column)) for column in zip(*rows))
    return ["  ".join([name.ljust(first), *map(str.rjust, figures, widths)]) for name, *figures in rows]


def cell_text(cell: Cell) -> str:
    """The usual Spell."""
    return f"({cell[0]}, {cell[1]})"


def cell_list(cells: Collection[Cell], most: int = 8, spell: Spell = cell_text) -> str:
    """The first few cells in reading order, and how many more there are."""
    words = [spell(cell) for cell in heapq.nsmallest(most, cells)]
    return joined([*words, f"{len(cells) - most} more"] if len(cells) > most else words)


def percent(chance: "float | Fraction", places: int = 0) -> str:
    """`33%`. Only a certainty gets `0%` or `100%`: what would round to them gets `<1%` or `>99%`."""
    if chance in (0, 1):
        return f"{float(chance):.0%}"
    shown, least = round(100 * float(chance), places), 10**-places
    if shown == 0:
        return f"<{least:.{places}f}%"
    return f">{100 - least:.{places}f}%" if shown == 100 else f"{shown:.{places}f}%"


def score_percent(score: "Fraction") -> str:
    """`87.5%` or `50%`: as `percent` to one place, but without a trailing zero."""
    return short_number(100 * score, 1, most=100) + "%"


def short_number(value: "Fraction | float", places: int, *, most: "Fraction | int | None" = None) -> str:
    """`7.25` or `7`. Given the `most` it can be, what would only round to that or to 0 gets `>9.99` or `<0.01`."""
    shown, step = f"{float(value):.{places}f}".rstrip("0").rstrip("."), 10**-places
    if most is None or not 0 < value < most:
        return shown
    if shown == "0":
        return f"<{short_number(step, places)}"
    return f">{short_number(most - step, places)}" if shown == short_number(most, places) else shown


def digits(number: int) -> str:
    """`number` in decimal. `str` refuses more than 4,300 digits, and would take quadratic time."""
    if number.bit_length() < 2000:  # 640 digits is the lowest limit that Python can be given
        return str(number)
    from gmpy2 import mpz

    return str(mpz(number))


def printable(text: str) -> str:
    """`text` on one line, with control characters spelt out, so that it cannot steer a terminal."""
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)


def one_of(file: str, noun: str, index: int, count: int) -> str:
    """The name of a board or layout: its file's, and its place there if the file holds several."""
    return file if count == 1 else f"{file}, {noun} {index + 1} of {count}"


def unbroken(text: str) -> str:
    """`text` with no-break spaces so that no line ends inside a cell or a short sum."""
    parts = r"\(-?\d+, -?\d+\)|\d+ [-+] \d+ = \d+"
    return re.sub(parts, lambda found: found[0].replace(" ", _NO_BREAK), text)


def wrapped(text: str, width: int) -> list[str]:
    """`text` in lines, none of which ends inside a cell or a short sum."""
    import textwrap

    return [line.replace(_NO_BREAK, " ") for line in textwrap.wrap(unbroken(text), width, break_long_words=False)]


def fraction_text(value: "Fraction") -> str:
    """`1/3`, or `0` or `1`, however many digits that takes."""
    return digits(value.numerator) + ("" if value.denominator == 1 else f"/{digits(value.denominator)}")
