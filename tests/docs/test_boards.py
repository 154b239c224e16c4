"""What the comment of each example in boards/ says is true."""

import pytest
from support.running import BOARDS

import exactmines as em
from exactmines.analysis.flags import doubtful_flags, without_flags
from exactmines.core.board import CLUES, cells_showing, redrawn

PATTERNS = {
    "zero.txt": ["0S??", "SS??"],
    "corner.txt": ["M10", "110", "000"],
    "one-one.txt": ["??S?", "11S?"],
    "one-two-one.txt": ["SMSMS", "11211", "00000"],
    "one-two-two-one.txt": ["SMMS", "1221", "0000"],
    "fifty-fifty.txt": ["??", "11", "00"],
    "chain.txt": ["0S1M1S1M"],
    "open-sea.txt": ["1?S", "??S"],
    "spreadsheet.csv": ["SMSMS", "11211", "00000"],
}
GAMES = {"beginner.txt": (9, 9, 10), "intermediate.txt": (16, 16, 40), "expert.txt": (30, 16, 99)}
OTHERS = {"endgame.txt", "paper-puzzle.txt", "impossible.txt", "impossible-total.txt", "wrong-flag.txt"}


def example(name, **options):
    return em.read(BOARDS / name, **options)


def decided(board, **options):
    result = em.solve(board, **options)
    return {*result.safe, *result.mines}


def conflict_in(board):
    with pytest.raises(em.Contradiction) as caught:
        em.solve(board)
    return caught.value


def test_every_example_is_commented_and_checked_here():
    files = [path for path in BOARDS.iterdir() if path.is_file()]
    assert {path.name for path in files} == {*PATTERNS, *GAMES, *OTHERS}
    assert all(path.read_text().startswith("# ") for path in files)


@pytest.mark.parametrize("name", PATTERNS)
def test_pattern(name):
    result = em.solve(example(name))
    assert redrawn(result.board, {"S": result.safe, "M": result.mines}) == PATTERNS[name]


@pytest.mark.parametrize("name", GAMES)
def test_game_has_the_standard_size_and_a_safe_move(name):
    board = example(name)
    assert (board.width, board.height, board.total_mines) == GAMES[name]
    assert em.solve(board).safe


def test_expert_takes_more_than_counting():
    assert decided(example("expert.txt"), level="count") < decided(example("expert.txt"))


def test_chain_is_longer_than_the_window():
    assert decided(example("chain.txt"), level="window") == {(0, 1)}


def test_endgame_turns_on_the_total():
    assert not decided(example("endgame.txt"), level="clues")
    ten, eleven = em.solve(example("endgame.txt")), em.solve(example("endgame.txt", mines=11))
    assert not ten.undecided
    assert set() < set(eleven.safe) <= set(ten.mines)
    assert set() < set(eleven.mines) <= set(ten.safe)


def test_paper_puzzle_has_one_solution_and_needs_every_clue():
    board = example("paper-puzzle.txt")
    assert board.total_mines is None
    assert not em.solve(board).undecided
    for clue in cells_showing(board, CLUES):
        assert em.solve(em.Board.from_rows(redrawn(board, {"?": [clue]}))).undecided


def test_impossible():
    assert set(conflict_in(example("impossible.txt")).clues) in ({(1, 0), (1, 1)}, {(1, 1), (1, 2)})


def test_impossible_total():
    board = example("impossible-total.txt")
    assert conflict_in(board).uses_total
    assert em.solve(board, level="clues").undecided


def test_wrong_flag():
    board = example("wrong-flag.txt")
    assert set(conflict_in(board).flags) == {(0, 2)}
    assert doubtful_flags({(0, 2)}, em.solve(without_flags(board))) == ([(0, 2)], [])
