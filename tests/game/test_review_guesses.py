"""How `review` sets each forced guess beside the best one."""

from fractions import Fraction
from functools import cache
from itertools import combinations, product
from random import Random

import pytest
from support.browsing import browser, visit  # noqa: F401

from exactmines.core.board import neighbours
from exactmines.core.errors import TooHard
from exactmines.formats import parse_layout
from exactmines.game import random_layout
from exactmines.game.review import reviewing as comparing
from exactmines.game.review.page import review_page
from exactmines.game.review.recordings import Recording
from exactmines.game.review.replaying import RecordedStep
from exactmines.game.review.report import review_record, review_text
from exactmines.game.review.reviewing import review

CELLS = list(product(range(3), range(4)))
FIELD = parse_layout("*...\n....\n...*\n")


def reviewed(layout, *cells):
    return review(Recording(layout, lambda _: [RecordedStep("open", cell) for cell in cells]))


@cache
def shows(mines, cell):
    return None if cell in mines else len(set(neighbours(cell, 3, 4)) & set(mines))


def wins_after(layouts, cell):
    clues = {shows(mines, cell) for mines in layouts} - {None}
    return sum(wins(tuple(mines for mines in layouts if shows(mines, cell) == clue)) for clue in clues)


@cache
def wins(layouts):
    """The plain definition: the best of all moves that tell any two layouts apart."""
    moves = [cell for cell in CELLS if len({shows(mines, cell) for mines in layouts}) > 1]
    return max((wins_after(layouts, cell) for cell in moves), default=1)


def test_probabilities_of_winning_agree_with_brute_force():
    kinds = set()
    for seed in range(25):
        layout = random_layout(width=4, height=3, mines=3, seed=seed)
        order = sorted(Random(seed).sample(CELLS, 12), key=layout.mines.__contains__)
        fitting = tuple(combinations(CELLS, 3))
        for move in reviewed(layout, *order).moves:
            [finding] = move.findings
            assert (finding.comparison is not None) == (finding.verdict == "forced guess")
            if found := finding.comparison:
                assert found.win == Fraction(wins_after(fitting, finding.cell), len(fitting))
                assert found.best_win * len(fitting) == wins(fitting) == wins_after(fitting, found.best)
                assert found.risk == Fraction(sum(found.best in mines for mines in fitting), len(fitting))
                assert (found.best == finding.cell) == (found.win == found.best_win)
                kinds.add(found.best == finding.cell)
            fitting = tuple(m for m in fitting if all(shows(m, c) == shows(layout.mines, c) for c in move.shown))
    assert kinds == {True, False}


def test_an_estimate_is_called_one_and_has_no_probability_of_winning():
    found = reviewed(parse_layout("*.......*\n" + ".........\n" * 7 + "*******.*\n"), (0, 1), (1, 1))
    [cell] = review_record(found)["moves"][1]["cells"]
    assert (cell["win"], cell["best"]["method"], cell["best"]["win"], found.complete) == (None, "estimate", None, True)
    assert "\n  Estimate: " in review_text(found)
    assert "wins" not in review_text(found)


def out_of_time(*_, **__):
    raise TooHard("the time limit was reached")


@pytest.mark.parametrize(
    ("name", "stand_in", "complete", "said"),
    [
        ("best_guess", out_of_time, False, "not found within the limits"),
        ("play_perfectly", out_of_time, False, "did not finish"),
        ("play_perfectly", lambda *_, **__: None, True, "did not finish"),
    ],
)
def test_a_search_that_did_not_finish_is_said(monkeypatch, name, stand_in, complete, said):
    monkeypatch.setattr(comparing, name, stand_in)
    found = reviewed(FIELD, (1, 1), (2, 2))
    assert found.complete == complete
    assert said in review_text(found)
    assert review_record(found)["moves"][1]["cells"][0]["win"] is None


def test_the_page_stars_the_best_guess(visit, tmp_path):  # noqa: F811
    found = reviewed(FIELD, (1, 1), (2, 2))
    (tmp_path / "game.html").write_text(review_page(found, "game"), "utf-8")
    page, (row, col) = visit((tmp_path / "game.html").as_uri()), found.findings[1].comparison.best
    assert "Exact: " in page.inner_text("#words")
    assert page.get_attribute("#board .star", "points") == f"{col},{row} {col},{row}"
    page.keyboard.press("Home")
    assert page.get_attribute("#board .star", "points") == ""
