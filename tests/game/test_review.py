"""`exactmines review`: verdicts against brute force, each kind of recording, and the page."""

import json
from fractions import Fraction
from itertools import combinations, product
from random import Random

import pytest
from click.testing import CliRunner
from support.browsing import PHONE, browser, in_both_browsers, visit  # noqa: F401

from exactmines.claims.coordinates import Coordinates
from exactmines.core.board import neighbours
from exactmines.core.errors import BoardError, TooHard
from exactmines.formats import parse_layout
from exactmines.game import play, random_layout
from exactmines.game.review.page import review_page
from exactmines.game.review.recordings import Recording, from_log, from_replay
from exactmines.game.review.replaying import RecordedStep
from exactmines.game.review.report import answer
from exactmines.game.review.reviewing import review
from exactmines_cli.main import main

ROWS = ["*...", "....", "...*"]
FIELD = "\n".join(ROWS) + "\n"


def rawvf(events, header=""):
    """`events` are such as `lc11`: a kind, then the row and the column from 0."""
    lines = "".join(f"0.10 {e[:2]} {int(e[3]) + 1} {int(e[2]) + 1}\n" for e in events.split())
    return f"RawVF_Version: Rev6\n{header}Board:\n{FIELD.replace('.', '0')}Events:\n{lines}".encode()


def tatham(*moves):
    records = [("SAVEFILE", "Simon Tatham's Portable Puzzle Collection"), ("GAME", "Mines"), ("PARAMS", "4x3n2")]
    records += [("DESC", "1,1,u801"), ("STATEPOS", str(len(moves) + 1))]
    records += [move if isinstance(move, tuple) else ("MOVE", move) for move in moves]
    return "".join(f"{key:8}:{len(value)}:{value}\n" for key, value in records).encode()


def steps_of(found):
    return " ".join(f"{move.step.action}{move.step.cell[0]}{move.step.cell[1]}" for move in found.moves)


@pytest.fixture
def command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(log, *options):
        (tmp_path / "field.txt").write_text(FIELD)
        (tmp_path / "moves.txt").write_text(log)
        return CliRunner().invoke(main, ["review", "field.txt", "moves.txt", *options])

    return run


@pytest.mark.parametrize("seed", range(40))
def test_verdicts_and_risks_agree_with_brute_force(seed):
    random, cells = Random(seed), list(product(range(4), range(4)))
    layout = random_layout(width=4, height=4, mines=3, seed=seed)
    order = sorted(cells, key=lambda cell: random.random() + 0.6 * (cell in layout.mines))

    def steps(replay):
        for cell in order:
            yield RecordedStep("flag" if random.random() < 0.2 else "open", cell)
            if replay.clue(cell) is not None and random.random() < 0.2:
                yield RecordedStep("chord", cell)

    def shows(mines, cell):
        return None if cell in mines else len(set(neighbours(cell, 4, 4)) & set(mines))

    fitting, opened = list(combinations(cells, 3)), set()
    for move in review(Recording(layout, steps)).moves:
        risks = {c: Fraction(sum(c in mines for mines in fitting), len(fitting)) for c in cells if c not in opened}
        for finding in move.findings if opened and move.step.action != "flag" else ():
            guess = "needless guess" if 0 in risks.values() else "forced guess"
            assert (finding.verdict, finding.risk) == (
                (guess, risks[finding.cell]) if risks[finding.cell] else ("proved", None)
            )
            assert finding.fatal == (finding.cell in layout.mines)
            if finding.verdict == "needless guess":
                assert risks[finding.missed] == 0
                assert (finding.reason.cell, finding.reason.verdict) == (finding.missed, "safe")
        opened.update(move.shown)
        fitting = [mines for mines in fitting if all(shows(mines, c) == shows(layout.mines, c) for c in move.shown)]


@pytest.mark.parametrize(
    ("header", "events", "steps"),
    [
        ("", "lr11", "open11"),
        ("", "lc00 lr11 lc11 lr99", "open11"),
        ("", "rc00 rr01 lc00 lr00 rc00 rr00", "flag00 unflag00"),
        ("", "lr11 rc00 lc11 lr11 rr11", "open11 flag00 chord11"),
        ("", "lr11 rc00 rr00 lc11 rc11 rr11 lr23", "open11 flag00 chord11"),
        ("", "lr11 rc00 rr00 mc11 mr11", "open11 flag00 chord11"),
        ("", "lr11 rc00 rr00 sc11 lr11", "open11 flag00 chord11"),
        ("", "lr11 mc11 mr11 lc00 rc00 lr00 rr00", "open11"),
        ("", "lr11 rc00 rr00 lc11 lr11", "open11 flag00"),
        ("SuperClick: On\n", "lr11 rc00 rr00 lc11 lr11", "open11 flag00 chord11"),
        ("Marks: Off\n", "rc00 rr00 " * 3, "flag00 unflag00 flag00"),
        ("Marks: On\n", "rc00 rr00 " * 3, "flag00 unflag00"),
        ("", "mt00 " + "rc00 rr00 " * 3, "flag00 unflag00"),
        ("Marks: On\n", "mt00 " + "rc00 rr00 " * 3, "flag00 unflag00 flag00"),
        ("QuestionMarks: on\n", "rc11 rr11 rc11 rr11 lc11 lr11", "flag11 unflag11 open11"),
    ],
)
def test_presses_and_releases_become_moves(header, events, steps):
    assert steps_of(review(from_replay(rawvf(events, header)))) == steps


def test_a_chord_on_a_wrong_flag_is_judged_before_any_of_it_opens():
    found = review(from_replay(rawvf("lr11 rc01 rr01 mr11")))
    assert found.outcome == "lost"
    assert found.verdicts["wrong flag"] == 1
    assert "at 1 move " in answer(found)
    assert [(f.verdict, f.risk) for f in found.moves[-1].findings] == [("forced guess", Fraction(1, 8))] * 7


def test_a_zero_leaves_a_flag_in_a_replay_alone():
    assert review(from_replay(rawvf("rc02 rr02 lr03"))).board[0, 2] == "?"


def test_a_release_off_the_board_opens_nothing_whatever_cell_it_names():
    for pixels in "8 -2", "-1 8", "64 8", "8 48":
        assert steps_of(review(from_replay(rawvf("lr11") + f"0.2 lr 1 1 ({pixels})\n".encode()))) == "open11"


@pytest.mark.parametrize(("old", "new"), [(b"RawVF_Version: Rev6", b"Width: 4"), (b"Board:", b"RAW_Time: 1.0  ")])
def test_a_replay_needs_no_version_and_no_heading_for_its_board(old, new):
    for line_end in b"\n", b"\r\n", b"\r":
        text = rawvf("lr11 lr00").replace(old, new).replace(b"\n", line_end)
        assert steps_of(review(from_replay(text))) == "open11 open00"


def test_a_replay_that_ends_otherwise_than_its_clicks_do_gets_no_verdicts():
    with pytest.raises(BoardError, match="says that the game was won, but its clicks leave it unfinished"):
        review(from_replay(rawvf("lr11", "Status: won\n")))
    going_on = from_replay(rawvf("lr11 lr00" + " lc22 lr22" * 3))
    assert "go on after the end" in review(going_on).notes[0]
    going_on.mouse.recorded = going_on.mouse.recorded._replace(ends_with_game=True)
    with pytest.raises(BoardError, match="go on after they have lost the game"):
        review(going_on)
    assert not review(from_replay(rawvf("lr11 lr00", "Status: loss\n"))).notes


def test_tathams_saved_game():
    assert (
        steps_of(review(from_replay(tatham("F1,0", "F1,0", "F0,0", "C1,1")))) == "open11 flag01 unflag01 flag00 chord11"
    )
    found = review(from_replay(tatham("O0,0", ("RESTART", "1,1,u801"), "O1,0", ("SOLVE", "S"))))
    assert (steps_of(found), found.outcome, len(found.notes)) == ("open11 open01", "stopped", 2)


def test_the_first_line_answers_the_question(command):
    assert command("open 1 1\nopen 0 0\n").stdout.startswith(
        "Yes, you had to guess: at 1 move no cell was provably safe.\nLost"
    )
    assert command("open 1 1\nhint 0 1\n").stdout.startswith("You made no guess, but took 1 hint")
    assert command("open 0 3\n").stdout.startswith("No, you have not had to guess so far")


@pytest.mark.parametrize("typed", ["open 00", "open 0", "oops"])
def test_no_line_is_dropped_in_silence(command, typed):
    assert f"line 2: {typed}" in command(f"open 0 3\n{typed}\n").stderr
    assert command("open 0 3\n").stderr == ""


def test_coordinates_and_lines_that_are_not_understood(command):
    result = command("open 2 2\nwibble 3 1 wobble\nopen 2 1\nopen 9 9\n", "--coords", "x,y", "--base", "1", "--json")
    [cell] = json.loads(result.stdout)["moves"][1]["cells"]
    verdict = {"cell": [0, 1], "verdict": "forced guess", "fatal": False, "risk": 0.125, "exact_risk": "1/8"}
    assert cell.items() >= verdict.items()
    assert "Line 2 was not understood" in result.stderr
    assert "line 4, since (8, 8) is off the board" in result.stderr


def test_a_missed_cell_gets_its_steps(command, visit, tmp_path):  # noqa: F811
    log = "open 0 3\nopen 0 0\n"
    [cell] = json.loads(command(log, "--json").stdout)["moves"][1]["cells"]
    texts = [step["text"] for step in cell["steps"]]
    assert cell["missed"] in cell["steps"][-1]["safe"]
    assert cell["reason"].startswith("(2, 0) is safe. The ")
    numbered = "".join(f"  {number}. {text}\n" for number, text in enumerate(texts, 1))
    assert f"(2, 0) was provably safe.\n{numbered}" in command(log, "--html", "game.html").stdout
    page = visit((tmp_path / "game.html").as_uri())
    assert [" ".join(text.split()) for text in page.locator("#steps li").all_inner_texts()] == texts
    page.click("#back")
    assert not page.locator("#steps li").count()


def test_past_the_limit_on_steps_a_missed_cell_gets_the_paragraph(command, monkeypatch):
    monkeypatch.setattr("exactmines.analysis.explain.steps.MOST_STEPS", 0)
    reason = command("open 0 3\nopen 0 0\n").stdout.splitlines()[-1]
    assert reason.startswith("  (2, 0) is safe. The ")
    assert "No steps are shown" in reason


def test_a_risk_that_was_too_hard_is_said(command, monkeypatch):
    def too_hard(board, timeout):
        raise TooHard("the time limit was reached")

    monkeypatch.setattr("exactmines.analysis.odds.probabilities", too_hard)
    result = command("open 1 1\nopen 0 1\n")
    assert result.exit_code == 3
    assert "a forced guess, whose risk was not counted" in result.stdout


def test_the_page_replaces_no_other_file(command, tmp_path):
    assert command("open 1 1\n", "--html", "field.txt").exit_code == 2
    assert (tmp_path / "field.txt").read_text() == FIELD


def test_the_page_of_a_large_game_is_small():
    layout = random_layout(width=50, height=50, mines=350, seed=1)
    log = "\n".join(map(str, play(layout).moves)).encode()
    found = review(from_log(layout, log, Coordinates()))
    assert found.outcome == "won"
    assert len(review_page(found, "large")) < 200_000


@in_both_browsers
def test_the_page_steps_through_the_game(visit, tmp_path):  # noqa: F811
    markup = "</script><img src=x>"
    recording = from_log(parse_layout(FIELD), b"open 1 1\nflag 2 3\nopen 0 0\n", Coordinates())
    (tmp_path / "game.html").write_text(review_page(review(recording._replace(notes=[markup])), markup), "utf-8")
    page = visit((tmp_path / "game.html").as_uri(), device=PHONE)
    assert page.inner_text("#notes") == markup
    assert "risk of 1/8" in page.inner_text("#words")
    assert page.locator("polyline.bF").first.get_attribute("points") == "3,2 3,2"
    page.keyboard.press("Home")
    assert "the first click" in page.inner_text("#words")
    page.keyboard.press("n")
    page.click("#forward")
    assert page.inner_text("#place") == "The end"
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["viewport"]["width"]
