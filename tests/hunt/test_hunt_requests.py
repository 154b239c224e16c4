"""The optional parts of the hunt's protocol: ids, guards, the heartbeat, and keeping a solo game."""

import asyncio
import json
from types import SimpleNamespace

from support.hunt_client import PASSWORD, match, place

from exactmines.hunt import Rules
from exactmines.hunt.online import connection, lobby
from exactmines.hunt.online.connection import Connection, Site
from exactmines.hunt.online.lobby import Match, Player


def games_heard(client):
    return [message["game"] for message in client.heard if message["type"] == "game"]


def test_a_client_that_asks_for_nothing_new_gets_nothing_new(new_client):
    one, other = new_client(), new_client().register()
    one.ask("solo", "game")
    assert not one.register().game
    one.ask("solo", "game")
    assert not one.ask("queue", "game", role="bomber")
    assert one.hear("queued")["role"] == "bomber"
    assert one.ask("solo", "queued")["role"] is None
    match(one, other)
    place(one, other, [9, 9])
    for number in (1, 2):
        assert len(other.ask("click", "game", cell=[0, 0])["clicks"]) == number
    other.ask("leave", "game")
    assert one.hear("game", phase="over")["gave_up"] == "disarmer"
    assert not one.ask("leave", "game")
    assert one.ask("click", "error").keys() == {"type", "request", "message"}
    assert not {"done", "ping"} & {message["type"] for message in one.heard + other.heard}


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
        assert "a request_id must" in client.refused("scores", request_id=odd)
    assert "true or false" in client.refused("solo", keep_queue="yes")
    for _ in range(300):
        client.socket.send('{"type": "unqueue", "request_id": "b"}')
    error = client.hear("error")
    assert (error["request_id"], error["message"][:17]) == ("b", "too many requests")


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
    assert player.enter("register", name="Keeper", password=PASSWORD, keep_solo=True).game["id"] == solo
    player.ask("queue", "queued", role="bomber", keep_solo=True)
    other.ask("queue", "chat", role="disarmer")
    assert player.hear("game")["set_aside"] == 1
    other.ask("give_up", "game")
    assert player.hear("game", phase="over")["reason"] == f"{other.name} gave up."

    guest = new_client()
    second = guest.ask("solo", "game")["id"]
    assert guest.enter("resume", token=player.token, keep_solo=True).game["opponent"] == other.name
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
        game = Match(Rules(), player := Player())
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


def test_only_a_client_that_asked_for_a_heartbeat_is_dropped_for_silence(monkeypatch):
    monkeypatch.setattr(connection, "BEAT_SECONDS", 0.01)
    monkeypatch.setattr(connection, "SILENT_SECONDS", 0.3)

    def converse(*requests, answers):
        inbox = asyncio.Queue()

        def post(kind):
            inbox.put_nowait({"type": "websocket.receive", "text": json.dumps({"type": kind})})

        async def send_text(frame):
            if answers and json.loads(frame)["type"] == "ping":
                post("pong")

        for kind in requests:
            post(kind)
        socket = SimpleNamespace(receive=inbox.get, send_text=send_text)
        return asyncio.create_task(Connection(Site(None), socket, "here", set()).converse())

    async def dropped():
        others = [converse(answers=False), converse("heartbeat", answers=True)]
        for _ in range(2):
            await asyncio.wait_for(converse("heartbeat", answers=False), 30)
        return [task.done() for task in others]

    assert asyncio.run(dropped()) == [False, False]
