"""What the page marks when the search for the clues to blame is cut short."""

from support.browsing import browser, visit  # noqa: F401
from support.lattices import lattice
from support.serving import running_server


def test_a_wrong_total_that_is_not_narrowed_down_marks_nothing(visit):  # noqa: F811
    rows, mines = lattice(21, 21, seed=5, density=0.12)
    fragment = f"#size=21x21&mines={mines * 2 // 3}&cells={''.join(rows).replace('?', 'h')}"
    with running_server("--workers", 1) as server:
        page = visit(server.url.rstrip("/") + "/" + fragment)
        verdict = page.wait_for_selector("#verdict[data-busy=false]").inner_text()
        assert "The clues need at least" in verdict
        assert "none is singled out" in verdict
        assert page.locator("[role=row] .cell").count() == 21 * 21
        assert page.locator("[role=row] .clash").count() == 0
