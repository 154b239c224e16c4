"""The pictures of `solve --svg` and of notebooks."""

import base64
import zlib
from itertools import pairwise
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner
from support.running import BOARDS, ROOT

import exactmines as em
from exactmines.analysis.solve.question import SolveAnswer
from exactmines.analysis.solve.report import answer_svg
from exactmines.render.drawing import STANDALONE, close_up, ground, picture
from exactmines.render.shading import channels, heat, ink
from exactmines.render.svg import board_svg, result_svg
from exactmines_cli.main import main

SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def solve(*args):
    return CliRunner().invoke(main, ["solve", *map(str, args)], catch_exceptions=False)


def tiles(svg):
    """Each cell's tooltip, with its label and colour."""
    groups = ElementTree.fromstring(svg).iterfind(f".//{SVG}g[{SVG}title]")
    return {g.findtext(f"{SVG}title"): (g.findtext(f"{SVG}text"), g.find(f"{SVG}path").get("fill")) for g in groups}


def stamped_text(svg):
    """The clues, by where they stand."""
    groups = ElementTree.fromstring(svg).iter(f"{SVG}g")
    return {g.get("transform"): g[0].text for g in groups if len(g) == 1 and g[0].get("fill") == "#333"}


def words(svg):
    return " ".join(text.text for text in ElementTree.fromstring(svg).iter(f"{SVG}text"))


def luminance(colour, weights=(0.2126, 0.7152, 0.0722)):
    linear = (v / 255 / 12.92 if v <= 10 else ((v / 255 + 0.055) / 1.055) ** 2.4 for v in channels(colour))
    return sum(weight * value for weight, value in zip(weights, linear))


def test_each_cell_has_its_label_colour_and_tooltip():
    svg = em.probabilities(em.Board(["1???", "????"], 2))._repr_svg_()
    drawn = tiles(svg)
    assert len(drawn) == 8
    assert "(0, 0): clue 1" in drawn
    assert stamped_text(svg) == {"translate(0 0)scale(.05)": "1"}
    assert drawn["(1, 0): 33.33% chance of a mine"] == ("33%", heat(33))
    assert drawn["(0, 3): 25.00% chance of a mine"] == ("25%", heat(25))
    assert all(part in words(svg) for part in ("chance of a mine", "100%", "safest guess", "12 layouts"))


@pytest.mark.parametrize(("density", "text"), [("0.00001", "<1%"), ("0.99999", ">99%")])
def test_a_nearly_certain_cell_is_not_drawn_as_forced(density, text):
    [(tip, (label, _))] = tiles(em.probabilities(em.Board(["?"]), density=density)._repr_svg_()).items()
    assert label == text
    assert text[0] in tip


@pytest.mark.parametrize(
    ("args", "code", "tip", "legend"),
    [
        (["endgame.txt"], 0, "(1, 7): mine", "4 safe, 2 mines"),
        (["endgame.txt", "--probabilities"], 0, "(0, 7): safe", "1 layout fits"),
        (["fifty-fifty.txt"], 0, "(0, 0): undecided", "2 undecided"),
        (["wrong-flag.txt", "--exact", "--trust-flags"], 1, "(0, 2): flag", "part of the contradiction"),
        (["wrong-flag.txt"], 0, "(0, 2): safe", "wrong or unproven flag"),
        (["expert.txt", "--exact", "--timeout", "0"], 3, "(15, 29): undecided or unresolved", "incomplete"),
    ],
)
def test_every_answer_with_a_board_is_drawn(args, code, tip, legend, tmp_path):
    done = solve(BOARDS / args[0], *args[1:], "--svg", "out.svg")
    assert (done.exit_code, done.stdout) == (code, solve(BOARDS / args[0], *args[1:]).stdout)
    svg = (tmp_path / "out.svg").read_text()
    assert tip in tiles(svg)
    assert legend in words(svg)


def test_a_board_shows_no_answer_and_a_result_does():
    board = em.Board(["???", "121"], 2)
    assert {"(0, 0): hidden", "(0, 1): hidden", "(1, 1): clue 2"} <= tiles(board_svg(board)).keys()
    assert "Mines in all: 2." in words(board_svg(board))
    assert {"(0, 0): mine", "(0, 1): safe", "(0, 2): mine"} <= tiles(result_svg(em.solve(board))).keys()


def test_an_unresolved_cell_is_not_drawn_as_undecided():
    svg = result_svg(em.Result(em.Board(["?"]), set(), set(), set(), {(0, 0)}))
    assert list(tiles(svg)) == ["(0, 0): undecided or unresolved"]


def test_a_huge_board_or_result_leaves_a_notebook_to_its_text():
    board = em.Board(["?" * 101] * 100)
    assert board_svg(board) is None
    assert result_svg(em.solve(board)) is None


def test_a_standalone_close_up_needs_nothing_from_its_page():
    board = em.Board(["??????", "????12"])
    base = ground(board, close_up(board, (1, 5), [], margin=1), STANDALONE)
    svg = picture(base, {"focus": [(0, 5), (0, 0)]}, "<a move>").svg
    assert stamped_text(svg) == {"translate(4 1)scale(.05)": "1", "translate(5 1)scale(.05)": "2"}
    assert "translate(5 0)" in svg
    assert "translate(0 0)" not in svg
    assert not any({"id", "class", "href"} & set(element.keys()) for element in ElementTree.fromstring(svg).iter())


def test_a_message_stays_text():
    svg = answer_svg(SolveAnswer(board=em.Board(["?"])).stopped_by(em.TooHard("<script>&\x00")))
    assert "<script>&\\x00" in words(svg)


@pytest.mark.parametrize(("height", "width"), [(150, 200), (1, 20_000), (20_000, 1)])
def test_a_large_board_gets_one_pixel_a_cell(height, width):
    rows = ["?" * width] * (height - 1) + ["?" * (width - 1) + "F"]
    svg = em.probabilities(em.Board(rows), density="0.3")._repr_svg_()
    assert len(svg) < 20_000
    png = base64.b64decode(ElementTree.fromstring(svg).find(f".//{SVG}image").get("href").split(",")[1])
    pixels = zlib.decompress(png[png.index(b"IDAT") + 4 : -16])
    expected = (b"\0" + channels(heat(30)) * width) * height
    assert pixels[:-3] == expected[:-3]
    assert pixels[-3:] != expected[-3:]


@pytest.mark.parametrize("weights", [(1, 0, 0), (0, 1, 0), (0.2126, 0.7152, 0.0722)])
def test_the_scale_darkens_all_the_way_in_red_green_and_grey(weights):
    steps = [luminance(heat(percent), weights) for percent in range(0, 101, 25)]
    assert all(lighter > darker for lighter, darker in pairwise(steps))


def test_every_label_has_enough_contrast():
    for colour in map(heat, range(101)):
        dark, light = sorted([luminance(colour), luminance(ink(colour))])
        assert (light + 0.05) / (dark + 0.05) >= 4.5


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["a.txt", "b.txt", "--svg", "out.svg"], "one board"),
        (["--svg", "a.txt", "b.txt"], "overwrite"),
        (["c.svg", "--svg", "c.svg"], "overwrite"),
        (["a.txt", "--svg", "absent/out.svg"], "no folder"),
        (["a.txt", "--svg", "."], "name of a file"),
        (["a.txt", "--svg", "-"], "name of a file"),
        (["absent.txt", "--svg", "out.svg"], "cannot read"),
    ],
)
def test_a_slip_costs_no_file(args, cause, tmp_path):
    before = dict.fromkeys(["a.txt", "b.txt", "c.svg"], "??\n11\n")
    for name, text in before.items():
        (tmp_path / name).write_text(text)
    done = solve(*args)
    assert done.exit_code == 2
    assert cause in done.stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == before


def test_the_picture_in_the_manual_is_what_the_command_draws(tmp_path):
    solve(BOARDS / "expert.txt", "--probabilities", "--svg", "out.svg")
    assert (tmp_path / "out.svg").read_text() == (ROOT / "docs" / "img" / "expert.svg").read_text()
