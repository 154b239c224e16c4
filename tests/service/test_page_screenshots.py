"""Screenshots in the service, and on the page in a real browser."""

import httpx
import pytest
from support.analysis_page import answered, in_view, marked, says, shown
from support.browsing import DESKTOP, PHONE, browser, in_both_browsers, visit  # noqa: F401
from support.shots import BLOTTED, MINES, ROWS, drawn

import exactmines as em
from exactmines.service.schemas import FileReadRecord, record_model

SEND = """([bytes, way]) => {
    const data = new DataTransfer();
    data.items.add(new File([new Uint8Array(bytes)], "image.png"));
    const init = { dataTransfer: data, clipboardData: data, bubbles: true, cancelable: true };
    document.activeElement.dispatchEvent(way === "drop" ? new DragEvent(way, init) : new ClipboardEvent(way, init));
}"""


def choose(page, data):
    page.set_input_files("#file", {"name": "shot.png", "mimeType": "image/png", "buffer": data})


def next_picture(page, data, meanwhile=""):
    """Paste a picture, type `meanwhile` before the server gets it, and wait until it is on show."""
    page.route("**/v1/read?*", lambda route: (page.keyboard.type(meanwhile), route.fallback()), times=1)
    page.evaluate(SEND, [list(data), "paste"])
    page.wait_for_function("() => !document.querySelector('.banner:not([hidden])')")


def test_read_gives_the_doubts_and_the_lattice(url):
    data, box = drawn(blot=True)
    reply = record_model(FileReadRecord)(**httpx.post(url + "v1/read?cut_off=left", content=data, timeout=30).json())
    assert (reply.unsure, reply.lattice.offset) == ([(BLOTTED[0], BLOTTED[1] + 1)], (0, 1))
    assert (reply.lattice.left, reply.lattice.top) == pytest.approx(box[:2], abs=2)


def test_only_read_takes_a_large_body(url):
    def post(route, mebibytes):
        return httpx.post(f"{url}v1/{route}", content=drawn(counter=True)[0].ljust(mebibytes << 20), timeout=30)

    assert post("read", 16).json()["total_mines"] == MINES
    assert (post("read", 17).status_code, post("solve", 3).status_code) == (413, 413)


@pytest.mark.parametrize("device", [DESKTOP, PHONE])
def test_an_unsure_cell_is_corrected_in_one_click(visit, url, device):  # noqa: F811
    page, (row, col) = visit(url, device=device), BLOTTED
    choose(page, drawn(blot=True)[0])
    page.wait_for_selector(f"#cell-{row}-{col}.unsure")
    assert page.evaluate("document.documentElement.scrollWidth") <= device["viewport"]["width"]
    page.get_by_label(f"{BLOTTED} is: clue {ROWS[row][col]}").click()
    assert page.text_content(f"#cell-{row}-{col}") == ROWS[row][col]
    assert page.locator(".unsure, #doubts li").count() == 0
    page.click("#undo")
    assert page.locator(".unsure, #doubts li").count() == 2
    page.click("#undo")
    assert page.is_hidden("#shot")


@pytest.mark.parametrize(("way", "in_dialog"), [("drop", False), ("paste", False), ("paste", True)])
def test_a_picture_is_pasted_or_dropped(visit, url, way, in_dialog):  # noqa: F811
    page = visit(url)
    if in_dialog:
        page.click("#paste")
    page.evaluate(SEND, [list(drawn(counter=True)[0]), way])
    page.wait_for_selector("#shot canvas")
    assert page.input_value("#total") == str(MINES)


@in_both_browsers
def test_the_dialog_has_a_pictures_options(visit, url):  # noqa: F811
    page = visit(url, refusals=[422])
    choose(page, drawn()[0][:200])
    page.locator("#trouble-text", has_text="damaged").wait_for()
    assert page.is_hidden("#text")
    choose(page, drawn()[0])
    page.click("#reread")
    page.fill("#cut_off", "top")
    page.click("#reader .primary")
    page.locator("#notes", has_text="cuts the board off").wait_for()
    assert page.input_value("#height") == "10"
    page.fill("#total", "10")
    says(page, "#total-note", "may be wrong")


@pytest.mark.parametrize("device", [{"viewport": {"width": 1280, "height": 720}}, PHONE], ids=["desktop", "phone"])
def test_a_typed_total_is_beside_the_board_and_outlives_the_picture(visit, url, device):  # noqa: F811
    page = visit(url, device=device)
    next_picture(page, drawn()[0])
    assert in_view(page, "#total, #cell-0-0")
    says(page, "#total-help", "It includes the flags. No total was read.")
    page.fill("#total", "12")
    next_picture(page, drawn(counter=True)[0])
    assert shown(page).total_mines == 12
    says(page, "#total-note", f"The picture says {MINES}.")
    page.fill("#total", "")
    next_picture(page, drawn(counter=True)[0])
    assert shown(page).total_mines == MINES


def test_digits_after_a_paste_are_the_total(visit, url):  # noqa: F811
    page = visit(url)
    page.focus("#board")
    next_picture(page, drawn(counter=True)[0])
    page.keyboard.type("11")
    assert shown(page) == em.Board(ROWS, 11)
    next_picture(page, drawn(counter=True)[0], meanwhile="1")
    page.keyboard.type("2")
    assert shown(page) == em.Board(ROWS, 12)
    page.focus("#width")
    next_picture(page, drawn()[0])
    assert page.evaluate("document.activeElement.id") == "width"


def test_a_total_makes_a_board_whole_if_the_server_agrees(visit, url):  # noqa: F811
    page, really_cut = visit(url, refusals=[422]), False

    def touch_the_edge(route):
        cut = really_cut or "mines=" not in route.request.url
        route.continue_(url=route.request.url + "&cut_off=left" * cut)

    page.route("**/v1/read?*", touch_the_edge)
    next_picture(page, drawn()[0])
    page.click("#cell-0-1", button="right")
    page.fill("#total", str(MINES))
    says(page, "#total-note", "you typed")
    assert shown(page) == em.Board(["F" + ROWS[0][1:], *ROWS[1:]], MINES)
    for really_cut in True, False:
        next_picture(page, drawn()[0])
        assert shown(page) == (em.Board(["?" + row for row in ROWS]) if really_cut else em.Board(ROWS, MINES))
    page.fill("#total", "")
    assert shown(page).width == 10


@pytest.mark.parametrize("fits", [True, False], ids=["small", "too large to keep"])
def test_corrections_and_doubts_outlive_a_reload_and_another_reading(visit, url, fits):  # noqa: F811
    page, (row, col) = visit(url, refusals=[422]), BLOTTED
    choose(page, drawn(blot=True)[0].ljust(0 if fits else 4 << 20))
    page.wait_for_selector("#board .unsure")
    page.click("#cell-0-0", button="right")
    page.fill("#total", "11")
    answered(page).reload()
    assert marked(answered(page), "unsure") == {BLOTTED}
    assert page.is_visible("#shot-view canvas") == page.is_visible("#reread") == fits
    page.get_by_label(f"{BLOTTED} is: clue {ROWS[row][col]}").click()
    if fits:
        page.click("#reread")
        page.fill("#cut_off", "top")
        page.click("#reader .primary")
        says(page, "#total-note", "cuts the board off")
        assert shown(page).rows == ("?" * 9, "F" + ROWS[0][1:], *ROWS[1:])
    next_picture(page, drawn()[0])
    assert shown(page) == em.Board(ROWS, 11)
