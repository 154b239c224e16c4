"""What the hunt's page does for an account: its rank, its logout, and its change of opponents."""

import pytest
from support.browsing import browser  # noqa: F401
from support.hunt_page import cell, connected, hunt_against, register, says, settle
from support.serving import running_server

# A press that is already on its way when the opponent arrives.
PRESS_AT_ONCE = """new MutationObserver((_, observer) => {
  if (document.querySelector("#leave").textContent !== "Give up") return;
  observer.disconnect();
  document.querySelector("#leave").click();
}).observe(document.querySelector("#leave"), { childList: true })"""


@pytest.fixture
def first_cell_wins(tmp_path):
    setup = "from exactmines.hunt.online import lobby; real = lobby.Hunt; "
    setup += "lobby.Hunt = lambda **given: real(**{'mine': (0, 0)} | given)"
    with running_server("--workers", 1, "--data", tmp_path, setup=setup) as server:
        yield server.url.rstrip("/")


def test_a_guests_win_is_ranked_on_registering_and_other_pages_see_it(new_tab, first_cell_wins):
    guest, onlooker = new_tab(url=first_cell_wins), new_tab(url=first_cell_wins)
    cell(guest, 0, 0).click()
    says(guest, "#ranking", "log in or register")
    name = register(guest)
    says(guest, "#scores", name)
    says(onlooker, "#scores", name)
    assert guest.inner_text("#ranking") == ""


def test_changed_settings_are_said_to_be_unranked_and_may_change_twice_on_a_slow_line(new_tab, proxy):
    page = new_tab()
    settle(page, clicks=1)
    says(page, "#ranking", "not ranked")
    cell(page, 0, 0).click()
    says(page, "#leave", "New game")
    proxy.stall()
    for clicks in "23":
        page.fill("[name=clicks]", clicks)
        page.keyboard.press("Tab")
    proxy.resume()
    says(page, "#detail", "Click a cell to start")
    register(page)  # its answer comes after any other
    assert (page.inner_text("#clicks-left"), page.locator("#notice-text").text_content()) == ("3", "")


def test_a_press_as_the_opponent_arrives_does_not_give_up(new_tab, new_client):
    page, bomber = new_tab(), new_client().register()
    register(page)
    page.click("#disarmer")
    page.wait_for_selector("#unqueue[aria-disabled=false]")
    page.evaluate(PRESS_AT_ONCE)
    bomber.ask("queue", "chat", role="bomber")
    page.wait_for_selector("#field[aria-disabled=false]")
    assert bomber.ask("place", "game", cell=[9, 9])["phase"] == "hunting"


def test_a_logout_that_never_got_through_is_sent_by_the_next_tab(new_tab, new_client, proxy):
    page = new_tab()
    register(page)
    other = new_client().enter("resume", token=page.evaluate("localStorage['exactmines-hunt-login']"))
    proxy.stall()
    page.click("#logout")
    page.goto("about:blank")
    proxy.cut()
    proxy.resume()
    connected(new_tab(beside=page))
    assert other.hear("account")["reason"] == "logged out"


def test_a_draft_does_not_follow_to_the_next_opponent(new_tab, new_client):
    page, first, second = new_tab(), new_client().register(), new_client().register()
    register(page)
    hunt_against(page, first)
    page.fill("#message", "only for you")
    first.ask("give_up", "game")
    says(page, "#headline", "gave up")
    assert page.input_value("#message") == "only for you"
    hunt_against(page, second)
    assert page.input_value("#message") == ""
