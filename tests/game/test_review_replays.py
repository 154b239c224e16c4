"""Binary replays, the figures that players compare, and many games at once. The replays are made up here."""

import json
from fractions import Fraction
from math import log10
from pathlib import Path
from random import Random

import pytest
from support.browsing import PHONE, browser, in_both_browsers, visit  # noqa: F401
from support.running import run_command
from support.systems import posix

import exactmines as em
from exactmines.claims.coordinates import Coordinates
from exactmines.formats import parse_layout
from exactmines.formats.tools.binary_replays import _presses_and_releases
from exactmines.game import random_layout
from exactmines.game.review.page import review_page
from exactmines.game.review.recordings import from_log, from_replay
from exactmines.game.review.reviewing import review

ms_toollib = pytest.importorskip("ms_toollib")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def recorded(seed, *, wins=True):
    """A layout, and an EVF of a lucky player who clicks, flags and chords at random."""
    layout, random = random_layout(width=8, height=6, mines=7, seed=seed), Random(seed)
    cells = [(row, col) for row in range(6) for col in range(8)]

    def clue(row, col):
        return -1 if (row, col) in layout.mines else sum(abs(r - row) < 2 > abs(c - col) for r, c in layout.mines)

    video = ms_toollib.BaseVideo([[clue(row, col) for col in range(8)] for row in range(6)], 16)

    def press(kinds, cell):
        for kind in kinds.split():
            if video.game_board_state not in (3, 4):  # won, lost
                video.step(kind, (16 * cell[0] + 8, 16 * cell[1] + 8))

    press("lc lr", random.choice([cell for cell in cells if cell not in layout.mines]))
    while video.game_board_state not in (3, 4):
        cell = random.choice(cells)
        if cell in layout.mines:
            press("rc rr" if wins else "lc lr", cell)
        else:
            press(random.choice(["lc lr", "lc rc lr rr", "mc mr"]), cell)
    video.generate_evf_v4_raw_data()
    return layout, bytes(video.raw_data)


@pytest.mark.parametrize("seed", range(6))
def test_the_figures_are_those_of_ms_toollib(seed):
    layout, data = recorded(seed, wins=seed > 1)
    peer = ms_toollib.EvfVideo(raw_data=data)
    peer.parse()
    peer.analyse()
    peer.analyse_for_features(["pluck"])
    peer.current_time = 1e9
    found = review(from_replay(data))
    assert (found.layout.mines, found.outcome) == (layout.mines, "won" if seed > 1 else "lost")
    assert (*found.scores[:3], found.scores.efficiency) == (peer.bbbv, peer.bbbv_solved, peer.cl, peer.ioe)
    assert seed <= 1 or -log10(found.luck) == pytest.approx(peer.pluck)


def test_luck_takes_a_chord_whole_and_leaves_out_the_guess_that_lost():
    text = "Width: 4\nBoard:\n*000\n0000\n000*\nEvents:\n1.5 lr 2 2\n2.0 rc 1 1\n2.1 rr 1 1\n"
    chorded = review(from_replay(f"{text}4.25 mr 2 2\n".encode()))
    assert (chorded.luck, chorded.scores.clicks, chorded.scores.seconds) == (Fraction(1, 8), 3, 2.75)
    assert review(from_replay(f"{text}3 lr 2 1\n4 rc 1 1\n4 rr 1 1\n5 lr 1 1\n".encode())).luck == Fraction(7, 8)


def test_other_ways_to_record_a_button():
    names = ["pf", "l", "mv", "l", "rc", "cc", "r", "l", "cc"]
    kinds = [event.kind for event in _presses_and_releases((name, (0, 0), 0) for name in names)]
    assert " ".join(kinds) == "rc rr lc lr rc lc rr lr lc rc"


def test_a_replay_is_a_layout_with_its_first_click():
    layout, data = recorded(3)
    read = parse_layout(data)
    assert (read.mines, read.start) == (layout.mines, review(from_replay(data)).moves[0].step.cell)
    with pytest.raises(em.BoardError, match="this is a layout"):
        em.Board.parse(data)


@posix
def test_a_log_may_come_from_a_pipe_that_has_a_name():
    Path("field.txt").write_text("*...\n....\n...*\n")
    said = run_command("review", "field.txt", "/dev/stdin", "--json", typed="open 0 3\nopen 0 0\n")
    assert json.loads(said.stdout)["outcome"] == "lost"


def test_a_damaged_replay_writes_nothing_in_the_users_folder():
    Path("cut.evf").write_bytes(recorded(2)[1][:40])
    Path("crash.log").write_text("my own")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert "damaged" in run_command("review", "cut.evf").stderr
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_many_games_add_up_and_a_damaged_one_is_refused_alone():
    Path("games/old").mkdir(parents=True)
    Path("games/notes.txt").write_text("my best games")
    Path("games/won").write_bytes(recorded(2)[1])
    Path("games/cut.evf").write_bytes(recorded(2)[1][:40])
    Path("games/empty.avf").write_bytes(b"")
    Path("games/old/lost.txt").write_text("Width: 4\nBoard:\n*000\n0000\n000*\nEvents:\n0.0 lr 4 1\n1.0 lr 1 1\n")
    said = run_command("review", "games", "--json")
    *games, table = map(json.loads, said.stdout.splitlines())
    assert [game.get("outcome", game["status"]) for game in games] == ["error", "error", "lost", "won"]
    assert (said.returncode, "damaged" in games[0]["message"], "panic" in said.stderr) == (2, True, False)
    assert "passed over 1 file" in said.stderr
    assert [table[key] for key in ("games", "won", "lost", "needless_losses")] == [2, 1, 1, 1]
    assert sum(table["missed"].values()) == table["needless_guesses"] > 1

    twice = run_command("review", "games/old/lost.txt", "games/old/../old/lost.txt")
    rows = [" ".join(line.split()) for line in twice.stdout.splitlines()]
    assert {"lost by a needless guess 2", "risk beyond the least, in mines a game 0.50"} <= set(rows)


@in_both_browsers
def test_the_page_leads_to_wrong_flags_and_to_a_missed_cell_off_the_screen(visit, tmp_path):  # noqa: F811
    layout = parse_layout(f"...*{'.' * 55}*\n")
    found = review(from_log(layout, b"open 0 1\nflag 0 30\nflag 0 3\nopen 0 58\nopen 0 59\n", Coordinates()))
    Path("game.html").write_text(review_page(found, "wide"), "utf-8")
    page = visit((tmp_path / "game.html").as_uri(), device=PHONE)
    page.click("#next-wrong-flag")
    assert "flags (0, 30): a wrong flag" in page.inner_text("#words")
    page.keyboard.press("End")
    drawn = [page.locator(f"#board polyline.{sign}").last.get_attribute("points") for sign in ("misplaced", "bF")]
    assert drawn == ["30,0 30,0", "3,0 3,0"]
    page.click("#back")
    assert page.inner_text("#look") == "Show the missed cell"
    page.click("#look")
    assert page.inner_text("#look") == "Show the move"
