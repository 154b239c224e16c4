"""From the JSON of a request to a board and a question's options."""

from functools import cache
from typing import Any, NamedTuple

from pydantic import ValidationError

from ..core.board import Board
from ..core.errors import BoardError, UsageError, choices_of
from ..formats import Reading, ReadOptions, TooLarge, board_from_json, decode, read_boards
from ..formats.arrays import load, plain_reading
from ..formats.reading import quoted
from ..questions import QUESTIONS, question_named
from .schemas import (
    BoardRequest,
    FileReadRecord,
    Model,
    Notation,
    check_fields,
    is_answer,
    offered_options,
    record_model,
    reply_model,
    request_model,
)

_ALWAYS_ALLOWED = frozenset({"mines", "id"})  # another name for `total_mines`, and the name of a batch's line
_ONLY_FROM_COMMANDS = {"file", "index", "line", "sound_with", "claims"}


class Asked(NamedTuple):
    """`timeout` is in seconds, if the request gives one."""

    reading: Reading
    options: Any
    timeout: float | None


def read_request(name: str, body: bytes, max_cells: int) -> Asked:
    """A request for the question `name`. It is JSON whatever its content type says, as curl and fetch say otherwise."""
    given = load(decode(body), max_cells)
    if not isinstance(given, dict):
        raise UsageError('the request must be a JSON object, such as {"board": ["1?", "??"]}')
    model, offered = request_model(name), offered_options(name)
    check_fields(given, model, also=_answer_keys() if is_answer(given) else _ALWAYS_ALLOWED)
    # An answer that is sent back has a grid under `probabilities`, and so asks for them again.
    asks_again = isinstance(given.get("probabilities"), list)
    request = checked(model, given | {"probabilities": True} if asks_again else given)
    reading = _board_in(given, request, name, max_cells)
    values = {field: getattr(request, field) for field in offered}
    for field, option in offered.items():
        if option.limit is not None and (values[field] or 0) > option.limit:
            raise TooLarge(f"`{field}` is past the limit of {option.limit:,}")
    return Asked(reading, question_named(name).options(**values), request.timeout)


def checked(model: type[Model], given: dict[str, Any]) -> Model:
    try:
        return model.model_validate(given)
    except ValidationError as error:
        # Of the types that a field may have, the one that was meant failed deepest.
        fault = max(error.errors(include_url=False, include_input=False), key=lambda fault: len(fault["loc"]))
        cause = str(fault.get("ctx", {}).get("error", fault["msg"]))
        raise UsageError(f"{quoted(_path(fault['loc'], given))}: {cause[0].lower()}{cause[1:]}") from None


def _path(location: tuple[int | str, ...], given: Any) -> str:
    """Such as `claims.safe[3]`. Pydantic also lists the types that it tried, which are not in the request."""
    path = ""
    for step in location:
        if isinstance(step, int):
            path, given = f"{path}[{step}]", given[step]
        elif not path or (isinstance(given, dict) and step in given):
            path, given = f"{path}.{step}" if path else step, given.get(step)
    return path or "the request"


@cache
def _answer_keys() -> frozenset[str]:
    """Any of our answers may be sent back as a request, to any route."""
    replies = [record_model(FileReadRecord), *map(reply_model, QUESTIONS)]
    return _ALWAYS_ALLOWED.union(_ONLY_FROM_COMMANDS, *(reply.model_fields for reply in replies))


def _board_in(given: dict[str, Any], request: BoardRequest, name: str, max_cells: int) -> Reading:
    about_board = given.keys() - offered_options(name).keys() - {"timeout"}
    if about_board <= {"board", "total_mines"} and (plain := plain_reading(given, max_cells)):
        return plain
    options = ReadOptions(**{field: getattr(request, field) for field in Notation.model_fields})
    key = "board" if "board" in given else "rows"
    text = given.get(key)
    if not isinstance(text, str):
        return board_from_json(given, options, max_cells=max_cells)
    # A request holds whatever was pasted, so its text is read as a whole file would be.
    pasted, *others = _pasted(text, options, given.get("total_mines") or given.get("mines"), max_cells)
    if others:
        raise BoardError(f"the text holds {1 + len(others)} boards, but a request takes one; /v1/read lists them all")
    if about_board <= {key, *Notation.model_fields}:
        return pasted
    # The other keys say more about the board, such as its total, and must agree with the text.
    rows = {key: list(pasted.board.rows) for key in ("board", "rows") if given.get(key) == text}
    around = board_from_json(given | rows, ReadOptions(no_total=request.no_total), max_cells=max_cells)
    stated, own = around.board.total_mines, pasted.board.total_mines
    if stated is not None and own not in (None, stated):
        raise BoardError(f"the request gives a total of {stated}, but the board's text says {own}")
    board = Board(pasted.board.rows, own if stated is None else stated)
    return pasted._replace(board=board, notes=(*pasted.notes, *around.notes[1:]), flags=pasted.flags & around.flags)


def _pasted(text: str, options: ReadOptions, total: Any, max_cells: int) -> list[Reading]:
    """The boards of a text. Where it leaves a choice of totals, the request's `total` picks one."""
    try:
        return read_boards(text, options, max_cells=max_cells)
    except BoardError as error:
        for choice in choices_of(error):
            if (choice.option, choice.value) == ("mines", total):
                return read_boards(text, options._replace(mines=int(choice.value)), max_cells=max_cells)
        raise
