"""The OpenAPI description. FastAPI cannot derive it, because the routes leave their bodies for a worker to parse."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from ..csp.report import ProblemRecord
from ..questions import QUESTIONS, question_named
from . import layouts, problems
from .guard import GUARDED
from .schemas import ErrorRecord, FileReadRecord, HealthRecord, ReadQuery, record_model, reply_model, request_model
from .wire import JSON, SVG

Schema = dict[str, Any]

_SCHEMAS = "#/components/schemas/{model}"
_ERROR, _HEALTH = record_model(ErrorRecord), record_model(HealthRecord)
_REFUSALS = {
    "401": "The server needs a token, and this is not it.",
    "408": "The client stalled before the request was whole.",
    "413": "Past a limit of size or memory.",
    "422": "Unreadable, or an option makes no sense.",
    "503": "The queue is full, or the worker was lost. `Retry-After` gives the seconds to wait.",
}


class _Operation(NamedTuple):
    """Without a `request`, the body is a file. Without a `reply`, it is a picture."""

    summary: str
    request: type[BaseModel] | None
    reply: type[BaseModel] | None
    examples: Mapping[str, Any]


def _operations() -> dict[str, _Operation]:
    operations = {
        name: _Operation(question.summary, request_model(name), reply_model(name), question.examples)
        for name, question in zip(QUESTIONS, map(question_named, QUESTIONS))
    }
    csv = "mines,1\n1,?,?\n?,?,?\n"
    return operations | {
        "read": _Operation("Read a board file or a screenshot", None, record_model(FileReadRecord), {"csv": csv}),
        "generate": _Operation(
            "Deal a layout", layouts.GenerateRequest, record_model(layouts.LayoutRecord), layouts.EXAMPLES
        ),
        "csp": _Operation(
            "Solve bare constraints", problems.ProblemRequest, record_model(ProblemRecord), problems.EXAMPLES
        ),
        "svg": operations["solve"]._replace(summary="Draw the answer", reply=None),
    }


def described(derive: Callable[[], Schema], *, guarded: bool) -> Schema:
    """What FastAPI derives from any other routes, with ours added."""
    whole = derive()
    if "/healthz" in whole.setdefault(
        "paths", {}
    ):  # FastAPI returns the same object each time, and ours are in it already
        return whole
    operations, models = _operations(), [_ERROR, _HEALTH]
    models += [model for each in operations.values() for model in (each.request, each.reply) if model is not None]
    _, schemas = models_json_schema([(model, "validation") for model in models], ref_template=_SCHEMAS)
    components = whole.setdefault("components", {})
    components.setdefault("schemas", {}).update(schemas["$defs"])
    if guarded:
        components.setdefault("securitySchemes", {})["token"] = {"type": "http", "scheme": "bearer"}
    security: Schema = {"security": [{"token": []}]} if guarded else {}
    for name, operation in operations.items():
        whole["paths"][GUARDED + name] = {"post": {"operationId": name, **_described_route(operation), **security}}
    alive = {"200": {"description": "It is.", "content": _content(_HEALTH)}}
    whole["paths"]["/healthz"] = {"get": {"operationId": "healthz", "summary": "Is the server up?", "responses": alive}}
    return whole


def _described_route(operation: _Operation) -> Schema:
    body = _content(operation.request, "application/octet-stream")
    for media in body.values():
        media["examples"] = {name: {"value": value} for name, value in operation.examples.items()}
    answer = {"description": "The answer, whatever its status.", "content": _content(operation.reply, SVG)}
    refusals = {status: {"description": why, "content": _content(_ERROR)} for status, why in _REFUSALS.items()}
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
