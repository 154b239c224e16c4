"""The readers, rule by rule."""

import io
import itertools
import json
import random
import re
from itertools import product
from pathlib import Path

import pytest

from exactmines import Board, BoardError, Layout, read
from exactmines.core.board import neighbours
from exactmines.core.errors import Choice, UsageError, choices_of, worded
from exactmines.formats import (
    IsLayout,
    ReadOptions,
    TooLarge,
    decode,
    load_bytes,
    parse_layout,
    read_board,
    read_boards,
    read_layout,
    read_stream,
)
from exactmines.formats.grid import Grid
from exactmines.formats.symbols.rules import GridRules

FILES = Path(__file__).parents[1] / "support" / "files"
EXPECTED = json.loads((FILES / "expected.json").read_text(encoding="utf-8"))
ROWS = ["001???", "002???", "112F??", "??????"]
GRID = "\n".join(ROWS) + "\n"
SPACED = "".join(" ".join(row) + "\n" for row in ROWS)
CSV = SPACED.replace(" ", ",")
DOT_BOARD = "# MINESWEEPER-BOARD v0.1\nauthor: a: b\nrows: 2\ncolumns: 3\nmines: 2\n"


def rows_of(text, **options):
    return "/".join(Board.parse(text, **options).rows)


def labelled(lines, form):
    return "".join(form.format(index, line) + "\n" for index, line in enumerate(lines.splitlines()))


@pytest.mark.parametrize("name", [name for name, want in EXPECTED.items() if "board" in want])
def test_sample_files_read(name):
    assert read(FILES / name) == Board(EXPECTED[name]["board"], EXPECTED[name]["total_mines"])


@pytest.mark.parametrize("name", [name for name, want in EXPECTED.items() if "message" in want])
def test_bad_sample_files_name_the_cause(name):
    with pytest.raises(BoardError) as caught:
        read(FILES / name)
    assert re.search(EXPECTED[name]["message"], worded(caught.value, Choice.as_flag), re.I)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_encodings(encoding):
    text = "Démineur à 2 €\n" + GRID
    assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_wide_encoding_needs_its_byte_order_mark(encoding):
    assert decode(("\ufeff" + GRID).encode(encoding)) == GRID
    with pytest.raises(BoardError, match="without a byte order mark: save it as UTF-8"):
        decode(GRID.encode(encoding))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_short_texts_are_never_taken_for_a_code_page(encoding):
    pieces = [*"1·•⬜■░🚩é李 \xa0\n", "1️⃣", "Zoë", "charset=cp1252 "]
    for text in map("".join, product(pieces, repeat=3)):
        assert decode(text.encode(encoding)) == text


def test_a_comment_in_another_code_page_does_no_harm():
    assert read_board(f"# 地雷、安全\n\n{GRID}".encode("shift-jis")).board == Board(ROWS)


@pytest.mark.parametrize("rows", ["1️⃣⬜🚩", "🟦,🟦\nF,1\n2,🟦", "🟦\n2\n🟦", "1,⚑", "1·"])
def test_emoji_rows_under_a_comment_in_a_code_page_are_refused(rows):
    with pytest.raises(BoardError, match="mixes encodings"):
        read_board(b"# \xe9t\xe9\n\n" + rows.encode())


@pytest.mark.parametrize(
    "above",
    [
        *["Board1", "Medium", "HW3", "Homework 3, board 2", "Minesweeper 12", "Puzzle 1234", "扫雷", "```"],
        *[
            "2024-03-01",
            "Exported 2024-03-01 12:00",
            "[Level 1]",
            "Title\n=====",
            "Title\n-----",
            "*********",
        ],
        *[
            "#",
            "# was: 001???",
            "#TODO!",
            "##########",
            "# mine 3",
            "# mines: 2,3 and 3,4",
            "# start: anywhere",
        ],
        *[
            "4 6",
            "6 4",
            "6x4",
            "6 x 4",
            "4\n6",
            "4,6",
            "rows: 4\ncols: 6",
            "mines: unknown",
            "Level two\n4 6",
        ],
        *["+------+", "======", "------", "┌──────┐", "Start with the corner", "Start: top left"],
    ],
)
@pytest.mark.parametrize("grid", [GRID, SPACED, CSV], ids=["packed", "spaced", "csv"])
def test_lines_above_the_grid(above, grid):
    assert Board.parse(f"{above}\n{grid}") == Board(ROWS)


@pytest.mark.parametrize(
    "text",
    [
        SPACED.replace(" ", "|"),
        SPACED.replace(" ", ", "),
        SPACED.replace(" ", "\xa0"),
        labelled(GRID, "|{1}|"),
        labelled(GRID, "│{1}│"),
        labelled(GRID, '"{1}",,'),
        labelled(GRID, "{1}\n------"),
        labelled(SPACED, "| {1} |"),
        labelled(SPACED, "\t{1}\t"),
        labelled(SPACED.replace(" ", '","'), '"{1}"'),
        labelled(SPACED.replace(" ", "\t"), "\t{1}\t\t"),
        "sep=;\n" + CSV.replace(",", ";"),
        ",,,,,,,\nMy board,,,,,,,\n" + labelled(CSV, ",{1},") + ",,,,,,,\n",
        "c1,c2,c3,c4,c5,c6\n" + CSV,
        "A,B,C,D,E,F\n" + CSV,
        ",0,1,2,3,4,5\n" + labelled(CSV, "{},{}"),
        "row,0,1,2,3,4,5\n" + labelled(CSV, "{},{}"),
        "  012345\n" + labelled(GRID, "{} {}"),
        " 012345\n" + labelled(GRID, "{}{}"),
        "  7 8 9 10 11 12\n" + labelled(SPACED, "2{} {}"),
        "   0 1 2 3 4 5\n   -----------\n" + labelled(SPACED, "{}: {}"),
        "    a b c d e f\n  +------------\n" + labelled(SPACED, "{} | {}"),
        "  0 1 2 3 4 5\n" + labelled(SPACED, "{0} {1} {0}") + "  0 1 2 3 4 5\n",
        "4 6\n  0 1 2 3 4 5\n" + labelled(SPACED, "{} {}"),
        "| |0|1|2|3|4|5|\n|-|-|-|-|-|-|-|\n" + labelled(SPACED.replace(" ", "|"), "|{}|{}|"),
        GRID.replace("F", "\x1b[31mF\x1b[0m"),
        GRID.replace("?", "h"),
        f"```json\n{json.dumps(ROWS)}\n```\n",
        f"// saved\n{json.dumps(ROWS)}",
        GRID.replace("?", "_"),
        GRID.replace("?", "#"),
        GRID.replace("\n", "\r\r\n"),
    ],
)
def test_ways_to_draw_a_grid(text):
    assert Board.parse(text) == Board(ROWS)


@pytest.mark.parametrize(
    "statement",
    [
        *[
            "Mines = 5",
            "mines,5",
            "BOMBS: 5",
            "# mines: 5",
            "mines 5",
            "5 mines",
            "Total mines: 5",
            "mines\t5",
        ],
        *[
            "mines left: 4",
            "4 mines left",
            "Remaining bombs = 4",
            "mine_count=5",
            '"mines","5"',
            "mines: 5 # all",
        ],
        *["mines: 5\nmines left: 4", "Beginner, 5 mines\nmines: 5", "Mines: 5."],
        *["There are 5 mines.", "**Mines:** 5", "- Mines: 5", "Flags: 1/5", "n = 5", "Time: 3  Mines: 5"],
    ],
)
def test_the_total_above_or_below(statement):
    assert Board.parse(f"{statement}\n{GRID}") == Board.parse(f"{GRID}{statement}") == Board(ROWS, 5)


@pytest.mark.parametrize(
    "statement",
    [
        "Expert, 99 mines",
        "mines: five",
        "# 3 mines",
        "Expert 30x16/99",
        "mines: 1,000",
        "mines: 2.5",
        "Mines:",
        "mines: 5\nmines left: 5",
    ],
)
def test_a_count_in_doubt_is_an_error_unless_overridden(statement):
    with pytest.raises(BoardError, match="no_total=True"):
        Board.parse(f"{statement}\n{GRID}")
    assert Board.parse(f"{statement}\n{GRID}", mines=7).total_mines == 7


@pytest.mark.parametrize(
    ("options", "total"), [({"mines": 999}, 999), ({"mines_left": 2}, 3), ({"no_total": True}, None)]
)
def test_options_override_the_total_and_say_so(options, total):
    reading = read_board("mines: 5\n" + GRID, ReadOptions(**options))
    assert reading.board.total_mines == total
    assert "mines: 5" in reading.notes[-1]


@pytest.mark.parametrize(
    ("text", "boards"),
    [
        ("##1 1#\n##1 1#\n##221#\n######", ["??101?/??101?/??221?/??????"]),
        ("# 1   1 #\n# 1   1 #", ["?101?/?101?"]),
        ("#1  \n11  \n    \n  11\n  1#", ["?100/1100/0000/0011/001?"]),
        ("  0 1 2 3\n0     1 #\n1     1 1\n2\n", ["001?/0011/0000"]),
        ("_ _ 1 #\n_ _ 1 #\n1 1 2 #\n# # # #", ["001?/001?/112?/????"]),
        ("1oO\nOo1", ["1??/??1"]),
        ("> 01??\n> 01??", ["01??/01??"]),
        ("Row 0: 1 ?\nRow 1: ? ?", ["1?/??"]),
        ("3 0 1 ?\n2 0 1 ?\n1 0 1 ?\n  a b c", ["01?/01?/01?"]),
        ("Case 1\n???\n121\nCase 2\n???\n111", ["???/121", "???/111"]),
        ("A\nmines: 2\n???\n121\n\nB\nmines: 1\n1?\n11", ["???/121", "1?/11"]),
        ("???\n121\n\n1?\n11", ["???/121", "1?/11"]),
        ("mines: 2\n???\n121\n\n000", ["???/121/000"]),
    ],
)
def test_what_the_rules_and_the_gaps_settle(text, boards):
    assert ["/".join(reading.board.rows) for reading in read_boards(text)] == boards


@pytest.mark.parametrize(
    "text",
    [
        "???\n111\n\n???\n111",
        "1?#\n###",
        "  1 # #\n  1 # #",
        "0 1 A ?\n0 1 B ?",
        "abcd\n01e1",
        "0 1 A ?\n0 1 ? ?",
        "A B C\n1 1 1\n? ? ?",
        "???  ???\n121  111",
        "0X0\n000",
        "Legend: * = hidden\n01**\n01**",
        "X = flag\n1X\n11",
        "3\n1 ? ?\n? ? ?\n? ? ?",
        "M=1\n1??",
        "Мины: 1\n1??",
        "mines: 2\nCase 1\n???\n121\nCase 2\n???\n111",
    ],
)
def test_every_choice_of_a_refusal_gives_a_board(text):
    with pytest.raises(BoardError) as caught:
        read_boards(text)
    assert choices_of(caught.value)
    for choice in choices_of(caught.value):
        options = {choice.option: choice.value}
        if options == {"header": False}:  # the letters are cells, and then want a role
            options["symbols"] = "hidden=A,B,C,D,E"
        assert read_boards(text, ReadOptions(**options))


@pytest.mark.parametrize("row", ["#N/A,1,?,?", "#REF!,1,?,?", "0,1,?,? which one", "Board:,0,1,?,?", "# 0,1,?,?"])
def test_a_row_with_words_is_never_left_out(row):
    for text in f"{row}\n0,1,?,?\n0,1,2,?", f"0,1,?,?\n{row}\n0,1,2,?", f"0,1,?,?\n0,1,2,?\n{row}":
        with pytest.raises(BoardError):
            read_boards(text)


@pytest.mark.parametrize("remark", ["  # my flag", " // mine?", "  <- which one"])
def test_a_marked_remark_is_cut_off_its_row(remark):
    reading = read_board(f"mines: 2\n111?\n????\n?12F{remark}")
    assert reading.board == Board(["111?", "????", "?12F"], 2)
    assert "skipped the remark after the row on line 4" in reading.notes


@pytest.mark.parametrize(
    "text",
    [
        *["Board: 2 3 2\n? ? ?\n? ? ?", "Board: 232\n???", "# 001???\n001???", "?12F # 3 mines\n????", "1#1 oops\n###"],
        *[
            "Mines: 3 ?12F\n????",
            "top: [2, -1, -1]\n\n[[1, 1, -1], [-1, -1, -1]]",
            "Board: 2 3 2\n[[-1, -1, -1]]",
            "abcd note\n1111",
            "    11  look\n1111##",
        ],
    ],
)
def test_a_line_that_holds_most_of_a_row_is_named(text):
    with pytest.raises(BoardError, match=r"line 1\b.*may be a row"):
        Board.parse(text, mines=3)


@pytest.mark.parametrize("rows", [["1", "?"], ["1?", "??"], ["1??", "???"], ["1 # #", "# # #"], ["1,.,.,.", ".,.,.,."]])
@pytest.mark.parametrize(
    "line",
    [
        *["Board 1", "Board 1 of 2", "mines: 10", "Beginner 9x9", "Level 1 - easy", "--- My game ---", "Is it safe?"],
        *["# answer: Wrong flags: (0, 2)", "# chance:  33%  33%", "// from the forum", "Saved 2024-03-01 12:00"],
    ],
)
def test_titles_beside_a_small_grid(line, rows):
    grid = "\n".join(rows)
    assert Board.parse(f"{line}\n{grid}").rows == Board.parse(f"{grid}\n{line}").rows == Board.parse(grid).rows


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("2??0\n??2?\nll??", "1=l"),
        ("0I?\n01?", "1=I"),
        ("O1?\n01?", "zero=O"),
        ("1@?\n1@?\n2?2", "hidden=@"),
        ("1abcd\nef2gh\nijklm", "hidden=a,b,c,d,e,g,i,j,k,l,f,m"),
        ("100\n000", "hidden=0"),
        ("01e\n01f", "hidden=e flag=f"),
        (".1*\n.11", "zero=. mine=*"),
    ],
)
def test_the_first_choice_for_symbols_in_doubt(text, first):
    with pytest.raises(BoardError) as caught:
        Board.parse(text)
    assert choices_of(caught.value)[0].value == first


@pytest.mark.parametrize(
    ("text", "is_mended"),
    [("200\n000", True), ("mines: 1\n000", True), ("30?\n000", True), ("40\n00", False), ("mines: 0\n01?", False)],
)
def test_a_contradiction_that_hidden_zeros_would_mend_says_so(text, is_mended):
    assert ("hidden=0" in read_board(text).cautioned(ValueError("No layout fits."))) == is_mended


def test_the_numbers_of_titles_in_a_series_are_no_rows():
    text = "".join(f"Board {number}\n1??\n???\n\n" for number in range(1, 125))
    assert [reading.board.rows for reading in read_boards(text)] == [("1??", "???")] * 124


def test_a_uc_irvine_world_counts_its_start_from_the_bottom():
    world = "3 4\n4 1\n0 1 0 0 \n0 0 0 0 \n0 0 0 0 \n"
    assert parse_layout(world) == Layout(height=3, width=4, mines={(0, 1)}, start=(2, 3))
    with pytest.raises(IsLayout):
        Board.parse(world)


def test_a_lost_game_of_jsminesweeper_shows_all_its_mines():
    reading = read_board("3x2x2\n2?H\nFHH")
    assert (reading.board, reading.flags) == (Board(["2F?", "F??"], 2), {(1, 0)})
    with pytest.raises(BoardError, match="both be hidden"):
        Board.parse("3x2x3\n2?H\nHHH")


def test_each_line_that_is_left_out_is_noted():
    text = "# saved today\nMy board\n+---+\n|1??|\n|???|\n+---+\n"
    assert read_board(text).notes[1:] == (
        "skipped the comment on line 1",
        "skipped the borders on lines 3 and 6",
        "skipped line 2: 'My board'",
    )


def test_the_rules_agree_with_a_count_cell_by_cell():
    rng = random.Random(0)
    verdicts = []
    for _ in range(2000):
        height, width = rng.randint(1, 4), rng.randint(1, 4)
        rows = ["".join(rng.choices(".012?FMS", [1, 1, 3, 2, 6, 1, 1, 1], k=width)) for _ in range(height)]
        wanted, shown = True, {(r, c): cell for r, row in enumerate(rows) for c, cell in enumerate(row)}
        for cell in shown:
            if shown[cell] == "F" and "." in map(shown.get, neighbours(cell, height, width)):
                shown[cell] = "wrong flag"
        for r, c in itertools.product(range(height), range(width)):
            near = [shown[cell] for cell in neighbours((r, c), height, width)]
            if rows[r][c] == ".":
                wanted &= not set(near) & set("?MS")
            elif rows[r][c].isdigit():
                wanted &= near.count("M") <= int(rows[r][c]) <= sum(map(near.count, "?FM"))
        verdicts.append(wanted)
        assert GridRules(Grid(rows)).could_be_real({s: s for s in "012?FMS"} | {".": "0"}) == wanted, rows
    assert 100 < sum(verdicts) < 1900


@pytest.mark.parametrize(
    ("text", "symbols", "flags"),
    [
        *[(f"2{flag}?\n?{mine}?", None, {(0, 1)}) for flag in "Ff🚩⚑⚐⛳!xXP" for mine in "Mm*💣💥"],
        ("2a?\n?b?", "flag=a mine=b", {(0, 1)}),
        ("2*?\n?F?", "flag=* mine=F", {(0, 1)}),
        ("[[2, 11, 10], [10, 15, 10]]", None, {(0, 1)}),
        ('{"board": ["2F?", "?F?"]}', None, {(0, 1), (1, 1)}),
        ('{"board": ["2F?", "?F?"], "known_mines": [[1, 1], [0, 2], [7, 7]]}', None, {(0, 1)}),
        ('{"board": ["2F?", "?F?"], "known_mines": 2}', None, {(0, 1), (1, 1)}),
        ('{"board": ["2F?", "?F?"], "trust_flags": true}', None, set()),
        ("# answer: Wrong flags: (0, 2)\n2F?\n?M?", None, {(0, 1)}),
    ],
)
def test_a_flag_is_told_from_a_known_mine(text, symbols, flags):
    reading = read_board(text, ReadOptions(symbols=symbols))
    assert (reading.board.rows, reading.flags) == (("2F?", "?F?"), flags)


@pytest.mark.parametrize("flag", "F!🚩")
@pytest.mark.parametrize(("zero", "hidden"), [".?", "-#", ".x", "_■"])
def test_a_wrong_flag_does_not_change_the_other_symbols(zero, hidden, flag):
    for rows in ("001F??/001F??/001??1", "F01???/001???/001??1"):
        text = rows.translate(str.maketrans("0?F/", f"{zero}{hidden}{flag}\n"))
        assert rows_of(text) == rows


def test_notes_and_caution():
    assert (read_board(GRID).notes, read_board(GRID).caution) == (("read as plain text, ? hidden",), None)
    assert read_board("My \x07board\n" + GRID).notes[1] == "skipped line 1: 'My \\x07board'"
    assert "line 5" in read_board(GRID + "\n" + GRID + "mines: 9").notes[1]
    assert "x a flag" in read_board("1x?").caution
    assert "* a mine" in read_board("1*?").caution


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("1x\n11", "1?/11"),
        ("1.\n11", "1?/11"),
        ("01x.\n012.", "01F?/012?"),
        (".1xx\n.1xx", "01??/01??"),
        ("-1X?\n-12?", "01F?/012?"),
        ("1*.\n11.", "1F?/11?"),
        ("# 2 safe, 1 mine\nmines: 1\n1MS\n11S", "1FS/11S"),
        ("000\n121\n---", "000/121/???"),
        ("---\n121\n---", "???/121/???"),
        ("---\n---\n111\n???", "000/000/111/???"),
        ("###\n#1#\n###", "???/?1?/???"),
        ("# note\n#\n##1\n#21", "??1/?21"),
        ("3 3\n###\n#1#\n###", "???/?1?/???"),
        ("2 3\n###\n1??\n???", "1??/???"),
        ("2 2 2\n? ? ?\n? ? ?\n? ? ?", "222/???/???/???"),
        ("2 4\n0 1 2 3\n0 ? ? ?", "0123/0???"),
        ("12\n22\n??", "12/22/??"),
        ("2\n2\n1.\n..", "1?/??"),
        ("0 1 2\n0 ? ?\n0 ? ?", "012/0??/0??"),
        ("?", "?"),
    ],
)
def test_what_the_rest_of_the_grid_settles(text, rows):
    assert rows_of(text) == rows


@pytest.mark.parametrize(
    ("text", "option", "value", "rows"),
    [
        ("1.?\n11?", "symbols", "hidden=.", "1??/11?"),
        ("1.?\n11?", "symbols", {"hidden": ".", "mine": "?"}, "1?F/11F"),
        ("0.1?", "symbols", "zero=.", "001?"),
        (".1-", "symbols", "zero=.", "01?"),
        (".1x\n.11", "symbols", "mine=x hidden=.", "?1F/?11"),
        ("1oo\nO?1", "symbols", "hidden=o", "1??/??1"),
        ("1,-1\n-1,9", "symbols", "hidden=-1 mine=9", "1?/?F"),
        ("[[1, -1]]", "symbols", "hidden=-1", "1?"),
        ("Title,,\n,,\nmines,1,\n1,,\n1,1,\n,,", "symbols", "hidden=empty", "1??/11?/???"),
        ("1\t\t1\n1\t1\t1", "symbols", "hidden=empty", "1?1/111"),
        ("###\n1??", "symbols", "hidden=#", "???/1??"),
        ("###\n1??", "symbols", "border=#", "1??"),
        ("---\n111\n???", "symbols", "zero=-", "000/111/???"),
        ("2 3 2\n0 1 ?\n1 2 ?", "header", True, "01?/12?"),
        ("2 3 2\n? ? ?\n? ? ?", "header", False, "232/???/???"),
        ("0 1 2 3\n0 ? ? ?", "header", True, "0???"),
        ("0 1 2 3\n0 ? ? ?", "header", False, "0123/0???"),
        ("1 ? ?\n2 ? ?\n3 ? ?\n4 ? ?", "header", True, "??/??/??/??"),
        ("1??\n2??\n3??\n4??", "header", False, "1??/2??/3??/4??"),
    ],
)
def test_an_ambiguous_file_names_the_option_that_settles_it(text, option, value, rows):
    with pytest.raises(BoardError, match=f"pass {option}="):
        Board.parse(text)
    assert rows_of(text, **{option: value}) == rows


@pytest.mark.parametrize(
    ("text", "line", "column"),
    [
        ("OO1???\n" + GRID, 1, 1),
        (GRID + "???oops", 5, 1),
        (GRID + "ZZZZZZ", 5, 1),
        (GRID + "?????", 5, 6),
        (GRID + "???????", 5, 7),
        (GRID + "?????? last row", 5, 1),
        (GRID + "Second board\n" + GRID, 5, 1),
        (SPACED + "? ? ?? ? ?", 5, 5),
        (SPACED + "? ? oops ? ? ?", 5, 1),
        ("##Z###\n" + GRID.replace("?", "#"), 1, 3),
        (GRID.replace("?", "#") + "#####", 5, 6),
        ("000\n121\n--", 3, 3),
        ("4x6x5\n" + GRID, 1, 1),
        ("1x1x1\n1x1x1", 1, 1),
        ("5 6\n" + GRID, 1, 1),
        ("rows: 3\n" + GRID, 1, None),
        ("#####\n#1??#\n#####", 1, 1),
        ('{"board": [1,\n 2', 2, 3),
    ],
)
def test_errors_point_to_the_fault(text, line, column):
    with pytest.raises(BoardError) as caught:
        Board.parse(text)
    assert (caught.value.line, caught.value.column) == (line, column)


@pytest.mark.parametrize(
    "data",
    [
        "*.*\n...",
        "# two\nmines: 2\n2 3\n* . *\n. . .",
        "3x2x2\n*.*\n...",
        "---\n*.*\n...\n---",
        DOT_BOARD + "[real]\n*2*\n121\n",
        bytes([3, 2, 0, 2, 0, 0, 2, 0]),
    ],
)
def test_layouts(data):
    assert parse_layout(data) == Layout(height=2, width=3, mines={(0, 0), (0, 2)})
    with pytest.raises(IsLayout, match=r"layout.*exactmines explore"):
        read_board(data)


@pytest.mark.parametrize(
    "data",
    ["mines: 3\n*.", "start: 5,5\n*.", "start: 3\n*.", "*.\n*", GRID, bytes([3, 2, 0, 1, 3, 0]), "[[1]]"],
)
def test_bad_layouts(data):
    with pytest.raises(BoardError):
        parse_layout(data)


def test_a_layout_file_keeps_its_start(tmp_path):
    layout = Layout(height=2, width=2, mines={(0, 0)}, start=(1, 0))
    (tmp_path / "layout.txt").write_text(str(layout))
    assert read_layout(tmp_path / "layout.txt") == layout


@pytest.mark.parametrize(
    "text",
    [GRID, SPACED, "6x4x5\n?", "9000 9000\n?", "rows: 24\n?", json.dumps(ROWS), "?\n" * 20_000, "?," * 500],
    ids=lambda text: repr(text[:12]),
)
def test_the_limit_on_cells(text):
    with pytest.raises(TooLarge, match="23 cells"):
        read_board(text, max_cells=23)


def test_a_board_at_the_limit_reads():
    assert read_board(SPACED, max_cells=24).board == Board(ROWS)


def test_the_limit_on_bytes(tmp_path):
    class Endless(io.RawIOBase):
        def read(self, size):
            return bytes(size)

    with (tmp_path / "big").open("wb") as file:
        file.truncate((64 << 20) + 1)
    with pytest.raises(TooLarge, match="64 MiB"):
        load_bytes(tmp_path / "big")
    with pytest.raises(TooLarge, match="64 MiB"):
        read_stream(Endless())


def test_files_that_cannot_be_opened(tmp_path):
    for path in (tmp_path, tmp_path / "missing"):
        with pytest.raises(BoardError, match="cannot read"):
            read(path)


@pytest.mark.parametrize(
    "options",
    [{"format": "png"}, {"symbols": "."}, {"symbols": "hidden=. mine=."}, {"mines": 1, "no_total": True}],
)
def test_bad_options(options):
    with pytest.raises(UsageError):
        read_board(GRID, ReadOptions(**options))


@pytest.mark.parametrize("fence", ["```", "```text", "```csv"])
def test_a_board_pasted_with_its_markdown_fence(fence):
    assert Board.parse(f"mines: 3\n{fence}\n{GRID}```\n") == Board.from_rows(ROWS, mines=3)
    assert parse_layout(f"{fence}\n*..\n...\n```\n") == parse_layout("*..\n...\n")


@pytest.mark.parametrize("text", [f"```{GRID}```\n", 2 * f"```\n{GRID}```\n"])
def test_a_fence_neither_drops_a_row_nor_joins_two_boards(text):
    with pytest.raises(BoardError):
        Board.parse(text)
