"""Reading and working the analysis page in a browser."""

import exactmines as em

SHOWN_ROWS = """() => [...document.querySelectorAll("[role=row]")].map((row) =>
    [...row.querySelectorAll(".cell")].map((cell) =>
        cell.matches(".flag") ? "F" : /^[0-8S]$/.test(cell.textContent) ? cell.textContent : "?").join(""))"""
# In the window, not clipped, and with nothing on top of it.
IN_VIEW = """(nodes) => nodes.length > 0 && nodes.every((node) => {
    const { left, top, height } = node.getBoundingClientRect();
    return [0.1, 0.9].every((part) => document.elementFromPoint(left + 10, top + part * height) === node);
})"""


def fragment(board):
    total = "" if board.total_mines is None else f"&mines={board.total_mines}"
    return f"#size={board.width}x{board.height}{total}&cells={''.join(board.rows).replace('?', 'h')}"


def answered(page):
    page.wait_for_selector("#verdict[data-busy=false]")
    return page


def says(page, where, text):
    page.locator(where, has_text=text).wait_for()


def shown(page):
    total = page.input_value("#total")
    return em.Board(page.evaluate(SHOWN_ROWS), int(total) if total else None)


def marked(page, kind):
    names = page.eval_on_selector_all(f"#board .{kind}", "(cells) => cells.map((cell) => cell.id)")
    return {tuple(map(int, name.split("-")[1:])) for name in names}


def in_view(page, selector):
    return page.eval_on_selector_all(selector, IN_VIEW)


def choose(page, menu, entry):
    page.locator("summary", has_text=menu).click()
    page.locator(".menu[open] button", has_text=entry).click()


def paste(page, text):
    page.evaluate("(text) => navigator.clipboard.writeText(text)", text)
    page.keyboard.press("ControlOrMeta+v")


def enter(page, field, value):
    page.fill(field, str(value))
    page.press(field, "Enter")


def guessed(page):
    answered(page).wait_for_selector("#guess[data-busy=false]")
    return page
