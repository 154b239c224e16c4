"""The routes of the real server."""

import asyncio
import json
import socket
import subprocess
import sys
from xml.etree import ElementTree

import httpx
import pytest
from support.running import BOARDS, ENV
from support.serving import running_server

from exactmines.csp.report import ProblemRecord
from exactmines.questions import QUESTIONS
from exactmines.service import schemas
from exactmines.service.layouts import LayoutRecord

SMALL = {"board": ["1??", "???"], "total_mines": 1}
NEEDED = {"solve": {}, "explain": {"cell": [0, 2]}, "guess": {}, "crosscheck": {"claims": ""}}
NEEDED["judge"] = {"move": [0, 2]}
SHAPES = {name: schemas.reply_model(name) for name in QUESTIONS} | {
    "read": schemas.record_model(schemas.FileReadRecord),
    "generate": schemas.record_model(LayoutRecord),
    "csp": schemas.record_model(ProblemRecord),
}
ERROR = schemas.record_model(schemas.ErrorRecord)


@pytest.fixture(scope="module")
def client():
    with running_server("--workers", 1, "--timeout", 2) as server, httpx.Client(base_url=server.url) as client:
        client.timeout = 30
        yield client
        assert "Traceback" not in server.errors()


def post(client, route, body, status=200, **params):
    """The reply, which is first held to the schema that the server publishes for it."""
    content = json.dumps(body) if isinstance(body, dict) else body
    reply = client.post(f"/v1/{route}", content=content, params=params)
    assert reply.status_code == status, reply.text
    (SHAPES[route] if status == 200 else ERROR).model_validate(reply.json(), strict=True)
    return reply.json()


def command(*arguments, stdin=None):
    return subprocess.run(["exactmines", *map(str, arguments)], env=ENV, input=stdin, capture_output=True, text=True)


def printed(*arguments, stdin=None):
    record = json.loads(command(*arguments, "--json", stdin=stdin).stdout)
    del record["file"]
    return record


@pytest.mark.parametrize(
    ("name", "options", "flags"),
    [
        ("expert.txt", {"probabilities": True}, ["--probabilities"]),
        ("spreadsheet.csv", {"level": "window", "window": 7}, ["--level=window", "--window=7"]),
        ("wrong-flag.txt", {"ignore_flags": True}, ["--ignore-flags"]),
        ("beginner.txt", {"no_total": True, "density": 0.2, "exact": True}, ["--no-total", "--density=.2", "--exact"]),
        ("impossible.txt", {}, []),
    ],
)
def test_solve_says_what_the_command_says(client, name, options, flags):
    text = (BOARDS / name).read_text(encoding="utf-8")
    assert post(client, "solve", {"board": text, **options}) == printed("solve", BOARDS / name, *flags)


@pytest.mark.parametrize(("name", "cell"), [(None, [0, 2]), (None, [0, 1]), ("impossible", [0, 1])])
def test_explain_says_what_the_command_says(client, name, cell):
    text = "2?\n1?" if name else "mines: 1\n1??\n???"
    assert post(client, "explain", {"board": text, "cell": cell}) == printed("explain", "-", *cell, stdin=text)


DOUBTFUL = ["mines: 1\n1??\n???\nmines: 2", "1??\n???\n\n???\n??1"]


@pytest.mark.parametrize("text", DOUBTFUL)
def test_a_refusals_choices_work_as_fields_and_in_the_query(client, text):
    refused = post(client, "solve", {"board": text}, 422)
    assert "--" not in refused["message"]
    assert refused["message"].startswith(refused["cause"])
    assert refused["choices"] == post(client, "read", text, 422)["choices"]
    for choice in refused["choices"]:
        option = {choice["option"]: choice["value"]}
        assert json.dumps(option)[1:-1] in refused["message"]
        read = post(client, "read", text, **option)
        if "boards" not in read:
            solved = post(client, "solve", {"board": text, **option})
            assert (solved["board"], solved["total_mines"]) == (read["board"], read["total_mines"])


def test_only_read_takes_several_boards(client):
    text = "mines: 1\n1?\n\nmines: 2\n?2?\n"
    read = post(client, "read", text)
    assert [each["board"] for each in (read, *read["boards"])] == [["1?"], ["1?"], ["?2?"]]
    for route in "solve", "explain", "crosscheck":
        assert "2 boards" in post(client, route, {"board": text} | NEEDED[route], 422)["message"]


def test_bare_constraints_are_answered_as_the_command_does(client):
    problem = {"vars": 5, "constraints": [{"count": 1, "vars": [0, 1, 2]}], "given": [{"var": 4, "val": True}]}
    for total in 2, 5:
        text = f"5 vars: 1 of {{0 1 2}}, given 4 = true, total {total}"
        printed = json.loads(command("csp", "-", "--exact", "--json", stdin=text).stdout)
        assert printed == {"file": "-"} | post(client, "csp", problem | {"total": total, "exact": True})
    assert "no variable 4" in post(client, "csp", problem | {"vars": 3}, 422)["message"]
    assert "250,000" in post(client, "csp", {"vars": 10**6}, 413)["message"]


def test_advice_names_fields(client):
    assert "`no_total`" in post(client, "solve", SMALL | {"density": 0.2}, 422)["message"]
    for route in "solve", "explain", "crosscheck":
        body = {"board": "1x?\nMM?"} | NEEDED[route]
        assert "`symbols` changes that" in post(client, route, body)["message"]


def test_a_query_takes_no_unknown_option(client):
    assert "unknown field 'mine'" in post(client, "read", "1?", 422, mine=1)["message"]


@pytest.mark.parametrize(
    ("board", "more", "is_given"),
    [
        (["F??", "11?"], {}, False),
        ("F??\n11?", {}, False),
        (["F??", "11?"], {"trust_flags": True}, True),
        (["F??", "11?"], {"known_mines": [[0, 0]]}, True),
        ("F??\n11?", {"known_mines": [[0, 0]]}, True),
        ("M??\n11?", {}, True),
    ],
)
def test_routes_check_flags_and_each_answer_reads_back_with_its_meaning(client, board, more, is_given):
    body = {"board": board, "total_mines": 1} | more
    answers = [post(client, route, body | NEEDED[route]) for route in ("solve", "explain", "guess")]
    answers.append(post(client, "read", json.dumps(body)))
    for answer in answers:
        again = post(client, "solve", {key: value for key, value in answer.items() if key != "level"})
        assert ([0, 1] in again["safe"]) == is_given


def test_every_spelling_of_a_board_and_an_answer_read_back(client):
    answer = post(client, "solve", SMALL | {"probabilities": True})
    assert answer["safe"] == [[0, 2], [1, 2]]
    assert post(client, "solve", answer) == answer
    for body in [
        {"rows": ["1??", "???"], "mines": 1},
        {"board": [[1, 10, 10], [10, 10, 10]], "total_mines": 1},
        {"board": json.dumps(answer)},
        {"board": '["1??", "???"]', "total_mines": 1},
        {"board": "1oo\nooo", "symbols": "hidden=o", "format": "text", "total_mines": 1},
    ]:
        assert post(client, "solve", body)["safe"] == answer["safe"]
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    assert client.post("/v1/solve", content=json.dumps(SMALL), headers=form).json()["safe"] == answer["safe"]


def test_crosscheck_sorts_claims_however_they_are_written(client):
    lists = post(client, "crosscheck", SMALL | {"claims": {"safe": [[0, 2], [0, 1]], "mines": [[1, 2]]}})
    assert [lists[f"{kind}_cells"] for kind in ("correct", "unproven", "wrong")] == [[[0, 2]], [[0, 1]], [[1, 2]]]
    assert not lists["passed"]
    for fault in lists["unsound"]:
        assert (fault["cell"] in lists["counterexamples"][fault["layout"]]) == (fault["claim"] == "safe")
    written = "(3, 1) is safe\n(2, 1) is safe\n(3, 2) is a mine\nperhaps 1 2 or so"
    text = post(client, "crosscheck", SMALL | {"claims": written, "coords": "x,y", "base": 1})
    assert text["unsound"] == lists["unsound"]
    assert [line["line"] for line in text["ignored"]] == [4]
    assert post(client, "crosscheck", {"board": ["2?", "1?"], "claims": ""})["status"] == "contradiction"


def test_read_takes_a_files_bytes(client):
    data = "mines;1\r\n1;o;o\r\no;o;o\r\n".encode("utf-16")
    assert post(client, "read", data, symbols="hidden=o", header="false").items() >= SMALL.items()
    assert "line 2" in post(client, "read", "1??\n??\n???".encode("utf-16"), 422)["message"]
    assert "format" in post(client, "read", data, 422, format="xlsx")["message"]


def test_svg_is_a_picture(client):
    reply = client.post("/v1/svg", json=SMALL | {"probabilities": True})
    assert reply.headers["content-type"] == "image/svg+xml"
    assert "33" in "".join(ElementTree.fromstring(reply.content).itertext())


@pytest.mark.parametrize(
    ("route", "body", "cause"),
    [
        ("solve", b"", "not valid JSON"),
        ("solve", b"\xff\x00\xfe", "zero bytes"),
        ("solve", b"[1]", "object"),
        pytest.param("solve", b"[" * 100_000, "nested", id="deep"),
        pytest.param("solve", b'{"board": ["?"], "window": ' + b"9" * 5000 + b"}", "too long", id="long"),
        ("solve", {}, "no board"),
        ("solve", {"board": ["1?", "?\ud800"]}, "line 2"),
        ("solve", {"board": '["1?"]', "total_mines": 1, "mines": 2}, "2"),
        ("solve", {"board": '{"board": ["1?"], "mines": 1}', "total_mines": 2}, "total of 2"),
        ("solve", SMALL | {"timeout": float("nan")}, "timeout"),
        ("solve", SMALL | {"timeout": 10**400}, "timeout"),
        ("solve", SMALL | {"total_mines": 10**400}, "total_mines"),
        ("solve", SMALL | {"total_mines": float("inf")}, "total_mines"),
        ("solve", SMALL | {"window": 6}, "odd"),
        ("solve", SMALL | {"level": "\ud800"}, "level"),
        ("solve", SMALL | {"probabilities": "yes"}, "probabilities"),
        ("solve", SMALL | {"density": "1e-99999999"}, "density"),
        ("svg", SMALL | {"density": 0.2}, "without a total"),
        ("judge", SMALL, "move"),
        ("judge", SMALL | {"move": [1, 2, 3]}, "a move is"),
        ("explain", SMALL | {"cell": [0, 0]}, "not a hidden cell"),
        ("explain", SMALL | {"cell": [9, 9]}, "off the board"),
        ("crosscheck", SMALL | {"claims": {"safe": [[0, 1], [2]]}}, "claims.safe[1]"),
        ("crosscheck", SMALL | {"claims": {}}, "safe or mines"),
        ("crosscheck", SMALL | {"claims": {"safe": [], "mine": [[0, 1]]}}, "unknown field 'mine'"),
        ("solve", {"board": ["1??"], "total_mine": 1}, "unknown field 'total_mine'"),
        ("solve", SMALL | {"notes": [], "probabilites": True}, "unknown field 'probabilites'"),
        ("solve", SMALL | {"cell": [0, 1]}, "unknown field 'cell'"),
        ("guess", SMALL | {"probabilities": True}, "unknown field 'probabilities'"),
        ("explain", SMALL | {"cell": [0, 1], "ignore_flags": True}, "unknown field 'ignore_flags'"),
        ("crosscheck", SMALL | {"claims": "", "trust_flags": False}, "unknown field 'trust_flags'"),
    ],
)
def test_bad_requests_name_their_fault(client, route, body, cause):
    assert cause in post(client, route, body, 422)["message"]


def test_half_a_surrogate_pair_in_a_title_or_a_claim_does_no_harm(client):
    assert post(client, "solve", {"board": "My \ud800 game\n1??\n???"})["status"] == "solved"
    assert post(client, "crosscheck", SMALL | {"claims": "(0, 2) is safe\n\ud800 1 2"})["correct"] == 1


def test_the_limit_on_cells(client):
    assert post(client, "solve", {"board": ["?" * 500] * 500})["undecided"] == 250_000
    for board in ["?" * 501] * 500, "9999x9999x5\n??":
        assert "250,000" in post(client, "solve", {"board": board}, 413)["message"]


@pytest.mark.parametrize(
    "rest",
    [b"Content-Length: 2097153\r\n\r\n", b"Transfer-Encoding: chunked\r\n\r\n200001\r\n" + b" " * 0x200001],
    ids=["declared", "streamed"],
)
def test_a_large_body_is_refused_before_it_ends(client, rest):
    with socket.create_connection((client.base_url.host, client.base_url.port), timeout=10) as line:
        line.sendall(b"POST /v1/solve HTTP/1.1\r\nHost: localhost\r\n" + rest)
        assert line.recv(12) == b"HTTP/1.1 413"


def test_the_page_has_a_strict_policy_and_all_else_is_an_error(client):
    page = client.get("/")
    assert page.headers["content-type"].startswith("text/html")
    assert page.headers["content-security-policy"].startswith("default-src 'self';")
    assert page.headers["x-content-type-options"] == "nosniff"
    assert client.get("/static/index.html").content == page.content
    for path in "/docs", "/static/%2e%2e/app.py", "/static/%00", "/static/" + "a" * 5000, "/v1/solve":
        assert client.get(path).json()["status"] == "error"


def test_the_published_examples_work(client):
    paths = client.get("/openapi.json").json()["paths"]
    for route in SHAPES:
        (media,) = paths[f"/v1/{route}"]["post"]["requestBody"]["content"].values()
        assert [post(client, route, example["value"]) for example in media["examples"].values()]


def test_schemathesis_finds_no_fault(client, tmp_path):
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    options = f"--checks={checks}", "--max-examples=15", "--seed=1", "--phases=examples,fuzzing"
    url = str(client.base_url.join("/openapi.json"))
    run = subprocess.run(["schemathesis", "run", url, *options], env=ENV, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr


def test_a_token_guards_the_api_alone_and_limits_are_options():
    with running_server("--workers", 1, "--max-cells", 6, "--max-body", 3, EXACTMINES_TOKEN="sesame") as server:
        with httpx.Client(base_url=server.url) as client:
            for said in b"", b"Bearer", b"Bearer sesam", b"Basic sesame", b"Bearer \xff":
                reply = client.post("/v1/solve", json=SMALL, headers={"Authorization": said})
                assert (reply.status_code, reply.headers["www-authenticate"]) == (401, "Bearer")
            assert client.get("/healthz").json() == {"status": "ok"}
            assert "token" in client.get("/openapi.json").json()["components"]["securitySchemes"]
            client.headers["Authorization"] = "bearer sesame"
            assert post(client, "solve", json.dumps(SMALL) + " " * 2**21)["status"] == "solved"
            post(client, "solve", {"board": ["???????"]}, 413)
        taken = command("serve", "--port", server.url.rpartition(":")[2])
        assert (taken.returncode, taken.stderr.startswith("exactmines: cannot listen")) == (2, True)


@pytest.mark.parametrize(("options", "variable"), [(["--token", ""], "sesame"), ([], ""), ([], " ")])
def test_an_empty_token_is_refused(options, variable):
    serve = ["exactmines", "serve", "--port", "0", *options]
    done = subprocess.run(serve, env=ENV | {"EXACTMINES_TOKEN": variable}, capture_output=True, text=True, timeout=30)
    assert (done.returncode, "not empty" in done.stderr) == (2, True)


@pytest.mark.parametrize(("options", "warned"), [([], True), (["--token", "sesame"], False)])
def test_it_warns_beyond_loopback_without_a_token(monkeypatch, options, warned):
    from unittest.mock import MagicMock

    from click.testing import CliRunner

    from exactmines.service import running
    from exactmines_cli import serve

    # A stand-in for the socket, since a test must not open a port to the network.
    listener = MagicMock(**{"getsockname.return_value": ("0.0.0.0", 8000)})
    listener.__enter__.return_value = listener
    monkeypatch.setattr(running, "listen", lambda host, port: listener)
    monkeypatch.setattr(running, "run", MagicMock())
    result = CliRunner().invoke(serve.command, ["--host", "0.0.0.0", *options], env={"EXACTMINES_TOKEN": None})
    assert (result.exit_code, "warning" in result.stderr) == (0, warned)


def test_a_route_that_is_added_later_has_the_same_limit():
    from fastapi import APIRouter

    from exactmines.service.app import create_app
    from exactmines.service.settings import Settings

    router, app = APIRouter(), create_app(Settings(max_bytes=20))

    @router.post("/sum")
    def add(numbers: list[int]):
        return sum(numbers)

    async def parts(count):
        for part in b"[1", *[b",1"] * count, b"]":
            yield part

    async def statuses():
        headers, transport = {"Content-Type": "application/json"}, httpx.ASGITransport(app)
        async with httpx.AsyncClient(transport=transport, base_url="http://localhost", headers=headers) as client:
            return [(await client.post("/sum", content=parts(count))).status_code for count in (2, 20)]

    app.include_router(router)
    assert asyncio.run(statuses()) == [200, 413]
    assert {"/sum", "/v1/solve"} <= app.openapi()["paths"].keys()


def test_without_the_extra_help_works_and_serve_names_it():
    code = "import sys; sys.modules.update(fastapi=None, uvicorn=None); from exactmines_cli.main import main; main()"
    runs = [subprocess.run([sys.executable, "-c", code, a], capture_output=True, text=True) for a in ("-h", "serve")]
    assert "serve" in runs[0].stdout
    assert "extra 'server'" in runs[1].stderr


@pytest.mark.parametrize("board", ["mines: 1\n1??\n???", "2?\n1?"])
def test_crosscheck_and_explain_reply_as_the_commands_print(client, tmp_path, board):
    claims = "(0, 2) is safe\n(0, 1) is safe\n(1, 2) is a mine\nperhaps 1 2 or so"
    (tmp_path / "claims.txt").write_text(claims)
    checked = json.loads(command("crosscheck", "-", "--claims", tmp_path / "claims.txt", "--json", stdin=board).stdout)
    names = {"file": "-", "claims": str(tmp_path / "claims.txt")}
    assert checked == names | post(client, "crosscheck", {"board": board, "claims": claims})
    explained = json.loads(command("explain", "-", 0, 1, "--json", stdin=board).stdout)
    assert explained == {"file": "-"} | post(client, "explain", {"board": board, "cell": [0, 1]})


def test_a_better_fit_is_spelled_as_fields(client):
    body = {"board": ["0??", "???", "???", "??0"], "claims": {"safe": [[1, 2], [2, 1], [2, 2], [3, 2], [3, 3], [4, 2]]}}
    assert '"coords": "row,col", "base": 1, "origin": "top"' in post(client, "crosscheck", body)["notes"][-1]


@pytest.mark.parametrize(
    ("board", "options", "flags"),
    [
        ("mines: 2\n???\n???\n???", {"all": True}, ["--all"]),
        ("mines: 4\n1????\n?????\n?????", {"work": 0}, ["--work=0"]),
        ("mines: 1\n1??\n???", {}, []),
        ("mines: 1\n1?", {}, []),
        ("mines: 1\n2?\n1?", {}, []),
    ],
)
def test_guess_replies_as_the_command_prints(client, board, options, flags):
    assert post(client, "guess", {"board": board} | options) == printed("guess", "-", *flags, stdin=board)


def test_a_guess_needs_a_total_and_keeps_to_the_limits(client):
    empty = {"board": ["?????"] * 4, "total_mines": 4}
    assert "total" in post(client, "guess", {"board": ["1??"]}, 422)["message"]
    assert "`work` is past the limit" in post(client, "guess", empty | {"work": 10**30}, 413)["message"]
    post(client, "guess", empty | {"work": -1}, 422)
    hurried = post(client, "guess", empty | {"timeout": 0.02, "all": True})
    assert hurried["status"] == "incomplete"
    assert hurried["guess"] is None or (hurried["guess"]["complete"], hurried["guess"]["wins"]) == (False, None)
