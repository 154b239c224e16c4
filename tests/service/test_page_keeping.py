"""Nothing is lost or swapped on the analysis page's ways in and out: the address, links, downloads and the reader."""

from support.analysis_page import answered, choose, enter, fragment, marked, paste, says, shown
from support.browsing import browser, visit  # noqa: F401

import exactmines as em

FLAGGED = em.Board(["1F?", "???"], 2)
OPENING_CUTS = """async (link) => {
    const { fromFragment, toFragment } = await import("./static/sharing.js");
    const whole = toFragment(fromFragment(link));
    const opens = (end) => { try { return fromFragment(whole.slice(0, end)) } catch { return null } };
    return Array.from(whole, (_, end) => end).filter(opens);
}"""


def test_a_reload_keeps_what_the_address_has_not_caught_up_with(visit, url):  # noqa: F811
    page = visit(url + fragment(FLAGGED))
    page.evaluate("() => { history.replaceState = () => {} }")  # so the reload comes first, however slow the machine
    page.focus("#board")
    page.keyboard.type("2FF12")
    page.reload()
    assert shown(page) == em.Board(["2FF", "12?"], 2)
    assert page.url.endswith("cells=2FF12h")
    page.goto(url + "#size=2x1&cells=1h")
    page.wait_for_selector("#cell-0-2", state="detached")
    page.reload()
    assert shown(page).rows == ("1?",)


def test_a_link_that_was_cut_shows_no_board(visit, url):  # noqa: F811
    page = visit(url + fragment(FLAGGED)[:-1])
    says(page, "#bad-link", "should have 6 cells, but has 5")
    assert not page.locator("#board:visible, #verdict:visible, #sharing:visible").count()
    assert page.evaluate(OPENING_CUTS, "#size=12x1&mines=10&flags=trust&cells=1Fhhhhhhhhhh") == []
    page.goto(url + "#")
    says(page, "#bad-link", "no size")
    choose(page, "Examples", "Beginner game")
    assert answered(page).is_visible("#board")
    page.goto(url + "#size=3x2&cells=1Fhhhh&mines=2&flags=tru")
    says(page, "#notice", "seems to be cut short")
    assert shown(page) == FLAGGED
    page.goto(url + "#cells=1F????&flags=check&mines=2&size=3x2&from=chat")
    says(page, "#verdict", "unproven flag")
    assert page.is_hidden("#notice")


def test_flags_and_known_mines_keep_their_meaning_in_links_and_files(visit, url):  # noqa: F811
    page = visit(url + "#size=2x2&mines=1&cells=Fh11")
    says(page, "#verdict", "1 unproven flag")
    says(page, "#guess", "50")
    page.uncheck("#check-flags")
    says(page, "#verdict", "No guess is needed")
    page.wait_for_url("**flags=trust**")
    with page.expect_download() as saved:
        choose(page, "Share", "text")
    page.set_input_files("#file", saved.value.path())
    page.wait_for_url("**/#size=2x2&mines=1&cells=Mh11")
    page.reload()
    says(page, "#verdict", "No guess is needed")
    assert (page.is_checked("#check-flags"), marked(page, "given")) == (True, {(0, 0)})


def test_read_it_differently_is_about_the_board_on_show(visit, url):  # noqa: F811
    page = visit(url, refusals=[422])
    paste(page, "1F?\n???")
    page.wait_for_selector("#source")
    enter(page, "#total", 2)
    page.uncheck("#check-flags")
    paste(page, "1??\n???\n??")
    says(page, "#trouble", "Line 3")
    page.click("#reader-cancel")
    page.click("#reread")
    assert (page.input_value("#text"), page.input_value("#mines")) == ("1F?\n???", "2")
    assert page.is_hidden("#trouble")
    page.click("#reader-cancel")
    page.click("#paste")
    assert page.input_value("#text") == "1??\n???\n??", "the refused text is still there to be mended"
    page.fill("#text", "1?")
    page.click("#reader .primary")
    page.wait_for_selector("#reader", state="hidden")
    page.click("#undo")
    page.click("#reread")
    page.click("#reader .primary")
    page.wait_for_selector("#reader", state="hidden")
    assert shown(page) == FLAGGED
    assert not page.is_checked("#check-flags")
