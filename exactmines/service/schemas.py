"""Pydantic models of requests and replies, made from what each question states about itself.

The questions use only the standard library's types, because the commands must start without Pydantic.
"""

from collections.abc import Callable, Iterator
from functools import cache, reduce
from operator import or_
from types import UnionType
from typing import (
    Annotated,
    Any,
    Literal,
    NotRequired,
    Self,
    TypedDict,
    TypeVar,
    Union,
    get_args,
    get_origin,
    get_type_hints,
    is_typeddict,
)

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, SkipValidation, create_model, model_validator

from ..analysis.flags import FlagsRecord, KnownMinesRecord
from ..analysis.question import Option
from ..core.board import Cell
from ..core.errors import UsageError
from ..core.records import BoardRecord, Cells, StatusRecord
from ..formats import FORMATS
from ..formats.reading import quoted
from ..questions import question_named

Model = TypeVar("Model", bound=BaseModel)

FAR = 10**9
_Number = Annotated[int, Field(ge=-FAR, le=FAR)]
Pair = Annotated[list[_Number], Field(min_length=2, max_length=2), AfterValidator(tuple)]


class Notation(BaseModel):
    """What settles a file that is ambiguous."""

    symbols: str | None = Field(None, description="What symbols mean, as in `hidden=. flag=x`.")
    header: bool | None = Field(None, description="Whether a size header or rulers come first.")
    split: bool | None = Field(None, description="Whether blank lines part several boards, or lie within one.")
    format: Literal[FORMATS] | None = Field(None, description="The format of the text, if not as detected.")  # type: ignore[valid-type]
    no_total: bool = Field(False, description="Ignore the total that the text states.")


class ReadQuery(Notation):
    mines: int | None = Field(None, ge=0, le=FAR, description="The total, in place of the one that the text states.")
    cut_off: str | None = Field(None, description="Where a picture cuts the board off, as in `top,left`; or `none`.")
    grid: str | None = Field(None, description="The cells that a picture shows, as in `30x16`.")
    box: str | None = Field(None, description="The grid's place in a picture, in pixels: `LEFT,TOP,RIGHT,BOTTOM`.")


class BoardRequest(Notation):
    """What every question takes. The board itself is left for `formats` to check."""

    model_config = ConfigDict(strict=True, json_schema_extra={"anyOf": [{"required": [n]} for n in ("board", "rows")]})

    board: SkipValidation[str | list[str | list[str | int]]] = Field("", description="Text in any format, or rows.")
    rows: SkipValidation[str | list[str | list[str | int]]] = Field("", description="Another name for `board`.")
    total_mines: SkipValidation[int | None] = Field(None, description="Flagged ones included. Also called `mines`.")
    timeout: float | None = Field(None, ge=0, description="Seconds to search, up to the server's own limit.")


class _AdviceRequest(BoardRequest):
    known_mines: list[Pair] = Field([], description="The cells whose `F` is a known mine, and not a flag to check.")


class _RequestPart(BaseModel):
    """An object inside a request. It needs one of its fields, and takes no others."""

    model_config = ConfigDict(strict=True)

    @model_validator(mode="before")
    @classmethod
    def _has_no_other_field(cls, given: Any) -> Any:
        if isinstance(given, dict) and not is_answer(given):
            check_fields(given, cls)
        return given

    @model_validator(mode="after")
    def _has_a_field(self) -> Self:
        if not self.model_fields_set:
            raise UsageError(f"it needs {' or '.join(type(self).model_fields)}")
        return self


def is_answer(given: dict[str, Any]) -> bool:
    """Whether this is one of our replies, sent back. Every reply about a board has notes, and no request has."""
    return "notes" in given


def check_fields(given: dict[str, Any], model: type[BaseModel], also: frozenset[str] = frozenset()) -> None:
    """Refuse a field that would have no effect, since its sender expects one. Those in `also` are let through."""
    known = model.model_fields
    for name in given:
        if name not in known and name not in also:
            raise UsageError(f"unknown field {quoted(name)}: the fields here are {', '.join(known)}")


class ChoiceRecord(TypedDict):
    """One way to settle a text that is in doubt: send the request again with `option` set to `value`."""

    label: str
    option: str
    value: str | int | bool


class ErrorRecord(TypedDict):
    status: Literal["error"]
    message: str
    choices: NotRequired[Annotated[list[ChoiceRecord], "If an option would settle the matter."]]
    cause: NotRequired[Annotated[str, "With `choices`: the message without the advice that they stand for."]]


class HealthRecord(TypedDict):
    status: Literal["ok"]


class BoardReadRecord(BoardRecord, KnownMinesRecord):
    notes: Annotated[list[str], "How the input was read."]


class LatticeRecord(TypedDict):
    """Where the cells lie in the upright picture, in pixels from its top left corner."""

    left: float
    top: float
    pitch_x: Annotated[float, "The distance from one column to the next."]
    pitch_y: Annotated[float, "The distance from one row to the next."]
    columns: int
    rows: int
    offset: Annotated[Cell, "The first of these cells on `board`, which has more where it is cut off."]


class FileReadRecord(BoardReadRecord, total=False):
    """The first board of a file."""

    boards: Annotated[list[BoardReadRecord], "If the file holds several: all of them, the first included."]
    unsure: Annotated[Cells, "For a picture: the cells that were read as hidden for doubt."]
    lattice: Annotated[LatticeRecord, "For a picture."]


@cache
def offered_options(name: str) -> dict[str, Option]:
    """The options of the question `name` that a client may send."""
    hints = question_named(name).options.__annotations__
    return {field: hint.__metadata__[0] for field, hint in hints.items() if hasattr(hint, "__metadata__")}


@cache
def request_model(name: str) -> type[BoardRequest]:
    options, fields = question_named(name).options, {}
    for field, option in offered_options(name).items():
        own_type = get_args(options.__annotations__[field])[0]
        sent = Literal[option.choices] if option.choices else _for_pydantic(option.sent_as or own_type, _request_part)
        default = options._field_defaults.get(field, ...)
        fields[field] = sent, Field(default, ge=option.least, description=option.help)
    base = _AdviceRequest if "trust_flags" in fields else BoardRequest
    return _created(f"{name.title()}Request", base, fields, doc=question_named(name).summary)


@cache
def _request_part(record: type) -> Any:
    """The model checks the object, and the question gets it as a plain dict."""
    model = _created(record.__name__, _RequestPart, dict(_fields(record, _request_part)), doc=record.__doc__)
    return Annotated[model, AfterValidator(lambda part: part.model_dump(exclude_unset=True))]


@cache
def reply_model(name: str) -> type[BaseModel]:
    """The keys that every answer has, and those of the question `name`."""
    flags = [FlagsRecord] if "trust_flags" in offered_options(name) else []
    return record_model(StatusRecord, BoardReadRecord, *flags, question_named(name).record)


class _ClosedModel(BaseModel):
    model_config = ConfigDict(extra="forbid")


@cache
def record_model(*records: type) -> type[BaseModel]:
    """The model for the keys of some TypedDicts, named after the last. The tests hold real replies to these."""
    fields = {name: field for record in records for name, field in _fields(record, record_model)}
    return _created(records[-1].__name__.removesuffix("Record"), _ClosedModel, fields, doc=records[-1].__doc__)


def _fields(record: Any, nested: Callable[[type], Any]) -> Iterator[tuple[str, Any]]:
    for name, hint in get_type_hints(record, include_extras=True).items():
        hint = get_args(hint)[0] if get_origin(hint) is NotRequired else hint
        hint, description = get_args(hint) if get_origin(hint) is Annotated else (hint, None)
        # A key that is left out is not the same as null, so no default is shown.
        left_out: dict[str, Any] = {} if name in record.__required_keys__ else {"default_factory": lambda: None}
        yield name, (_for_pydantic(hint, nested), Field(description=description, **left_out))


def _for_pydantic(hint: Any, nested: Callable[[type], Any]) -> Any:
    """`hint`, with each cell as JSON has it, and each TypedDict replaced by what `nested` makes of it."""
    if hint == Cell:
        return Pair
    if is_typeddict(hint):
        return nested(hint)
    origin = get_origin(hint)
    if origin not in (list, dict, Union, UnionType):
        return hint
    parts = tuple(_for_pydantic(part, nested) for part in get_args(hint))
    return origin[parts] if origin in (list, dict) else reduce(or_, parts)


def _created(name: str, base: type[Model], fields: dict[str, Any], *, doc: str | None) -> type[Model]:
    return create_model(name, __base__=base, __doc__=doc, **fields)
