"""The formats of particular programs and sites. The .sav files and the masked IDs were made by sgt-mines 20230122."""

import gzip
import random
from pathlib import Path

import pytest

from exactmines import Board, BoardError, Layout, read
from exactmines.core.errors import choices_of
from exactmines.formats import (
    IsLayout,
    ReadOptions,
    TooLarge,
    parse_layout,
    parse_layouts,
    read_board,
    read_boards,
    read_layout,
)

FILES = Path(__file__).parents[1] / "support" / "files" / "tools"
DOT_BOARD = "# MINESWEEPER-BOARD v0.1\nauthor: a: b\nrows: 2\ncolumns: 3\nmines: 2\n"
RAWVF = "RawVF_Version: Rev6\nPlayer: 7 mines\nWidth: 3\nHeight: 2\nMines: 2\nBoard:\n*0*\n000\nEvents:\n"
SPOILERS = ":one:||:bomb:||||:one:||\n:one::one:||:one:||\n"
PZPR = "pzprv3\nmines\n2\n3\n1 . . \n. - 2 \n. # + \n. . . \n"
LINK = "https://puzz.link/p?mines/3/2/i121"
CORNERS = Layout(height=2, width=3, mines={(0, 0), (0, 2)})


def test_dot_board():
    text = DOT_BOARD + "[real]\n*2*\n121\n[view]\nX2@\n#?U\n"
    assert Board.parse(text) == Board(["F2F", "S??"], 2)
    assert parse_layout(text) == CORNERS
    assert Board.parse(DOT_BOARD + "[view]\n💥2️⃣💣\n❌❓⬜\n") == Board(["F2F", "S??"], 2)


@pytest.mark.parametrize("comment", ["#done", "# 9 mines", "###", "#", "#12", "start: 12:30", "level: 3"])
def test_dot_board_ignores_comments_and_unknown_keys_and_says_so(comment):
    reading = read_board(DOT_BOARD + f"[view]\n#2U\nUUU\n{comment}\n")
    assert reading.board == Board(["S2?", "???"], 2)
    assert "line 9" in reading.notes[-1]


@pytest.mark.parametrize(
    "data",
    [
        DOT_BOARD + "[real]\n*2*\n121\n",
        bytes([3, 2, 0, 2, 0, 0, 2, 0]),
        RAWVF,
        "2 3\n*.*\n...\n0 0\n",
        "https://example.invalid/#/game?b=32&m=k0",
        "Try 3x2n2:ua0.",
        "||💣|| ||2️⃣|| ||💣||\n||1️⃣|| ||2️⃣|| ||1️⃣||",
    ],
)
def test_layouts(data):
    assert parse_layout(data) == CORNERS
    with pytest.raises(IsLayout, match=r"layout.*exactmines explore"):
        read_board(data)


@pytest.mark.parametrize(
    ("events", "start"),
    [
        ("0.00 lc 1 2 (8 24)\n0.01 mv 2 2 (24 24)\n0.09 lr 2 2 (24 24)", (1, 1)),
        ("0.000 lc 2 1 (40 24)\n0.000 lr 2 1 (40 24)", (1, 2)),  # cells from 0
        ("0.00 start\n0.00 lr (24 8) (l)", (0, 1)),
        ("-0.5 rc 1 1 (8 8)\n-0.4 rr 1 1 (8 8)\n-0.3 lr 1 1 (8 8)\n-0.2 lr 9 9 (130 130)\n0.0 lr 1 2 (8 24)", (1, 0)),
    ],
)
def test_a_replay_starts_at_its_first_click(events, start):
    assert parse_layout(RAWVF + events).start == start


@pytest.mark.parametrize(
    "text",
    [
        SPOILERS,
        "Minesweeper, 1 mine | good luck!\n" + SPOILERS,
        "```\n1️⃣ ||💥|| ||1️⃣||\n1️⃣ 1️⃣ || 1️⃣ ||\n```",
        SPOILERS.replace(":bomb:", "<:custom:123>"),
        SPOILERS.replace("\n", "\n\n"),
        SPOILERS.replace("\n", "\nBot, today at noon\n", 1),
    ],
)
def test_spoilers_give_the_total_and_stay_hidden(text):
    assert Board.parse(text) == Board(["1??", "11?"], 1)
    assert parse_layout(text).mines == {(0, 1)}


def test_several_boards_of_spoilers():
    assert len(read_boards(f"First\n{SPOILERS}\nSecond\n{SPOILERS}")) == 2
    tall = ":zero::zero:\n:one::one:\n||:bomb:||||:one:||\n:one::one:\n"
    with pytest.raises(BoardError) as caught:
        read_boards(f"{tall}\n{tall}")
    assert {choice.option for choice in choices_of(caught.value)} == {"split"}
    assert [len(read_boards(f"{tall}\n{tall}", ReadOptions(split=split))) for split in (True, False)] == [2, 1]


def test_bars_around_empty_cells_are_no_spoilers():
    reading = read_board("|1️⃣||💣||\n|1️⃣|2️⃣|1️⃣|1️⃣|\n", ReadOptions(symbols="hidden=empty"))
    assert reading.board.rows == ("1?F?", "1211")


def test_pencil_puzzles():
    assert Board.parse(LINK) == Board.parse("http://pzv.jp/p.html?mines/3/2/i121/") == Board(["???", "121"])
    assert Board.parse("https://puzz.link/p?mines/5/5/zh.g0").rows == ("?????",) * 4 + ("??S?0",)
    assert Board.parse(PZPR) == Board.parse(PZPR.replace("\n", "/")) == Board(["1FS", "?S2"])


def test_every_link_of_a_file_is_read_with_its_own_total():
    first, second = read_boards(f"Easy ones\nmines: 2\n{LINK}\n\n[next](https://puzz.link/p?mines/2/1/1g)\n")
    assert (first.board, second.board) == (Board(["???", "121"], 2), Board(["1?"]))
    assert "Easy ones" in first.notes[-1]
    assert len(parse_layouts("3x2:ua0 3x2:1,1,ua0\n?b=32&m=k0\n")) == 3
    assert len(parse_layouts("1 2\n*.\n\n2 1\n.\n.\n")) == 2


@pytest.mark.parametrize("source", [LINK, "3x2:1,1,ua0"])
def test_a_link_above_a_grid_is_only_a_comment(source):
    assert Board.parse(f"# from {source}\n1??\n???\n") == Board(["1??", "???"])


def test_masked_ids_have_the_mines_that_were_asked_for_and_an_opening():
    layouts = parse_layouts((FILES / "game-ids.txt").read_text())
    assert [len(layout.mines) for layout in layouts] == [10, 40, 99, 6, 3, 170]
    for layout in layouts:
        row, col = layout.start
        assert all(max(abs(row - r), abs(col - c)) > 1 for r, c in layout.mines)


# Read from screenshots. The game has chords, a flag that was taken back, an undone move, a loss and a restart.
SEEN = {
    "played.sav": "????11000 ???2F1000 ???211000 ???210011 ????3101F ?????1011 F????1000",
    "lost.sav": "????11000 ???2F1000 ???211000 ???210011 ????3101F ????F1011 F????1000",
    "restarted.sav": "????11000 ?????1000 ????11000 ????10011 ????3101? ?????1011 ?????1000",
}


@pytest.mark.parametrize("name", SEEN)
def test_a_saved_game_is_what_its_window_showed(name):
    assert read(FILES / name) == Board(SEEN[name].split(), 9)
    assert read_layout(FILES / name).start == (3, 5)


def test_a_game_saved_from_its_id_shows_the_first_click():
    board = read(FILES / "unplayed.sav")
    assert (board.rows[0][3], board.total_mines) == ("0", 6)


def test_a_saved_game_that_is_cut_short_is_refused():
    lines = (FILES / "lost.sav").read_text().splitlines(keepends=True)
    for length in range(1, len(lines)):
        with pytest.raises(BoardError, match="cut short"):
            Board.parse("".join(lines[:length]))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (DOT_BOARD + "[view]\nUUU\n", "2 rows"),
        (SPOILERS + "mines: 3", "two totals"),
        (SPOILERS.splitlines()[1], "may be missing"),
        (SPOILERS + "||:one:|| oops", "oops"),
        (LINK[:-1], "5 cells"),
        (LINK[:-1] + "9", "'9'"),
        (f"{LINK}\nmines: 2\n{LINK}\nmines: 2", "whose total"),
        (PZPR.replace("mines", "nurikabe"), "nurikabe"),
        (PZPR[:-8], "3 rows in all"),
        ("9x9n10#12345", "random seed"),
        ("9x9:r10,u,0123", "random seed"),
        ("3x2:1,1,ua", "2 hex digits"),
        ("3x2n3:1,1,ua0", "3 mines"),
        ("3x2:7,1,ua0", "off a layout"),
        ("?b=32&m=k", "2 digits"),
        ("?b=32&m=k1", "past the last cell"),
        ("?b=325&m=k0", "size"),
    ],
)
def test_bad_boards_name_the_cause(text, cause):
    with pytest.raises(BoardError, match=cause):
        read_boards(text)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (RAWVF.replace("Mines: 2", "Mines: 3"), "3 mines"),
        (RAWVF.replace("000\n", ""), "2 rows"),
        ("1 2\n*.\n2 2\n*.\n0 0", "2 rows"),
        ("1 2\n*.\n0 0\n*.", "goes on"),
        (LINK, "not a layout"),
        (bytes([3, 2, 0, 1, 3, 0]), "binary"),
    ],
)
def test_bad_layouts_name_the_cause(data, cause):
    with pytest.raises(BoardError, match=cause):
        parse_layouts(data)


@pytest.mark.parametrize(
    "text", ["?mines/99999/99999/g", "pzprv3\nmines\n99999\n99999", "99999x99999:1,1,u0", "?b=9999999999&m=0", SPOILERS]
)
def test_the_limit_on_cells(text):
    with pytest.raises(TooLarge):
        read_board(text, max_cells=5)


@pytest.mark.parametrize(
    ("start", "name"),
    [
        (b"*rmv\0\1", ".rmv"),
        (b"\x11\x4d", ".mvf"),
        (b"\x34abcd\3" + b"\1\2" * 10 + b"\x7f9[0|26.10.2022", ".avf"),
        (bytes([3, 0xE0, 0, 16, 30, 0, 99, 16, 0, 0]), ".evf"),
        (bytes([2, 0xE0, 8, 8, 0, 10, 16, 0, 0]), ".evf"),
        (b"\x89PNG\r\n\x1a\n", "PNG"),
        (b"\xff\xd8\xff\xe0", "JPEG"),
        (b"GIF89a", "GIF"),
        (b"RIFF\1\0\0\0WEBPVP8X" + bytes(14), "WebP"),
        (b"II*\0", "TIFF"),
        (b"\0\0\0\x18ftypheic", "HEIC"),
        (b"BM\1\1\0\0\0\0\0\0", "BMP"),
        (b"%PDF-1.7\n1 0 obj", "PDF"),
        (gzip.compress(b"1?", mtime=0), "archive"),
        (b"\x7fELF", "binary data"),
    ],
)
def test_binary_files_are_named(start, name):
    with pytest.raises(BoardError) as caught:
        (parse_layout if name.startswith(".") else read_board)(start + bytes(range(256)))
    assert name in str(caught.value)
    assert "UTF-8" not in str(caught.value)


def test_damage_never_gives_a_traceback():
    samples = [DOT_BOARD + "[real]\n*2*\n121\n[view]\nX2@\n#?U\n", RAWVF + "0.0 lr 1 2 (8 24)", SPOILERS, PZPR, LINK]
    samples += ["?b=32&m=k0", "1 2\n*.\n0 0", *(path.read_text() for path in sorted(FILES.iterdir()))]
    rng, refused = random.Random(0), 0
    for _ in range(2000):
        text = rng.choice(samples)
        at = rng.randrange(len(text))
        text = text[:at] + rng.choice(["", *"019:,|/#*\n x²"]) + text[at + rng.choice([0, 1, 1, 5, 999]) :]
        for reader in (read_boards, parse_layouts):
            try:
                assert reader(text)
            except BoardError:
                refused += 1
    assert 0 < refused < 4000


def test_an_early_rawvf_has_no_heading_above_its_events():
    layout = parse_layout(RAWVF.replace("Events:\n", "0.00 lc 2 2 (24 24)\n0.09 lr 2 2 (24 24)\n"))
    assert (layout.mines, layout.start) == ({(0, 0), (0, 2)}, (1, 1))
