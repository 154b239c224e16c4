"""The hunt's page, in real browsers against the real server."""

import json
import re
from urllib.parse import urlsplit

import pytest
from support.browsing import PHONE, browser, in_both_browsers, visit  # noqa: F401
from support.hunt_page import cell, clicks_shown, connected, conversation, hunt_url, meet, say, says, settle, sign_in
from support.serving import running_server

from exactmines.core.phrases import percent
from exactmines.hunt import Hunt, Rules

TIMES = "\N{MULTIPLICATION SIGN}"
HOSTILE = "<img src=x onerror=alert(1)> &amp; '); DROP TABLE messages;--"
SEND = "async ([type, fields]) => (await import('/hunt/static/connection.js')).send(type, fields)"


@pytest.fixture(scope="module")
def stateless():
    with running_server("--workers", 1) as server:
        yield server


@pytest.fixture
def solo(visit, stateless):  # noqa: F811
    return lambda **options: connected(visit(hunt_url(stateless), **options))


@pytest.fixture
def player(visit):  # noqa: F811
    """Register in a fresh profile. Chromium logs each try at a stopped server, so only those errors are let by."""
    errors = []

    def register(server, name):
        page = visit("about:blank").context.new_page()
        page.set_default_timeout(15_000)
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.goto(hunt_url(server))
        sign_in(connected(page), "#register", name)
        says(page, "#me", name)
        return page

    yield register
    assert [error for error in errors if not error.startswith("WebSocket connection to")] == []


@in_both_browsers
def test_a_solo_game_shows_what_the_library_works_out(solo):
    page, rules, played = solo(), Rules(), []
    says(page, "#no-accounts", "--data")
    assert page.is_hidden("#sign-in")
    assert page.is_hidden("#placed")
    possible = rules.cells()
    while page.is_hidden("#review"):
        played.append(click := possible[0])
        cell(page, *click).click()
        clicks_shown(page, len(played))
        signal = page.locator("#bar .lit").count()
        possible = [other for other in possible[1:] if rules.signal(click, other) == signal]

    twin = Hunt(mine=tuple(map(int, re.findall(r"\d+", page.inner_text("#detail")))))
    clicks = [twin.click(click) for click in played]
    assert [[text.strip() for text in row] for row in clicks_shown(page, len(played))] == [
        [
            f"{click.number} {click.cell}",
            "hit" if click.hit else str(click.signal),
            f"{click.chance} · {percent(float(click.chance), 1)}",
            percent(float(click.rule_of_thumb), 1),
        ]
        for click in clicks
    ]
    assert float(page.inner_text("#points").split()[-1]) == pytest.approx(twin.score, abs=0.051)
    drawn = [re.findall(r"M(\d+) (\d+)", path.get_attribute("d")) for path in page.locator(".possible").all()]
    assert [{(int(y), int(x)) for x, y in cells} for cells in drawn] == [click.possible for click in clicks[::-1]]

    page.click("#leave")
    says(page, "#detail", "Click a cell to start")
    assert page.is_hidden("#review")
    assert page.is_hidden("#chances")


@in_both_browsers
def test_the_keyboard_plays_by_the_chosen_settings(solo):
    page = solo()
    settle(page, width=2, height=1, clicks=3)
    assert page.locator("#field button").count() == 2
    cell(page, 0, 0).focus()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    assert clicks_shown(page, 1)[0][0] == "1 (0, 1)"
    if page.is_hidden("#review"):
        page.keyboard.press("ArrowLeft")
        page.keyboard.press("Space")
        says(page, "#arithmetic", f"100 {TIMES} 1 chance {TIMES} 2 clicks left")
    else:
        says(page, "#arithmetic", f"100 {TIMES} 1/2 chance {TIMES} 3 clicks left")


def test_a_phone_fits_the_page_and_keeps_its_game_over_a_reload(solo):
    page = solo(device=PHONE)
    settle(page, width=30, height=12)
    cell(page, 11, 29).tap()
    before = clicks_shown(page, 1)
    page.reload()
    assert clicks_shown(page, 1) == before
    assert page.locator("#field button").count() == 360
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]


def test_the_analyser_links_to_the_hunt(visit, stateless):  # noqa: F811
    page = visit(stateless.url)
    page.click("text=Play the hunt")
    says(page, "#headline", "Find the mine")


def test_two_players_meet_again_after_a_restart_and_a_third_stays_out(player, tmp_path):
    talk = [("fox", HOSTILE), ("owl", "too easy")]
    with running_server("--workers", 1, "--data", tmp_path) as server:
        fox, owl, elk = (player(server, name) for name in ("fox", "owl", "elk"))
        heard = []
        elk.on("websocket", lambda socket: socket.on("framereceived", lambda frame: heard.append(json.loads(frame))))
        elk.reload()
        says(elk, "#me", "elk")

        meet(fox, owl)
        elk.evaluate(SEND, ["place", {"cell": [9, 9]}])
        elk.locator("#notice").wait_for()
        cell(fox, 3, 4).click()
        says(owl, "#headline", "Find the mine")
        cell(owl, 0, 0).dblclick()
        assert clicks_shown(fox, 1) == clicks_shown(owl, 1)
        assert (fox.locator(".mine").count(), owl.locator(".mine").count()) == (1, 0)
        assert owl.is_visible("#placed")
        say(fox, HOSTILE)
        say(owl, "too easy")

        elk.click("#close-notice")
        elk.evaluate(SEND, ["say", {"text": "let me in"}])
        elk.evaluate(SEND, ["click", {"cell": [3, 4]}])
        says(elk, "#notice", "not in a game")
        assert [message["request"] for message in heard if message["type"] == "error"] == ["place", "say", "click"]

        owl.reload()
        assert conversation(owl, 2) == conversation(fox, 2) == talk
        assert owl.locator("#messages img").count() == 0
        assert len(clicks_shown(owl, 1)) == 1
        cell(owl, 3, 4).click()
        says(owl, "#headline", "You found it in 2 clicks")
        says(fox, "#headline", "found it in 2 clicks")
        says(owl, "#scores", "owl")
        score = owl.inner_text("#points").split()[-1]
        server.process.kill()

    fox.locator("#offline").wait_for()
    with running_server("--workers", 1, "--data", tmp_path, "--port", urlsplit(server.url).port):
        meet(connected(owl), connected(fox))
        assert conversation(owl, 2) == conversation(fox, 2) == talk
        says(fox, "#scores", f"owl{score}")

        fox.click("#leave")
        fox.click("#logout")
        sign_in(fox, "#login", "fox", "not the password")
        fox.locator("#refusal").wait_for()
        assert "too easy" not in fox.content()
        sign_in(fox, "#login", "fox")
        meet(connected(elk), fox)
        say(fox, "hello")
        assert conversation(elk, 1) == [("fox", "hello")]
        assert "too easy" not in json.dumps(heard)
