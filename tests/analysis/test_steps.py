"""Steps are replayed by trying every filling of their clues, with no code of their maker's."""

import random
import re
from itertools import product

import pytest
from support.running import BOARDS

import exactmines as em
from exactmines.analysis.explain import steps
from exactmines.analysis.explain.explanation import reason_in_words, steps_in_words
from exactmines.core.limits import Deadline


def around(board, cell):
    return [
        p
        for p in product(range(board.height), range(board.width))
        if max(abs(p[0] - cell[0]), abs(p[1] - cell[1])) == 1
    ]


def fillings(board, step, known):
    near = {clue: around(board, clue) for clue in step.clues}
    free = sorted(set(board.hidden if step.uses_total else [p for cells in near.values() for p in cells]) - set(known))
    for bits in product((False, True), repeat=len(free)):
        full = known | dict(zip(free, bits))
        fits = all(sum(full[p] for p in cells) == int(board[clue]) for clue, cells in near.items())
        if fits and (not step.uses_total or sum(full.values()) == board.total_mines):
            yield full


def replay(board, chain, reason):
    """What is known at the end, or None after a clash with no case open."""
    known = {(r, c): s == "F" for r, row in enumerate(board.rows) for c, s in enumerate(row) if s != "?"}
    cases = []
    for step in chain:
        values = dict.fromkeys(step.safe, False) | dict.fromkeys(step.mines, True)
        assert not values.keys() & known.keys()
        assert set(step.clues) <= reason.clues
        assert reason.uses_total if step.uses_total else len(step.clues) <= 2
        assert not re.search(r"\b1 (more |known )?(mines|cells|flags)|(needs|most) 0|  ", step.text), step.text
        for terms, result in re.findall(r"(\d+(?: [-+] \d+)+) = (\d+)", step.text):
            assert sum(map(int, terms.replace("- ", "-").replace("+ ", "").split())) == int(result)
        if step.kind == "suppose":
            (supposed,) = values.items()
            cases.append((known, supposed))
        assert step.depth == len(cases)
        if step.kind == "deduce":
            assert values
            assert all(values.items() <= full.items() for full in fillings(board, step, known)), step.text
        if step.kind == "clash":
            assert not any(fillings(board, step, known)), step.text
            if not cases:
                assert step is chain[-1]
                return None
            known, (cell, value) = cases.pop()
            values = {cell: not value}
        known = known | values
    assert not cases
    return known


def random_board(seed, slip=False):
    rng = random.Random(seed)
    cells = list(product(range(4), range(4)))
    hidden = rng.sample(cells, 10)
    mines = hidden[: rng.randint(1, 7)]
    blank = em.Board(["????"] * 4)
    shown = {cell: sum(p in mines for p in around(blank, cell)) for cell in cells if cell not in hidden}
    if slip:
        shown[rng.choice(sorted(shown))] = rng.randint(0, 3)
    return em.Board(blank.with_cells(shown | {mines[0]: "F"}).rows, len(mines))


def test_every_forced_cell_has_steps_that_replay():
    seen = set()
    for board in map(random_board, range(120)):
        result = em.solve(board)
        for cell in {*result.safe, *result.mines} & board.hidden:
            why = em.explain(board, cell)
            assert why.steps_note is None
            assert replay(board, why.steps, why)[cell] is (cell in result.mines)
            seen |= {(step.kind, step.uses_total) for step in why.steps}
    assert seen >= {("deduce", False), ("deduce", True), ("suppose", False)}


def test_an_impossible_board_ends_in_a_clash():
    errors = []
    for seed in range(120):
        try:
            em.solve(board := random_board(seed, slip=True))
        except em.Contradiction as error:
            errors.append((board, error))
    assert len(errors) > 30
    for board, error in errors:
        assert replay(board, steps.impossible(board, error, Deadline()), error) is None
        assert steps.impossible(board, error, Deadline(0)) == () or not error.clues


@pytest.mark.parametrize(
    ("rows", "cell", "patterns"),
    [
        (["???", "11S"], (0, 2), ["1-1"]),
        (["????", "S12S"], (0, 3), ["1-2"]),
        (["?????", "S121S"], (0, 2), ["1-2-1", None]),
        (["??????", "S1221S"], (0, 3), ["1-2-2-1"]),
        (["?S", "?1", "?2", "?1", "?S"], (1, 0), ["1-2-1"]),
        (["????", "S23S", "SFSS"], (0, 3), ["1-2"]),
        (["?????", "S121?"], (0, 3), ["1-2"]),
    ],
)
def test_patterns_are_named_and_need_no_supposing(rows, cell, patterns):
    chain = em.explain(em.Board(rows), cell).steps
    assert [step.pattern for step in chain] == patterns
    assert f"the {patterns[0]} pattern" in chain[0].text


@pytest.mark.parametrize(
    ("rows", "total", "cell", "words"),
    [
        (["?2?", "SS?", "SS0"], None, (0, 0), "With (1, 2) safe, it has just 2 undecided neighbours, so (0, 0) and"),
        (["?????", "S121S"], None, (0, 0), "hold exactly 1, which is all that the 1 at (1, 1) needs, so (0, 0) is"),
        (["1??", "???"], 1, (0, 2), "for the 2 other undecided cells, so they are both safe, including (0, 2)."),
    ],
)
def test_a_step_says_what_it_rests_on(rows, total, cell, words):
    assert words in em.explain(em.Board(rows, total), cell).steps[-1].text


def test_an_undecided_cell_has_no_steps_and_no_note():
    why = em.explain(em.Board(["?1?"]), (0, 0))
    assert (why.steps, why.steps_note) == ((), None)


@pytest.mark.parametrize("limit", ["MOST_STEPS", "MOST_CLUES", "MOST_WORK"])
def test_past_a_limit_there_is_a_note_instead(monkeypatch, limit):
    monkeypatch.setattr(steps.rules if limit == "MOST_WORK" else steps, limit, 1)
    why = em.explain(em.Board(["?????", "S121S"]), (0, 2))
    assert why.steps == ()
    assert why.steps_note.startswith("No steps are shown")


@pytest.mark.parametrize("name", ["expert.txt", "endgame.txt"])
def test_every_cell_in_a_text_is_written_by_the_given_spelling(name):
    def spell(cell):
        return f"<{cell[0]}, {cell[1]}>"

    board = em.read(BOARDS / name)
    result = em.solve(board)
    for cell in [*result.safe, *result.mines, *sorted(result.undecided)[:1]]:
        why = em.explain(board, cell)
        usual = [str(why), *(step.text for step in why.steps)]
        spelled = [reason_in_words(why, spell), *(step.text for step in steps_in_words(why, spell))]
        assert spelled == [text.replace("(", "<").replace(")", ">") for text in usual]
