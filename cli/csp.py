"""exactmines csp"""

import sys
from collections.abc import Sequence

import click

from exactmines.core.errors import BoardError, Contradiction, ExactMinesError, TooHard, status_of
from exactmines.core.limits import graceful_interrupt
from exactmines.csp import Assignment, forced_values
from exactmines.csp.report import clash_record, forced_record
from exactmines.formats.problems import parse_problem

from .inputs import load
from .options import backend_option, json_option, timeout_option
from .output import EXIT_CODES, complain, print_json


@click.command("csp", short_help='Solve "exactly k of these" constraints.')
@click.argument("file")
@backend_option
@timeout_option
@json_option
def command(file: str, backend: str, timeout: float | None, as_json: bool) -> None:
    """Find every variable that "exactly k of these" constraints force.

    FILE holds a problem such as '4 vars: 1 of {0 1}, 2 of {0 2 3}, given 0 = false', on one line or many, and - is
    standard input. The exit code is 0 for an answer, 1 if there is no solution, 2 for unreadable input and 3 for a
    search that was stopped.
    """
    forced: Sequence[Assignment] = ()
    stop: ExactMinesError | None = None
    try:
        problem = parse_problem(load(file), timeout=timeout)
        with graceful_interrupt():
            forced = forced_values(problem, backend=backend, timeout=timeout)
        message, details = "", forced_record(forced)
    except BoardError as error:
        stop, message, details = error, str(error), {}
    except Contradiction as conflict:
        stop, message, details = conflict, str(conflict), clash_record(conflict)
    except TooHard as limit:
        forced = limit.partial or ()
        stop, message, details = limit, f"incomplete: {limit}", forced_record(forced)

    status = status_of(stop)
    if as_json:
        print_json({"file": file, "status": status, **({"message": message} if message else {}), **details})
    elif status == "incomplete":
        click.echo("\n".join([f"# {message}", *map(str, forced)]))
    elif forced:
        click.echo("\n".join(map(str, forced)))
    elif status == "solved":
        message = "no variable is forced"
    if message:
        complain(f"{file}: {message}")
    sys.exit(EXIT_CODES[status])
