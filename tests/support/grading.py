"""A made-up class, written to a folder and graded."""

import json
from contextlib import nullcontext
from xml.etree import ElementTree

from exactmines.grading.classes import GradingJob, grade_class, summary

from .sandbox import need_sandbox

BOARD = "mines: 1\n1??\n???\n"
BOARDS = {f"b{number}": BOARD for number in (1, 2, 3, 4)}


def words(element):
    return " ".join("".join(element.itertext()).split())


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())


class Graded:
    """A class that has been graded in `folder`. A board is a `.txt` file unless its name has another ending."""

    def __init__(self, folder, files, boards=BOARDS, rubric="", *, sandboxed=False, **options):
        if sandboxed:
            need_sandbox()
        write_files(folder / "in", files)
        write_files(folder / "boards", {name if "." in name else f"{name}.txt": text for name, text in boards.items()})
        write_files(folder, {"rubric.toml": rubric} if rubric is not None else {})
        self.out = folder / "out"
        paths = folder / "in", folder / "boards", self.out, folder / "rubric.toml"
        job = GradingJob(*paths, results="gradescope", sandboxed=sandboxed, **options)
        outcome = grade_class(job, lambda *_: nullcontext(lambda _: None))
        self.grades, self.notes, self.summary = outcome.grades, outcome.notes, "\n".join(summary(job, outcome))
        self.scores = {grade.student.key: grade.score for grade in self.grades}
        self.look = ElementTree.parse(self.out / "report.html").find(".//section[@id='look']")

    def marks(self, student="al"):
        return {mark.name: mark for grade in self.grades if grade.student.key == student for mark in grade.marks}

    def page(self, student="al"):
        return words(ElementTree.parse(self.out / f"feedback/{student}.html").find(".//main"))

    def results(self):
        return json.loads((self.out / "results/al.json").read_bytes())
