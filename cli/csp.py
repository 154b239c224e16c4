"""exactmines csp"""

import sys

import click

from exactmines.core.errors import BoardError, TooHard, status_of
from exactmines.core.limits import Deadline, graceful_interrupt
from exactmines.csp.report import ProblemAnswer, answer_problem
from exactmines.formats.problems import parse_problem

from .inputs import load
from .options import backend_option, json_option, timeout_option
from .output import EXIT_CODES, complain, print_json, report_unreadable


@click.command("csp", short_help='Solve "exactly k of these" constraints.')
@click.argument("file")
@click.option("--total", type=click.IntRange(min=0), metavar="N", help="How many of all the variables are true.")
@click.option("--probabilities", is_flag=True, help="Give each variable's probability of being true.")
@click.option("--exact", is_flag=True, help="Give the probabilities as fractions.")
@backend_option
@timeout_option
@json_option
def command(
    file: str, total: int | None, probabilities: bool, exact: bool, backend: str, timeout: float | None, as_json: bool
) -> None:
    """Find every variable that "exactly k of these" constraints force, and the others' probabilities.

    FILE holds a problem such as '4 vars: 1 of {0 1}, 2 of {0 2 3}, given 0 = false', on one line or many, and - is
    standard input. The exit code is 0 for an answer, 1 if there is no solution, 2 for unreadable input and 3 for a
    search that was stopped.
    """
    try:
        problem = parse_problem(load(file), timeout=timeout)
        problem = problem if total is None else problem._replace(total=total)
        with graceful_interrupt():
            wanted, deadline = probabilities or exact, Deadline(timeout)
            answer = answer_problem(problem, probabilities=wanted, backend=backend, deadline=deadline)
    except BoardError as error:
        sys.exit(report_unreadable(file, error, as_json))
    except TooHard as limit:
        answer = ProblemAnswer(stop=limit)

    message = answer.message
    if as_json:
        print_json({"file": file, **answer.record(exact=exact)})
    elif lines := list(answer.lines(exact=exact)):
        click.echo("\n".join(lines))
    elif not message:
        message = "no variable is forced"
    if message:
        complain(f"{file}: {message}")
    sys.exit(EXIT_CODES[status_of(answer.stop)])
