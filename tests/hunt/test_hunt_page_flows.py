"""On the hunt's page, nothing ends or changes without a word: logins, queues, games, chats and settings."""

import sqlite3
from contextlib import closing
from time import time

from support.browsing import PHONE, browser  # noqa: F401
from support.hunt_client import PASSWORD
from support.hunt_page import (
    cell,
    clicked_cells,
    connected,
    has_focus,
    hunt_against,
    register,
    says,
    settle,
    start_solo,
)

from exactmines.hunt.online.store import FILE


def slow_double_click(page, selector, between, **where):
    """The server's answer comes `between` the two clicks, and the page's own pause is over too."""
    page.click(selector, **where)
    between()
    page.clock.fast_forward(500)
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)


def settings_and_field(page):
    page.wait_for_selector("#field[aria-disabled=false]")
    values = [page.input_value(f"[name={name}]") for name in ("width", "clicks")]
    return values, page.locator("#field button").count()


def test_an_expired_login_says_so_and_leads_back_to_the_match(new_tab, new_client, proxy, data):
    page, bomber = new_tab(), new_client().register()
    name = register(page)
    hunt_against(page, bomber)

    def expire(seconds):
        with closing(sqlite3.connect(data / FILE)) as db, db:
            mine = "SELECT id FROM accounts WHERE name = ?"
            db.execute(f"UPDATE logins SET expires = ? WHERE account = ({mine})", (time() + seconds, name))

    expire(1.5)
    proxy.cut()  # the server reads the time when a login is resumed
    for where in ("#notice", "#refusal"):
        says(page, where, "Your login has expired. Log in again to return to your game")
    has_focus(page, "#password")
    page.fill("#password", PASSWORD)
    page.click("#login")
    says(page, "#detail", "hid it")
    assert page.is_hidden("#notice")

    expire(0)
    page.reload()
    says(page, "#notice", "Your login has expired")


def test_all_tabs_log_in_and_out_together_even_offline(new_tab, new_client, proxy):
    page = new_tab()
    other = new_tab(beside=page)
    start_solo(other, seconds=3600)
    says(other, "#me", register(page))
    assert clicked_cells(other, 1) == clicked_cells(page, 1) == ["1 (0, 0)"]
    same_login = new_client().enter("resume", token=page.evaluate("localStorage['exactmines-hunt-login']"))

    proxy.stall()
    proxy.cut()
    page.locator("#offline").wait_for()
    page.click("#logout")
    says(other, "#notice", "You have logged out in another tab")
    assert [tab.is_visible("#sign-in") for tab in (page, other)] == [True, True]
    proxy.resume()
    assert same_login.hear("account")["name"] is None


def test_a_solo_game_outlives_registering_queueing_and_a_match(new_tab, new_client):
    page, bomber = new_tab(), new_client().register()
    start_solo(page, seconds=3600, width=4)
    register(page)
    page.click("#disarmer")
    has_focus(page, "#unqueue")
    assert clicked_cells(page, 1) == ["1 (0, 0)"]

    bomber.ask("queue", "chat", role="bomber")
    says(page, "#set-aside:visible", "Your solo game is paused")
    has_focus(page, "#field button")
    bomber.ask("give_up", "game")
    says(page, "#headline", f"\u2068{bomber.name}\u2069 gave up")
    assert page.is_hidden("#presence")
    bomber.ask("leave", "game")
    says(page, "#presence", "has left the chat")

    page.click("text=Back to solo")
    says(page, "#headline", "Your solo game goes on")
    cell(page, 1, 1).click()
    assert clicked_cells(page, 2) == ["1 (0, 0)", "2 (1, 1)"]


def test_neither_a_double_click_nor_the_field_undoes_a_choice(new_tab, new_client):
    page, bomber = new_tab(), new_client().register()
    register(page)
    box = page.locator("#disarmer").bounding_box()
    over_cancel = {"x": box["width"] - 20, "y": 15}
    slow_double_click(page, "#disarmer", page.locator("#unqueue").wait_for, position=over_cancel)
    start_solo(page)
    assert page.is_visible("#unqueue")

    bomber.ask("queue", "chat", role="bomber")
    says(page, "#headline", "is placing the mine")
    slow_double_click(page, "#leave", lambda: says(page, "#headline", "You gave up"))
    page.fill("#message", "still here")
    page.keyboard.press("Enter")
    bomber.hear("said")
    assert not any(message["game"]["opponent_left"] for message in bomber.heard if message.get("game"))


def test_two_quick_presses_of_a_key_give_up_and_no_more(new_tab):
    page = new_tab()
    start_solo(page, seconds=3600)
    page.clock.pause_at(page.evaluate("Date.now() / 1000") + 60)
    page.reload()  # the jump in time looked like a dead connection
    connected(page)
    page.press("#leave", "Enter")
    says(page, "#headline", "You gave up")
    assert page.get_attribute("#leave", "aria-disabled") == "true"
    page.keyboard.press("Enter")
    page.clock.resume()
    page.reload()
    says(page, "#headline", "You gave up")
    page.click("text=New game")
    has_focus(page, "#field button")


def test_the_settings_agree_with_the_game_and_with_the_server(new_tab):
    page = new_tab()
    settle(page, width=4, clicks=9, seconds=3600)
    page.goto("about:blank")
    page.go_back()
    assert settings_and_field(connected(page)) == (["4", "9"], 40)
    start_solo(page)
    page.evaluate("sessionStorage.removeItem('exactmines-hunt-rules')")  # as if another tab had begun the game
    page.reload()
    assert settings_and_field(page) == (["4", "9"], 40)

    limits = page.eval_on_selector_all("#rules input", "inputs => inputs.map(input => [input.name, +input.max])")
    assert dict(limits) == {"width": 30, "height": 30, "clicks": 30, "seconds": 3600, "steps": 100, "factor": 1000}


def test_a_phone_tells_of_chat_that_is_out_of_view(new_tab, new_client):
    page, bomber = new_tab(device=PHONE), new_client().register()
    register(page)
    hunt_against(page, bomber)
    page.evaluate("scrollTo(0, 0)")
    for text in ("psst", "<b>try the corner</b>"):
        bomber.ask("say", "said", text=text)
    says(page, "#unread", "2 new messages<b>try the corner</b>")
    page.tap("#unread")
    bomber.ask("say", "said", text="in view")
    says(page, "#messages", "in view")
    assert page.is_hidden("#unread")
