"""Steps on the hunt's page."""

from support.browsing import new_page
from support.hunt_client import NUMBERS, PASSWORD


def hunt_url(server):
    return server.url.rstrip("/") + "/hunt"


def connected(page):
    page.wait_for_selector("main:not([inert])")
    return page


def says(page, where, text):
    page.locator(where, has_text=text).wait_for()


def cell(page, row, col):
    return page.locator("#field [role=row]").nth(row).locator("button").nth(col)


def clicks_shown(page, count):
    page.locator("#clicks tr").nth(count - 1).wait_for()
    return [row.locator("td").all_inner_texts() for row in page.locator("#clicks tr").all()]


def settle(page, **rules):
    page.click("#settings summary")
    for name, value in rules.items():
        page.fill(f"[name={name}]", str(value))
        page.keyboard.press("Tab")


def sign_in(page, button, name, password=PASSWORD):
    page.fill("#name", name)
    page.fill("#password", password)
    page.click(button)


def meet(bomber, disarmer):
    bomber.click("#bomber")
    says(bomber, "#waiting", "Waiting for a disarmer")
    disarmer.click("#disarmer")
    says(bomber, "#headline", "Place the mine")
    says(disarmer, "#headline", "is placing the mine")


def say(page, text):
    page.fill("#message", text)
    page.keyboard.press("Enter")
    says(page, "#messages", text)


def conversation(page, count):
    page.locator("#messages p").nth(count - 1).wait_for()
    return list(zip(*(page.locator(f"#messages {part}").all_text_contents() for part in ("b", "span"))))


def open_tab(context, url, errors):
    """The hunt's page, with a clock that the test can move. Failed connections are no errors here."""

    def heard(message):
        if message.type == "error" and not message.text.startswith("WebSocket connection to"):
            errors.append(message.text)

    page = new_page(context)
    page.on("console", heard)
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.clock.install()
    page.goto(f"{url}/hunt")
    return connected(page)


def register(page):
    """The new account's name."""
    name = f"Visitor {next(NUMBERS)}"
    sign_in(page, "#register", name)
    says(page, "#me", name)
    return name


def hunt_against(page, bomber):
    """Pair a page that is logged in with a `Client`, which hides the mine at (9, 9)."""
    bomber.ask("queue", "queued", role="bomber")
    page.click("#disarmer")
    bomber.hear("chat")
    bomber.ask("place", "game", cell=[9, 9])
    says(page, "#detail", "hid it")
    page.wait_for_selector("#field[aria-disabled=false]")


def start_solo(page, **rules):
    """A game with one miss, at (0, 0). If that click hits, it starts another."""
    if rules:
        settle(page, **rules)
    while True:
        cell(page, 0, 0).click()
        if clicks_shown(page, 1)[0][1] != "hit":
            return
        page.click("#leave")
        says(page, "#detail", "Click a cell to start")


def clicked_cells(page, count):
    """Once there are so many, and no more are on their way."""
    clicks_shown(page, count)
    page.wait_for_selector(".pending", state="detached")
    return [row[0] for row in clicks_shown(page, count)]


def has_focus(page, selector):
    page.wait_for_selector(f"{selector}:focus")
