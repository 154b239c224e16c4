"""Editing on the analysis page: a slip costs nothing, and the page holds still under someone at work."""

import random
from pathlib import Path

import pytest
from support.analysis_page import SHOWN_ROWS, answered, fragment, in_view
from support.browsing import DESKTOP, PHONE, browser, visit  # noqa: F401

import exactmines as em

EXPERT = em.read(Path(__file__).parents[2] / "boards" / "expert.txt")
PLACE = "(board) => [board.getBoundingClientRect().x, board.getBoundingClientRect().y, scrollY]"


@pytest.fixture
def edit(visit, url):  # noqa: F811
    def open_board(rows, device=DESKTOP):
        page = visit(url + fragment(em.Board(rows)), device=device)
        answered(page)
        page.eval_on_selector("#board", "(board) => board.focus({ preventScroll: true })")
        return page

    return open_board


def after(page, keys=""):
    for key in keys.split():
        page.keyboard.press({"undo": "Control+z", "redo": "Control+y"}.get(key, key))
    return "".join(page.evaluate(SHOWN_ROWS))


def test_typing_goes_on_where_undo_and_redo_leave_off(edit):
    page = edit(["???", "???"])
    assert after(page, "1 7 undo 2") == "12????"
    assert after(page, "? undo 3") == "123???", "a key that changes nothing is a step too"
    assert after(page, "undo undo redo redo 4") == "1234??"
    assert after(page, "Backspace undo 8") == "12348?"
    page.click("#undo")
    assert after(page, "5") == "12345?"
    page.locator("#examples button", has_text="coin toss").dispatch_event("click")
    assert after(page, "undo 6") == "123456"


def test_backspace_at_both_ends(edit):
    page = edit(["88", "88"])
    assert after(page, "Backspace") == "8888"
    assert after(page, "1 2 3 4 Backspace") == "123?"
    assert after(page, "undo Backspace Backspace") == "12??"
    assert after(page, "5 6 undo redo Backspace") == "125?"


def test_keys_act_as_on_a_line_of_text(edit):
    page, rng = edit(["??", "??"]), random.Random(1)
    past, future = [""], []
    for _ in range(50):
        text = past[-1]
        key = rng.choice(["undo", "redo", *["Backspace"] * bool(text), *"12?" * (len(text) < 4)])
        if key == "undo":
            future += [past.pop()] if past[1:] else []
        elif key == "redo":
            past += [future.pop()] if future else []
        else:
            past, future = [*past, text[:-1] if key == "Backspace" else text + key], []
        assert after(page, key) == past[-1].ljust(4, "?")


def test_a_stray_key_is_reported_and_a_field_keeps_its_own_undo(edit):
    page = edit(["???"])
    assert after(page, "1 9") == "1??"
    assert "“9” was skipped" in page.inner_text("#notice")
    page.focus("#width")
    assert after(page, "5 undo") == "1??"
    assert page.input_value("#width") == "3"


def test_only_hidden_cells_take_a_flag(edit):
    page = edit(["1S???"])
    for expected in "1SF??", "1S???":
        for col in range(3):
            page.click(f"#cell-0-{col}", button="right")
        assert after(page) == expected
    assert after(page, "End ContextMenu") == "1S??F"


def impossible_expert():
    """With a 0 beside a 3 in the corner that is farthest from the start."""
    return [*EXPERT.rows[:-1], EXPERT.rows[-1][:-2] + "03"]


@pytest.mark.parametrize("height", [740, 560])
def test_an_impossible_board_shows_its_headline_and_culprits_on_a_phone(edit, height):
    page = edit(impossible_expert(), PHONE | {"viewport": {"width": 375, "height": height}})
    assert page.inner_text("#verdict h2") == "This board is impossible"
    assert in_view(page, "#verdict h2, #board .clash")


def test_a_reason_is_seen_with_its_clues_and_the_rulers_on_a_phone(edit):
    page = edit(EXPERT.rows, PHONE | {"viewport": {"width": 375, "height": 560}})
    page.tap("#cell-4-18")
    for _ in range(3):
        page.wait_for_selector("#board .lit")
        assert in_view(page, "#board .lit, #reason h2, .walk button")
        assert in_view(page, ".ruler .tick:nth-child(20), .row:has(.lit) .tick")
        page.get_by_role("button", name="Next step").tap()


def test_the_page_holds_still_under_typing_and_shows_the_culprits_when_asked(edit):
    page = edit(impossible_expert(), PHONE)
    page.evaluate("scrollTo(0, 0), document.getElementById('viewport').scrollTo(0, 0)")
    place = page.eval_on_selector("#board", PLACE)
    page.keyboard.type(EXPERT.rows[0][:2])
    answered(page)
    assert page.eval_on_selector("#board", PLACE) == place
    assert in_view(page, "#verdict h2")
    assert not in_view(page, "#board .clash")
    box = page.locator("#show-culprit").bounding_box()
    page.touchscreen.tap(box["x"] + 20, box["y"] + 20)
    page.wait_for_function("() => scrollY > 0")
    assert in_view(page, "#verdict h2, #board .clash")

    page.locator("#total").press_sequentially("99")
    top = page.locator("#total").bounding_box()["y"]
    answered(page)
    assert page.locator("#total").bounding_box()["y"] == top
