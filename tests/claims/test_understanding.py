"""Each line is a claim, noise or not understood; crashes; dialects."""

import random

import pytest

import exactmines as em
from exactmines.claims.coordinates import Coordinates
from exactmines.claims.parsing import Dialect, grammar, read_assignments, read_claims, read_moves
from exactmines.grading.rubric import parse_rubric

BOARD, USUAL = em.Board.from_rows(["1??", "???"], 1), Coordinates()
RIGHT = em.Claims(safe=[(0, 2), (1, 2)])

ANSWERS = """\
({r},{c}) is safe|({r}, {c}) is empty|Explored: ({r},{c})|{r}.0,{c}.0,safe|[INFO] Safe square found at [{r}, {c}]
INFO:root:revealing ({r}, {c})|toExplore: [java.awt.Point[x={c},y={r}]]|Cell {r},{c} can be safely opened
Row {r}, Col {c}: SAFE|Adding ({r}, {c}) to safes|({r},{c}) -> safe (subset rule)|Safe spots are: [({r}, {c})]
Pass 2: ({r},{c}) must be safe|>>> SAFE @ ({r},{c})|2025-03-01T10:00:01 DEBUG open {r} {c}|({r},{c}) has no mine
({r},{c}) is safe since (0,0) is satisfied|Deduced that ({r},{c}) is not a mine.|Solver: square ({r},{c}) is clear
""".replace("\n", "|").split("|")[:-1]
NOISE = """\
({r},{c}) was a mine in 17 of 500 samples|({r},{c}) mine count: 12|mines: 1, 0 marked|Checking pair: ({r},{c})
Neighbors of ({r},{c}): [(0,1), (1,1)]|P({r},{c}) = 0.33|({r},{c}) might be a mine|Frontier: [({r}, {c}), (0, 1)]
If ({r},{c}) is a mine then (1,1) is safe|Is ({r},{c}) safe?|{{({r}, {c}), (1, 0)}} = 1|Loaded b1.txt in 3 ms
({r},{c}) is unknown|Possible mines: [({r},{c})]|({r},{c}) has 2 adjacent mines|Mines remaining: 1|Board size: 2, 3
""".replace("\n", "|").split("|")[:-1]
ODD = """\
({r},{c}) looks fine to me|({r},{c}) is not safe|Trial 3: mine at ({r},{c})|sicher: ({r},{c})|Checking ({r},{c}): safe
({r},{c}) is a mine, I guess|Sample 4: mines [({r},{c})]|safe: Spot(a={r}, b={c})|safe: A{c}, B{c}|OK {r} {c}
({r},{c}) was a mine in 0 of 500 samples|P({r},{c}) = 0.0|({r},{c}) mine neighbours: (0,1)|isMine({r},{c}) = false
""".replace("\n", "|").split("|")[:-1]


@pytest.mark.parametrize("line", ANSWERS + NOISE + ODD)
def test_each_line_ends_in_one_way(line):
    read = read_claims("safe (0,2)\n" + line.format(r=1, c=2), BOARD)
    assert read.claims(USUAL) == (RIGHT if line in ANSWERS else em.Claims(safe=[(0, 2)]))
    assert [(odd.line, odd.names_cell) for odd in read.not_understood] == [(2, True)] * (line in ODD)
    assert read.crash is None


def test_right_answers_among_debug_lines_are_read_exactly_or_doubted():
    rng, exact = random.Random(13), 0
    for _ in range(1000):
        lines = [rng.choice(ANSWERS * 4 + ODD).format(r=r, c=c) for r, c in RIGHT.safe]
        lines += [rng.choice(NOISE * 4 + ODD).format(r=rng.randrange(2), c=rng.randrange(3)) for _ in range(5)]
        rng.shuffle(lines)
        try:
            read = read_claims("\n".join(lines), BOARD)
        except em.BoardError:
            continue
        exact += read.claims(USUAL) == RIGHT
        assert read.claims(USUAL) == RIGHT or any(odd.names_cell for odd in read.not_understood), lines
    assert exact > 600


@pytest.mark.parametrize(
    "report",
    [
        *['Exception in thread "main" java.lang.NullPointerException', "\tat EndGame.analyze(EndGame.java:88)"],
        *["Traceback (most recent call last):", "IndexError: list index out of range", "Killed", "panic: oh"],
        *["Segmentation fault (core dumped)", "TypeError: x is not a function", "    at f (/a/b.js:3:9)"],
    ],
)
def test_a_crash(report):
    assert read_claims(f"(0,2) is safe\n{report}", BOARD).crash == (2, report.strip())
    assert read_moves(f"open 0 2\n{report}").crash == read_assignments(f"2=T\n{report}").crash == (2, report.strip())


@pytest.mark.parametrize(
    "line",
    ["safe: " + "[(" * 5000 + "(1, 2)" + ")]" * 5000, "(1, 2) is safe" + " because (0, 0) is a clue" * 2000],
    ids=["brackets", "reasons"],
)
def test_deep_nesting_is_read(line):
    assert read_claims(f"safe (0,2)\n{line}", BOARD).claims(USUAL) == RIGHT


def test_a_line_with_too_many_tokens_is_not_understood():
    read = read_claims("safe (0,2)\n" + "(1, 2) is safe. " * (grammar.MOST_TOKENS // 4 + 1), BOARD)
    assert read.claims(USUAL) == em.Claims(safe=[(0, 2)])
    assert [(odd.line, odd.names_cell) for odd in read.not_understood] == [(2, True)]


def test_zero_counts_are_an_empty_answer_and_other_counts_are_none():
    assert read_claims("Safe squares = 0\nMine squares = 0", BOARD).empty
    with pytest.raises(em.BoardError):
        read_claims("Safe squares = 2\nMine squares = 0", BOARD)


def test_the_likeliest_line_is_quoted():
    with pytest.raises(em.BoardError, match=r"line 3.*sicher"):
        read_claims("My Solver 1.0\nChecking (0,1)\nsicher: (0,2)\nbye", BOARD)


def test_sources():
    read = read_claims("safe: (0,2) (1,2)\n(0,2) is a mine", BOARD)
    assert read.source((0, 2), USUAL) == [(1, "safe: (0,2) (1,2)"), (2, "(0,2) is a mine")]
    assert read_claims("1?S\n??S", BOARD).source((1, 2), USUAL) == [(2, "??S")]
    assert read_assignments("go\n2 = true").source(2) == [(2, "2 = true")]


@pytest.mark.parametrize(
    ("rubric", "text"),
    [
        ('safe_words = ["looks fine to me", "sicher"]', "(0,2) looks fine to me\nSicher: (1,2)"),
        ('axes = "x=row"', 'open Point[x=0,y=2]\n{"safe": [{"x": 1, "y": 2}]}'),
        ('patterns = {"{any} ok {col}/{row}" = "safe", "good {cells}" = "safe"}', "a b OK 2/0\ngood (1, 2)"),
        ('noise = ["mine at {cells}"]', "safe:\n(0,2)\nmine at (0,1)\n(1,2)"),
    ],
)
def test_dialects(rubric, text):
    read = read_claims(text, BOARD, parse_rubric(rubric.encode()).terms(None).dialect)
    assert (read.claims(USUAL), read.not_understood_count) == (RIGHT, 0)


def test_strict_reads_nothing_else_and_a_shape_is_a_template():
    text, dialect = (
        "0 2 SAFE\n1 2 SAFE\n(0,1) is mine no. 1",
        Dialect(patterns=(("{row} {col} SAFE", "safe"),), strict=True),
    )
    read = read_claims(text, BOARD, dialect)
    assert (read.claims(USUAL), read.not_understood[0].shape) == (RIGHT, "{cells} is mine no. {n}")
    assert not read_claims(text, BOARD, dialect._replace(noise=(read.not_understood[0].shape,))).not_understood


@pytest.mark.parametrize("rubric", ['noise = ["{any}"]', 'patterns = {"{row}" = "safe"}', "safe_words = [1]"])
def test_a_bad_dialect(rubric):
    with pytest.raises(em.UsageError, match="in the rubric"):
        parse_rubric(rubric.encode())


def test_an_assignment_needs_its_whole_line():
    read = read_assignments("2 = true\n3 = false was wrong\ntrying 4 = true")
    assert (read.true, read.false, [odd.line for odd in read.not_understood]) == ({2}, set(), [2])


def test_a_verbose_log_with_a_hint():
    read = read_moves("EXECUTING: Action[SUGGEST_SAFE_TILE]\n 0 | 1 1 . F\n 1 | . 2 1 .\nAction[OPEN|4,0]")
    assert (read.moves, read.not_understood_count) == ([(1, "hint", None), (4, "open", (4, 0))], 0)


PYTHON_TRACE = 'Traceback (most recent call last):\n  File "a.py", line 2, in <module>\n    x[3]\n    ~^^^\n'
JAVA_ERROR = 'Exception in thread "main" java.lang.ArrayIndexOutOfBoundsException: Index 9 out of bounds for length 9'
JAVA_CAUSE = "Caused by: java.io.FileNotFoundException: board.txt"


@pytest.mark.parametrize(
    ("above", "error", "below"),
    [
        (PYTHON_TRACE, "IndexError: list index out of range, and more than fits a short quote", "Done"),
        (PYTHON_TRACE, "StopIteration", ""),
        (f"{PYTHON_TRACE}KeyError: 3\n\nDuring handling of it:\n\n{PYTHON_TRACE}", "solver.Stuck: no move", ""),
        ('  File "a.py", line 1\n    def f(:\n          ^\n', "SyntaxError: invalid syntax", ""),
        ("", JAVA_ERROR, "\tat A.main(A.java:3)"),
        (f"{JAVA_ERROR}\n\tat A.main(A.java:3)\n", JAVA_CAUSE, "\tat A.read(A.java:9)\n\t... 1 more"),
    ],
)
def test_a_crash_is_quoted_by_the_line_that_names_the_error(above, error, below):
    report = f"{above}{error}\n{below}"
    assert read_claims(f"(0,2) is safe\n{report}", BOARD).crash == (2 + above.count("\n"), error)
    with pytest.raises(em.BoardError) as refusal:
        read_claims(report, BOARD)
    assert error in str(refusal.value)
