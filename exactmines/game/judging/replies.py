"""The move that a language model's reply ends with.

Only a few marked forms count, since the reasoning before them names cells freely. Each pattern scans any stretch of
text at most once, so the time grows with the reply's length.
"""

import json
import re
import reprlib
from collections.abc import Iterator, Mapping
from operator import index
from typing import Any, Literal, NamedTuple

from ...claims.coordinates import Coordinates
from ...core.board import Cell
from ...core.errors import UsageError

MoveAction = Literal["open", "flag", "chord"]

# To take a flag away is no move that can be judged. But it is the last action, so no earlier one may stand in for it.
_ACTIONS: dict[str, MoveAction | None] = {
    **dict.fromkeys(("reveal", "uncover", "open", "l", ""), "open"),
    **dict.fromkeys(("flag", "r"), "flag"),
    "m": "chord",
    "unflag": None,
}

_VERB = r"(?P<verb>reveal|uncover|open|flag|unflag)"
_FIRST, _SECOND = r"(?P<first>-?[0-9]++)", r"(?P<second>-?[0-9]++)"
_IN_BRACKETS = rf"\(\s*+{_FIRST}\s*+,\s*+{_SECOND}\s*+\)"
_MARKDOWN = r"[\s*`'\"]{0,20}+"
_LATEX = r"(?:[\s~,()}]|\\text\w{0,2}\{|\\[ ,;]){0,20}+"
_FORMS = [
    re.compile(rf"answer{_MARKDOWN}:{_MARKDOWN}{_VERB}{_MARKDOWN}{_IN_BRACKETS}", re.IGNORECASE),  # Answer: flag (3,4)
    re.compile(rf"\[(?:{_VERB} ++)?{_FIRST} ++{_SECOND}\]", re.IGNORECASE),  # [3 2]
    re.compile(
        rf"\\boxed\{{{_LATEX}{_VERB}{_LATEX}{_FIRST}{_LATEX}{_SECOND}[\s)]*+\}}", re.IGNORECASE
    ),  # \boxed{flag 3 2}
    re.compile(rf"(?<!\w)(?P<verb>[LRM]){_IN_BRACKETS}"),  # L(3,2)
    re.compile(
        rf"\A\s*+{_VERB}?\s*+\(?\s*+{_FIRST}[\s,]++{_SECOND}\s*+\)?\s*+\Z", re.IGNORECASE
    ),  # a move, and no more
]
_OBJECT = re.compile(r"\{[^{}]*+\}")
_MEMBERS = [
    re.compile(rf"[\"']type[\"']\s*+:\s*+[\"']{_VERB}[\"']", re.IGNORECASE),
    *(re.compile(rf"[\"']{axis}[\"']\s*+:\s*+[\"']?(-?[0-9]++)[\"']?\s*+[,}}]") for axis in ("row", "col")),
]
_MOST_DIGITS = 12  # a longer number is off any board too, and `int` takes quadratic time


class NamedMove(NamedTuple):
    """`cell` may be off the board."""

    action: MoveAction
    cell: Cell


def move_in(given: Any, coordinates: Coordinates, height: int) -> NamedMove | None:
    """The move in a pair, ("flag", pair), a reply, a chat or a reply's JSON object. None if a reply names none.

    Raises UsageError for anything else.
    """
    if given is None or isinstance(given, str | Mapping) or (isinstance(given, list) and _is_chat(given)):
        _, verb, pair, order = max(_actions_in(_text_of(given), coordinates.order), default=(0, "unflag", (0, 0), ""))
        action = _ACTIONS[verb.casefold()] if verb.isascii() else None
        return action and NamedMove(action, coordinates._replace(order=order).cell(pair, height))
    try:
        first, second = given
        verb, (first, second) = (first, second) if first in ("open", "flag") else ("open", (first, second))
        if not isinstance(given, bytes | set) and bool not in (type(first), type(second)):
            return NamedMove(
                "flag" if verb == "flag" else "open", coordinates.cell((index(first), index(second)), height)
            )
    except (TypeError, ValueError):
        pass
    raise UsageError(f'a move is a cell, ("flag", cell) or the text of a reply, not {reprlib.repr(given)}')


def _is_chat(items: list[Any]) -> bool:
    return all(isinstance(item, Mapping) for item in items)


def _text_of(reply: Any) -> str:
    """Of a chat, only the model's last message counts: the prompt has example moves of its own."""
    if isinstance(reply, list):
        reply = next((item for item in reversed(reply) if item.get("role", "assistant") == "assistant"), None)
    if not isinstance(reply, Mapping):
        return reply or ""
    if "role" not in reply and "content" not in reply:
        return json.dumps({key: reply.get(key) for key in ("type", "row", "col")}, default=str)
    content = reply.get("content")
    if isinstance(content, list):
        return "\n".join(str(part.get("text", "")) for part in content if isinstance(part, Mapping))
    return content if isinstance(content, str) else ""


def _actions_in(text: str, order: str) -> Iterator[tuple[int, str, tuple[int, int], str]]:
    """Where each ends, its verb, its two numbers, and the order of those."""
    for form in _FORMS:
        for found in form.finditer(text):
            yield found.end(), found["verb"] or "", (_number(found["first"]), _number(found["second"])), order
    for found in _OBJECT.finditer(text):
        verb, row, col = (member.search(found[0]) for member in _MEMBERS)
        if verb and row and col:  # it names its axes
            yield found.end(), verb[1], (_number(row[1]), _number(col[1])), "row,col"


def _number(digits: str) -> int:
    sign = -1 if digits.startswith("-") else 1
    return sign * int(digits.lstrip("-0")[:_MOST_DIGITS] or 0)
