"""The analysis page, in a real browser against the real server."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support.analysis_page import answered, choose, enter, fragment, guessed, marked, paste, says, shown
from support.browsing import DESKTOP, PHONE, browser, in_both_browsers, visit  # noqa: F401
from support.serving import running_server

import exactmines as em
from exactmines.core.phrases import percent
from exactmines.render.shading import heat, ink

BOARDS = Path(__file__).parents[2] / "boards"
EXPERT = em.read(BOARDS / "expert.txt")
ONE_TWO_ONE = em.read(BOARDS / "one-two-one.txt")
COIN_TOSS = em.read(BOARDS / "fifty-fifty.txt")

DROP = """(bytes) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(bytes)], "board"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


@pytest.fixture
def show(visit, url):  # noqa: F811
    """Open a board, or the page as it first comes, and wait for the answer."""
    return lambda board=None, **options: answered(visit(url + (fragment(board) if board else ""), **options))


@pytest.fixture
def guarded(visit):  # noqa: F811
    with running_server("--workers", 1, EXACTMINES_TOKEN="open-sesame") as server:
        yield visit(server.url, refusals=[401])


def blank(width, height):
    return em.Board(["?" * width] * height)


def centre(page, row, col):
    box = page.locator(f"#cell-{row}-{col}").bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


def hold(page, wanted):
    """Keep back the requests to solve that `wanted` picks. The list fills with their routes."""
    held = []

    def sort(route):
        if wanted(route.request.post_data_json):
            held.append(route)
        else:
            route.continue_()

    page.route("**/v1/solve", sort)
    return held


@in_both_browsers
def test_every_cell_shows_what_the_library_says(show):
    page, odds, result = show(EXPERT), em.probabilities(EXPERT), em.solve(EXPERT)
    assert shown(page) == EXPERT
    assert (marked(page, "safe"), marked(page, "mine")) == (result.safe, result.mines)
    chances = page.locator("#board .chance").all_text_contents()
    assert chances == [percent(float(odds[cell])) for cell in sorted(result.undecided)]
    says(page, "#verdict", "14 safe 10 mines 304 undecided")
    says(page, "#verdict", "About 3.48 \N{MULTIPLICATION SIGN} 10⁶³ layouts")
    page.uncheck("#chances")
    assert not marked(answered(page), "chance")
    assert marked(page, "safe") == result.safe


def test_the_scale_is_that_of_the_pictures(show):
    chances = [1e-300, 0.004, 0.996, 1 - 1e-15, *(n / 200 for n in range(1, 200))]
    script = """async (chances) => {
        const [{ percent }, { shade }] = [await import("./static/words.js"), await import("./static/looks.js")];
        const drawn = (colour) => {
            document.body.style.color = colour;
            const channels = getComputedStyle(document.body).color.match(/\\d+/g);
            return "#" + channels.map((value) => Number(value).toString(16).padStart(2, "0")).join("");
        };
        return chances.map((chance) => [percent(chance), drawn(shade(chance).fill), drawn(shade(chance).ink)]);
    }"""
    fills = [heat(round(100 * chance)) for chance in chances]
    assert show().evaluate(script, chances) == [[percent(c), fill, ink(fill)] for c, fill in zip(chances, fills)]


def test_the_examples_are_the_boards_of_the_repository(show):
    page, boards = show(), {em.read(path) for path in BOARDS.glob("*.txt")}
    seen = set()
    for example in page.locator("#examples button").all():
        example.dispatch_event("click")
        seen.add(shown(page))
    assert len(seen) == 8
    assert seen <= boards


@in_both_browsers
def test_typing_runs_on_from_row_to_row(show):
    page = show()
    choose(page, "New", "Another size")
    enter(page, "#width", 5)
    enter(page, "#height", 3)
    page.focus("#board")
    page.keyboard.type("sf???11218")
    page.keyboard.press("Backspace")
    page.keyboard.type("100000")
    assert shown(page).rows == ("SF???", "11211", "00000")
    assert marked(answered(page), "mine") == {(0, 3)}
    for key in "PageUp", "ArrowLeft", "Enter":
        page.keyboard.press(key)
    says(page, "#reason", "(0, 3) is a mine")
    assert page.get_attribute("#board", "aria-activedescendant") == "cell-0-3"
    assert page.get_attribute("#cell-0-3", "aria-label") == "(0, 3): mine, explained"


def test_everything_can_be_undone_and_redone(show):
    page = show(blank(6, 3))
    steps = [shown(page)]
    page.get_by_label("Paint clue 1").check()
    page.mouse.move(**centre(page, 1, 0))
    page.mouse.down()
    page.mouse.move(**centre(page, 1, 5))
    page.mouse.up()
    steps.append(shown(page))
    page.click("#cell-0-1", button="right")
    steps.append(shown(page))
    page.locator("#total").press_sequentially("12")
    steps.append(shown(page))
    assert steps[-1] == em.Board(["?F????", "111111", "??????"], 12)
    enter(page, "#width", 2)
    steps.append(shown(page))
    choose(page, "New", "Expert")
    steps.append(shown(page))
    assert len(set(steps)) == 6
    for step in reversed(steps[:-1]):
        page.keyboard.press("Control+z")
        assert shown(page) == step
    assert page.is_disabled("#undo")
    for step in steps[1:]:
        page.click("#redo")
        assert shown(page) == step


def test_resizing_loses_nothing_and_bad_fields_are_refused(show):
    page = show(ONE_TWO_ONE)
    for field, value in ("#width", 2), ("#height", 1), ("#width", 6), ("#height", 4):
        enter(page, field, value)
    for field, value, why in ("#width", 0, "1 or more"), ("#height", 9999, "10,000 cells"), ("#total", "x", "whole"):
        enter(page, field, value)
        says(page, "#notice", why)
    assert shown(page) == em.Board(["??????", "11211?", "00000?", "??????"])


def test_a_reason_lights_its_clues(show):
    page = show(ONE_TWO_ONE)
    page.click("#cell-0-0")
    says(page, "#reason", "(0, 0) is safe")
    assert marked(page, "lit") == em.explain(ONE_TWO_ONE, (0, 0)).clues
    page.keyboard.type("S")
    assert page.is_hidden("#reason")
    assert not marked(page, "lit")


@in_both_browsers
def test_the_steps_are_walked_through(show):
    page = show(ONE_TWO_ONE)
    page.click("#cell-0-2")
    steps = em.explain(ONE_TWO_ONE, (0, 2)).steps
    assert len(steps) > 1
    for number, step in enumerate(steps, 1):
        page.get_by_role("button", name="Next step").click()
        says(page, "#reason", f"Step {number} of {len(steps)}")
        assert marked(page, "clash" if step.kind == "clash" else "lit") == set(step.clues)
        assert marked(page, "found") == (set() if step.kind == "clash" else {*step.safe, *step.mines})
    page.keyboard.press("Escape")
    assert not marked(page, "found")


def test_an_undecided_cell_has_two_layouts(show):
    page = show(COIN_TOSS)
    assert marked(page, "safest") == {(0, 0), (0, 1)}
    page.click("#cell-0-0")
    page.get_by_role("button", name="With a mine").click()
    assert (marked(page, "supposed"), marked(page, "differs")) == ({(0, 0)}, {(0, 1)})
    page.get_by_role("button", name="Without").click()
    assert marked(page, "supposed") == {(0, 1)}
    page.keyboard.press("Escape")
    assert marked(page, "chance") == {(0, 0), (0, 1)}


def test_a_wrong_flag_is_named_and_only_if_trusted_makes_a_clash(show):
    page = show(em.read(BOARDS / "wrong-flag.txt"))
    says(page, "#verdict", "1 wrong flag, safe to open: (0, 2)")
    page.uncheck("#check-flags")
    says(page, "#verdict", "cannot hold together")
    assert marked(page, "clash") == {(1, 0), (1, 1), (0, 2)}
    page.check("#check-flags")
    says(page, "#verdict", "1 wrong flag")
    page.click("#cell-0-2")
    says(page, "#reason", "(0, 2) is safe")


@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["desktop", "phone"])
def test_an_impossible_board_is_walked_through_to_its_clash(show, device):
    page = show(em.read(BOARDS / "wrong-flag.txt"), device=device)
    page.uncheck("#check-flags")
    says(page, "#verdict", "Click a hidden cell")
    page.click("#cell-0-4")
    says(page, "#reason", "Why this board is impossible")
    page.get_by_role("button", name="Next step").click()
    assert (marked(page, "lit"), marked(page, "found")) == ({(1, 1)}, {(0, 0), (0, 1)})
    assert not marked(page, "clash")
    page.get_by_role("button", name="Next step").click()
    says(page, "#reason [aria-current]", "So no layout fits")
    assert (marked(page, "clash"), marked(page, "safe")) == ({(1, 0)}, {(0, 0), (0, 1)})
    page.keyboard.press("Escape")
    assert marked(page, "clash") == {(1, 0), (1, 1), (0, 2)}


@in_both_browsers
def test_paste_drop_and_open(show):
    page = show()
    paste(page, "<img src=x> my game\nmines: 1\n⬜⬜\n11\n00")
    says(page, "#notes", "<img src=x>")
    assert shown(page) == COIN_TOSS
    page.evaluate(DROP, list(str(ONE_TWO_ONE).encode("utf-16")))
    page.wait_for_selector("#cell-0-4")
    assert shown(page) == ONE_TWO_ONE
    page.set_input_files("#file", BOARDS / "spreadsheet.csv")
    says(page, "#notes", "read as CSV")
    assert shown(page) == em.read(BOARDS / "spreadsheet.csv")


def test_an_ambiguous_or_faulty_text_is_settled_on_the_spot(show):
    page, text = show(COIN_TOSS, refusals=[422]), "0 1 2 3\n0 . ? ?\n0 1 ? ?"
    paste(page, text)
    page.get_by_role("button", name="It is cells").click()
    assert page.input_value("#text") == text
    page.get_by_role("button", name="“.” is hidden").click()
    page.wait_for_selector("#reader", state="hidden")
    assert shown(page).rows == ("0123", "0???", "01??")
    page.click("#paste")
    assert page.input_value("#symbols") == ""
    page.fill("#text", "1??\n???\n??")
    page.click("#reader .primary")
    says(page, "#trouble", "Line 3")
    page.locator("#text").press_sequentially("?")
    page.click("#reader .primary")
    page.wait_for_selector("#reader", state="hidden")
    assert shown(page).rows == ("1??", "???", "???")


@in_both_browsers
def test_a_total_in_doubt_is_settled_by_a_button(show):
    page = show(COIN_TOSS, refusals=[422])
    for label, total in ("The total is 2", 2), ("Use no total", None):
        paste(page, "mines: 1\n1??\n???\nmines: 2")
        says(page, "#trouble", "two totals")
        assert "pass" not in page.inner_text("#trouble")
        page.get_by_role("button", name=label).click()
        page.wait_for_selector("#reader", state="hidden")
        assert shown(page) == em.Board.from_rows(["1??", "???"], mines=total)


def test_one_of_several_boards_is_picked(show):
    page = show(COIN_TOSS)
    paste(page, "mines: 1\n1?\n\nmines: 2\n?2?\n")
    says(page, "#several", "2 boards")
    assert shown(page).rows == ("1?",)
    page.select_option("#which", label="Board 2: 3\N{MULTIPLICATION SIGN}1, 2 mines")
    assert shown(page) == em.Board.from_rows(["?2?"], mines=2)
    paste(page, "1??\n???")
    page.wait_for_selector("#several", state="hidden")


def test_links_and_downloads_hold_the_position(show):
    page = show(EXPERT)
    choose(page, "Share", "Copy link")
    says(page, "#notice", "copied")
    assert page.evaluate("navigator.clipboard.readText()").endswith(fragment(EXPERT))
    with page.expect_download() as text:
        choose(page, "Share", "text")
    assert em.read(text.value.path()) == EXPERT
    with page.expect_download() as picture:
        choose(page, "Share", "SVG")
    assert "chance of a mine" in "".join(ElementTree.parse(picture.value.path()).getroot().itertext())
    choose(page, "Examples", "coin toss")
    page.wait_for_url(lambda address: address.endswith(fragment(COIN_TOSS)))
    page.reload()
    assert shown(answered(page)) == COIN_TOSS


def test_a_bad_link_says_why_and_costs_nothing(show, url):
    page = show(COIN_TOSS)
    links = {
        "#%": "no size",
        fragment(EXPERT)[:-1]: "should have 480 cells, but has 479",
        "#size=1x1&cells=9": "not one of",
        "#size=1x1&mines=-1&cells=h": "whole number",
        "#size=99999x99999": "that this page can draw",
    }
    for link, why in links.items():
        page.goto(url + link)
        says(page, "#bad-link", why)
        assert page.is_hidden("#board")
    page.get_by_role("button", name="Back to the last board").click()
    assert page.is_visible("#board")
    assert shown(page) == COIN_TOSS


def test_forced_cells_do_not_wait_for_counting(show):
    page = show(ONE_TWO_ONE)
    held = hold(page, lambda body: body.get("probabilities"))
    choose(page, "Examples", "Expert")
    says(page, "#verdict", "Counting")
    assert marked(page, "safe") == em.solve(EXPERT).safe
    held.pop().continue_(post_data=json.dumps({"board": EXPERT.rows, "probabilities": True, "timeout": 0}))
    says(page, "#verdict", "only the chances are missing")
    assert marked(page, "safe") == em.solve(EXPERT).safe
    page.unroute("**/v1/solve")
    page.click("#retry")
    assert marked(answered(page), "chance") == em.solve(EXPERT).undecided


def test_a_late_answer_is_dropped(show):
    page = show(COIN_TOSS)
    held = hold(page, lambda body: body["board"][0] == "F?")
    with page.expect_request("**/v1/solve"):
        page.click("#cell-0-0", button="right")
    assert not marked(page, "chance")
    with page.expect_event("requestfailed"):
        page.keyboard.type("S")
    answered(page)
    held.pop().continue_()
    assert (marked(page, "mine"), marked(page, "safe")) == ({(0, 1)}, set())


def test_a_search_cut_short_and_a_busy_server_say_so(show):
    page = show(COIN_TOSS, refusals=[503])
    hurried = json.dumps({"board": EXPERT.rows, "timeout": 0})
    page.route("**/v1/solve", lambda route: route.continue_(post_data=hurried), times=1)
    choose(page, "Examples", "Expert")
    says(page, "#verdict", "Incomplete answer")
    assert "guess" not in page.inner_text("#verdict")
    busy = {"status": 503, "headers": {"Retry-After": "0.01"}, "json": {"status": "error", "message": "too busy"}}
    page.route("**/v1/solve", lambda route: route.fulfill(**busy), times=4)
    page.click("#retry")
    says(page, "#verdict", "Too busy.")
    page.click("#retry")
    says(page, "#verdict", "No guess is needed")


def test_a_longer_try_that_fails_keeps_what_was_proved(show):
    page = show(COIN_TOSS, refusals=[500])
    late = {"status": "incomplete", "limit": "time", "message": "the time limit was reached", "board": COIN_TOSS.rows}
    proved = late | {"safe": [[0, 0]], "mines": [], "undecided": 0, "unresolved": 1}
    replies = [{"json": proved}, {"status": 500, "json": {"message": "a fault"}}, {"json": late}]
    page.route("**/v1/solve", lambda route: route.fulfill(**replies.pop(0)), times=len(replies))
    page.uncheck("#chances")
    for label, message in ("Try again, for longer", "A fault."), ("Try again", "The time limit"):
        page.get_by_role("button", name=label, exact=True).click()
        says(page, "#verdict[data-busy=false]", message)
        assert marked(page, "safe") == {(0, 0)}


def test_a_token_is_asked_for_and_kept_out_of_links(guarded):
    enter(guarded, "#token", "wrong")
    says(guarded, "#token-dialog[open]", "refused")
    enter(guarded, "#token", "open-sesame")
    says(guarded, "#verdict", "No guess is needed")
    choose(guarded, "Share", "Copy link")
    says(guarded, "#notice", "copied")
    assert guarded.evaluate("navigator.clipboard.readText()").endswith("/" + fragment(shown(guarded)))
    guarded.reload()
    says(guarded, "#verdict", "No guess is needed")


def test_expert_on_a_phone(show):
    page = show(EXPERT, device=PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
    page.get_by_label("Paint flag").tap()
    touches = page.context.new_cdp_session(page)

    def gesture(*moments):
        for index, cells in enumerate(moments):
            points = [centre(page, *cell) for cell in cells]
            kind = "touchMove" if index and len(cells) == len(moments[index - 1]) else "touchStart"
            touches.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        touches.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    gesture([(6, 0)], [(6, 0), (8, 2)])
    assert shown(page) == EXPERT, "two fingers do not paint"
    gesture([(6, 0)], [(6, 3)])
    assert shown(page).rows[6].startswith("FFFF?")
    page.tap("#undo")
    page.tap("#zoom-fit")
    assert centre(page, 15, 29)["x"] < PHONE["viewport"]["width"]
    page.get_by_label("Explain", exact=True).tap()
    page.tap("#cell-2-18")
    says(page, "#reason", "(2, 18) is safe")


def test_the_largest_board_and_one_too_large(show):
    page = show(blank(100, 100))
    page.focus("#board")
    for key in "End", "0":
        page.keyboard.press(key)
    assert marked(answered(page), "safe") == {(0, 98), (1, 98), (1, 99)}
    paste(page, str(blank(101, 100)))
    says(page, "#trouble", "101\N{MULTIPLICATION SIGN}100 is past the 10,000 cells that this page can draw")


@pytest.mark.parametrize(
    ("board", "label", "device"),
    [(em.Board(["???"] * 3, 2), "Exact", DESKTOP), (em.Board(["1" + "?" * 8, *["?" * 9] * 8], 10), "Estimate", PHONE)],
)
def test_the_best_guess_is_that_of_the_library(show, board, label, device):
    page, guess = guessed(show(board, device=device)), em.best_guess(board, every_cell=True)
    assert marked(page, "best") == {guess.cell}
    assert bool(marked(page, "estimated")) == (label == "Estimate")
    assert "best guess" in page.get_attribute("#board .best", "aria-label")
    assert page.inner_text("#guess .method") == label
    says(page, "#guess", guess.text)
    assert page.locator("#guess tbody th").all_text_contents() == [str(one.cell) for one in guess.candidates]
    if label == "Exact":
        assert page.locator("#guess thead th").all_text_contents()[:2] == ["Cell", "Wins"]
        wins = page.locator("#guess tbody th + td").all_text_contents()
        assert wins == [percent(float(one.win), 1) for one in guess.candidates]
    else:
        says(page, "#guess", "the safest cell may not come first")
    assert page.evaluate("document.documentElement.scrollWidth") == device["viewport"]["width"]


def test_an_edit_takes_the_guess_away_and_abandons_its_search(show):
    page, held = guessed(show(em.Board(["???"] * 3, 2))), []
    page.route("**/v1/guess", lambda route: held.append(route))
    with page.expect_request("**/v1/guess"):
        enter(page, "#total", 3)
        assert not marked(page, "best")
        assert "wins" not in page.inner_text("#guess")
    assert set(page.locator("#board .chance").all_text_contents()) == {"33%"}
    with page.expect_event("requestfailed"):
        enter(page, "#total", "")
    says(page, "#guess", "depends on the total")
    held.pop().continue_()
    choose(page, "Examples", "Expert game")
    assert answered(page).is_hidden("#guess")
    assert not marked(page, "best")


def test_a_guess_that_fails_leaves_the_probabilities_and_can_be_sought_again(show):
    page = guessed(show(em.Board(["???"] * 3, 2), refusals=[500]))
    page.route("**/v1/guess", lambda route: route.fulfill(status=500, json={"message": "a fault"}), times=1)
    enter(page, "#total", 3)
    says(page, "#guess", "A fault.")
    assert (len(marked(page, "chance")), marked(page, "best")) == (9, set())
    page.click("#retry-guess")
    says(page, "#guess", "33 of the 84 layouts")
