"""The main path of a match, in each browser."""

from support.browsing import browser, in_both_browsers, visit  # noqa: F401
from support.hunt_page import cell, clicks_shown, connected, conversation, hunt_url, meet, register, say, says


@in_both_browsers
def test_two_players_meet_hunt_and_chat(visit, server):  # noqa: F811
    bomber, disarmer = (connected(visit(hunt_url(server))) for _ in range(2))
    register(bomber)
    name = register(disarmer)
    meet(bomber, disarmer)
    cell(bomber, 3, 4).click()
    says(disarmer, "#headline", "Find the mine")
    cell(disarmer, 3, 4).click()
    says(disarmer, "#headline", "You found it")
    assert clicks_shown(bomber, 1) == clicks_shown(disarmer, 1)
    say(disarmer, "lucky")
    assert conversation(bomber, 1) == [(name, "lucky")]
