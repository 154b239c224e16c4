"""Screenshots in skins that the reader was not trained on give the board, a stated doubt or a refusal."""

from functools import cache

import pytest
from support.skins import SKINS, Shot, invented_screenshot, screenshot
from support.skins.judge import compare, outcome, whole_board

from exactmines import Board, solve
from exactmines.formats.image.model import Lattice, Seen

EACH = 8
EXACT_AT_LEAST = 0.8  # the benchmark, on other seeds, reads about nine in ten exactly


@cache
def outcomes(skin):
    first = EACH * list(SKINS).index(skin)
    return {seed: outcome(screenshot(seed, [skin])) for seed in range(first, first + EACH)}


@pytest.mark.parametrize("skin", SKINS)
def test_no_picture_is_misread(skin):
    assert {seed: cause for seed, (kind, cause) in outcomes(skin).items() if kind == "misread"} == {}


@pytest.mark.parametrize("seed", range(24))
def test_no_picture_in_an_invented_skin_is_misread(seed):
    kind, cause = outcome(invented_screenshot(seed))
    assert kind != "misread", cause


def test_most_pictures_are_read_exactly():
    kinds = [kind for skin in SKINS for kind, _ in outcomes(skin).values()]
    assert kinds.count("exact") >= EXACT_AT_LEAST * len(kinds)


@pytest.mark.parametrize("seed", range(6))
def test_a_seed_settles_a_picture_of_a_possible_position(seed):
    shot = screenshot(seed)
    assert shot == screenshot(seed)
    solve(Board(whole_board(shot), shot.total))  # raises Contradiction if no layout fits


@pytest.mark.parametrize(
    ("rows", "unsure", "total", "kind"),
    [
        (["1F", "1?"], [], 1, "exact"),
        (["1F", "1?"], [], None, "exact"),
        (["?F", "1?"], [(0, 0)], None, "unsure"),
        (["?F", "1?"], [], None, "misread"),
        (["2F", "1?"], [(0, 0)], None, "misread"),
        (["1F", "1?"], [], 2, "misread"),
        (["1F"], [], None, "misread"),
    ],
)
def test_the_judge_allows_only_a_stated_doubt(rows, unsure, total, kind):
    shot = Shot(b"", ["1F", "1?"], Lattice(0, 0, 16, 16, 2, 2), 1)
    assert compare(shot, rows, Seen(shot.lattice, rows, (0, 0), unsure, None), total)[0] == kind


@pytest.mark.parametrize(
    ("rows", "kind"), [(["1F?", "1??"], "cut"), (["1?", "1?"], "misread"), (["1F", "1?"], "misread")]
)
def test_the_judge_allows_a_side_in_doubt_but_no_lost_line(rows, kind):
    shot = Shot(b"", ["1F", "1?"], Lattice(0, 0, 16, 16, 2, 2), 1)
    seen = Seen(Lattice(0, 0, 16, 16, 2, 2, frozenset({"right"})), rows, (0, 0), [], None)
    assert compare(shot, rows, seen, None)[0] == kind
