"""Claims, as programs print them."""

import json
import random

import pytest
from support.running import BOARDS

import exactmines as em
from exactmines.claims.coordinates import Coordinates
from exactmines.claims.crosscheck import Checker
from exactmines.claims.parsing import better_fit, claims_in_json, read_claims
from exactmines.core.limits import Deadline

BOARD = em.Board.from_rows(["?????", "112?F", "001??"])
A, B = (2, 5), (3, 14)
USUAL = Coordinates()


def claimed(text, coordinates=USUAL, board=BOARD):
    claims = read_claims(text, board).claims(coordinates)
    return set(claims.safe), set(claims.mines)


A_SAFE = """\
(2, 5) is safe
safe 2 5
SAFE: 2,5
2 5 safe
S 2 5
2,5,S
Cell (2, 5) deemed safe using (1, 4).
(2, 5) is safe because (1, 4) is a mine
(2, 5) is safe: the 1 at (1, 4) already has its mine
From (1, 4): (2, 5) is safe
Clue (1, 4) -> safe: [(2, 5)]
UNCOVER (2,5)
EXECUTING: Action[OPEN|2,5]
toExplore: [java.awt.Point[x=5,y=2]]
Known safes: {(np.int64(2), np.int64(5))}
(2, 5) is not a mine
(2, 5) isn't a mine
(2, 5) cannot be a mine
(2, 5) mine: false
No mine at (2, 5)
Marking (2, 5) as safe
(2, 5) is safe to open
2025-01-31 12:00:01,250 INFO safe [2][5]
[0.003] safe cell at row 2, column 5
safe cells (x, y): (5, 2)
Found 1 safe cell: (2, 5)
Safe cells (1): (2, 5)
Safe cells by counting: (2, 5)
safe: [(2, 5)] remaining: [(1, 1)]
safe: [(2, 5)], possible mines: [(1, 1)]
possible mines: [(1, 1)], safe: [(2, 5)]
safe: (2, 5), mines: 3
safe: (2, 5)  # unlike the mine (1, 1)
Step 7, 2 5 safe
7. open 2 5
\x1b[1;32msafe\x1b[0m (2, 5)
"""
A_MINE = """\
2,5 mine
2;5;mine
"2","5","mine"
mine|2|5
2\t5\tM
Step 7: FLAG (2, 5)
#7 FLAG 2 5
Flagging: (2,5)
Known mines: {(2, 5)}
known mines [(2, 5)]
frontier: [(1, 1)] mines [(2, 5)]
toMark = [Point(y=2, x=5)]
(2, 5) must be a mine!
(2, 5) contains a mine
There is a bomb at r2c5
(2, 5) is_mine=True
"""
BOTH = [
    "safe: (2, 5) mines: (3, 14)",
    "safe (2, 5) mine (3, 14)",
    "(2, 5) safe (3, 14) mine",
    "(2, 5) is safe, (3, 14) is a mine",
    "(2, 5) is safe. (3, 14) is a mine.",
    "{(2, 5): 'safe', (3, 14): 'mine'}",
    "[(2, 5, 'safe'), (3, 14, 'mine')]",
    "[('safe', 2, 5), ('mine', 3, 14)]",
    "{'safe': {(2, 5)}, 'mines': {(3, 14)}}",
    '{"safe": [(2, 5)], "mines": [(3, 14)]}',
    "Known mines: set()\nKnown safes: {(2, 5)}\nKnown mines: {(3, 14)}\nKnown safes: {(2, 5)}",
    "Safe cells:\n(2, 5)\n\nMines:\n\n3 14\nUnknown:\n(1, 1)",
    "=== SAFE ===\n- (2, 5)\n1 mine:\n-------\n1. (3, 14)\n\n(1, 1)",
    "## Safe\n2,5\n## Mines\n3,14\n## Others\n1,1",
    "safe = [\n  (2, 5),\n]\n(1, 1)\nmines = [(3, 14),\n (3, 14)]\n(1, 1)",
    "Safe: 1\n(2, 5) because of (1, 1)\nMines: 1\n(3, 14)",
    "Mines (x, y):\n14 3\nSafe:\nrow,col\n2,5",
    "flag (1, 1)\nunflag (1, 1)\nopen (2, 5)\nflag (3, 14)",
    "row,col,verdict\n2,5,safe\n3,14,mine\n1,1,unknown",
    "X;Y;State\n5;2;S\n14;3;M",
    "step\tcol\trow\taction\treason\n1\t5\t2\topen\tmine (1, 1)\n2\t14\t3\tflag\t",
    "row col is_mine\n2 5 0\n3 14 1",
    "row,col,safe,mine\n2,5,1,0\n3,14,0,1\n1,1,0,0",
    "row,col,verdict,probability\n2,5,safe,0.0\n3,14,mine,1\n1,1,safe,0.1",
    "| row | col | claim |\n|---|---|---|\n| 2 | 5 | safe |\n| 3 | 14 | mine |",
    'cell,claim\n"(2, 5)",safe\n"(3, 14)",mine',
    'safe,mines\n"(2, 5)","(3, 14)"\n"(2, 5)",',
    json.dumps({"safe": [A], "mines": [B], "unknown": [[1, 1]], "possible_mines": [[1, 1]]}),
    "starting\n" + json.dumps({"result": {"safeCells": [A], "mines": [B]}}, indent=2) + "\ndone",
    json.dumps({"safe": [{"x": 5, "y": 2}], "mines": [{"row": 3, "col": 14}]}),
    json.dumps([{"cell": A, "verdict": "safe", "clue": [1, 1]}, {"row": 3, "col": 14, "mine": True}], indent=1),
    json.dumps({"2,5": "safe", "3,14": "mine"}),
    '{"cell": [2, 5], "type": "safe"}\n{"cell": [3, 14], "type": "mine"}',
]
NO_CLAIM = """\
(1, 1)
remaining [(1, 1)]
Checking pair: (1,1)
Checking if (1,1) is safe
Is (1, 1) safe?
(1, 1) is not safe
(1, 1) is unsafe
(1, 1) might be a mine
(1, 1) is probably safe
(1, 1) is safe, probably
(1, 1) is not known to be a mine
(1, 1) is a mine with probability 0.5
(1, 1) mine 50%
1,1,mine,0.5
(1, 1) safe: false
isSafe(1, 1) = false
mine(1, 1) = 0
(1, 1) != mine
If (1, 1) is a mine, (1, 2) is safe
Assuming mine at (1, 1)
mine at (1, 1) or (1, 2)
1 mine in {(1, 1), (1, 2)}
{(1, 1), (1, 2)} = 1 mine
(1, 1) has 3 mines
(1, 1) has no mines around it
(1, 1) mines: 3
Mines around (1, 1): 2
(1, 1) is next to a mine
Step 7, 3 mines
Total mines: 10, 20 cells
1E+00,3,safe
(1, 1) is safe: no
safe and mine cells: (1, 1) (1, 2)
open (1, 1) -> mine
safe 1 2 3
safe (1, 2, 3)
safe (1.5, 2)
safe (1, 1234567890123)
Best guess: open (1, 1)
seed 3: solved in 41 ms, hints = 2
"""


@pytest.mark.parametrize("line", A_SAFE.splitlines())
def test_a_safe_cell(line):
    assert claimed(line) == ({A}, set())


@pytest.mark.parametrize("line", A_MINE.splitlines())
def test_a_mine(line):
    assert claimed(line) == (set(), {A})


@pytest.mark.parametrize("text", BOTH)
def test_one_of_each(text):
    assert claimed(text) == ({A}, {B})


@pytest.mark.parametrize("pairs", ["2,5 3,14", "2,5, 3,14", "2 5; 3 14", "(2,5); (3,14)", "(2, 5) and (3, 14)"])
def test_a_list_in_any_punctuation(pairs):
    assert claimed(f"safe: {pairs}") == ({A, B}, set())


@pytest.mark.parametrize("line", NO_CLAIM.splitlines())
def test_what_claims_nothing_is_listed(line):
    read = read_claims(f"safe (2, 5)\n{line}", BOARD)
    assert read.claims(USUAL) == em.Claims(safe=[A])
    assert (read.ignored, read.ignored_count, read.empty) == (((2, line),), 1, False)


def test_ignored_lines_are_few_and_short():
    read = read_claims("safe (-1, 5)\n" + f"{'thinking ' * 99}\n" * 99, BOARD)
    assert (len(read.ignored), read.ignored_count, len(read.ignored[0].text)) == (30, 99, 120)
    assert read.claims(USUAL).safe == {(-1, 5)}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("end", ["\r\n", "\r"])
def test_encodings(encoding, end):
    assert claimed(end.join(["résultat", "safe:", "(2, 5)", "mine 3 14"]).encode(encoding)) == ({A}, {B})


def test_named_axes_come_before_the_declared_order_but_not_base_and_origin():
    text = "UNCOVER (4,3)\nflag x=4 y=3\nflag row 1 col 2"
    assert claimed(text, Coordinates("x,y", 1, "bottom")) == ({(0, 3)}, {(0, 3), (2, 1)})
    assert claimed(text) == ({(4, 3)}, {(3, 4), (1, 2)})
    assert "names its axes" in read_claims(text, BOARD).notes[0]


DRAWINGS = [
    "S?M??\n112?F\n001?S",
    "mines: 4\ns ? m ? ?\n1 1 2 ? m\n0 0 1 ? s\n",
    "S.M..\n112.F\n001.S",
    "S#*##\n112#F\n..1#S",
    "S-F--\n112-F\n001-S",
    "SxMxx\n112xF\n001xS",
    "S?X??\n112?F\n001?S",
    "S,?,M,?,?\n1,1,2,?,F\n0,0,1,?,S",
    "   0 1 2 3 4\n0  S ? M ? ?\n1  1 1 2 ? F\n2  0 0 1 ? S",
    "  12345\n3 S?M?? 3\n2 112?F 2\n1 001?S 1",
    "+-----+\n|S?M??|\n+-----+\n|112?F|\n|001?S|\n+-----+",
    "┌─────┐\n│S?M??│\n│112?F│\n│001?S│\n└─────┘",
    "[['S', '?', 'M', '?', '?'],\n ['1', '1', '2', '?', 'F'],\n ['0', '0', '1', '?', 'S']]",
    json.dumps(["S?M??", "112?F", "001?S"], indent=1),
    json.dumps({"board": ["S?M??", "112?F", "001?S"]}),
    "\x1b[32mS\x1b[0m?M??\n\n112?F\n\n001?S",
    "Input:\n?????\n112?F\n001??\nChecking (1, 1)\nSM???\n112?F\n001??\nS?M??\n112?F\n001?S\n?????\n112?F\n001??",
]


@pytest.mark.parametrize("text", DRAWINGS)
def test_a_drawing_needs_no_coordinates(text):
    safe, mines = claimed(text, Coordinates("x,y", 1, "bottom"))
    assert (safe, mines - {(1, 4)}) == ({(0, 0), (2, 4)}, {(0, 2)})
    assert read_claims(text, BOARD).ignored_count == 2 * text.startswith("Input")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("S10\n?10\nM21\n???\n?FS", "line 1.*transposed"),
        ("001?S\n112?F\nS?M??", "upside down"),
        ("go\nS?M??\n112?F", "line 2.*it is 5x2, and the board is 5x3"),
        ("S?M??\n112?\n001?S", "from 4 to 5 cells"),
        ("S?M??\n113?F\n001?S", r"line 2.*3 at \(1, 2\), where the board has 2"),
        ("#S#\n#M1", "3x2"),
        ("SXXXX\n112XF\n001XS", "X may be"),
        ('Traceback (most recent call last):\n  File "a.py", line 2\n    mines = []\nKeyError: 3', "crashed"),
        ("import sys\nmines = [(1, 2)]", "line 1.*a program"),
        ("%PDF-1.7\nsafe (1, 2)", "PDF"),
        (b"PK\x03\x04", "not plain text"),
        pytest.param("\n" * 500_001, "limit of 500,000 lines", id="long"),
        ("board,row,col,claim\na,1,2,safe\nb,1,2,mine", "line 3.*several boards"),
        ("hello", "found no claim"),
        ("mines: 10", "found no claim"),
        ("1,2\n3,4", "found no claim"),
        ("mines: []\nsicher: (1, 2)", "line 2"),
        ('{"safe": [[1, 2], ', "cut short"),
        ('{"status": "solved", "board": ["1?"], "total_mines": 1, "safe": []}', "another board"),
    ],
)
def test_unreadable(text, cause):
    with pytest.raises(em.BoardError, match=cause):
        read_claims(text, BOARD)


@pytest.mark.parametrize(
    "text",
    [
        *["", " \n\n", "# nothing to see\n// (1, 2) safe", "none", "No moves.", "No safe cells or mines found", "[]"],
        *["Known mines: set()\nKnown safes: set()", "Solving\nSafe:\nMines:", "0 safe, 0 mines", "row,col,verdict"],
        *['{"safe": [], "mines": []}', "{}", str(BOARD)],
    ],
)
def test_deliberately_empty(text):
    read = read_claims(text, BOARD)
    assert read.empty
    assert read.claims(USUAL) == em.Claims()


@pytest.fixture(scope="module")
def expert():
    board = em.read(BOARDS / "expert.txt")
    return Checker(board), em.solve(board)


def written(safe, mines, coordinates, board):
    pairs = [[coordinates.pair(cell, board.height) for cell in sorted(cells)] for cells in (safe, mines)]
    return read_claims("safe: {}\nmines: {}".format(*pairs), board)


@pytest.mark.parametrize("used", [USUAL, *USUAL.others()], ids=str)
def test_the_convention_in_use_is_recognised(expert, used):
    checker, truth = expert
    read = written(truth.safe, truth.mines, used, checker.board)
    assert read.claims(used) == em.Claims(safe=truth.safe, mines=truth.mines)
    assert better_fit(read, checker, USUAL) == (None if used == USUAL else used)


def test_bad_work_is_not_put_down_to_coordinates(expert):
    checker, truth = expert
    rng, hidden = random.Random(0), sorted({*truth.safe, *truth.mines, *truth.undecided})
    for _ in range(300):
        cells = rng.sample(rng.choice([hidden, sorted(checker.decided)]), rng.randint(1, 12))
        cut = rng.randint(0, len(cells))
        assert better_fit(written(cells[:cut], cells[cut:], USUAL, checker.board), checker, USUAL) is None


@pytest.mark.parametrize(
    "text",
    [
        "safe: frozenset({(2, 5), (3, 14)})\nmines: frozenset()",
        "safe: deque([(2, 5), (3, 14)])",
        "safe: [array([2, 5]), array([ 3, 14])]",
        "safe: [Pair[first=2, second=5], Pair[first=3, second=14]]",
        "safe: (i=2, j=5), (i=3, j=14)",
        "(2, 5): State.SAFE\n(3, 14): <CellState.SAFE: 1>\n(1, 1): <CellState.UNKNOWN: 3>",
        "   row  col verdict\n0    2    5    safe\n1    3   14    safe",
        "Found 1,200 safe cells\n(2, 5) is safe\n(3, 14) is safe",
        "Found 1,200 safe cells: (2, 5), (3, 14)",
    ],
)
def test_values_as_libraries_print_them(text):
    assert claimed(text) == ({A, B}, set())


@pytest.mark.parametrize(
    "text",
    [
        "mines: []\nsafe:\n- - 2\n  - 5\n",
        "mines: []\nsafe:\n- col: 5\n  row: 2\n",
        "mines: []\nsafe: [Spot(a=2, b=5)]",
        "mines: []\n2      5      ok",
        "mines: []\nsafe: (array([2, 3]), array([5, 14]))",
    ],
)
def test_cells_that_cannot_be_read_are_not_taken_for_an_empty_answer(text):
    with pytest.raises(em.BoardError, match="found no claim"):
        read_claims(text, BOARD)


def test_a_far_column_is_no_count_in_thousands():
    assert claimed("safe: 1,200 mines: 3,4") == ({(1, 200)}, {(3, 4)})


def test_parsed_json_needs_no_text():
    value = {"safe": [list(A)], "result": [{"x": 14, "y": 3, "verdict": "mine"}, {"cell": [1, 1], "p": 0.5}]}
    read = claims_in_json(value, BOARD, Deadline())
    assert read.claims(USUAL) == em.Claims(safe=[A], mines=[B])
    assert [odd.text for odd in read.not_understood] == ["result: [1, 1], probably"]
