"""What other people's games ask of the service, and the example game in a browser."""

import re
import shlex
import shutil
import subprocess
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import httpx
import pytest
from support.browsing import PHONE, browser, visit  # noqa: F401
from support.running import ROOT, run_command
from support.serving import running_server

import exactmines as em
from exactmines.game import play

BEGINNER = {"width": 9, "height": 9, "total_mines": 10}


@pytest.fixture(scope="module")
def origin():
    """Of a second server, which has the example's files."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=ROOT / "examples")) as files:
        Thread(target=files.serve_forever).start()
        yield f"http://127.0.0.1:{files.server_port}"
        files.shutdown()


@pytest.fixture(scope="module")
def server(origin):
    with running_server("--workers", 1, "--allow-origin", origin, "--allow-origin", "HTTPS://Game.Test:443/") as server:
        yield server


def generate(url, **request):
    return httpx.post(f"{url}v1/generate", json=BEGINNER | request, timeout=60)


def test_each_layout_is_new_and_its_seed_deals_it_again(url):
    first, second = (generate(url, total_mines=20, start=[0, 8], no_guess=True).json() for _ in range(2))
    assert first["mines"] != second["mines"]
    assert generate(url, total_mines=20, start=[0, 8], no_guess=True, seed=first["seed"]).json() == first
    game = play(em.Layout(width=9, height=9, mines=frozenset(map(tuple, first["mines"])), start=(0, 8)))
    assert (len(first["mines"]), first["start"], game.won, game.hints) == (20, [0, 8], True, 1)


@pytest.mark.parametrize(
    ("request_", "status", "words"),
    [
        ({"width": 1000, "height": 1000}, 413, "250,000 cells"),
        ({"total_mines": 82}, 422, "not 82"),
        ({"start": [9, 0]}, 422, "(9, 0)"),
        ({"mines": 3}, 422, "mines"),
        ({"total_mines": 40, "no_guess": True, "timeout": 0}, 422, "fewer mines"),
        ({"width": 3, "height": 2, "total_mines": 1, "no_guess": True, "start": [0, 0]}, 422, "guess"),
    ],
)
def test_a_request_that_cannot_be_met_is_refused_with_its_cause(url, request_, status, words):
    reply = generate(url, **request_)
    assert (reply.status_code, words in reply.json()["message"]) == (status, True), reply.text


def allowed(url, origin, method="POST"):
    headers = {"Origin": origin, "Access-Control-Request-Method": "POST"}
    headers["Access-Control-Request-Headers"] = "authorization,content-type"
    reply = httpx.request(method, url, headers=headers, json=BEGINNER)
    return reply.status_code, reply.headers.get("Access-Control-Allow-Origin")


def test_only_the_named_origins_may_read_and_only_the_api(url, origin):
    assert allowed(f"{url}v1/generate", origin) == (200, origin)
    assert allowed(f"{url}v1/solve", "https://game.test") == (422, "https://game.test")
    assert allowed(f"{url}v1/generate", "https://other.test")[1] is None
    for path in "", "hunt", "healthz", "openapi.json":
        assert allowed(url + path, origin, "GET")[1] is None


def test_no_origin_may_read_by_default():
    with running_server("--workers", 1) as plain:
        url = f"{plain.url.rstrip('/')}/v1/generate"
        assert [allowed(url, "https://game.test", method)[1] for method in ("POST", "OPTIONS")] == [None, None]


def test_an_allowed_origin_still_needs_the_token():
    with running_server("--workers", 1, "--token", "secret", "--allow-origin", "*") as guarded:
        url = f"{guarded.url.rstrip('/')}/v1/generate"
        assert allowed(url, "https://game.test", "OPTIONS") == (200, "*")
        assert allowed(url, "https://game.test") == (401, "*")


@pytest.mark.parametrize("text", ["game.test", "https://game.test/play", "null", ""])
def test_what_no_browser_sends_as_its_origin_is_refused(text):
    assert "an origin is a scheme and a host" in run_command("serve", "--port", 0, "--allow-origin", text).stderr


def test_the_example_game_is_won_by_following_its_hints(visit, server, origin):  # noqa: F811
    page = visit(f"{origin}/game/?service={server.url.rstrip('/')}", device=PHONE)
    page.locator("#board button").nth(40).click()
    page.wait_for_selector("#board .open")
    for _ in range(81):
        if page.inner_text("#message") == "You won!":
            break
        page.click("#hint")
        page.wait_for_selector("#board .hinted")
        assert "safe" in page.inner_text("#message")
        page.click("#board .hinted")
    assert (page.inner_text("#message"), page.locator("#board .open").count()) == ("You won!", 81 - 14)


@pytest.mark.skipif(not shutil.which("curl"), reason="there is no curl")
def test_the_walk_through_prints_what_it_says(url):
    examples = re.findall(r"^(curl .*)\n# (.*)", (ROOT / "docs/deploy/games.md").read_text(), re.MULTILINE)
    assert len(examples) == 2
    for command, expected in examples:
        said = subprocess.check_output([*shlex.split(command.replace("http://127.0.0.1:8000/", url)), "-s"], text=True)
        assert re.fullmatch(".*".join(map(re.escape, expected.split("..."))), said), said
