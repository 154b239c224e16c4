"""Screenshots in the service, and on the page in a real browser."""

import httpx
import pytest
from support.browsing import DESKTOP, PHONE, browser, in_both_browsers, visit  # noqa: F401
from support.shots import BLOTTED, MINES, ROWS, drawn

from exactmines.service.schemas import FileRead

SEND = """([bytes, way]) => {
    const data = new DataTransfer();
    data.items.add(new File([new Uint8Array(bytes)], "image.png"));
    const init = { dataTransfer: data, clipboardData: data, bubbles: true, cancelable: true };
    document.activeElement.dispatchEvent(way === "drop" ? new DragEvent(way, init) : new ClipboardEvent(way, init));
}"""


def choose(page, data):
    page.set_input_files("#file", {"name": "shot.png", "mimeType": "image/png", "buffer": data})


def test_read_gives_the_doubts_and_the_lattice(url):
    data, box = drawn(blot=True)
    reply = FileRead(**httpx.post(url + "v1/read?cut_off=left", content=data, timeout=30).json())
    assert (reply.unsure, reply.lattice.offset) == ([[BLOTTED[0], BLOTTED[1] + 1]], [0, 1])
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
    page.locator("#shot-total", has_text="may be wrong").wait_for()
