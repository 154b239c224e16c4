"""The hunt's protocol on a bad connection: ids, late requests, pings, and keeping a solo game."""

import asyncio
import json
from types import SimpleNamespace

from support.hunt_client import PASSWORD, match, place

from exactmines.hunt import Rules
from exactmines.hunt.online import connection, lobby
from exactmines.hunt.online.connection import HuntConnection, Site
from exactmines.hunt.online.lobby import HostedGame, Participant


def games_heard(client):
    return [message["game"] for message in client.heard if message["type"] == "game"]


def test_a_game_is_left_only_once_it_is_over(new_client):
    solo, bomber, disarmer = new_client(), new_client().register(), new_client().register()
    solo.ask("solo", "game")
    match(bomber, disarmer)
    for player in (solo, disarmer):
        assert "give up" in player.refused("leave")
        assert player.ask("give_up", "game")["phase"] == "over"
        assert not player.ask("leave", "game")
    assert bomber.hear("game", phase="over")["gave_up"] == "disarmer"


def test_a_request_counts_once_on_whichever_connection(new_client):
    bomber, disarmer = new_client().register(), new_client().register()
    match(bomber, disarmer)
    place(bomber, disarmer, [9, 9])
    tabs = [disarmer, *(new_client().enter("resume", token=disarmer.token) for _ in range(3))]
    for request in ({"type": "say", "text": "once"}, {"type": "click", "cell": [0, 0]}):
        for tab in tabs:
            tab.socket.send(json.dumps(request | {"request_id": request["type"]}))
        for tab in tabs:
            tab.hear("done", request_id=request["type"])
    bomber.ask("say", "done", text="mine too", request_id="say")
    assert [said["text"] for said in bomber.heard if said["type"] == "said"] == ["once", "mine too"]
    assert len(games_heard(bomber)[-1]["clicks"]) == 1


def test_every_refusal_names_its_request_which_may_be_tried_again(new_client):
    client = new_client()
    assert client.ask("click", "error", cell=[0, 0], request_id="a")["request_id"] == "a"
    client.ask("solo", "game")
    assert len(client.ask("click", "game", cell=[0, 0], request_id="a")["clicks"]) == 1
    for odd in ("", "x" * 65, 7, ["a"], "\ud800"):
        assert "'request_id': " in client.refused("scores", request_id=odd)
    for _ in range(300):
        client.socket.send('{"type": "unqueue", "request_id": "b"}')
    assert "too many requests" in client.hear("error", request_id="b")["message"]


def test_a_late_request_does_not_land_elsewhere(new_client):
    bomber, disarmer = new_client().register(), new_client().register()
    old = disarmer.ask("solo", "game", game_id=None)["id"]
    match(bomber, disarmer)
    place(bomber, disarmer, [9, 9])
    for kind in ("click", "give_up", "leave", "solo"):
        for meant_for in (old, None):
            assert "game changed" in disarmer.refused(kind, cell=[0, 0], game_id=meant_for)
    assert "someone else" in disarmer.refused("say", text="psst", to="an earlier opponent")
    disarmer.ask("click", "game", cell=[0, 0], click_number=1)
    assert "not counted" in disarmer.refused("click", cell=[0, 0], click_number=1)
    assert disarmer.ask("click", "game", cell=[9, 9], click_number=2)["ending"]["clicks"] == 2
    disarmer.ask("give_up", "done", request_id="too late")
    game = new_client().enter("resume", token=disarmer.token).game
    assert (game["ending"]["outcome"], game["gave_up"]) == ("won", None)


def test_a_solo_game_waits_for_a_game_of_two(new_client):
    player, other = new_client(), new_client().register()
    solo = player.ask("solo", "game", rules={"seconds": 3600})["id"]
    assert player.enter("register", name="Keeper", password=PASSWORD).game["id"] == solo
    player.ask("queue", "queued", role="bomber")
    solo = player.ask("solo", "game", rules={"seconds": 3600})["id"]  # a new game keeps the place in the queue
    other.ask("queue", "chat", role="disarmer")
    assert player.hear("game")["set_aside"] == 1
    other.ask("give_up", "game")
    assert player.hear("game", phase="over")["gave_up"] == "disarmer"

    guest = new_client()
    second = guest.ask("solo", "game")["id"]
    assert guest.enter("resume", token=player.token).game["opponent"] == other.name
    for expected in (second, solo):
        game = guest.ask("leave", "game")
        assert (game["id"], game["phase"], game["paused"]) == (expected, "hunting", True)
        assert not guest.ask("click", "game", cell=[0, 0])["paused"]
        guest.ask("give_up", "done", request_id=expected)
    assert other.hear("game", opponent_left=True)


def test_a_paused_clock_stands_until_the_next_click(monkeypatch):
    now = SimpleNamespace(seconds=0)
    monkeypatch.setattr(lobby, "monotonic", lambda: now.seconds)

    async def seconds_left():
        game = HostedGame(Rules(), player := Participant())
        now.seconds = 10
        game.pause()
        now.seconds = 500
        game.click(player, (0, 0))
        now.seconds = 505
        return game.hunt.seconds_left

    assert asyncio.run(seconds_left()) == 45


def test_a_logout_can_be_repeated_as_a_guest_and_ends_no_other_login(new_client):
    first, second = new_client().register(), new_client().register()
    for tab in (new_client(), second):
        tab.ask("logout", "done", end_token=first.token, request_id="out")
    assert first.hear("account")["reason"] == "logged out"
    assert second.ask("resume", "account", token=second.token)["name"] == second.name
    assert first.ask("resume", "account", token=first.token)["reason"] == "expired"


def converse(send_text, inbox):
    socket = SimpleNamespace(receive=inbox.get, send_text=send_text)
    return asyncio.create_task(HuntConnection(Site(None), socket, "here").serve())


def test_every_client_is_pinged_and_may_answer(monkeypatch):
    monkeypatch.setattr(connection, "PING_SECONDS", 0)

    async def heard():
        inbox, frames = asyncio.Queue(), asyncio.Queue()
        inbox.put_nowait({"type": "websocket.receive", "text": '{"type": "pong", "request_id": "a"}'})
        conversation, kinds = converse(frames.put, inbox), []
        while kinds.count("ping") < 3 or not {"done", "error"} & {*kinds}:
            kinds.append(json.loads(await frames.get())["type"])
        return {*kinds}, conversation.done()

    assert asyncio.run(heard()) == ({"hello", "ping", "done"}, False)


def test_a_silent_client_is_dropped(monkeypatch):
    monkeypatch.setattr(connection, "SILENT_SECONDS", 0)

    async def ends():
        finished, _ = await asyncio.wait([converse(asyncio.Queue().put, asyncio.Queue())], timeout=30)
        return [conversation.exception() for conversation in finished]

    assert asyncio.run(ends()) == [None]
