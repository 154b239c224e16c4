"""Perfect play, held to its plain definition."""

import random
import sys
from collections import defaultdict
from functools import cache
from inspect import stack
from itertools import product

import pytest
from support.clocks import ticking_clock
from support.oracles import cells, distance, layouts, positions

import exactmines as em
from exactmines.analysis.guess import search
from exactmines.analysis.guess import search as regions
from exactmines.analysis.guess.perfect import play_perfectly
from exactmines.analysis.guess.search import Shortcuts
from exactmines.core.limits import Deadline

NO_RULES = Shortcuts(*[False] * len(Shortcuts._fields))
RULE_SETS = {
    "none": NO_RULES,
    "all": Shortcuts(),
    **{f"only {name}": NO_RULES._replace(**{name: True}) for name in Shortcuts._fields},
    **{f"all but {name}": Shortcuts()._replace(**{name: False}) for name in Shortcuts._fields},
}


def solved(board, timeout=None, **options):
    return play_perfectly(board, em.probabilities(board), deadline=Deadline(timeout), **options)


def empty(height, width, mines):
    return em.Board.from_rows(["?" * width] * height, mines)


def clue(cell, mines):
    return sum(distance(cell, mine) == 1 for mine in mines)


@cache
def by_definition(board):
    """The wins after opening each `?` or `S` first. Every move is tried, and a game ends with its last safe cell."""

    def after(cell, possible, unopened):
        parts = defaultdict(set)
        for mines in possible:
            if cell not in mines:
                parts[clue(cell, mines)].add(mines)
        return sum(wins(frozenset(part), unopened - {cell}) for part in parts.values())

    @cache
    def wins(possible, unopened):
        return 1 if unopened in possible else max(after(cell, possible, unopened) for cell in unopened)

    start, unopened = frozenset(map(frozenset, layouts(board))), frozenset(cells(board, "?S"))
    return {cell: after(cell, start, unopened) for cell in unopened}


def random_board(rng, most_hidden):
    """Flags, clues and a few `S`. Long boards have several regions."""
    height, width = rng.choice([(1, 9), (2, 4), (2, 8), (2, 10), (3, 3), (3, 4), (3, 7), (4, 4)])
    everywhere = list(product(range(height), range(width)))
    density = rng.choice([0.25, 0.4, 0.6])
    mines = {cell for cell in everywhere if rng.random() < density}
    grid = {cell: "F" if cell in mines else str(clue(cell, mines)) for cell in everywhere}
    ends = sorted(everywhere, key=lambda cell: rng.random() * 3 - abs(cell[1] - (width - 1) / 2))
    for cell in (ends if rng.random() < 0.6 else rng.sample(everywhere, len(everywhere)))[:most_hidden]:
        grid[cell] = "S" if cell not in mines and rng.random() < 0.1 else "?"
    return em.Board.from_rows(["".join(grid[r, c] for c in range(width)) for r in range(height)], len(mines))


@cache
def boards(count, most_hidden):
    rng, found = random.Random(most_hidden), []
    while len(found) < count:
        board = random_board(rng, most_hidden)
        if em.probabilities(board).layouts > (3 if len(found) % 10 else 1):
            found.append(board)
    return found


def check(board, rules):
    expected, perfect = by_definition(board), solved(board, rules=rules, every_cell=True)
    assert perfect.wins == expected[perfect.cell] == max(expected.values()), board
    assert perfect.wins_by_cell == {cell: expected[cell] for cell in board.hidden}, board


@pytest.mark.parametrize("name", RULE_SETS)
def test_each_rule_keeps_to_the_definition(name):
    for board in boards(60, 6):
        check(board, RULE_SETS[name])


def test_larger_boards_keep_to_the_definition():
    for board in boards(40, 9):
        check(board, Shortcuts())


@pytest.mark.parametrize("rules", [Shortcuts(), NO_RULES._replace(regions=True, memo=True)])
def test_separate_regions_multiply(rules, monkeypatch):
    factors, found = regions.Regions.factors, []

    def watched(*arguments):
        found.append(factors(*arguments))
        return found[-1]

    monkeypatch.setattr(regions.Regions, "factors", watched)
    check(em.Board.from_rows(["??FFF?FF??", "??FFF?FF??"], 14), rules)
    assert any(found)


def test_dead_cells_are_those_with_one_clue_and_some_risk():
    for board in boards(60, 6):
        fitting = layouts(board)
        shown = {cell: [clue(cell, mines) for mines in fitting if cell not in mines] for cell in board.hidden}
        dead = {cell for cell, clues in shown.items() if len(set(clues)) == 1 and len(clues) < len(fitting)}
        assert solved(board).dead == dead, board


def test_of_equal_guesses_the_safest_is_taken():
    for board in boards(40, 9):
        odds, perfect = em.probabilities(board), solved(board, every_cell=True)
        if not cells(board, "S"):
            best = [cell for cell, wins in perfect.wins_by_cell.items() if wins == perfect.wins]
            living = [cell for cell in best if cell not in perfect.dead] or best
            assert odds[perfect.cell] == min(odds[cell] for cell in living), board


def test_expert_endgames():
    for board, case in positions("guesses"):
        if case["layouts"] <= 700:
            perfect = solved(board)
            assert (perfect.wins, perfect.layouts) == (case["wins"], case["layouts"])
            assert list(perfect.cell) in case["best"]


def test_a_full_memo_changes_no_answer(monkeypatch):
    expected = solved(empty(3, 3, 3), every_cell=True)
    monkeypatch.setattr(search, "MEMO_BYTES", 1000)
    assert solved(empty(3, 3, 3), every_cell=True) == expected


def test_a_long_game_needs_no_deep_stack():
    board, limit = empty(1, 300, 1), sys.getrecursionlimit()
    odds = em.probabilities(board)
    sys.setrecursionlimit(len(stack(0)) + 60)
    try:
        perfect = play_perfectly(board, odds, deadline=Deadline())
    finally:
        sys.setrecursionlimit(limit)
    assert perfect.wins == 299


@pytest.mark.parametrize(
    ("board", "options"),
    [
        (empty(4, 4, 4), {"work": 1000}),
        (empty(4, 4, 4), {"work": 50_000}),
        (empty(9, 9, 10), {}),
        (empty(2, 2, None), {}),
        (empty(2, 2, 4), {}),
        (em.Board.from_rows(["1F"], 1), {}),
    ],
)
def test_no_answer_past_a_limit_or_without_a_move(board, options):
    assert solved(board, **options) is None


def test_a_time_out_gives_a_move_that_wins_at_least_what_it_claims():
    board, claims = empty(3, 4, 4), []
    exact, odds = solved(board, every_cell=True).wins_by_cell, em.probabilities(board)
    for checks in (0, 2, 4, 6, 8):
        with ticking_clock(), pytest.raises(em.TooHard) as stopped:
            play_perfectly(board, odds, deadline=Deadline(checks))
        partial = stopped.value.partial
        assert partial.wins <= exact[partial.cell]
        claims.append(partial.wins)
    assert claims == sorted(claims)
    assert claims[0] < claims[-1]
