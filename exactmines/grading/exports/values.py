"""Numbers and JSON, as all exports write them."""

import json
import math
from fractions import Fraction


def decimal(value: Fraction, places: int) -> str:
    """Rounded half up, as a teacher would, without trailing zeros."""
    whole, rest = divmod(math.floor(value * 10**places + Fraction(1, 2)), 10**places)
    return f"{whole}.{rest:0{places}}".rstrip("0").removesuffix(".")


def number(value: Fraction | None) -> float | None:
    return None if value is None else float(value)


def json_bytes(document: object) -> bytes:
    # A lone surrogate, which UTF-8 cannot hold, comes out as its JSON escape.
    return (json.dumps(document, indent=2, ensure_ascii=False) + "\n").encode(errors="backslashreplace")
