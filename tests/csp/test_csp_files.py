import json

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from support.clocks import endless_search
from support.running import BOARDS, ROOT

import exactmines as em
from exactmines.engine.backends import BACKENDS
from exactmines.formats import problems
from exactmines.formats.problems import StatedProblem, looks_like_problem, parse_problem
from exactmines.formats.source import decode
from exactmines_cli.main import main

PROBLEM = StatedProblem(4, ((1, (0, 1)), (2, (0, 2, 3))), ((0, False), (2, True)))
SPELLINGS = [
    "4 vars: 1 of {0 1}, 2 of {0 2 3}, given 0 = false, given 2 = true",
    "# Café\r\n\r\n4 Variables\r\n1 OF {0,1} // first\r\n2 of { 0, 2,\r\n 3 }\r\nGiven: 0=F, 2=1\r\n",
    "# old\r4 vars:\rgiven 0 = 0\r1 of{0 1};2 of{0 2 3}\rgiven 2 = TRUE",
    '"4 vars:",,\n"1 of {0, 1}","2 of {0\xa02 3}",\ngiven 0 = false,given 2 = true,\n',
]


def csp(*args, stdin=None):
    return CliRunner().invoke(main, ["csp", *map(str, args)], input=stdin, catch_exceptions=False)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", SPELLINGS)
def test_spellings(text, encoding):
    assert parse_problem(text.encode(encoding)) == parse_problem(text) == PROBLEM
    assert looks_like_problem(text)


def test_no_board_looks_like_a_problem():
    files = [*BOARDS.glob("*.*"), *(ROOT / "tests" / "support" / "files").glob("*.txt")]
    assert not [file.name for file in files if looks_like_problem(decode(file.read_bytes()))]
    assert not looks_like_problem("# 4 vars: 1 of {0 1}\n1?")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1, column 1: expected the number of variables"),
        ("1 of {0 1}", "line 1, column 1: expected the number of variables"),
        ("Homework\n2 vars:", "a title needs a #"),
        ("-2 vars:", "negative"),
        ("99999999999 vars:", "past the limit"),
        ("9" * 5000 + " vars:", "too long"),
        ("2 vars:\n 1 of {0 2}", "line 2, column 10: there is no variable 2"),
        ("2 vars:\r\n1 of {0 0}", "line 2, column 9: variable 0 stands twice"),
        ("2 vars: 1 of {0 1\n1 of {0}", "line 1, column 14: this '{' is never closed"),
        ("2 vars: 1 of {0 1", "never closed"),
        ("2 vars: 1 of {0-1}", "found '0-1'"),
        ("2 vars: 1 {0 1}", "column 11: expected 'of'"),
        ("2 vars: 1 of\n\n", "line 1, column 13: expected '{', but found the end"),
        ("2 vars: given 0 = maybe", "column 19: expected true or false"),
        ("2 vars: given -1 = true", "no variable -1"),
        ("2 vars: 0 = true", "expected 'of'"),
        ("2 vars: 1 of {0 1}\n3 vars:", "line 2, column 1: a second problem"),
    ],
)
def test_mistakes_are_located(text, message):
    with pytest.raises(em.BoardError) as caught:
        parse_problem(text)
    assert message in str(caught.value)


def test_too_many_words_are_refused(monkeypatch):
    monkeypatch.setattr(problems, "WORDS", problems.WORDS._replace(most=10))
    with pytest.raises(em.BoardError, match="past the limit of 10 words"):
        parse_problem(SPELLINGS[0])


@given(st.lists(st.sampled_from([*'012-{}=:,#/"\n\x1b²', " of ", "given ", "true", "1 of {0 1}", " vars"])))
def test_any_text_gets_an_answer_or_a_located_error(pieces):
    done = csp("-", "--json", stdin="3 vars: " + "".join(pieces))
    record = json.loads(done.stdout)
    assert done.exit_code == ["solved", "contradiction", "error"].index(record["status"])
    assert done.exit_code < 2 or record["message"].startswith("line ")


@pytest.mark.parametrize("backend", BACKENDS)
def test_the_examples(backend):
    answers = {file.stem: csp(file, "--backend", backend) for file in (BOARDS / "problems").iterdir()}
    assert {name: (done.exit_code, done.stdout) for name, done in answers.items()} == {
        "chain": (0, "1 = true\n2 = false\n3 = true\n"),
        "lookahead": (0, "0 = true\n1 = false\n2 = true\n3 = false\n"),
        "triangle": (1, ""),
    }


@pytest.mark.parametrize(
    ("text", "constraints", "values"),
    [
        ("3 vars: 1 of {0 1}, 1 of {1 2}, given 0 = t, 1 = t", [{"count": 1, "vars": [0, 1]}], [(0, True), (1, True)]),
        ("3 vars: 1 of {0 1}, given 2 = true, 2 = false", [], [(2, False), (2, True)]),
    ],
)
def test_a_conflict_names_the_given_values_in_it(text, constraints, values):
    done = csp("-", "--json", stdin=text)
    assert done.exit_code == 1
    values = [{"var": var, "val": val} for var, val in values]
    assert json.loads(done.stdout)["conflict"] == {"constraints": constraints, "given": values, "minimal": True}


def test_a_stopped_search_prints_what_it_proved():
    many = " ".join(map(str, range(1, 200)))
    text = f"201 vars: 1 of {{0}}, 100 of {{{many}}}, 100 of {{{many} 200}}"
    with endless_search("backtrack"):
        done = csp("-", "--backend", "backtrack", "--timeout", 0.2, stdin=text)
    assert (done.exit_code, done.stdout) == (3, "# incomplete: the time limit of 0.2 s was reached\n0 = true\n")


def test_a_missing_file_is_named(tmp_path):
    done = csp(tmp_path / "absent.txt")
    assert (done.exit_code, done.stdout) == (2, "")
    assert "absent.txt: cannot read the file" in done.stderr
