"""The chains of sentences, checked step by step from their words alone."""

import re

from hypothesis import given
from support.oracles import by_subsets, small_boards

import exactmines as em
from exactmines.core.board import touching
from exactmines.core.limits import Deadline
from exactmines.game import generate_exercises
from exactmines.grading.model import Remark
from exactmines.grading.sentences import SentenceChains


def cells_in(text):
    return {(int(row), int(col)) for row, col in re.findall(r"\((\d+), (\d+)\)", text)}


def checked_sentences(board, steps):
    sentences = [None]
    for step in steps:
        source, cells, count = re.match(r"(.*)\{(.*)\} = (\d+)", step.text).groups()
        used = [sentences[int(number)] for number in re.findall(r"\d+", source)] if "gives" not in source else []
        if not used:
            (clue,) = cells_in(source)
            right = set(touching(board, clue, "?")), int(board[clue]) - len(touching(board, clue, "F"))
        elif "subset" in source:
            (part, fewer), (whole, more) = used
            assert part < whole
            right = whole - part, more - fewer
        else:
            *deciders, (whole, more) = used
            assert all(need in (0, len(decided)) for decided, need in deciders)
            mines = {cell for decided, need in deciders if need for cell in decided}
            right = whole.difference(*(decided for decided, _ in deciders)), more - len(whole & mines)
        assert (cells_in(cells), int(count)) == right
        sentences.append(right)
    return sentences[1:]


def check_every_cell(board):
    chains, (safe, mines) = SentenceChains(board, Deadline()), by_subsets(board)
    for cell in board.hidden:
        remark = chains.explained(Remark("missed", [], board, cell))
        assert (remark is not None) == (cell in safe or cell in mines)
        if remark is not None:
            cells, count = checked_sentences(board, remark.steps)[-1]
            assert cell in cells
            assert count == (len(cells) if cell in mines else 0)


@given(small_boards(possible=True))
def test_on_small_boards(board):
    check_every_cell(board)


def test_where_the_subset_rule_is_needed():
    for exercise in generate_exercises(width=9, height=6, mines=12, needs="subset", count=30):
        check_every_cell(exercise.board)


def test_a_very_long_chain_is_not_shown():
    board = em.Board(["0?" + "1?" * 3000])
    remark = SentenceChains(board, Deadline()).explained(Remark("missed", [], board, (0, 6001)))
    assert (list(remark.steps), remark.sentences[-1]) == ([], "That takes over 60 steps.")
