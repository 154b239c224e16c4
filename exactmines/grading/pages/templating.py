"""The templates, and the way in which they write numbers and other people's text."""

import heapq
import re
from base64 import b64encode
from collections.abc import Collection
from fractions import Fraction
from functools import cache
from hashlib import sha256
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ...core.phrases import counted, printable, unbroken
from ...render.drawing import PAGE

STATUSES = {
    "graded": "Graded",
    "empty": "Empty",
    "missing": "Missing",
    "unreadable": "Unreadable",
    "too_large": "Too large",
    "withheld": "Withheld",
}

# Controls, the marks that turn text around, and what UTF-8 cannot hold. Joiners and odd spaces belong in names.
_UNSHOWABLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def rendered(template: str, **values: Any) -> bytes:
    return _environment().get_template(template).render(values).encode()


def percent(share: Fraction | None) -> str:
    """`87.5%`. Only all is `100%`, and only nothing is `0%`."""
    return "no score" if share is None else _rounded(100 * share, 1, 100) + "%"


def points(earned: Fraction, possible: Fraction) -> str:
    """`7.25 of 10`, with the same care at both ends."""
    return f"{_rounded(earned, 2, possible)} of {number(possible)}"


def number(value: Fraction | float) -> str:
    return f"{float(value):.2f}".rstrip("0").rstrip(".")


def lowest(items: Collection[Any], most: int) -> list[Any]:
    """The first cells in reading order, or the lowest variables."""
    return heapq.nsmallest(most, items)


def _rounded(value: Fraction, places: int, full: Fraction | int) -> str:
    shown, step = number(round(float(value), places)), 10**-places
    if shown == "0" and value:
        return f"<{number(step)}"
    return f">{number(full - step)}" if shown == number(full) and value < full else shown


def _showable(value: object) -> object:
    if type(value) is not str or value.isprintable():
        return value
    return _UNSHOWABLE.sub(lambda found: printable(found[0]), value)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_showable,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters.update(percent=percent, points=points, number=number, counted=counted, lowest=lowest)
    environment.filters.update(unbroken=unbroken)
    style = environment.get_template("style.css").render(board_style=Markup(PAGE.css()))
    digest = b64encode(sha256(style.encode()).digest()).decode()
    environment.globals.update(style=Markup(style), style_digest=digest, statuses=STATUSES)
    environment.globals.update(signs=Markup(PAGE.definitions()))
    return environment
