"""The examples in README.md and docs/ are run, page by page and in order, in a folder with boards/ and examples/.

```pycon        a doctest; names carry over to the page's later blocks
```console      `$ ` commands with their output, errors included, as a pipe receives it
```console tty  the same, as a terminal without colour shows it

`...` in the output stands for any text. Other blocks, such as ```sh, are not run. Without a JDK or a sandbox,
a page is skipped from its first command that needs one.
"""

import doctest
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from support.java import need_java
from support.manual import PAGES, name_of
from support.running import ENV, ROOT, on_terminal
from support.sandbox import need_sandbox

BLOCK = re.compile(r"^```(pycon|console|console tty)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
JAVA = re.compile(r"\bjavac? ")
SANDBOX = re.compile(r"exactmines grade .*--(player|agent)")
# An example that installs or serves something belongs in a ```sh block.
PROGRAMS = {"exactmines", "cat", "cp", "echo", "head", "java", "javac", "ls", "mkdir", "printf", "tail"}


def matches(expected, output):
    def trimmed(text):
        return "\n".join(line.rstrip() for line in text.rstrip().splitlines()) + "\n"

    return doctest.OutputChecker().check_output(trimmed(expected), trimmed(output), doctest.ELLIPSIS)


def piped(command):
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    return subprocess.run(command, shell=True, env=ENV, encoding="utf-8", timeout=170, **pipes).stdout


def check_console(block, tty):
    assert block.startswith("$ "), f"a console block starts with a command:\n{block}"
    for command, expected in COMMAND.findall(block):
        assert command.split()[0] in PROGRAMS, f"not a command that examples may run: {command}"
        if JAVA.search(command):
            need_java()
        if SANDBOX.search(command):
            need_sandbox()
        output = on_terminal(command, NO_COLOR="1") if tty else piped(command)
        assert matches(expected, output), f"$ {command}\n{output}\nbut the page says:\n{expected}"


def check_python(block, names, page, line):
    test = doctest.DocTestParser().get_doctest(block, names, page.name, str(page), line)
    report = []
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS)
    assert not runner.run(test, out=report.append, clear_globs=False).failed, "".join(report)
    names.update(test.globs)


def check_page(page):
    text = page.read_text(encoding="utf-8")
    names = {"__name__": "__main__"}
    for block in BLOCK.finditer(text):
        if block[1] == "pycon":
            check_python(block[2], names, page, text.count("\n", 0, block.start(2)))
        else:
            check_console(block[2], tty=block[1].endswith("tty"))


def slow_if_it_runs_programs(page):
    commands = [command for command, _ in COMMAND.findall(page.read_text(encoding="utf-8"))]
    slow = any(JAVA.search(command) or SANDBOX.search(command) for command in commands)
    return pytest.param(page, marks=[pytest.mark.slow] if slow else [])


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    for name in "boards", "examples":
        shutil.copytree(ROOT / name, tmp_path / name)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", [slow_if_it_runs_programs(page) for page in PAGES], ids=name_of)
def test_examples_print_what_the_page_says(page):
    check_page(page)


@pytest.mark.parametrize("block", ["pycon\n>>> 1 + 1\n3", "console\n$ echo 2\n3", "console tty\n$ echo 2"])
def test_a_wrong_example_fails(block):
    page = Path("page.md")
    page.write_text(f"```{block}\n```\n")
    with pytest.raises(AssertionError):
        check_page(page)
