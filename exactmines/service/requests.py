"""What a request may say. These models check the options and describe them; the board is left to `formats`."""

from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, SkipValidation, ValidationError, field_validator, model_validator

from ..claims.coordinates import BASES, ORDERS, ORIGINS
from ..core.errors import UsageError
from ..core.result import DEFAULT_WINDOW, LEVELS
from ..formats import FORMATS
from ..formats.reading import quoted

if TYPE_CHECKING:
    Level = str
    Format = str
    Order = str
    Origin = str
    Base = int
else:
    Level, Format, Order, Base, Origin = (Literal[choices] for choices in (LEVELS, FORMATS, ORDERS, BASES, ORIGINS))

FAR = 10**9
Pair = Annotated[list[Annotated[int, Field(ge=-FAR, le=FAR)]], Field(min_length=2, max_length=2)]


class Notation(BaseModel):
    """What settles a file that is ambiguous."""

    symbols: str | None = Field(None, description="What symbols mean, as in `hidden=. flag=x`.")
    header: bool | None = Field(None, description="Whether a size header or rulers come first.")
    split: bool | None = Field(None, description="Whether blank lines part several boards, or lie within one.")
    format: Format | None = Field(None, description="The format of the text, if not as detected.")
    no_total: bool = Field(False, description="Ignore the total that the text states.")


class ReadQuery(Notation):
    mines: int | None = Field(None, ge=0, le=FAR, description="The total, in place of the one that the text states.")
    cut_off: str | None = Field(None, description="Where a picture cuts the board off, as in `top,left`; or `none`.")
    grid: str | None = Field(None, description="The cells that a picture shows, as in `30x16`.")
    box: str | None = Field(None, description="The grid's place in a picture, in pixels: `LEFT,TOP,RIGHT,BOTTOM`.")


class BoardRequest(Notation):
    model_config = ConfigDict(strict=True, json_schema_extra={"anyOf": [{"required": [n]} for n in ("board", "rows")]})

    board: SkipValidation[str | list[str | list[str | int]]] = Field("", description="Text in any format, or rows.")
    rows: SkipValidation[str | list[str | list[str | int]]] = Field("", description="Another name for `board`.")
    total_mines: SkipValidation[int | None] = Field(None, description="Flagged ones included. Also called `mines`.")
    window: int = Field(
        DEFAULT_WINDOW, ge=5, le=FAR, description="The side of the window at level `window`. It is odd."
    )
    timeout: float | None = Field(None, ge=0, description="Seconds to search, up to the server's own limit.")


class AdviceRequest(BoardRequest):
    trust_flags: bool = Field(False, description="Take every flag as a known mine, and not only those that are proved.")
    known_mines: list[Pair] = Field([], description="The cells whose `F` is a known mine, and not a flag to check.")


class SolveRequest(AdviceRequest):
    level: Level = Field("total", description="How much reasoning to use.")
    probabilities: bool = Field(False, description="Count the layouts, and give each cell's chance of a mine.")
    density: float | str | None = Field(None, description="Chances from a prior such as 0.2 or `1/5`, without a total.")
    exact: bool = Field(False, description="Give the chances as fractions too.")
    ignore_flags: bool = Field(False, description="Hide every flag and known mine, even those that are proved.")

    @field_validator("probabilities", mode="before")
    @classmethod
    def _an_answer_asks_again(cls, given: Any) -> Any:
        return True if isinstance(given, list) else given


class ExplainRequest(AdviceRequest):
    cell: Pair = Field(description="The hidden cell, as [row, col] from 0.")


class GuessRequest(AdviceRequest):
    """The board needs a total."""

    all: bool = Field(False, description="Give the probability of winning from every cell, where the search finishes.")
    work: int | None = Field(None, ge=0, description="The search's budget in steps, up to ten times the default.")


class ClaimLists(BaseModel):
    """At least one of the two."""

    model_config = ConfigDict(strict=True)

    safe: list[Pair] = []
    mines: list[Pair] = []

    @model_validator(mode="before")
    @classmethod
    def _has_no_other_field(cls, given: Any) -> Any:
        if isinstance(given, dict) and not is_answer(given):
            check_fields(given, cls.model_fields)
        return given

    @model_validator(mode="after")
    def _names_a_list(self) -> Self:
        if not self.model_fields_set:
            raise ValueError("it needs safe or mines")
        return self


class CrosscheckRequest(BoardRequest):
    claims: ClaimLists | str = Field(description="Lists of cells, or the text that a program printed.")
    level: Level = Field("total", description="What the claims should have found.")
    coords: Order = Field("row,col", description="The order of the numbers in a claimed pair.")
    base: Base = Field(0, description="The number of the first row and column in the claims.")
    origin: Origin = Field("top", description="The edge that the claims count rows from.")


Model = TypeVar("Model", bound=BaseModel)


def is_answer(given: dict[str, Any]) -> bool:
    """Whether this is one of our replies, sent back. Every reply about a board has notes, and no request has."""
    return "notes" in given


def check_fields(given: Iterable[str], known: Collection[str], also: Collection[str] = ()) -> None:
    """Refuse a field that would have no effect, since its sender expects one. `also` are passed over without a word."""
    for name in given:
        if name not in known and name not in also:
            raise UsageError(f"unknown field {quoted(name)}: the fields here are {', '.join(known)}")


def checked(model: type[Model], given: dict[str, Any]) -> Model:
    try:
        return model.model_validate(given)
    except ValidationError as error:
        # Of the kinds that a field may be, the one that was meant failed deepest.
        fault = max(error.errors(include_url=False, include_input=False), key=lambda fault: len(fault["loc"]))
        cause = fault["msg"].removeprefix("Value error, ")
        raise UsageError(f"{quoted(_path(fault['loc']))}: {cause[0].lower()}{cause[1:]}") from None


def _path(location: tuple[int | str, ...]) -> str:
    """Such as `claims.safe[3]`. Pydantic also lists the kind that it tried, which means nothing to a client."""
    inner = [step for step in location[1:] if isinstance(step, int) or step in ClaimLists.model_fields]
    steps = [f"[{step}]" if isinstance(step, int) else f".{step}" for step in [*location[:1], *inner]]
    return "".join(steps).removeprefix(".") or "the request"
