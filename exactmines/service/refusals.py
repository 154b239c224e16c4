"""Errors as replies. Advice names a request's fields, and comes as data too, so that a client can offer it."""

import json
from collections.abc import Mapping
from urllib.parse import quote

from ..analysis.question import Wording
from ..core.errors import BoardError, Choice, UsageError, choices_of, worded
from ..formats import TooLarge
from .wire import Reply, refusal


def _fields(settings: Mapping[str, object]) -> str:
    return ", ".join(f'"{option}": {json.dumps(value, ensure_ascii=False)}' for option, value in settings.items())


REQUEST = Wording("board", "`{}`".format, _fields)


def refusal_of(error: BoardError | UsageError, *, in_query: bool) -> Reply:
    """`in_query` is for a route whose options go in the address, and not in a JSON body."""
    status = 413 if isinstance(error, TooLarge) else 422
    message = worded(error, _as_parameter if in_query else _as_field)
    if choices := choices_of(error):
        return refusal(status, message, cause=worded(error, None), choices=[choice._asdict() for choice in choices])
    return refusal(status, message)


def _as_field(choice: Choice) -> str:
    return _fields({choice.option: choice.value})


def _as_parameter(choice: Choice) -> str:
    text = choice.value if isinstance(choice.value, str) else json.dumps(choice.value)
    return f"{choice.option}={quote(text, safe='=,', errors='replace')}"
