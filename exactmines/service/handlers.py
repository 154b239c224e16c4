"""A handler for each route, from the bytes of a request to those of its reply. They run in a worker."""

import json
from collections.abc import Callable
from time import monotonic
from urllib.parse import parse_qsl

from pydantic_core import PydanticSerializationError, to_json

from ..analysis.explain.question import answer_cell
from ..analysis.explain.report import cell_answer_record
from ..analysis.flags import known_mines_record
from ..analysis.guess.perfect import DEFAULT_WORK
from ..analysis.guess.question import ask_guess
from ..analysis.guess.record import guess_answer_record
from ..analysis.odds import exact_density
from ..analysis.solve.question import Answer, Question, answer_board, answer_record
from ..analysis.solve.svg import answer_svg
from ..claims.coordinates import Coordinates
from ..claims.parsing import ClaimsRead, read_claims
from ..claims.question import check_printed, listed_claims, printed_record, stopped_in_reading
from ..core.board import Board
from ..core.errors import BoardError, TooHard, UsageError
from ..core.limits import Deadline
from ..core.records import Record, board_record, sorted_pairs
from ..formats import Reading, ReadOptions, decode, read_boards
from ..formats.arrays import load
from .boards import board_in
from .refusals import REQUEST, refusal_of
from .requests import (
    BoardRequest,
    ClaimLists,
    CrosscheckRequest,
    ExplainRequest,
    GuessRequest,
    Model,
    ReadQuery,
    SolveRequest,
    check_fields,
    checked,
    is_answer,
)
from .schemas import Advice, Check, FileRead, Reason, Solution
from .settings import MIB, Settings
from .wire import JSON, Job, Reply, refusal

# A reply is held in the server's memory until the client has read it, and fractions can be very long.
REPLY_TO_REQUEST = 32
# A search holds more layouts as its budget grows, and no request may fill a worker with them.
MOST_WORK = 10 * DEFAULT_WORK
BUSY = "the server was too busy to search for longer"

_ALWAYS_ALLOWED = {"mines", "id"}  # another name for `total_mines`, and the name of a batch's line
_ONLY_FROM_COMMANDS = {"file", "index", "line", "proof", "sound_with", "claims"}
_ANSWER_KEYS = _ALWAYS_ALLOWED.union(
    _ONLY_FROM_COMMANDS, *(reply.model_fields for reply in (Solution, Reason, Advice, Check, FileRead))
)


class Exchange:
    """One request while it is answered."""

    def __init__(self, job: Job, settings: Settings) -> None:
        self.job, self.settings = job, settings
        self._cut_at: float | None = None

    def request(self, model: type[Model]) -> tuple[Model, Reading]:
        """The body is JSON whatever its content type says, since curl and fetch say otherwise by default."""
        given = load(decode(self.job.body), self.settings.max_cells)
        if not isinstance(given, dict):
            raise UsageError('the request must be a JSON object, such as {"board": ["1?", "??"]}')
        check_fields(given, model.model_fields, also=_ANSWER_KEYS if is_answer(given) else _ALWAYS_ALLOWED)
        asked = checked(model, given)
        assert isinstance(asked, BoardRequest)
        return asked, board_in(given, asked, self.settings.max_cells)

    def timeout(self, asked: BoardRequest) -> float:
        """The seconds for a search that starts now."""
        due = min(self.settings.timeout, self.settings.timeout if asked.timeout is None else asked.timeout)
        if self.job.seconds < due:
            self._cut_at = monotonic() + self.job.seconds
        return min(due, self.job.seconds)

    @property
    def cut_short(self) -> bool:
        return self._cut_at is not None and monotonic() >= self._cut_at

    def reply(self, record: Record) -> Reply:
        if record["status"] == "error":
            return refusal(422, record["message"])
        if cut_short := self.cut_short:
            record["notes"] += [BUSY] * (record["status"] == "incomplete")
        return Reply(200, _encoded(record), JSON, cut_short)


def reply_to(job: Job, settings: Settings) -> Reply:
    try:
        reply = ROUTES[job.route](Exchange(job, settings))
    except (BoardError, UsageError) as error:
        return refusal_of(error, in_query=job.route == "read")
    if len(reply.body) > (most := REPLY_TO_REQUEST * max(settings.max_bytes, 2 * MIB)):
        return refusal(413, f"the answer is past the limit of {most // MIB} MiB")
    return reply


def _encoded(record: Record) -> bytes:
    try:
        return to_json(record)  # several times as fast as json.dumps
    except PydanticSerializationError:  # a note quotes half a surrogate pair, which only an escape can spell
        return json.dumps(record).encode()


def _read(exchange: Exchange) -> Reply:
    query = dict(parse_qsl(exchange.job.query.decode(errors="replace")))
    check_fields(query, ReadQuery.model_fields)
    asked = checked(ReadQuery, query)
    readings = read_boards(exchange.job.body, ReadOptions(**dict(asked)), max_cells=exchange.settings.max_cells)
    boards = [reading_record(reading) for reading in readings]
    return Reply(200, _encoded(boards[0] | ({"boards": boards} if len(boards) > 1 else {})))


def _answer(exchange: Exchange) -> Answer:
    asked, reading = exchange.request(SolveRequest)
    question = Question(
        level=asked.level,
        window=asked.window,
        ignore_flags=asked.ignore_flags,
        trust_flags=asked.trust_flags,
        timeout=exchange.timeout(asked),
        probabilities=asked.probabilities,
        density=None if asked.density is None else exact_density(asked.density),
        exact=asked.exact,
    )
    return answer_board(reading, question, REQUEST)


def _solve(exchange: Exchange) -> Reply:
    return exchange.reply(answer_record(_answer(exchange)))


def _svg(exchange: Exchange) -> Reply:
    answer = _answer(exchange)
    cut_short = exchange.cut_short
    return Reply(200, answer_svg(answer).encode(errors="replace"), "image/svg+xml", cut_short)


def _explain(exchange: Exchange) -> Reply:
    asked, reading = exchange.request(ExplainRequest)
    row, col = asked.cell
    answer = answer_cell(
        reading,
        (row, col),
        window=asked.window,
        timeout=exchange.timeout(asked),
        trust_flags=asked.trust_flags,
        wording=REQUEST,
    )
    return exchange.reply(cell_answer_record(answer))


def _guess(exchange: Exchange) -> Reply:
    asked, reading = exchange.request(GuessRequest)
    if asked.work is not None and asked.work > MOST_WORK:
        return refusal(413, f"`work` is past the limit of {MOST_WORK:,} steps")
    deadline = Deadline(exchange.timeout(asked))
    answer = ask_guess(
        reading, deadline, every_cell=asked.all, work=asked.work, trust_flags=asked.trust_flags, wording=REQUEST
    )
    return exchange.reply(guess_answer_record(answer))


def _crosscheck(exchange: Exchange) -> Reply:
    asked, reading = exchange.request(CrosscheckRequest)
    coordinates = Coordinates(asked.coords, asked.base, asked.origin)
    timeout = exchange.timeout(asked)
    deadline = Deadline(timeout)
    try:
        read = _claims(asked.claims, reading.board, timeout)
    except TooHard as limit:
        return exchange.reply(
            printed_record(stopped_in_reading(reading, limit, level=asked.level, window=asked.window))
        )
    printed = check_printed(
        reading, read, coordinates, deadline, level=asked.level, window=asked.window, wording=REQUEST
    )
    return exchange.reply(printed_record(printed))


def _claims(given: ClaimLists | str, board: Board, timeout: float) -> ClaimsRead:
    if isinstance(given, ClaimLists):
        return listed_claims(board, safe=given.safe, mines=given.mines)
    try:
        return read_claims(given, board, timeout=timeout)
    except BoardError as error:
        raise type(error)(f"the claims: {error}") from None


ROUTES: dict[str, Callable[[Exchange], Reply]] = {
    "solve": _solve,
    "svg": _svg,
    "explain": _explain,
    "guess": _guess,
    "crosscheck": _crosscheck,
    "read": _read,
}


def reading_record(reading: Reading) -> Record:
    """A board and how it was read. A picture adds the cells in doubt, and where the cells lie in it."""
    record = board_record(reading.board) | known_mines_record(reading.known_mines) | {"notes": reading.notes}
    if reading.screenshot is None:
        return record
    seen = reading.screenshot.seen
    lattice: Record = {name: float(getattr(seen.lattice, name)) for name in ("left", "top", "pitch_x", "pitch_y")}
    lattice |= {"columns": seen.lattice.columns, "rows": seen.lattice.rows, "offset": list(seen.offset)}
    return record | {"unsure": sorted_pairs(seen.unsure), "lattice": lattice}
