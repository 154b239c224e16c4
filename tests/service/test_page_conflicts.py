"""What the page marks when the total does not fit the clues."""

import pytest
from support.analysis_page import answered, fragment, in_view, marked, says
from support.browsing import PHONE, browser, visit  # noqa: F401
from support.lattices import lattice

import exactmines as em

LARGE, LARGE_MINES = lattice(21, 21, seed=5, density=0.12)


@pytest.mark.parametrize(
    ("board", "allowed"),
    [(em.Board(["F1?1???", "11?????"], 0), "2 to 6"), (em.Board(LARGE, LARGE_MINES * 2 // 3), "36 to 55")],
    ids=["narrowed down", "not narrowed down"],
)
def test_a_wrong_total_is_marked_and_no_cell_is(visit, url, board, allowed):  # noqa: F811
    page = answered(visit(url + fragment(board), device=PHONE))
    assert not marked(page, "clash")
    assert page.inner_text("#total-note") == "This total does not fit."
    assert in_view(page, "#total[aria-invalid=true], #verdict h2")
    says(page, "#verdict", "The clues need at least")
    says(page, "#verdict", f"the clues allow {allowed}.")
    page.fill("#total", "")
    assert page.get_attribute("#total", "aria-invalid") == "false"
