"""The hunt's page on a connection that is slow, stalls, is cut or dies in silence."""

from urllib.parse import urlsplit

from support.browsing import browser  # noqa: F401
from support.hunt_page import cell, clicked_cells, conversation, has_focus, hunt_against, register, says, start_solo
from support.network import DOWN, UP, proxy_to
from support.serving import running_server

# As soon as the field has a cell, and so before any test could. It stops at the first click that the page takes.
EAGER_CLICKS = """new MutationObserver((_, observer) => {
  document.querySelectorAll("#field button")[11]?.click();
  if (document.querySelector(".pending")) observer.disconnect();
}).observe(document, { subtree: true, childList: true, attributes: true })"""


def type_message(page, text):
    page.fill("#message", text)
    page.keyboard.press("Enter")
    says(page, "#unsent", text)


def delivered(page, count):
    page.wait_for_selector("#unsent li", state="detached")
    return [text for _, text in conversation(page, count)]


def test_a_click_straight_after_a_slow_reload_is_the_games_next(new_tab, proxy):
    page = new_tab()
    start_solo(page, seconds=3600)
    page.add_init_script(EAGER_CLICKS)
    page.on("websocket", lambda _: setattr(proxy, "delay", 0.15))
    page.reload()
    assert clicked_cells(page, 2) == ["1 (0, 0)", "2 (1, 1)"]


def test_clicks_count_once_through_a_stall_a_cut_and_a_silent_death(new_tab, new_client, proxy):
    page, bomber = new_tab(), new_client().register()
    register(page)
    hunt_against(page, bomber)

    proxy.stall()
    cell(page, 0, 0).click()
    for _ in range(3):
        page.keyboard.press("Enter")
    assert cell(page, 0, 0).get_attribute("aria-label") == "(0, 0), waiting for the server"
    page.clock.fast_forward(1000)
    page.locator("#line p:visible").wait_for()
    proxy.resume()
    assert clicked_cells(page, 1) == ["1 (0, 0)"]

    proxy.stall([DOWN])
    cell(page, 0, 1).click()
    while len(bomber.hear("game")["clicks"]) < 2:
        pass
    proxy.cut()
    page.wait_for_selector("#field[aria-disabled=true]")
    proxy.resume()
    assert clicked_cells(page, 2) == ["1 (0, 0)", "2 (0, 1)"]

    proxy.silence()
    cell(page, 0, 2).click()
    page.clock.fast_forward(6000)
    assert clicked_cells(page, 3) == ["1 (0, 0)", "2 (0, 1)", "3 (0, 2)"]
    has_focus(page, "[aria-label^='(0, 2)']")
    assert page.is_hidden("#notice")


def test_a_resent_click_stays_out_of_the_next_game(new_tab, new_client, proxy):
    page = new_tab()
    register(page)
    start_solo(page, seconds=3600)
    elsewhere = new_client().enter("resume", token=page.evaluate("localStorage['exactmines-hunt-login']"))
    proxy.stall()
    cell(page, 5, 5).click()
    elsewhere.ask("solo", "done", request_id="another game")
    proxy.cut()
    proxy.resume()
    says(page, "#notice", "The game changed before your move arrived")
    assert page.locator("#clicks tr").count() == 0


def test_chat_is_kept_until_acknowledged_and_never_doubled(new_tab, new_client, proxy):
    page, bomber = new_tab(), new_client().register()
    register(page)
    hunt_against(page, bomber)

    proxy.stall([DOWN])
    type_message(page, "ok")
    bomber.hear("said")
    proxy.cut()
    page.locator("#offline").wait_for()
    type_message(page, "ok")
    page.keyboard.type("dra")
    proxy.resume()
    assert delivered(page, 2) == ["ok", "ok"]
    page.keyboard.type("ft")
    assert page.input_value("#message") == "draft"

    proxy.silence()
    type_message(page, "over a reload")
    proxy.cut()
    page.reload()
    assert delivered(page, 3) == ["ok", "ok", "over a reload"]
    bomber.catch_up()
    assert [said["text"] for said in bomber.heard if said["type"] == "said"] == ["ok", "ok", "over a reload"]

    type_message(page, "a\tb")
    says(page, "#unsent .refused", "control characters")
    page.click("text=Discard")
    assert len(delivered(page, 3)) == 3
    has_focus(page, "#message")


def test_a_restarted_server_neither_loses_nor_doubles_chat(new_tab, new_client, tmp_path):
    with running_server("--workers", 1, "--data", tmp_path) as server, proxy_to(server.url) as proxy:
        page, bomber = new_tab(url=proxy.url), new_client(server.url).register()
        register(page)
        hunt_against(page, bomber)
        proxy.stall([DOWN])
        type_message(page, "stored")
        bomber.hear("said")
        proxy.stall([UP])
        type_message(page, "lost")
        server.process.kill()
        server.process.wait()
        proxy.cut()
        proxy.resume()
        with running_server("--workers", 1, "--data", tmp_path, "--port", urlsplit(server.url).port):
            says(page, "#notice", "no longer has your last game")
            page.locator("#unsent .refused").nth(1).wait_for()
            hunt_against(page, new_client(server.url).enter("resume", token=bomber.token))
            page.click("text=Send again")
            assert delivered(page, 2) == ["stored", "lost"]


def test_a_place_in_the_queue_is_not_lost_in_silence(new_tab, proxy):
    page = new_tab()
    register(page)
    page.click("#bomber")
    says(page, "#waiting", "Waiting for a disarmer")
    proxy.cut()
    says(page, "#notice", "You lost your place in the queue")
    has_focus(page, "#bomber")
