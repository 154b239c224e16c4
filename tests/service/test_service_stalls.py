"""Clients that stop sending or reading, and those that are only slow."""

import json
import os
import signal
import sys
import time
from contextlib import ExitStack, contextmanager, suppress

import psutil
import pytest
from support.network import UP, proxy_to
from support.raw_http import BODY, SAFE, head, line_to, request
from support.serving import running_server
from websockets.sync.client import connect

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the tests count on Linux's buffers and signals")

LIMIT = 1.5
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
    "second request": request() + request()[:30],
    "refused": head("Content-Length: 99999999") + b"12",
    "unread answer": WIDE,
    "unread answers": MANY,
}


@contextmanager
def server_with(folder, *options, **limits):
    lines = ["import sys", "if 'serve' in sys.orig_argv:", "    from exactmines.service import connection"]
    lines += [f"    connection.{name} = {seconds}" for name, seconds in limits.items()]
    (folder / "sitecustomize.py").write_text("\n".join(lines))
    with running_server("--workers", 1, *options, PYTHONPATH=str(folder)) as server:
        yield server
        assert server.errors() == ""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with server_with(tmp_path_factory.mktemp("limits"), STALL_LIMIT=LIMIT, TICK=0.1) as server:
        yield server


@contextmanager
def stalled(server):
    """A client for each way to stall, all of which the server has heard."""
    with ExitStack() as stack:
        lines = {name: stack.enter_context(line_to(server.url)) for name in STALLS}
        for name, line in lines.items():
            line.send(STALLS[name])
        assert lines["refused"].reply()[0] == 413
        lines["refused"].send(b"34")
        assert lines["second request"].reply()[1]["safe"] == SAFE
        assert lines["unread answer"].incoming.peek(1)
        yield lines


def until_dropped(server, lines):
    """Without reading from them, which would end their stall."""
    process, ours = psutil.Process(server.process.pid), {line.socket.getsockname() for line in lines}
    end = time.monotonic() + 30
    while held := ours & {each.raddr for each in process.net_connections()}:
        assert time.monotonic() < end, f"the server still holds {held}"
        time.sleep(0.1)


def test_every_stalled_client_is_dropped(server):
    with stalled(server) as lines:
        until_dropped(server, lines.values())
        for name in "headers", "body", "no body", "chunks", "upgrade", "second request":
            part = "headers" if name in ("headers", "second request") else "body"
            message = f"the server waited {LIMIT} s for the rest of the request's {part}"
            assert lines[name].reply() == (408, {"status": "error", "message": message})
        assert [name for name, line in lines.items() if not line.is_closed()] == ["unread answer", "unread answers"]


def test_a_network_that_stalls_in_mid_body_gives_408(server):
    with proxy_to(server.url) as proxy, line_to(proxy.url) as line:
        line.send(head(f"Content-Length: {len(BODY)}", "Expect: 100-continue"))
        assert line.reply() == (100, None)
        proxy.stall([UP])
        line.send(BODY)
        assert line.reply()[0] == 408


def test_headers_get_no_more_time_by_trickling(server):
    with line_to(server.url) as line, pytest.raises(ConnectionError):  # noqa: PT012
        line.send(b"GET /healthz HTTP/1.1\r\nSlow: ")
        for _ in range(600):
            line.send(b"a")
            time.sleep(0.05)


def test_slow_clients_and_a_quiet_websocket_outlast_the_limit(server):
    steps, upload = 60, request(b" " * 2**20 + BODY)
    with connect(f"ws{server.url[4:]}/hunt/ws", proxy=None) as socket, line_to(server.url) as down:
        down.send(WIDE)
        (_, length), answer = down.start_of_reply(), b""
        with line_to(server.url) as up:
            for step in range(steps):
                up.send(upload[len(upload) * step // steps : len(upload) * (step + 1) // steps])
                answer += down.incoming.read(length * (step + 1) // steps - len(answer))
                time.sleep(2 * LIMIT / steps)
            assert (up.reply()[1]["safe"], json.loads(answer)["status"]) == (SAFE, "solved")
        assert socket.ping().wait(20)


def test_the_servers_own_time_does_not_count(server):
    workers = psutil.Process(server.process.pid).children()
    with line_to(server.url) as waiting, ExitStack() as stopped:
        for worker in workers:
            worker.suspend()
            stopped.callback(worker.resume)
        waiting.send(request() + request()[:-5])
        with line_to(server.url) as later:
            assert later.is_closed()  # so the limit has passed
        stopped.close()
        waiting.send(request()[-5:])
        assert [waiting.reply()[1]["safe"] for _ in range(2)] == [SAFE] * 2


def test_stopping_does_not_wait_for_stalled_clients(tmp_path):
    with server_with(tmp_path, "--timeout", 600, STALL_LIMIT=600) as server, stalled(server) as lines:
        os.kill(server.process.pid, signal.SIGTERM)
        assert server.process.wait(30) == 0
        assert "waited 2 s" in lines["body"].reply()[1]["message"]


def test_stopping_cuts_off_an_endless_upload_quietly(tmp_path):
    with server_with(tmp_path, "--timeout", 0.1) as server, line_to(server.url) as line:
        line.send(head("Content-Length: 100000", "Expect: 100-continue"))
        assert line.reply() == (100, None)
        server.process.terminate()
        with suppress(ConnectionError):
            for _ in range(600):
                line.send(b" ")
                time.sleep(0.05)
        assert server.process.wait(30) == 0
