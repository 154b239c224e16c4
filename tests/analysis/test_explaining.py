"""Reasons and witnesses, held to brute force."""

import dataclasses
import pickle
import re
from itertools import combinations, product

import pytest
from hypothesis import given, settings
from support import oracles
from support.oracles import cells, clue_cells, distance, fits, small_boards
from support.running import BOARDS

import exactmines as em
from exactmines.analysis.explain import Explainer, witnesses
from exactmines.core.errors import UsageError
from exactmines.core.limits import Deadline
from exactmines.core.result import NESTED_LEVELS

SUM = re.compile(r"(\d+(?: [-+] \d+)+) = (\d+)")


def follows(why, clues, use_total):
    safe, mines = oracles.forced(why.board, list(clues), use_total)
    return why.cell in (mines if why.verdict == "mine" else safe)


def check_reason(why, window):
    assert why.minimal
    assert why.uses_total == (why.level == "total")
    assert follows(why, why.clues, why.uses_total)
    assert not any(follows(why, why.clues - {clue}, why.uses_total) for clue in why.clues)
    pool = [clue for clue in clue_cells(why.board) if why.level != "window" or distance(clue, why.cell) < window // 2]
    assert why.clues <= set(pool)
    if why.clues:
        fewer = combinations(pool, min(2, len(why.clues) - 1))
        assert not any(follows(why, clues, why.uses_total) for clues in fewer)
    for terms, result in SUM.findall(str(why)):
        assert sum(map(int, terms.replace("- ", "-").replace("+ ", "").split())) == int(result)


def check_layouts(why):
    assert (why.level, why.clues, why.uses_total) == (None, set(), False)
    assert why.cell in why.with_mine.mines - why.without_mine.mines
    assert fits(why.board, why.with_mine.mines)
    assert fits(why.board, why.without_mine.mines)


def check_every_cell(board, window):
    decided = {level: oracles.forced_at(board, level, window) for level in NESTED_LEVELS}
    safe, mines = decided["total"]
    explainer = Explainer(board, known=em.solve(board), window=window)
    for cell in cells(board, "?"):
        why = em.explain(board, cell, window=window)
        assert why == explainer.explain(cell)
        assert why.verdict == ("safe" if cell in safe else "mine" if cell in mines else "undecided")
        assert why.level == next((level for level in NESTED_LEVELS if cell in set.union(*decided[level])), None)
        if why.verdict == "undecided":
            check_layouts(why)
        else:
            check_reason(why, window)


@settings(max_examples=100)
@given(small_boards(possible=True, most_hidden=7))
def test_explanations_match_brute_force(board):
    check_every_cell(board, 5)


@pytest.mark.parametrize("window", [5, 7])
def test_boards_with_few_clues_match_brute_force(window):
    """Without flags and with few cells open, reasons run to several clues and the total."""
    boards = (
        oracles.scattered(seed, 3, 4, density=0.3, opened=0.55) for seed in range(100 * window, 100 * window + 60)
    )
    for board in boards:
        if len(cells(board, "?")) <= 8:
            check_every_cell(board, window)


@settings(max_examples=200)
@given(small_boards(most_hidden=7))
def test_witnesses_match_brute_force(board):
    fitting, hidden = oracles.layouts(board), cells(board, "?")
    for cell, mine in product(hidden, (False, True)):
        if not fitting:
            with pytest.raises(em.Contradiction):
                em.witness(board, cell, mine=mine)
            with pytest.raises(em.Contradiction):
                em.explain(board, cell)
        else:
            check_witness(board, fitting, {cell: mine}, em.witness(board, cell, mine=mine))
    explainer = Explainer(board)
    for choice in product((False, True), repeat=3) if fitting else ():
        values = dict(zip(hidden[::2], choice))
        check_witness(board, fitting, values, explainer.witness(values))


def check_witness(board, fitting, values, layout):
    def agrees(mines):
        return all((cell in mines) == mine for cell, mine in values.items())

    assert (layout is not None) == any(map(agrees, fitting))
    if layout is not None:
        assert (layout.height, layout.width) == (board.height, board.width)
        assert fits(board, layout.mines)
        assert agrees(layout.mines)


@pytest.mark.parametrize("family", ["expert", "endgame"])
def test_stored_positions(family):
    for board, record in oracles.positions(family)[:6]:
        for row, col in cells(board, "?")[::29]:
            why = em.explain(board, (row, col))
            assert why.verdict == {"S": "safe", "M": "mine"}.get(record["verdict"][row][col], "undecided")
            if why.verdict == "undecided":
                check_layouts(why)


def test_cpsat_gives_a_minimal_reason_too():
    check_reason(em.explain(em.read(BOARDS / "one-two-one.txt"), (0, 2), backend="cpsat"), 5)


@pytest.mark.parametrize(
    ("rows", "total", "cell", "words"),
    [
        (["0?"], None, (0, 1), "(0, 1) is safe. It touches the 0 at (0, 0)"),
        (["F1?"], None, (0, 2), "already touches 1 flag, so it needs no more mines"),
        (["?2?"], None, (0, 0), "needs 2 mines. It has just 2 hidden neighbours, which must all be mines."),
        (["???", "11S"], None, (0, 2), "(0, 0) and (0, 1), which the 1 at (1, 1) touches too"),
        (["????", "S12S"], None, (0, 0), "room for only 1 in (0, 3), so at least 2 - 1 = 1 must be in (0, 1) and"),
        (["????", "S12S"], None, (0, 3), "leaves 2 - 1 = 1 for its only other hidden neighbour, (0, 3)."),
        (["?1?1F"], None, (0, 0), "needs no more mines. That clears (0, 2), which the 1 at (0, 1)"),
        (["?1?1S"], None, (0, 0), "Its only hidden neighbour is (0, 2), which the 1 at (0, 1) touches too."),
        (["F??"], 1, (0, 2), "1 mine and 1 flag, so 1 - 1 = 0 remain. Every hidden cell is therefore safe."),
        (["??"], 2, (0, 0), "The board has 2 mines. It has just 2 hidden cells"),
        (["?1??1??"], 3, (0, 6), "need 1 + 1 = 2 mines. That leaves 3 - 2 = 1 for the only other hidden cell."),
        (["?1?1?"], 1, (0, 2), "is a mine. The board has 1 mine. If it were safe, no placing of exactly 1 mine"),
        (["?1?"], None, (0, 0), "(0, 0) is undecided."),
    ],
)
def test_sentences(rows, total, cell, words):
    assert words in str(em.explain(em.Board.from_rows(rows, total), cell))


def test_a_known_result_spares_the_search(monkeypatch):
    board = em.read(BOARDS / "corner.txt")
    explainer = Explainer(board, known=em.solve(board))
    monkeypatch.delattr(witnesses, "satisfy")
    assert explainer.explain((0, 0)).verdict == "mine"


@pytest.mark.parametrize(
    ("name", "cell"), [("chain.txt", (0, 7)), ("endgame.txt", (0, 7)), ("one-two-one.txt", (0, 2))]
)
def test_a_limit_at_any_moment_gives_no_answer_or_a_true_one(monkeypatch, name, cell):
    board = em.read(BOARDS / name)
    full, outcomes = em.explain(board, cell), set()

    def check(_deadline):
        if next(checks, None) is None:
            raise em.TooHard("out of time")

    monkeypatch.setattr(Deadline, "check", check)
    for allowed in [*range(40), 10_000]:
        checks = iter(range(allowed))
        try:
            why = em.explain(board, cell)
        except em.TooHard:
            outcomes.add("none")
            continue
        outcomes.add(why.minimal)
        assert (why.verdict, why.level) == (full.verdict, full.level)
        assert follows(why, why.clues, why.uses_total)
        assert why == full or "A limit ended" in str(why)
    assert outcomes == {"none", False, True}


def test_an_explanation_is_a_value():
    why = em.explain(em.Board.from_rows(["1??", "???"], mines=1), (0, 2))
    assert isinstance(why, em.Explanation)
    assert {pickle.loads(pickle.dumps(why))} == {why}
    with pytest.raises(dataclasses.FrozenInstanceError):
        why.verdict = "mine"


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda board: em.explain(board, (0, 0)), "not a hidden cell"),
        (lambda board: em.explain(board, (0, -1)), "off the board"),
        (lambda board: em.explain(board, (0, 1), window=4), "odd"),
        (lambda board: em.explain(board, (0, 1), backend="guess"), "unknown backend"),
        (lambda board: em.explain(board.rows, (0, 1)), "expected a Board"),
        (lambda board: em.witness(board, [0], mine=True), "pair of whole numbers"),
        (lambda board: em.witness(board, (0, 1), mine="safe"), "True or False"),
        (lambda board: Explainer(board, known=em.solve(em.Board.from_rows(["?"]))), "same board"),
    ],
)
def test_bad_arguments(call, cause):
    with pytest.raises(UsageError, match=cause):
        call(em.Board.from_rows(["1?"]))
