import random

import pytest
from support import oracles

import exactmines as em
from exactmines.analysis import conflicts
from exactmines.engine import sums


def refusal(rows, total):
    with pytest.raises(em.Contradiction) as caught:
        em.solve(em.Board.from_rows(rows, total))
    return caught.value


def random_rows(rng):
    cells = [(r, c) for r in range(3) for c in range(5)]
    mines = set(rng.sample(cells, 4))

    def shown(cell):
        if cell in mines:
            return rng.choice("???F")
        return str(sum(oracles.distance(cell, mine) == 1 for mine in mines)) if rng.random() < 0.4 else "?"

    return ["".join(shown((r, c)) for c in range(5)) for r in range(3)]


@pytest.mark.parametrize("counting", [True, False])
def test_allowed_totals_against_brute_force(counting, monkeypatch):
    if not counting:
        monkeypatch.setattr(sums, "COUNTING_WORK", -1)
    rng, exact = random.Random(1), set()
    for _ in range(20):
        rows = random_rows(rng)
        truth = {len(mines) + "".join(rows).count("F") for mines in oracles.layouts(em.Board.from_rows(rows))}
        for total in {max(0, min(truth) - 1), max(truth) + 1, *range(min(truth), max(truth))} - truth:
            error = refusal(rows, total)
            named = {n for first, last in error.allowed_totals for n in range(first, last + 1)}
            assert named == truth if error.allowed_totals_exact else truth <= named - {total}
            exact.add(error.allowed_totals_exact)
    assert (exact == {True}) == counting


@pytest.mark.parametrize(
    ("rows", "total", "words"),
    [
        (["?1?1?"], 0, "The clues need at least 1 mine, but the total is 0."),
        (["?1?1?"], 3, "The clues allow at most 2 mines, but the total is 3."),
        (["SS?SS", "SS1SS", "?1?1?"], 2, "The clues allow 1 or 3 mines and nothing between, but the total is 2."),
    ],
)
def test_the_message_says_which_way(rows, total, words):
    assert str(refusal(rows, total)).startswith(words)


def test_the_advice_lists_the_totals_that_would_do():
    assert str(refusal(["?1?1?"], 3)).endswith("Check the total, which includes the flags: the clues allow 1 to 2.")
    assert str(refusal(["SS?SS", "SS1SS", "?1?1?"], 2)).endswith("the clues allow 1 or 3.")


def test_a_bound_is_called_one(monkeypatch):
    monkeypatch.setattr(sums, "COUNTING_WORK", -1)
    assert "at most 2 mines, but the total is 3. That is only a bound" in str(refusal(["?1?1?"], 3))


def test_brief_shrinking_leaves_clues_that_clash(monkeypatch):
    rows, outcomes = ["?1??1??1??1?"], set()
    for work in (0, 30, 10_000):
        monkeypatch.setattr(conflicts, "SHRINKING_WORK", work)
        error = refusal(rows, 2)
        assert error.allowed_totals == ((4, 4),)
        assert not oracles.layouts(em.Board.from_rows(rows, 2), error.clues)
        outcomes.add(error.minimal)
    assert outcomes == {False, True}
