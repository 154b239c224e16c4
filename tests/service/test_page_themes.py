"""Both pages in both themes: every colour is the theme's, and all text can be read."""

import re
from pathlib import Path

import pytest
from support.analysis_page import answered, guessed
from support.browsing import PHONE, browser, visit  # noqa: F401
from support.contrast import assert_legible, contrasts, luminance, use_theme
from support.serving import running_server
from support.shots import drawn

import exactmines

EVERY_SHADE = """async () => {
    const { shade } = await import("./static/looks.js");
    document.querySelectorAll("#board .chance").forEach((cell, index) => {
        const { fill, ink } = shade((index % 101) / 100);
        Object.assign(cell.style, { backgroundColor: fill, color: ink });
    });
}"""
FILLS = "(nodes) => nodes.map((node) => getComputedStyle(node).backgroundColor)"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with running_server("--workers", 1, "--data", tmp_path_factory.mktemp("data")) as server:
        yield server


def check(page, selector):
    page.locator(selector).first.wait_for()
    assert_legible(page)


def example(page, name):
    page.locator("#examples button", has_text=name).dispatch_event("click")
    answered(page)


def lightness(page, selector):
    fills = page.eval_on_selector_all(selector, FILLS)
    return [luminance([int(value) / 255 for value in re.findall(r"\d+", fill)]) for fill in fills]


def test_only_the_theme_states_colours():
    sheets = [path for path in Path(exactmines.__file__).parent.rglob("*.css") if "static" in path.parts]
    literal = re.compile(r"(?:#|%23)[0-9a-f]{3,8}\b(?=[^{}]*\})|\b(?:rgb|hsl)a?\(")
    assert [path.name for path in sheets if literal.search(path.read_text(encoding="utf-8"))] == ["theme.css"]


def test_the_measure_gives_known_ratios(visit):  # noqa: F811
    page = visit("about:blank")
    page.set_content("""<p>a<p style="color: #777">b<div style="opacity: 0.2"><p>c</div><p hidden>d
        <div style="background: #00f"><p style="color: #f00">e</div>""")
    assert [round(ratio, 2) for _, ratio in contrasts(page)] == [21, 4.48, 1.61, 2.15]


def test_the_scale_is_legible_and_runs_from_the_paper_to_a_mine(visit, url):  # noqa: F811
    page = visit(url + "#size=11x10&mines=1&cells=" + "h" * 110)
    guessed(page).evaluate(EVERY_SHADE)
    assert_legible(page)
    for theme in "dark", "light":
        use_theme(page, theme)
        shades = lightness(page, "#board .chance")[:101]
        scale = lightness(page, ".editor") + shades + lightness(page, ".legend .mine")
        assert scale == sorted(set(scale), reverse=theme == "light")


def test_the_analysis_page_is_legible(visit, url):  # noqa: F811
    page = visit(url, refusals=[422])
    page.click("summary:has-text('Examples')")
    page.hover("#examples button")
    check(page, "#board .safe")
    example(page, "1-2-1")
    page.click("#cell-0-2")
    page.get_by_role("button", name="Next step").click()
    check(page, "#board .lit")
    example(page, "coin toss")
    page.wait_for_selector("#guess .method")
    page.click("#cell-0-0")
    page.get_by_role("button", name="With a mine").click()
    check(page, "#board .supposed")
    example(page, "wrong flag")
    page.fill("#total", "x")
    page.hover("#close-notice")
    check(page, "#board .clash")
    page.click("#paste")
    assert_legible(page)
    page.fill("#text", "0 1 2 3\n0 . ? ?\n0 1 ? ?")
    page.click("#reader .primary")
    check(page, "#choices button")
    page.click("#reader-cancel")
    page.set_input_files("#file", {"name": "shot.png", "mimeType": "image/png", "buffer": drawn(blot=True)[0]})
    page.locator("#doubts button").first.hover()
    answered(page)
    page.evaluate("document.body.classList.add('dropping')")
    assert_legible(page)


def test_waiting_failure_and_a_bad_link_are_legible(visit, url):  # noqa: F811
    page, held = visit(url + "#size=9x9&cells=h", refusals=[500]), []
    check(page, "#bad-link")
    page.click("#leave-link")
    answered(page).route("**/v1/solve", lambda route: held.append(route))
    with page.expect_request("**/v1/solve"):
        page.fill("#total", "11")
    check(page, "#verdict .waiting progress")
    held.pop().fulfill(status=500, json={"message": "a fault"})
    check(page, "#verdict.warning .retry")


def test_an_estimated_guess_is_legible_on_a_phone(visit, url):  # noqa: F811
    check(visit(url + "#size=9x9&mines=10&cells=1" + "h" * 80, device=PHONE), "#guess .estimated")


def test_the_hunt_is_legible(visit, url):  # noqa: F811
    fox, owl = visit(url + "hunt"), visit(url + "hunt", device=PHONE)
    fox.click("#settings summary")
    check(fox, "main:not([inert])")
    for page, name, role in (fox, "fox", "#bomber"), (owl, "owl", "#disarmer"):
        page.wait_for_selector("main:not([inert])")
        page.fill("#name", name)
        page.fill("#password", "not a real password")
        page.click("#login")
        check(page, "#refusal")
        page.fill("#password", "not a real password")
        page.click("#register")
        page.click(role)
    check(fox, "#headline:has-text('Place the mine')")
    fox.locator("#field button").first.click()
    owl.wait_for_selector("#field[aria-readonly=false]")
    for page in fox, owl:
        page.fill("#message", "good luck")
        page.press("#message", "Enter")
    owl.locator("#field button").last.click()
    check(owl, "#clicks tr")
    owl.locator("#field button").first.click()
    check(owl, "#review")
    # A game need not meet every strength of signal.
    owl.eval_on_selector_all(
        "#field button",
        "(cells) => cells.forEach((cell, at) => Object.assign(cell, { className: `shade-${at % 5}`, textContent: 1 }))",
    )
    # Nor need it lose its connection.
    owl.eval_on_selector("#offline", "(banner) => (banner.hidden = false)")
    owl.eval_on_selector_all("#leave, #roles button", "(all) => all.forEach((one) => (one.ariaDisabled = true))")
    assert_legible(owl)
