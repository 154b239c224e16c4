"""A flag is an opinion: advice relies on one only once it is proved."""

import json
import random
from fractions import Fraction

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from support.oracles import cells, forced, forced_at, layouts, positions, small_boards

import exactmines as em
from exactmines.analysis.solve.question import SolveOptions, ask_solve
from exactmines.core.board import redrawn
from exactmines.core.index import cells_in
from exactmines.core.limits import Deadline
from exactmines.formats import Reading
from exactmines_cli.main import main

COIN_TOSS = "mines: 1\nF?\n11\n"


def run(command, text, *options):
    return CliRunner().invoke(main, [command, "-", *map(str, options)], input=text)


def record(command, text, *options):
    return json.loads(run(command, text, *options, "--json").stdout)


@st.composite
def flagged_boards(draw):
    """A board whose `F` are known mines, and some of its hidden cells for a player to flag."""
    board = draw(small_boards())
    hidden = cells(board, "?")
    return board, set(draw(st.lists(st.sampled_from(hidden)))) if hidden else set()


def reading_of(board, flags):
    return Reading(board.with_cells(dict.fromkeys(flags, "F")), flags=flags)


@given(flagged_boards())
@settings(max_examples=200)
def test_flags_change_no_verdict_and_no_probability(case):
    board, flags = case
    answer = ask_solve(reading_of(board, flags), SolveOptions(probabilities=True), Deadline())
    if (truth := forced(board)) is None:
        assert (answer.status, answer.board) == ("contradiction", board)
        return
    safe, mines = map(set, truth)
    assert (answer.result.safe, answer.result.mines) == (safe, mines - flags)
    assert answer.board == board.with_cells(dict.fromkeys(flags & mines, "F"))
    assert answer.flags.known_mines == cells(board, "F")
    assert (set(answer.flags.wrong), set(answer.flags.unproven)) == (flags & safe, flags - safe - mines)
    fitting = layouts(board)
    for cell in answer.board.hidden:
        assert answer.odds[cell] == Fraction(sum(cell in layout for layout in fitting), len(fitting))


@given(flagged_boards(), st.sampled_from(["count", "subset", "window", "clues"]))
def test_a_lower_level_starts_from_every_flag_that_can_be_proved(case, level):
    board, flags = case
    answer = ask_solve(reading_of(board, flags), SolveOptions(level=level), Deadline())
    if (truth := forced(board) or forced(board, use_total=False)) is None:
        assert answer.status == "contradiction"
        return
    assert answer.board == board.with_cells(dict.fromkeys(flags & set(truth[1]), "F"))
    assert (answer.result.safe, answer.result.mines) == tuple(map(set, forced_at(answer.board, level)))


@given(st.lists(st.text("F?1", min_size=5, max_size=5), min_size=4, max_size=4))
def test_cell_sets_subtract_as_sets_do(rows):
    these, those = cells_in(rows[:2], "F"), cells_in(rows[2:], "?")
    assert list(these - those) == sorted(set(these) - set(those))


def test_a_soundly_flagged_game_keeps_its_answer():
    rng = random.Random(0)
    for board, _ in positions("expert")[:30]:
        board = em.Board([row.replace("F", "?") for row in board.rows], board.total_mines)
        flags = {cell for cell in em.solve(board).mines if rng.random() < 0.8}
        reading = reading_of(board, flags)
        assert ask_solve(reading, SolveOptions(), Deadline()).result == em.solve(reading.board)
        assert em.check_flags(reading.board) == reading.board


def test_check_flags_keeps_only_the_proved_ones():
    assert em.check_flags(em.Board(["FF?", "121"])).rows == ("F??", "121")
    assert em.check_flags(em.Board(["F?", "11"], 1)) == em.Board(["??", "11"], 1)
    assert em.check_flags(em.Board(["1?F", "???"], 3)).rows == ("1?F", "???")  # by the total alone
    with pytest.raises(em.Contradiction):
        em.check_flags(em.Board(["F3"]))


def test_a_time_out_proves_no_flag():
    board = next(board for board, _ in positions("scattered40"))
    flag = next(iter(em.solve(board).undecided))
    answer = ask_solve(reading_of(board, {flag}), SolveOptions(), Deadline(0))
    assert (answer.status, answer.board, answer.flags.unproven) == ("incomplete", board, [flag])
    with pytest.raises(em.TooHard):
        em.check_flags(board.with_cells({flag: "F"}), timeout=0)


@pytest.mark.parametrize(("options", "safety", "verdict"), [([], 0.5, "undecided"), (["--trust-flags"], 1, "safe")])
def test_every_command_that_advises_checks_flags_unless_told_to_trust_them(options, safety, verdict):
    solved, guessed = record("solve", COIN_TOSS, *options), record("guess", COIN_TOSS, *options)
    explained = record("explain", COIN_TOSS, 0, 1, *options)
    assert (bool(solved["safe"]), guessed["guess"]["safety"], explained["verdict"]) == (safety == 1, safety, verdict)
    for answer in solved, guessed, explained:
        assert answer.get("unproven_flags") == (None if options else [[0, 0]])
    for done in run("solve", COIN_TOSS, *options), run("guess", COIN_TOSS, *options):
        assert ("Unproven flags: (0, 0)" in done.stdout) == (not options)
    assert ("Unproven flags: (0, 0)" in run("explain", COIN_TOSS, 0, 1, *options).stdout) == (not options)


def test_a_proved_flag_is_explained_without_the_other_flags():
    explained = record("explain", "F?F\n121\n", 0, 0)
    assert (explained["verdict"], explained["board"]) == ("mine", ["???", "121"])


def test_flags_cannot_be_both_trusted_and_ignored():
    assert run("solve", COIN_TOSS, "--trust-flags", "--ignore-flags").exit_code == 2


@given(flagged_boards(), st.booleans(), st.booleans())
@settings(max_examples=60)
def test_an_answer_reads_back_with_the_meaning_that_it_had(case, trust, as_json):
    board, flags = case
    rows = redrawn(board, {"M": cells(board, "F"), "F": flags})
    text = json.dumps({"board": rows, "total_mines": board.total_mines})
    options = ["--trust-flags"] * trust
    first = record("solve", text, *options)
    if first["status"] == "error" or "?" not in "".join(first["board"]):
        return
    again = record("solve", json.dumps(first) if as_json else run("solve", text, *options).stdout)
    assert again["status"] == first["status"]
    if as_json:
        assert [again.get(key) for key in ("board", "safe", "mines")] == [
            first.get(key) for key in ("board", "safe", "mines")
        ]
    else:
        assert again.get("undecided") == first.get("undecided")
