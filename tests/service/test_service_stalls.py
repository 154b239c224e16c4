"""Clients that stop sending or reading, and those that are only slow. The server has a fake clock."""

import json
import signal
import sys
from contextlib import ExitStack, contextmanager

import psutil
import pytest
from support.controlled import controlled_server
from support.network import UP, proxy_to
from support.processes import until
from support.raw_http import BODY, SAFE, catch_up, head, line_to, request
from support.serving import HANG
from websockets.sync.client import connect

from exactmines.hunt.online.connection import PING_SECONDS
from exactmines.service.connection import STALL_LIMIT, TICK

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the tests count on Linux's buffers and signals")

# Its answer is a few megabytes, which no buffer on the way holds.
WIDE = request(json.dumps({"board": ["?" * 400] * 400, "total_mines": 7, "probabilities": True}).encode())
MANY = head(start="GET /openapi.json") * 200
STALLS = {
    "silent": b"",
    "headers": request()[:30],
    "body": request()[:-5],
    "no body": head("Content-Length: 5"),
    "chunks": head("Transfer-Encoding: chunked") + b"5\r\n12",
    "upgrade": request(BODY, "Connection: Upgrade", "Upgrade: h2c")[:-5],
    "second request": request(),  # `stalled` begins another after the reply
    "pipelined request": request() + request()[:30],
    "refused": head("Content-Length: 99999999") + b"12",
    "unread answer": WIDE,
    "unread answers": MANY,
}


@pytest.fixture(scope="module")
def server():
    with controlled_server("--workers", 1) as server:
        yield server
        assert server.errors() == ""


@contextmanager
def stalled(server):
    """A client for each way to stall, all of which the server has heard."""
    with ExitStack() as stack:
        lines = {name: stack.enter_context(line_to(server.url)) for name in STALLS}
        for name, line in lines.items():
            line.send(STALLS[name])
        assert lines["refused"].reply()[0] == 413
        lines["refused"].send(b"34")
        assert [lines[name].reply()[1]["safe"] for name in ("second request", "pipelined request")] == [SAFE] * 2
        lines["second request"].send(request()[:30])
        assert all(lines[name].incoming.peek(1) for name in ("unread answer", "unread answers"))
        catch_up(server.url)
        yield lines


def still_held(server, lines):
    """The names of the connections that the server has open. Reading from one to find out would end its stall."""
    clients = {each.raddr for each in psutil.Process(server.process.pid).net_connections()}
    return {name for name, line in lines.items() if line.socket.getsockname() in clients}


def timed_out(part, seconds=20):
    message = f"the server waited {seconds} s for the rest of the request's {part}"
    return 408, {"status": "error", "message": message}


def test_every_stalled_client_is_dropped(server):
    with stalled(server) as lines:
        server.advance(STALL_LIMIT)
        # uvicorn takes the pipelined one for idle after its answer, and closes it sooner.
        assert still_held(server, lines) == lines.keys() - {"pipelined request"}
        server.advance(TICK)
        for name in "headers", "second request":
            assert lines[name].reply() == timed_out("headers")
        for name in "body", "no body", "chunks", "upgrade":
            assert lines[name].reply() == timed_out("body")
        server.advance(10 * STALL_LIMIT)  # an unread answer makes progress until the kernel's buffers are full
        until(lambda: not still_held(server, lines))
        assert [name for name, line in lines.items() if not line.is_closed()] == ["unread answer", "unread answers"]


def test_a_network_that_stalls_in_mid_body_gives_408(server):
    with proxy_to(server.url) as proxy, line_to(proxy.url) as line:
        line.send(head(f"Content-Length: {len(BODY)}", "Expect: 100-continue"))
        assert line.reply() == (100, None)
        proxy.stall([UP])
        line.send(BODY)
        server.advance(STALL_LIMIT + TICK)
        assert line.reply() == timed_out("body")


def test_headers_get_no_more_time_by_trickling(server):
    with line_to(server.url) as line:
        line.send(b"GET /healthz HTTP/1.1\r\nSlow: ")
        for _ in range(round(STALL_LIMIT / TICK) + 1):
            line.send(b"a")
            catch_up(server.url)
            server.advance(TICK)
        assert (line.reply(), line.is_closed()) == (timed_out("headers"), True)


def test_a_slow_upload_and_a_slow_download_outlast_the_limit(server):
    steps, upload = 30, request(b" " * 2**20 + BODY)
    with line_to(server.url) as down, line_to(server.url) as up:
        down.send(WIDE)
        (_, length), answer = down.start_of_reply(), b""
        for step in range(steps):
            server.advance(3 * STALL_LIMIT / steps)
            up.send(upload[len(upload) * step // steps : len(upload) * (step + 1) // steps])
            answer += down.incoming.read(length * (step + 1) // steps - len(answer))
            catch_up(server.url)
        assert (up.reply()[1]["safe"], json.loads(answer)["status"]) == (SAFE, "solved")


def test_a_websocket_that_only_answers_pings_outlasts_the_limit(server):
    with connect(f"ws{server.url[4:]}/hunt/ws", proxy=None, ping_interval=None, open_timeout=HANG) as socket:
        assert json.loads(socket.recv(HANG))["type"] == "hello"
        for _ in range(round(3 * STALL_LIMIT / PING_SECONDS)):
            server.advance(PING_SECONDS)
            while json.loads(socket.recv(HANG))["type"] != "ping":
                pass
            socket.send('{"type": "pong"}')
            assert socket.ping().wait(HANG)  # so the server has read the pong


def test_the_servers_own_time_does_not_count(server):
    with line_to(server.url) as waiting, line_to(server.url) as silent, ExitStack() as stopped:
        for worker in server.workers():
            worker.suspend()
            stopped.callback(worker.resume)
        waiting.send(request() + request()[:-5])
        catch_up(server.url)
        server.advance(2 * STALL_LIMIT)
        assert silent.is_closed()  # so the limit has passed
        stopped.close()
        waiting.send(request()[-5:])
        assert [waiting.reply()[1]["safe"] for _ in range(2)] == [SAFE] * 2


def test_stopping_does_not_wait_for_stalled_clients():
    with controlled_server("--workers", 1) as server, stalled(server) as lines:
        server.begin_to_stop(signal.SIGTERM)
        server.advance(STALL_LIMIT - TICK)
        assert (server.process.wait(HANG), server.errors()) == (0, "")
        assert lines["body"].reply() == timed_out("body", seconds=2)


def test_stopping_cuts_off_an_endless_upload_quietly():
    with controlled_server("--workers", 1, "--timeout", 1) as server, line_to(server.url) as line:
        line.send(head("Content-Length: 100000", "Expect: 100-continue"))
        assert line.reply() == (100, None)
        server.begin_to_stop(signal.SIGTERM)
        for _ in range(5):  # a slow client gets twice the time limit and 3 s more
            assert not line.is_readable()
            line.send(b" ")
            server.advance(1)
        assert line.is_closed()
        assert (server.process.wait(HANG), server.errors()) == (0, "")
