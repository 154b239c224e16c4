"""The OpenAPI description. FastAPI cannot derive it, because the routes leave their bodies for a worker to parse."""

from collections.abc import Callable
from typing import Any, NamedTuple

from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from .guard import GUARDED
from .requests import CrosscheckRequest, ExplainRequest, GuessRequest, ReadQuery, SolveRequest
from .schemas import Advice, Check, Error, FileRead, Health, Reason, Solution
from .wire import JSON

Schema = dict[str, Any]

SUMMARY = "The exact Minesweeper solver. Cells are [row, col], from 0, with the origin at the top left."

_SCHEMAS = "#/components/schemas/{model}"
_BOARD = {"board": ["1??", "???"], "total_mines": 1}
_SOLVE = {
    "rows": _BOARD,
    "text": {"board": "mines: 1\n1??\n???\n", "probabilities": True},
    "prior": {"board": ["1??", "???"], "density": "1/5", "exact": True},
    "impossible": {"board": ["2?", "1?"]},
}
_GUESS = {
    "endgame": {"board": ["???", "???", "???"], "total_mines": 2, "all": True},
    "estimate": {"board": ["1????", "?????", "?????"], "total_mines": 4, "work": 0},
}
_CLAIMS = {
    "lists": _BOARD | {"claims": {"safe": [[0, 2]], "mines": [[1, 1]]}},
    "text": _BOARD | {"claims": "(1, 3) is safe\n(2, 3) is safe", "base": 1},
}
_REFUSALS = {
    "401": "The server needs a token, and this is not it.",
    "408": "The client stalled before the request was whole.",
    "413": "Past a limit of size or memory.",
    "422": "Unreadable, or an option makes no sense.",
    "503": "The queue is full, or the worker was lost. `Retry-After` gives the seconds to wait.",
}


class Operation(NamedTuple):
    """Without a `request`, the body is a file. Without a `reply`, it is a picture."""

    summary: str
    request: type[BaseModel] | None
    reply: type[BaseModel] | None
    examples: dict[str, Any]


OPERATIONS = {
    "solve": Operation("Find the forced cells, and the odds of the rest", SolveRequest, Solution, _SOLVE),
    "explain": Operation("Say why a cell is what it is", ExplainRequest, Reason, {"safe": _BOARD | {"cell": [0, 2]}}),
    "guess": Operation("Name the best cell to open", GuessRequest, Advice, _GUESS),
    "crosscheck": Operation("Hold claims against the exact answer", CrosscheckRequest, Check, _CLAIMS),
    "read": Operation("Read a board file or a screenshot", None, FileRead, {"csv": "mines,1\n1,?,?\n?,?,?\n"}),
    "svg": Operation("Draw the answer", SolveRequest, None, _SOLVE),
}


def described(derive: Callable[[], Schema], *, guarded: bool) -> Schema:
    """What FastAPI derives from any other routes, with ours added."""
    whole = derive()
    if "/healthz" in whole.setdefault("paths", {}):  # FastAPI keeps the object
        return whole
    models: list[type[BaseModel]] = [Error, Health]
    models += [model for each in OPERATIONS.values() for model in (each.request, each.reply) if model is not None]
    _, schemas = models_json_schema([(model, "validation") for model in models], ref_template=_SCHEMAS)
    components = whole.setdefault("components", {})
    components.setdefault("schemas", {}).update(schemas["$defs"])
    if guarded:
        components.setdefault("securitySchemes", {})["token"] = {"type": "http", "scheme": "bearer"}
    security: Schema = {"security": [{"token": []}]} if guarded else {}
    for name, operation in OPERATIONS.items():
        whole["paths"][GUARDED + name] = {"post": {"operationId": name, **_operation(operation), **security}}
    alive = {"200": {"description": "It is.", "content": _content(Health)}}
    whole["paths"]["/healthz"] = {"get": {"operationId": "healthz", "summary": "Is the server up?", "responses": alive}}
    return whole


def _operation(operation: Operation) -> Schema:
    body = _content(operation.request, "application/octet-stream")
    for media in body.values():
        media["examples"] = {name: {"value": value} for name, value in operation.examples.items()}
    answer = {"description": "The answer, whatever its status.", "content": _content(operation.reply, "image/svg+xml")}
    refusals = {status: {"description": why, "content": _content(Error)} for status, why in _REFUSALS.items()}
    return {
        "summary": operation.summary,
        "parameters": [] if operation.request else _query(),
        "requestBody": {"required": True, "content": body},
        "responses": {"200": answer, **refusals},
    }


def _content(model: type[BaseModel] | None, otherwise: str = "") -> Schema:
    if model is None:
        return {otherwise: {"schema": {"type": "string", "format": "binary"}}}
    return {JSON: {"schema": {"$ref": _SCHEMAS.format(model=model.__name__)}}}


def _query() -> list[Schema]:
    """A query cannot say null, so a field that may be null gives only its other kind."""
    return [
        {"name": name, "in": "query", "description": field["description"], "schema": field.get("anyOf", [field])[0]}
        for name, field in ReadQuery.model_json_schema()["properties"].items()
    ]
