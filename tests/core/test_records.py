import pytest

from exactmines.core.errors import BoardError, Contradiction, TooHard, UsageError, status_of
from exactmines.core.records import status_record


@pytest.mark.parametrize(
    ("stop", "status"),
    [(MemoryError(), "incomplete"), (BoardError(""), "error"), (UsageError(""), "error")],
)
def test_each_stop_has_its_status(stop, status):
    assert status_record(stop, "why") == {"status": status, "message": "why"}


def test_a_limit_is_named_by_its_kind():
    record = status_record(TooHard("", limit="memory"), "why")
    assert record == {"status": "incomplete", "message": "why", "limit": "memory"}


def test_a_contradiction_brings_its_clues():
    record = status_record(Contradiction("", clues={(1, 0), (0, 1)}), "why")
    assert (record["status"], record["conflict"]["clues"]) == ("contradiction", [(0, 1), (1, 0)])


def test_no_stop_is_solved():
    assert status_of(None) == "solved"
