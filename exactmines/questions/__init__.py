"""The table of questions that can be asked of one board. The service's routes and schemas, and `batch`, come from it.

Each question is stated in its own folder, in the terms of `analysis/question.py`. It is imported on first use, so that
a worker loads only what it is asked.
"""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from ..analysis.question import Question


class Listing(NamedTuple):
    """`module` defines the question as `QUESTION`. Given `in_batch`, which is its help, `batch --NAME` asks it too."""

    module: str
    in_batch: str | None = None


QUESTIONS = {
    "solve": Listing("analysis.solve.question"),
    "guess": Listing("analysis.guess.question", in_batch="Add the best cell to open, as `guess` finds it."),
    "explain": Listing("analysis.explain.question"),
    "judge": Listing("game.judging.question"),
    "crosscheck": Listing("claims.question"),
}


@cache
def question_named(name: str) -> "Question[Any]":
    question: Question[Any] = import_module(f"..{QUESTIONS[name].module}", __name__).QUESTION
    return question
