"""Steps share the time limit of their explanation, and give way to the paragraph when it is reached."""

import pickle
import signal
from unittest.mock import patch

import pytest
from support.clocks import ticking_clock

import exactmines as em
from exactmines.analysis.explain import Explainer, steps
from exactmines.analysis.explain.question import ExplainOptions, ask_explain
from exactmines.analysis.explain.report import reason_text
from exactmines.core.limits import Deadline, graceful_interrupt
from exactmines.formats import Reading

BOARD, CELL = em.Board(["?????", "S121S"]), (0, 2)


def just_too_short_for_steps(ask):
    """On a ticking clock, the longest limit at which `ask` gives a reason but no steps."""
    with ticking_clock():
        return next(limit - 1 for limit in range(500) if _has_steps(ask, limit))


def _has_steps(ask, limit):
    try:
        why = ask(limit)
    except em.TooHard:
        return False
    return why is not None and bool(why.steps)


def explain(limit):
    return em.explain(BOARD, CELL, timeout=limit)


def test_steps_stop_at_the_time_limit():
    limit = just_too_short_for_steps(explain)
    with ticking_clock():
        why = explain(limit)
        assert why.steps == ()
    assert why.steps_note == "No steps are shown: the time limit was reached before they were found."
    assert why == explain(None)
    assert f"{why} {why.steps_note}" in reason_text(why)


def test_time_before_the_first_use_does_not_count():
    why = pickle.loads(pickle.dumps(explain(5)))
    with patch("exactmines.core.limits.monotonic", lambda: 1e12):
        assert why.steps == explain(None).steps != ()


@pytest.mark.parametrize("looked", [False, True])
def test_an_earlier_limit_does_not_cost_a_later_question_its_steps(looked):
    limit, explainer = just_too_short_for_steps(explain), Explainer(BOARD)
    with ticking_clock():
        first = explainer.explain(CELL, timeout=limit)
        assert not (looked and first.steps)
        second = explainer.explain(CELL)
        assert second.steps
    assert explainer.explain(CELL, timeout=0).steps is second.steps


def test_the_command_and_the_service_keep_the_reason():
    def ask(limit):
        return ask_explain(Reading(BOARD, []), ExplainOptions(CELL), Deadline(limit))

    limit = just_too_short_for_steps(lambda limit: ask(limit).why)
    with ticking_clock():
        record = ask(limit).record()
    assert (record["status"], record["verdict"], record["steps"]) == ("solved", "safe", [])
    assert "time limit" in record["steps_note"]


def test_ctrl_c_ends_the_search_for_steps():
    prove = steps.prove

    def interrupted_search(position):
        signal.raise_signal(signal.SIGINT)
        return prove(position)

    with patch.object(steps, "prove", interrupted_search), graceful_interrupt():
        answer = ask_explain(Reading(BOARD, []), ExplainOptions(CELL), Deadline())
    assert answer.why.steps_note == "No steps are shown: the search for them was interrupted."
