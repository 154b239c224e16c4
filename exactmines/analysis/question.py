"""What a question about one board is made of, so that the commands, the service and `batch` can all ask it.

    options   a NamedTuple. A field that is marked with an `Option` is offered to the service's clients.
    run       a function from a board that was read to an `Answer`. Every outcome is a value, even a time-out.
    record    a TypedDict with the question's own JSON keys. The text beside each type describes it to clients.

`guess/question.py` is a short example, and `exactmines/questions/` lists them all.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, Generic, NamedTuple, Self, TypeVar

from ..core.board import Board
from ..core.errors import Contradiction, ExactMinesError, Status, status_of
from ..core.limits import Deadline
from ..core.records import Record, board_record, status_record
from ..formats import Reading
from .flags import Flags, flags_record

if TYPE_CHECKING:
    from rich.console import RenderableType

Options = TypeVar("Options")


class Option(NamedTuple):
    """What a client is told about an option, and what it may send.

    `sent_as` is the type in a request, if that is not the field's own. A value past `limit` is refused as too large.
    """

    help: str
    least: int | None = None
    limit: int | None = None
    choices: tuple[str | int, ...] = ()
    sent_as: Any = None


TrustFlags = Annotated[bool, Option("Take every flag as a known mine, and not only those that are proved.")]
WindowSide = Annotated[int, Option("The side of the window at level `window`. It is odd.", least=5)]


class Wording(NamedTuple):
    """Advice in the caller's terms: a command's user knows files and flags, and a service's client knows fields.

    `source` is what held the board. `option` spells an option's name, and `settings` some options with their values.
    """

    source: str
    option: Callable[[str], str]
    settings: Callable[[Mapping[str, object]], str]

    def message(self, stop: Exception, reading: Reading) -> str:
        """What `stop` says. A contradiction adds how `x` or `*` were read, since that may be its cause."""
        if isinstance(stop, Contradiction):
            return reading.cautioned(stop, self.source, self.option("symbols"))
        return str(stop)


def _flag(option: str) -> str:
    return "--" + option.replace("_", "-")


def _flags(settings: Mapping[str, object]) -> str:
    return " ".join(f"{_flag(option)} {value}" for option, value in settings.items())


COMMAND_LINE = Wording("file", _flag, _flags)


@dataclass(kw_only=True)
class Answer:
    """What became of a question. Each question has a subclass, which adds its findings and the ways to show them.

    `board` is the board that was worked on. If the question checks flags, it has only those that were relied on, and
    `flags` says what became of the others. `stop` is what ended the work early, and `message` says so in words. An
    answer that was stopped may still have findings.
    """

    board: Board
    notes: Sequence[str] = ()
    flags: Flags | None = None
    stop: ExactMinesError | None = None
    message: str = ""

    def stopped_by(self, stop: ExactMinesError, message: str | None = None) -> Self:
        self.stop, self.message = stop, str(stop) if message is None else message
        return self

    @property
    def status(self) -> Status:
        return status_of(self.stop)

    @property
    def conflict(self) -> Contradiction | None:
        return self.stop if isinstance(self.stop, Contradiction) else None

    @property
    def trouble(self) -> str:
        """Why the answer is not whole, for a person."""
        return f"incomplete: {self.message}" if self.status == "incomplete" else self.message

    def record(self) -> Record:
        """The whole answer as JSON. The caller puts its own name for the board in front, such as `file`."""
        return {
            **status_record(self.stop, self.message),
            **board_record(self.board),
            **self.own_record(),
            **({} if self.flags is None else flags_record(self.board, self.flags)),
            "notes": list(self.notes),
        }

    def own_record(self) -> Mapping[str, object]:
        """The keys of the question's `record`."""
        raise NotImplementedError

    def text(self, name: str) -> str | None:
        """The answer for a file or a pipe, under the board's `name`; or None if there is only its `trouble` to tell."""
        raise NotImplementedError

    def view(self, name: str) -> "RenderableType | None":
        """The answer and any trouble, for a terminal; or None if its `text` will do."""
        return None


class Question(NamedTuple, Generic[Options]):
    """`run` raises only for options that make no sense, with a UsageError. `examples` are requests, by name."""

    summary: str
    options: type[Options]
    run: Callable[[Reading, Options, Deadline, Wording], Answer]
    record: type
    examples: Mapping[str, Record]
