"""From the bytes of a request to those of its reply. This runs in a worker."""

import json
from collections.abc import Mapping
from urllib.parse import parse_qsl, quote

from pydantic_core import PydanticSerializationError, to_json

from ..analysis.question import Wording
from ..analysis.solve.question import SolveAnswer
from ..analysis.solve.report import answer_svg
from ..core.errors import BoardError, Choice, TooHard, UsageError, choices_of, worded
from ..core.limits import Deadline
from ..csp.report import answer_problem
from ..formats import Reading, ReadOptions, TooLarge, decode, read_boards
from ..formats.arrays import load
from ..questions import question_named
from .layouts import GenerateRequest, layout_record
from .problems import ProblemRequest
from .requests import checked, read_request
from .schemas import FileReadRecord, Model, ReadQuery, check_fields
from .settings import MIB, Settings
from .wire import JSON, SVG, Job, Reply, refusal

# A reply is held in the server's memory until the client has read it, and fractions can be very long. So it may be
# only this many times as large as a request.
REPLY_TO_REQUEST = 32
BUSY = "the server was too busy to search for longer"


def _fields(settings: Mapping[str, object]) -> str:
    return ", ".join(f'"{option}": {json.dumps(value, ensure_ascii=False)}' for option, value in settings.items())


REQUEST = Wording("board", "`{}`".format, _fields)


def reply_to(job: Job, settings: Settings) -> Reply:
    try:
        reply = {"read": _read, "generate": _generate, "csp": _csp}.get(job.route, _answer)(job, settings)
    except (BoardError, UsageError) as error:
        return _refusal_of(error, in_query=job.route == "read")
    if len(reply.body) > (most := REPLY_TO_REQUEST * max(settings.max_bytes, 2 * MIB)):
        return refusal(413, f"the answer is past the limit of {most // MIB} MiB")
    return reply


def _answer(job: Job, settings: Settings) -> Reply:
    """Ask the question that the route is named for. `svg` asks `solve`, and draws the answer."""
    name = "solve" if job.route == "svg" else job.route
    reading, options, timeout = read_request(name, job.body, settings.max_cells)
    due = _seconds_due(timeout, settings)
    deadline = Deadline(min(due, job.seconds))
    answer = question_named(name).run(reading, options, deadline, REQUEST)
    cut_short = job.seconds < due and deadline.reached() == "time"
    if job.route == "svg":
        assert isinstance(answer, SolveAnswer)
        return Reply(200, answer_svg(answer).encode(errors="replace"), SVG, cut_short)
    if answer.status == "error":
        return refusal(422, answer.message)
    if cut_short and answer.status == "incomplete":
        answer.notes = [*answer.notes, BUSY]
    return Reply(200, _encoded(answer.record()), JSON, cut_short)


def _generate(job: Job, settings: Settings) -> Reply:
    request = _request(GenerateRequest, job, settings)
    due = _seconds_due(request.timeout, settings)
    try:
        return Reply(200, _encoded(layout_record(request, settings.max_cells, Deadline(min(due, job.seconds)))))
    except TooHard:
        if job.seconds < due:
            return refusal(503, BUSY)._replace(cut_short=True)
        wanted = "no layout without a guess was found" if request.no_guess else "no layout was dealt"
        return refusal(422, f"{wanted} within {due:g} s: try fewer mines, or a smaller board")


def _csp(job: Job, settings: Settings) -> Reply:
    request = _request(ProblemRequest, job, settings)
    due, wanted = _seconds_due(request.timeout, settings), request.probabilities or request.exact
    deadline = Deadline(min(due, job.seconds))
    answer = answer_problem(request.problem(settings.max_cells), probabilities=wanted, backend="sat", deadline=deadline)
    cut_short = job.seconds < due and deadline.reached() == "time"
    return Reply(200, _encoded(answer.record(exact=request.exact)), JSON, cut_short)


def _request(model: type[Model], job: Job, settings: Settings) -> Model:
    """For a route that takes no board."""
    given = load(decode(job.body), settings.max_cells)
    if not isinstance(given, dict):
        raise UsageError(f"the request must be a JSON object, with fields from {', '.join(model.model_fields)}")
    check_fields(given, model)
    return checked(model, given)


def _seconds_due(asked: float | None, settings: Settings) -> float:
    return settings.timeout if asked is None else min(asked, settings.timeout)


def _read(job: Job, settings: Settings) -> Reply:
    query = dict(parse_qsl(job.query.decode(errors="replace")))
    check_fields(query, ReadQuery)
    options = ReadOptions(**dict(checked(ReadQuery, query)))
    boards = [_reading_record(reading) for reading in read_boards(job.body, options, max_cells=settings.max_cells)]
    return Reply(200, _encoded({**boards[0], "boards": boards} if len(boards) > 1 else boards[0]))


def _reading_record(reading: Reading) -> FileReadRecord:
    """A board and how it was read. A picture adds the cells in doubt, and where the cells lie in it."""
    board = reading.board
    record: FileReadRecord = {"board": list(board.rows), "total_mines": board.total_mines, "notes": list(reading.notes)}
    if reading.known_mines:
        record["known_mines"] = sorted(reading.known_mines)
    if reading.screenshot is not None:
        seen = reading.screenshot.seen
        lattice = seen.lattice
        record["unsure"] = sorted(seen.unsure)
        record["lattice"] = {
            "left": float(lattice.left),
            "top": float(lattice.top),
            "pitch_x": float(lattice.pitch_x),
            "pitch_y": float(lattice.pitch_y),
            "columns": lattice.columns,
            "rows": lattice.rows,
            "offset": seen.offset,
        }
    return record


def _encoded(record: Mapping[str, object]) -> bytes:
    try:
        return to_json(record)  # several times as fast as json.dumps
    except PydanticSerializationError:  # a note quotes half a surrogate pair, which only an escape can spell
        return json.dumps(record).encode()


def _refusal_of(error: BoardError | UsageError, *, in_query: bool) -> Reply:
    """Advice names a request's fields, and comes as data too, so that a client can offer it.

    `in_query` is for a route whose options go in the address, and not in a JSON body.
    """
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
