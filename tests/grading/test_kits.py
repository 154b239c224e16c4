"""The courses' kits tell right programs from faulty ones."""

from fractions import Fraction

import pytest
from support.grading import Graded
from support.running import ROOT, run_command
from support.systems import posix

import exactmines as em
from exactmines.grading.kits import cs50, cs50_methods, cs50_rules
from exactmines.grading.kits.files import write_kit

RIGHT = (ROOT / "examples/cs50/class/ada/minesweeper.py").read_text()

LOOP = "while self.mark_known_cells() | self.subtract_subsets():\n            pass"
STORE = "self.knowledge.append(Sentence(around - self.safes - self.mines, count - len(around & self.mines)))"
BOUNDS = "0 <= i < self.height and 0 <= j < self.width"
ALL_CELLS = "product(range(self.height), range(self.width))"
CHOICE = "return random.choice(sorted(choices)) if choices else None"
KNOWN_MINES = "return set(self.cells) if self.count == len(self.cells) else set()"
WITHOUT_METHOD = "sentence.known_mines()}", "sentence.cells if sentence.count == len(sentence.cells)}"

# For each student, the changes to the right answer, and the bug that their feedback must name.
FAULTY = {
    "swapped": ([(BOUNDS, "0 <= i < self.width and 0 <= j < self.height")], cs50_methods.SWAPPED),
    "swapped-move": ([(ALL_CELLS, "product(range(self.width), range(self.height))")], cs50_methods.SWAPPED),
    "fixed": ([(BOUNDS, "0 <= i <= 7 and 0 <= j <= 7")], cs50_rules.FIXED_SIZE),
    "single-pass": ([(LOOP, "self.mark_known_cells(), self.subtract_subsets()")], cs50_rules.SINGLE_PASS),
    "subsets-first": ([(LOOP, "self.subtract_subsets(), self.mark_known_cells()")], cs50_rules.SINGLE_PASS),
    "two-passes": (
        [(LOOP, "[(self.subtract_subsets(), self.mark_known_cells()) for _ in 'ab']")],
        cs50_rules.SINGLE_PASS,
    ),
    "no-subsets": ([(" | self.subtract_subsets()", "")], cs50_rules.NO_SUBSETS),
    "no-sentence": ([(LOOP, "self.mark_known_cells(), self.knowledge.clear()")], cs50_rules.NO_SENTENCE),
    "mines-left-in": (
        [(STORE, "self.knowledge.append(Sentence(around - self.safes, count))")],
        cs50_rules.KNOWN_LEFT_IN,
    ),
    "count-not-lowered": ([("count - len(around & self.mines)", "count")], cs50_rules.KNOWN_LEFT_IN),
    "safes-left-in": ([("around - self.safes - ", "around - self.moves_made - ")], cs50_rules.KNOWN_LEFT_IN),
    "raises": ([(KNOWN_MINES, "raise NotImplementedError"), WITHOUT_METHOD], cs50_methods.SENTENCE_RAISES),
    "none": ([(KNOWN_MINES, KNOWN_MINES.replace("set()", "None")), WITHOUT_METHOD], cs50_methods.RETURNS_NONE),
    "last-row": ([(ALL_CELLS, "product(range(self.height - 1), range(self.width))")], cs50_methods.LAST_LINE),
    "gives-up": (
        [("if choices else None", "if choices and len(self.moves_made) != 56 else None")],
        cs50_methods.GIVES_UP,
    ),
    "grows": ([("if rest not in self.knowledge:", "if True:")], cs50_rules.GROWS),
}
ALSO_RIGHT = {
    "right": [],
    "first-cell": [(CHOICE, "return min(choices, default=None)")],
    "notes-its-move": [
        (CHOICE, "self.moves_made.update(move := sorted(choices)[:1])\n        return min(move, default=None)")
    ],
    "no-safe-guess": [("- self.moves_made - self.mines", "- self.moves_made - self.mines - self.safes")],
    "prints": [(STORE, f"print(self.knowledge)\n        {STORE}")],
}


def changed(changes):
    code = RIGHT
    for old, new in changes:
        assert code.count(old) == 1, old
        code = code.replace(old, new)
    return code


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cs50")
    write_kit("cs50", folder, 5, None)
    students = ALSO_RIGHT | {name: changes for name, (changes, _) in FAULTY.items() if name != "grows"}
    files = {f"{name}/minesweeper.py": changed(changes) for name, changes in students.items()}
    return Graded(folder, files, {}, None, player=cs50.PLAYER, sandboxed=True, jobs=2)


@pytest.mark.parametrize("name", ALSO_RIGHT)
def test_a_right_answer_loses_nothing(graded, name):
    assert graded.scores[name] == 1
    assert "known bug" not in graded.page(name)


@pytest.mark.parametrize("name", sorted(FAULTY.keys() - {"grows"}))
def test_each_bug_loses_marks_and_is_named(graded, name):
    assert 0 < graded.scores[name] < 1
    bug = FAULTY[name][1]
    assert bug.advice in graded.page(name)
    assert {mark.bug for mark in graded.marks(name).values()} <= {bug, None, cs50_rules.NO_SUBSETS}


@posix
def test_knowledge_that_grows_is_named(tmp_path):
    files, boards = {"al/minesweeper.py": changed(FAULTY["grows"][0])}, {"rules.task": 'check = "cs50-whole-boards"'}
    mark = Graded(tmp_path, files, boards, "seconds = 1", player=cs50.PLAYER).marks()["rules"]
    assert (mark.score < 1, mark.bug) == (True, cs50_rules.GROWS)


def test_part_marks_follow_what_works(graded):
    order = ["no-sentence", "no-subsets", "single-pass", "two-passes", "right"]
    scores = [graded.scores[name] for name in order]
    assert scores == sorted(set(scores))
    assert scores[1] - scores[0] > Fraction(1, 10)


def test_a_missed_cell_is_explained_by_sentences(graded):
    page = graded.page("no-subsets")
    assert "is a subset of sentence" in page
    assert "Suppose" not in page


def test_a_kit_is_secret_unless_it_has_a_seed(tmp_path):
    def games(name, *options):
        assert run_command("generate", "--course", "cs50", "--out", tmp_path / name, *options).returncode == 0
        return [path.read_text() for path in sorted((tmp_path / name).glob("boards/games/*"))]

    assert games("a") != games("b")
    assert games("c", "--seed", 0) == games("d", "--seed", 0)
    for options in ["--size", "9x9"], ["--count", 3], []:  # the last would replace a kit
        assert run_command("generate", "--course", "cs50", "--out", tmp_path / "a", *options).returncode == 2


def test_the_worlds_of_uc_irvine_start_on_a_zero(tmp_path):
    write_kit("uci", tmp_path, 1, None)
    for name, size in {"beginner": (8, 8, 10), "intermediate": (16, 16, 40), "expert": (16, 30, 99)}.items():
        layouts = [em.read_layout(path) for path in (tmp_path / "boards" / name).iterdir()]
        assert len(set(layouts)) == 100
        for layout in layouts:
            assert (layout.height, layout.width, len(layout.mines)) == size
            assert all(max(abs(row - layout.start[0]), abs(col - layout.start[1])) > 1 for row, col in layout.mines)
