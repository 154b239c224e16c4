import json
import random
import shutil
from itertools import product
from pathlib import Path

import pytest
from support.running import ROOT, run_command

from exactmines.analysis.solve.question import SolveOptions
from exactmines.batch import labels
from exactmines.batch.keys import Keys
from exactmines.batch.lines import BatchRequest, InputLine, line_record
from exactmines.core.errors import TooHard
from exactmines.formats import ReadOptions

OUT = Path("out.jsonl")
BOARD = ["???", "121", "000"]  # mines at (0, 0) and (0, 2)
VERDICTS = "correct", "missed", "unproven", "wrong"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def answer(record, level="total", timeout=None, **keys):
    asked = BatchRequest(SolveOptions(level=level), ReadOptions(), Keys(**keys), timeout=timeout)
    return json.loads(json.dumps(line_record(InputLine(1, json.dumps(record)), asked)))


def counts(record):
    return [record[verdict] for verdict in VERDICTS]


def batch(records, *options):
    if records is not None:
        Path("in.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    return run_command("batch", "in.jsonl", "--out", OUT, "--jobs", 1, *options)


def test_paths_lead_through_objects_lists_and_json_in_strings():
    record = {"a.b": {"n": 7}, "meta": json.dumps({"turns": [{"q": json.dumps(BOARD)}], "k": "2"}), "board": ["0?"]}
    found = answer(record, id="a.b.n", board="meta.turns.0.q", total="meta.k")
    assert (found["id"], found["board"], found["total_mines"]) == (7, BOARD, 2)
    assert "correct" not in found


def test_a_total_around_the_board_is_used_and_claims_are_not_taken_for_one():
    assert answer({"num_mines": 2, "p": {"q": BOARD}}, board="p.q")["total_mines"] == 2
    for keys in {"board": "board"}, {}:
        found = answer({"board": BOARD, "mines": "[[0, 0]]"}, mines="mines", **keys)
        assert (found["total_mines"], counts(found)) == (None, [1, 1, 0, 0])


@pytest.mark.parametrize(
    ("role", "label", "expected"),
    [
        *(("mines", label, [1, 1, 0, 0]) for label in ([[0, 0]], [0, 0], "[(0, 0)]", "(0, 0)", "(0, 0) is a mine")),
        ("mines", [{"row": 0, "col": 2}], [1, 1, 0, 0]),
        ("mines", "(0, 0), (0, 1), (9, 9)", [1, 1, 0, 2]),
        ("mines", [], [0, 2, 0, 0]),
        ("safe", [], [0, 1, 0, 0]),
        ("safe", [[0, 1]], [1, 0, 0, 0]),
        ("claims", {"mines": [[0, 0]], "safe": []}, [1, 2, 0, 0]),
        ("claims", '{"safe": [[0, 1]]}', [1, 0, 0, 0]),
        ("claims", "Let me think.\n(0, 1) is safe", [1, 2, 0, 0]),
    ],
)
def test_shapes_of_claims(role, label, expected):
    assert counts(answer({"board": BOARD, "a": label}, **{role: "a"})) == expected


@pytest.mark.parametrize(
    ("value", "keys", "cause"),
    [
        (1, {"id": "uid"}, "no key 'uid': the line has 'board' and 'a'"),
        ({"x": 1}, {"mines": "a.y"}, "no key 'a.y': 'a' has 'x'"),
        ([[0, 0]], {"claims": "a"}, "--key mines="),
        (2, {"mines": "a"}, "--key total="),
        (None, {"mines": "a"}, "not 'null'"),
        ([[1, 0, 1], [0, 0, 0]], {"mines": "a"}, "pairs of whole numbers"),
        ("no idea", {"claims": "a"}, "the key 'a'"),
        (True, {"total": "a"}, "number of mines"),
        (-1, {"total": "a"}, "number of mines"),
        (None, {"board": "a"}, "holds no board"),
    ],
)
def test_a_bad_key_is_that_lines_error(value, keys, cause):
    found = answer({"board": BOARD, "a": value}, **keys)
    assert (found["status"], found["line"]) == ("error", 1)
    assert cause in found["message"]


def test_the_level_bears_on_missed_and_hides_no_contradiction():
    assert counts(answer({"board": BOARD, "a": [[0, 0]]}, level="count", mines="a")) == [1, 0, 0, 0]
    found = answer({"board": BOARD, "total_mines": 1, "a": []}, level="count", mines="a")
    assert (found["status"], "missed" in found) == ("contradiction", False)


def test_a_time_out_is_no_verdict(monkeypatch):
    def too_hard(*_, **__):
        raise TooHard("out of time")

    record = {"board": BOARD, "a": [[0, 1]]}
    monkeypatch.setattr(labels, "Checker", too_hard)
    for found in answer(record, timeout=0, mines="a"), answer(record, mines="a"):
        assert (found["status"], "wrong" in found) == ("incomplete", False)


def test_verdicts_agree_with_brute_force():
    rng, cells = random.Random(0), list(product(range(3), range(4)))

    def clue(cell, mines):
        return sum(max(abs(cell[0] - r), abs(cell[1] - c)) == 1 for r, c in mines)

    for _ in range(40):
        mines = rng.sample(cells, 3)
        shown = {cell: clue(cell, mines) for cell in rng.sample(sorted(set(cells) - set(mines)), 6)}
        hidden = [cell for cell in cells if cell not in shown]
        layouts = ({cell for cell, mine in zip(hidden, bits) if mine} for bits in product((0, 1), repeat=6))
        fitting = [layout for layout in layouts if all(clue(cell, layout) == n for cell, n in shown.items())]
        always, ever, said = set.intersection(*fitting), set.union(*fitting), set(rng.sample(hidden, 2))
        rows = ["".join(str(shown.get((r, c), "?")) for c in range(4)) for r in range(3)]
        found = answer({"q": rows, "a": sorted(said)}, board="q", mines="a")
        expected = said & always, always - said, said & ever - always, said - ever
        assert [set(map(tuple, found[f"{verdict}_cells"])) for verdict in VERDICTS] == list(expected)


def test_the_summary_is_the_same_after_a_resume_and_other_keys_do_not_resume():
    records = [{"n": n, "board": BOARD, "a": said} for n, said in enumerate([[[0, 0]], [[0, 1]], [], [[0, 2]]])]
    keys = "--key", "id=n", "--key", "mines=a"
    first, whole = batch(records, *keys), OUT.read_bytes()
    assert first.returncode == 1
    assert [line.split()[1:] for line in first.stderr.splitlines()[2:6]] == [
        ["correct", "2", "2"],
        ["missed", "6", "4"],
        ["unproven", "0", "0"],
        ["wrong", "1", "1"],
    ]
    OUT.write_bytes(whole[: len(whole) * 2 // 3])
    again = batch(None, *keys)
    assert (again.returncode, again.stderr.partition("\n")[2], OUT.read_bytes()) == (1, first.stderr, whole)
    for others in keys[:2], (*keys[:3], "safe=a"), (*keys, "--base", 1):
        assert "different options" in batch(None, *others).stderr
    assert OUT.read_bytes() == whole


def test_other_coordinates_are_noticed_even_with_one_claim_a_line():
    records = [{"board": ["000", "111", "???"], "a": [[2, 3]]}] * 3
    done = batch(records, "--key", "mines=a")
    assert "3 lines fit far better with --coords x,y --base 1 --origin top" in done.stderr
    OUT.unlink()
    assert batch(records, "--key", "mines=a", "--coords", "x,y", "--base", 1).returncode == 0


def test_a_line_that_was_not_checked_fails_the_run():
    done = batch([{"board": BOARD}], "--key", "mines=a")
    assert (done.returncode, "1 not checked" in done.stderr) == (2, True)


@pytest.mark.parametrize("options", [["--key", "grid=q"], ["--base", 1], ["--key", "total=n", "--no-total"]])
def test_options_that_make_no_sense_are_refused(options):
    assert (batch([], *options).returncode, OUT.exists()) == (2, False)


def test_an_output_of_the_first_release_resumes():
    shutil.copytree(ROOT / "tests/support/files/batch-version-1", ".", dirs_exist_ok=True)
    begun = OUT.read_bytes()
    done = batch(None, "--mines", 2, "--level", "clues", "--symbols", "hidden=.")
    assert done.returncode == 0
    assert done.stderr.endswith("exactmines: resuming after 1 line\nexactmines: 2 lines: 2 solved\n")
    assert OUT.read_bytes().startswith(begun)
