"""The manual's recipe for a TLS proxy, with the real nginx in front of the real server."""

import json
import re
import sys
from contextlib import ExitStack
from functools import partial

import httpx
import psutil
import pytest
from support.browsing import DESKTOP, browser, visit  # noqa: F401
from support.hunt_client import Client
from support.nginx import SITE, need_nginx, nginx_before
from support.raw_http import BODY, SAFE, line_to, request
from support.serving import running_server
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from exactmines.service.pool import SHORT_TRY
from exactmines.service.running import PING_INTERVAL
from exactmines.service.settings import Settings

DEFAULTS = Settings()
SPEED = 20  # where a test waits for a time-out
QUICK_PINGS = f"from exactmines.hunt.online import connection; connection.PING_SECONDS /= {SPEED}"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    need_nginx()
    data = tmp_path_factory.mktemp("service") / "data"
    # With this time limit, it is always nginx that gives up first.
    with running_server("--workers", 1, "--timeout", 600, "--data", data, setup=QUICK_PINGS) as server:
        yield server
        assert server.errors() == ""


@pytest.fixture(scope="module")
def nginx(server, tmp_path_factory):
    with nginx_before(server.url, tmp_path_factory.mktemp("nginx")) as nginx:
        yield nginx


@pytest.fixture(scope="module")
def client(nginx):
    with httpx.Client(base_url=nginx.url, verify=nginx.tls, trust_env=False, timeout=30) as client:
        yield client


def hunt(url, tls=None, **options):
    return connect(f"ws{url[4:]}/hunt/ws", ssl=tls, proxy=None, ping_interval=None, **options)


def hear(socket, *kinds):
    while (message := json.loads(socket.recv(20)))["type"] not in kinds:
        pass
    return message


def test_the_api(client):
    assert client.post("/v1/solve", content=BODY).json()["safe"] == SAFE
    assert client.post("/v1/solve", content=BODY, headers={"Upgrade": "h2c"}).json()["safe"] == SAFE
    assert client.post("/v1/solve", content=b"{").status_code == 422


def test_a_redirect_stays_on_https(client, nginx):
    assert client.get("/hunt/").headers["location"] == f"{nginx.url}/hunt"


def test_the_proxy_passes_the_largest_body_that_the_service_takes(client):
    most = DEFAULTS.max_file_bytes
    passed, refused = (client.post("/v1/solve", content=b" " * size) for size in (most, most + 1))
    assert (passed.status_code, passed.json()["message"]) == (413, "the request is past the limit of 2 MiB")
    assert (refused.status_code, refused.json()["message"]) == (413, "the request is past the limit of the proxy")
    assert client.post("/v1/read", content=BODY.ljust(3 * 2**20)).json()["total_mines"] == 1


def test_both_pages(nginx, visit):  # noqa: F811
    page = visit("about:blank", device=DESKTOP | {"ignore_https_errors": True})
    with page.expect_response("**/v1/solve") as solved:
        page.goto(nginx.url)
    assert solved.value.json()["status"] == "solved"
    with page.expect_websocket() as opened:
        page.goto(f"{nginx.url}/hunt")
    page.wait_for_selector("main:not([inert])")
    assert opened.value.url.startswith("wss://")


def test_the_websocket_is_for_the_sites_own_pages(nginx):
    with hunt(*nginx, origin=nginx.url) as socket:
        assert hear(socket, "hello")["accounts"]
    for foreign in "https://elsewhere.example", "https://127.0.0.1":
        with pytest.raises(InvalidStatus, match="403"):
            hunt(*nginx, origin=foreign)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has all of 127.0.0.0/8 on loopback")
def test_the_throttles_see_the_clients_own_address(server, nginx):
    def is_throttled(way, address, claimed):
        with hunt(*way, source_address=(address, 0), additional_headers={"X-Forwarded-For": claimed}) as socket:
            socket.send(json.dumps({"type": "register", "name": "Same name", "password": "made-up password"}))
            return "from this address" in hear(socket, "account", "error").get("message", "")

    assert any(is_throttled(nginx, "127.0.0.2", f"127.0.1.{number}") for number in range(100))
    assert not is_throttled(nginx, "127.0.0.3", "127.0.0.2")
    # Only the proxy is believed.
    assert is_throttled([server.url], "127.0.0.2", "127.0.0.4")
    assert not is_throttled([server.url], "127.0.0.4", "127.0.0.2")


def test_the_proxy_waits_as_long_as_the_service_may_take():
    waits = int(re.search(r"proxy_read_timeout (\d+)s;", SITE)[1])
    # For a spare worker, its short try, a turn, a worker, and the search.
    slowest = DEFAULTS.kill_after + SHORT_TRY + DEFAULTS.timeout + 2 * DEFAULTS.kill_after
    assert waits > max(slowest, 2 * PING_INTERVAL)


def test_time_outs_end_stalls_but_not_a_websocket_that_only_answers_pings(server, tmp_path):
    with nginx_before(server.url, tmp_path, speed=SPEED) as nginx, ExitStack() as stack:
        player = Client(stack.enter_context(hunt(*nginx)))
        wrap = partial(nginx.tls.wrap_socket, server_hostname="127.0.0.1")
        for worker in psutil.Process(server.process.pid).children():
            worker.suspend()
            stack.callback(worker.resume)
        lines = []
        for sent in request()[:30], request()[:-5], request():
            lines.append(stack.enter_context(line_to(nginx.url, wrap=wrap)))
            lines[-1].send(sent)
        in_headers, in_body, unanswered = lines
        assert (in_headers.is_closed(), in_body.is_closed()) == (True, True)
        status, error = unanswered.reply()
        assert (status, error["message"]) == (504, "the service behind the proxy did not answer")
        assert player.ask("scores", "scores")["scores"] == []  # it has been idle for longer than that
