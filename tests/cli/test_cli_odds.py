"""`solve --probabilities`, as scripts and people see it."""

import io
import json
import re
import subprocess
import sys
from decimal import Decimal
from fractions import Fraction
from math import comb

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from rich.console import Console
from support.oracles import cells, layouts, small_boards
from support.running import BOARDS, on_terminal

import exactmines as em
from exactmines.analysis import odds
from exactmines.analysis.forced_cells import solve_on
from exactmines.analysis.solve import question as answering
from exactmines.analysis.solve.chances import risk_shading
from exactmines.core.phrases import percent
from exactmines.render.terminal import ShadedView
from exactmines_cli.main import main

GUESS = "mines: 2\n1???\n????\n"


@pytest.fixture(autouse=True)
def _among_the_examples(monkeypatch):
    monkeypatch.chdir(BOARDS)


def solve(*args, board=None):
    files = [] if board is None else ["-"]
    return CliRunner().invoke(main, ["solve", *files, *args], input=board and str(board), catch_exceptions=False)


def record(*args, board=None):
    return json.loads(solve(*args, "--json", board=board).stdout)


def giving_up(*_args, **_options):
    raise em.TooHard("the memory budget was reached")


@pytest.mark.parametrize("density", [None, "0.2"])
@settings(max_examples=60)
@given(board=small_boards(possible=True))
def test_json_matches_brute_force(board, density):
    board = em.Board(board.rows) if density else board
    text = json.dumps({"board": board.rows, "total_mines": board.total_mines})
    got = record("--exact", "--trust-flags", *(["--density", density] if density else []), board=text)
    fitting, ratio = layouts(board), Fraction(1, 4 if density else 1)
    whole = sum(ratio ** len(mines) for mines in fitting)
    chances = {cell: sum(ratio ** len(m) for m in fitting if cell in m) / whole for cell in cells(board, "?")}

    def grid(kind):
        rows = range(board.height)
        return [[kind(chances[r, c]) if (r, c) in chances else None for c in range(board.width)] for r in rows]

    assert (got["layouts"], got["density"]) == (str(len(fitting)), density and "1/5")
    assert (got["fractions"], got["probabilities"]) == (grid(str), grid(float))
    assert got["safest"] == [list(cell) for cell, chance in chances.items() if chance == min(chances.values())]
    totals = {len(mines) + len(cells(board, "F")) for mines in layouts(board, use_total=False)}
    assert [total for first, last in got["allowed_totals"] for total in range(first, last + 1)] == sorted(totals)


def test_only_what_was_asked_for_is_given():
    assert "layouts" not in record(board=GUESS)
    assert "fractions" not in record("--probabilities", board=GUESS)


def test_runs():
    assert answering.runs({9, 1, 2, 3, 5, 8}) == [(1, 3), (5, 5), (8, 9)]


def test_a_huge_count_is_whole_in_json_and_short_for_people():
    board = em.Board(["?" * 150] * 150, 9000)
    assert Decimal(record("--probabilities", board=board)["layouts"]) == comb(22500, 9000) > 10**4300
    assert f"about {Decimal(comb(22500, 9000)):.2e} layouts" in solve("--probabilities", board=board).stdout


def test_a_huge_fraction_is_whole_in_json_and_short_for_people():
    args = "--exact", "--density", f"1/{10**50}"
    assert record(*args, board="??\n??")["fractions"][0][0] == f"1/{10**50}"
    assert "Exactly 1/100000...000 (51 digits) (<0.1%)" in solve(*args, board="??\n??").stdout


@settings(max_examples=80)
@given(board=small_boards(possible=True))
def test_piped_output_reads_back_as_the_same_board(board):
    text = json.dumps({"board": board.rows, "total_mines": board.total_mines})
    with_odds, without = (solve(*args, board=text).stdout for args in (["--exact"], []))
    assert with_odds.count("# chance:") == board.height
    first, second = (record("--no-header", board=text) for text in (with_odds, without))
    assert first | {"notes": None} == second | {"notes": None}  # the notes count the comments


@pytest.mark.parametrize(
    ("chance", "places", "text"),
    [
        (0.0, 0, "0%"),
        (1.0, 1, "100%"),
        (5e-324, 0, "<1%"),
        (0.005, 0, "<1%"),
        (0.995, 0, ">99%"),
        (1 - 2**-53, 2, ">99.99%"),
        (0.0004, 1, "<0.1%"),
        (2 / 3, 0, "67%"),
    ],
)
def test_rounding_never_makes_a_guess_look_certain(chance, places, text):
    assert percent(chance, places) == text


@pytest.mark.parametrize(
    ("args", "model"),
    [
        (["--probabilities"], "a total of 2; 12 layouts"),
        (["--probabilities", "--no-total"], "no total; 48 layouts"),
        (["--density", "0.1", "--no-total"], "density 1/10"),
    ],
)
def test_the_model_is_named(args, model):
    assert f"Model: {model}" in solve(*args, board=GUESS).stdout


def test_guesses_are_offered_only_when_nothing_is_safe():
    assert "risk of 25.0%: (0, 2), (0, 3), (1, 2) and (1, 3)." in solve("--exact", board=GUESS).stdout
    for board in "mines: 1\n1??\n???", "mines: 1\n1?S\n??S", "?1\n11", "00\n00":
        assert "Safest" not in solve("--probabilities", board=board).stdout


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["--density", "0"], "--density"),
        (["--density", "1"], "--density"),
        (["--density", "nan"], "--density"),
        (["--density", "1/0"], "--density"),
        (["--density", "0.2"], "--no-total"),
        (["--exact", "--level", "clues"], "level clues"),
    ],
)
def test_a_senseless_question_is_refused(args, cause):
    done = solve(*args, board=GUESS)
    assert (done.exit_code, done.stdout) == (2, "")
    assert cause in done.stderr


def test_a_total_in_one_file_does_not_cost_the_others_their_answer():
    done = solve("open-sea.txt", "one-one.txt", "impossible.txt", "--density", "1/5", "--json")
    assert [json.loads(line)["status"] for line in done.stdout.splitlines()] == ["error", "solved", "contradiction"]


def test_forced_cells_survive_when_counting_stops(monkeypatch):
    monkeypatch.setattr(odds, "count_board", giving_up)
    got = record("open-sea.txt", "--probabilities")
    assert (got["status"], got["safe"], got["unresolved"]) == ("incomplete", [[0, 2], [1, 2]], 0)
    assert "probabilities" not in got
    done = solve("open-sea.txt", "--probabilities")
    assert done.exit_code == 3
    assert "counting stopped: the memory budget was reached; solving finished with 2 safe" in done.stderr


def test_probabilities_survive_without_the_allowed_totals(monkeypatch):
    monkeypatch.setattr(odds, "allowed_totals", giving_up)
    got = record("--probabilities", board=GUESS)
    assert (got["status"], got["layouts"], got["allowed_totals"]) == ("solved", "12", None)
    assert "memory budget" in got["notes"][-1]


def test_probabilities_survive_when_the_fractions_are_too_long(monkeypatch):
    monkeypatch.setattr(answering, "MAX_FRACTION_TEXT", 10)
    got = record("--exact", board=GUESS)
    assert (got["status"], got["probabilities"][0][2], "fractions" in got) == ("incomplete", 0.25, False)


def test_solving_and_counting_share_one_time_limit(monkeypatch):
    clock, count_board = [0], odds.count_board

    def slow_solve(*args):
        result = solve_on(*args)
        clock[0] += 7
        return result

    def slow_count(*args):
        clock[0] += 4
        return count_board(*args)

    monkeypatch.setattr("exactmines.core.limits.monotonic", lambda: clock[0])
    monkeypatch.setattr(answering, "solve_on", slow_solve)
    monkeypatch.setattr(odds, "count_board", slow_count)
    got = record("--probabilities", "--timeout", "10", board=GUESS)
    assert got["message"] == "counting stopped: the time limit of 10 s was reached"


@pytest.mark.parametrize("width", [30, 80, 600])
def test_the_rulers_of_a_heat_map_give_the_coordinates(width):
    rows = ["?" * 130, "?" * 111 + "1" + "?" * 18, "?" * 130]
    console = Console(file=io.StringIO(), width=width, color_system=None)
    console.print(ShadedView(risk_shading(em.probabilities(em.Board(rows), density="0.999"))))
    *bands, _legend = (band.splitlines() for band in console.file.getvalue().split("\n\n"))
    drawn = {
        (r, int(col)): text
        for ruler, *lines in bands
        for r, line in enumerate(lines)
        for col, text in zip(ruler.split(), line.split()[1:], strict=True)
    }
    near = {(r, c): "*12%" for r in range(3) for c in (110, 111, 112)} | {(1, 111): "1"}
    assert drawn == {(r, c): ">99%" for r in range(3) for c in range(130)} | near


def test_colour_only_adds_to_the_heat_map():
    command = "exactmines solve expert.txt wrong-flag.txt --probabilities --ignore-flags"
    coloured, plain = on_terminal(command), on_terminal(command, NO_COLOR="1")
    assert "\x1b[" in coloured
    assert re.sub(r"\x1b\[[\d;]*m", "", coloured) == plain
    assert "[S]" in plain


def test_solving_alone_does_not_load_the_counter():
    script = (
        "import sys; from exactmines_cli.main import main\n"
        "try: main(['solve', 'expert.txt', '--json'])\n"
        "finally: print(*sys.modules, file=sys.stderr)"
    )
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stderr.split()
    assert not {"exactmines.analysis.odds", "exactmines.render.svg", "fractions"} & set(loaded)
