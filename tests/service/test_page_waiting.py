"""While the server is slow or silent, the analysis page says so, and shows nothing that is for another position."""

from pathlib import Path

import pytest
from support.analysis_page import answered, choose, enter, fragment, guessed, marked, paste, says, shown
from support.browsing import browser, visit  # noqa: F401
from support.shots import drawn

import exactmines as em

ONE_TWO_ONE = em.read(Path(__file__).parents[2] / "boards" / "one-two-one.txt")
OPEN_FIELD = em.Board(["???"] * 3, 2)
# The page has no moment to catch up between the key and the look.
TYPE_AND_LOOK = """(key) => {
    document.querySelector("#board").dispatchEvent(new KeyboardEvent("keydown", { key }));
    const cells = [...document.querySelectorAll("#board .cell")];
    const cards = [...document.querySelectorAll("#verdict, #guess, #reason")].filter((card) => !card.hidden);
    const words = [...cells.map((cell) => `${cell.title} ${cell.ariaLabel} ${cell.className} ${cell.textContent}`)];
    return [words.join(" "), cards.map((card) => card.innerText.trim())];
}"""


@pytest.fixture
def stalled(proxy, visit):  # noqa: F811
    """Open a board, wait until the page is `ready`, and stop the server's replies. The test may move the clock."""

    def open_board(board, ready=answered, **options):
        page = visit("about:blank", **options)
        page.clock.install()
        page.goto(f"{proxy.url}/{fragment(board)}")
        ready(page)
        proxy.stall()
        return page

    return open_board


def wait_in_vain(page, where):
    page.clock.fast_forward(2000)
    says(page, where, "Still waiting for the server")
    page.clock.fast_forward(80_000)


def retry(page, proxy, where):
    says(page, where, "The server has not answered")
    proxy.resume()
    page.locator(where).get_by_role("button", name="Try the server again").click()


def stepped(page):
    answered(page).click("#cell-0-2")
    page.get_by_role("button", name="Next step").click()


@pytest.mark.parametrize(("board", "ready"), [(ONE_TWO_ONE, stepped), (OPEN_FIELD, guessed)])
def test_each_key_takes_the_whole_answer_away_at_once(stalled, board, ready):
    page = stalled(board, ready)
    for key in "FF":
        cells, cards = page.evaluate(TYPE_AND_LOOK, key)
        assert not [word for word in ("safe", "mine", "%", "best", "step", "explained") if word in cells]
        assert set(cards) - {"The best guess follows the answer."} == {"Solving…"}


def test_a_silent_server_is_waited_for_and_then_given_up(stalled, proxy):
    page = stalled(ONE_TWO_ONE)
    with page.expect_request("**/v1/solve"):
        page.click("#cell-0-1", button="right")
    wait_in_vain(page, "#verdict")
    retry(page, proxy, "#verdict")
    assert page.evaluate("document.activeElement.id") == "verdict"
    assert marked(answered(page), "safe") == em.solve(shown(page)).safe


def test_a_reason_goes_when_another_cell_is_clicked(stalled, proxy):
    page = stalled(ONE_TWO_ONE, stepped)
    page.click("#cell-0-1")
    assert page.inner_text("#reason-body") == "Looking at (0, 1)…"
    assert not marked(page, "lit") | marked(page, "asked") | marked(page, "found")
    wait_in_vain(page, "#reason")
    retry(page, proxy, "#reason")
    says(page, "#reason", "(0, 1) is a mine")


def test_the_best_guess_is_not_sought_for_ever(stalled, proxy):
    page = stalled(OPEN_FIELD, guessed)
    page.route("**/v1/guess", lambda route: (proxy.stall(), route.continue_()), times=1)
    proxy.resume()
    with page.expect_request("**/v1/guess"):
        enter(page, "#total", 3)
    wait_in_vain(page, "#guess")
    retry(page, proxy, "#guess")
    says(page, "#guess", "33 of the 84 layouts")


def test_a_slow_paste_says_so_and_gives_way_to_an_edit(stalled, proxy):
    page = stalled(ONE_TWO_ONE)
    with page.expect_request("**/v1/read?*"):
        paste(page, str(OPEN_FIELD))
    says(page, ".banner", "Reading your text")
    with page.expect_event("requestfailed", lambda request: "/read" in request.url):
        page.click("#cell-0-1", button="right")
    proxy.resume()
    assert shown(answered(page)).rows[0] == "?F???"
    page.get_by_role("button", name="Read it now").click()
    page.wait_for_selector("#source")
    assert shown(page) == OPEN_FIELD


def test_a_cancelled_dialog_loads_nothing_later(stalled):
    page = stalled(ONE_TWO_ONE)
    page.click("#paste")
    page.fill("#text", str(OPEN_FIELD))
    with page.expect_request("**/v1/read?*"):
        page.click("#reader .primary")
    says(page, "#reader", "Reading your text")
    with page.expect_event("requestfailed"):
        page.keyboard.press("Escape")
    assert shown(page) == ONE_TWO_ONE


def test_a_screenshot_is_kept_for_another_try(stalled, proxy):
    page = stalled(ONE_TWO_ONE)
    with page.expect_request("**/v1/read?*"):
        page.set_input_files("#file", {"name": "shot.png", "mimeType": "image/png", "buffer": drawn()[0]})
    wait_in_vain(page, ".banner")
    retry(page, proxy, "#reader")
    page.wait_for_selector("#shot canvas")


def test_a_slow_svg_shows_progress_and_is_of_the_board_on_show(stalled, proxy):
    page = stalled(ONE_TWO_ONE)
    choose(page, "Share", "SVG")
    says(page, ".banner", "Drawing the SVG")
    page.click("#cell-0-1", button="right")
    page.get_by_role("button", name="Save this board").click()
    wait_in_vain(page, ".banner")
    with page.expect_download():
        retry(page, proxy, "#notices")
    assert page.locator(".banner:visible").count() == 0


def test_the_retry_is_named_for_the_cause(visit, server):  # noqa: F811
    page = answered(visit(f"{server.url.rstrip('/')}/{fragment(ONE_TWO_ONE)}", refusals=[401, 500, 502]))
    asked = []
    page.on("request", lambda request: asked.append(request.post_data_json["timeout"]))
    late = {"status": "incomplete", "limit": "time", "message": "any words", "board": ONE_TWO_ONE.rows}
    replies = [{"status": 401}, {"status": 502}, {"status": 500}]
    replies += [{"json": late | {"limit": "memory"}}, {"json": late}, {"json": late}]
    page.route("**/v1/solve", lambda route: route.fulfill(**replies.pop(0)), times=len(replies))
    page.uncheck("#chances")
    page.click("#token-cancel")
    again = "Try again"
    for label in "Enter the token", "Try the server again", again, again, "Try again, for longer", again:
        page.get_by_role("button", name=label, exact=True).click()
    says(page, "#verdict", "No guess is needed")
    assert asked == [5, 5, 5, 5, 5, 60, 60]
