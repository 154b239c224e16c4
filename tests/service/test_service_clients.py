"""Real clients, and the upgrades that some of them offer."""

import json
import shutil
import subprocess

import pytest
import requests
from support.browsing import browser, visit  # noqa: F401
from support.java import need_java
from support.raw_http import BODY, SAFE, catch_up, head, line_to, request

H2C = "Connection: Upgrade, HTTP2-Settings", "Upgrade: h2c", "HTTP2-Settings: AAMAAABkAAQCAAAAAAIAAAAA"
CHUNKED = b"5\r\n%s\r\n%x\r\n%s\r\n0\r\n\r\n" % (BODY[:5], len(BODY) - 5, BODY[5:])
LARGE = b" " * 2**20 + BODY

JAVA = """
import java.io.ByteArrayInputStream;
import java.net.URI;
import java.net.http.*;
import java.net.http.HttpRequest.BodyPublishers;

class Ask {
    public static void main(String[] args) throws Exception {
        var client = HttpClient.newHttpClient();
        var sized = BodyPublishers.ofString(args[1]);
        var chunked = BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(args[1].getBytes()));
        var large = BodyPublishers.ofString(" ".repeat(1 << 20) + args[1]);
        for (var body : java.util.List.of(sized, chunked, large))
            for (var waits : new boolean[] {false, true}) {
                var request = HttpRequest.newBuilder(URI.create(args[0])).expectContinue(waits).POST(body).build();
                System.out.println(client.send(request, HttpResponse.BodyHandlers.ofString()).body());
            }
    }
}
"""


@pytest.fixture
def url(server):
    logged = server.errors()
    yield server.url + "/v1/solve"
    assert server.errors() == logged


def safe_cells(*command, stdin=b""):
    """The safe cells of each answer that the command prints."""
    printed = subprocess.run(command, input=stdin, stdout=subprocess.PIPE, check=True).stdout
    return [json.loads(line).get("safe", line) for line in printed.splitlines()]


@pytest.mark.slow
def test_javas_default_client(url, tmp_path):
    need_java()
    (tmp_path / "Ask.java").write_text(JAVA)
    assert safe_cells("java", tmp_path / "Ask.java", url, BODY) == [SAFE] * 6


@pytest.mark.skipif(not shutil.which("curl"), reason="there is no curl")
@pytest.mark.parametrize("header", ["Accept: */*", "Transfer-Encoding: chunked", "Expect: 100-continue"])
@pytest.mark.parametrize("body", [BODY, LARGE], ids=["small", "large"])
def test_curl_asking_for_http2(url, header, body):
    options = "--http2", "-sS", "--noproxy", "*", "-w", r"\n", "-H", header, "--data-binary", "@-"
    assert safe_cells("curl", *options, url, url, stdin=body) == [SAFE] * 2


def test_requests(url):
    with requests.Session() as session:
        session.trust_env = False
        for body in BODY, LARGE, iter([BODY[:5], BODY[5:]]):
            assert session.post(url, data=body).json()["safe"] == SAFE


def test_a_browsers_fetch(server, url, visit):  # noqa: F811
    ask = "async ([url, body]) => (await (await fetch(url, { method: 'POST', body })).json()).safe"
    page = visit(server.url)
    assert [page.evaluate(ask, [url, body.decode()]) for body in (BODY, LARGE)] == [SAFE] * 2


@pytest.mark.parametrize(
    "offer",
    [H2C, ("connection: upgrade", "UPGRADE: TLS/1.3, made-up"), ("Connection: Upgrade", "Upgrade: websocket")],
    ids=["h2c", "unknown", "websocket"],
)
def test_any_upgrade_of_a_post_is_ignored_and_the_connection_goes_on(url, offer):
    several = [request(BODY, *offer), head("Transfer-Encoding: chunked", *offer) + CHUNKED, request()] * 2
    with line_to(url) as line:
        line.send(b"".join(several) + head(*H2C, start="GET /healthz"))
        assert [line.reply()[1]["safe"] for _ in several] == [SAFE] * 6
        assert line.reply() == (200, {"status": "ok"})


@pytest.mark.parametrize("whole", [request(BODY, *H2C), head("Transfer-Encoding: chunked", *H2C) + CHUNKED])
def test_a_request_may_be_split_into_packets_anywhere(url, whole):
    with line_to(url) as line:
        for cut in range(1, len(whole)):
            line.send(whole[:cut])
            catch_up(url)
            line.send(whole[cut:])
            assert line.reply()[1]["safe"] == SAFE


def test_100_continue_is_sent_once(url):
    with line_to(url) as line:
        line.send(head(f"Content-Length: {len(BODY)}", "Expect: 100-continue", *H2C))
        assert line.reply() == (100, None)
        line.send(BODY)
        assert line.reply()[1]["safe"] == SAFE


def test_an_upgrade_may_come_with_connection_close(url):
    with line_to(url) as line:
        line.send(request(BODY, "Connection: close, Upgrade", "Upgrade: h2c"))
        assert (line.reply()[1]["safe"], line.is_closed()) == (SAFE, True)


def test_the_body_of_an_upgrade_is_never_taken_for_a_request(url):
    with line_to(url) as line:
        line.send(request(head(start="GET /healthz"), *H2C) + request())
        assert (line.reply()[0], line.reply()[1]["safe"]) == (422, SAFE)


def test_an_upgrade_keeps_to_the_limit_on_size(url):
    with line_to(url) as line:
        line.send(head("Transfer-Encoding: chunked", *H2C) + b"200001\r\n" + b" " * 0x200001)
        assert line.reply()[0] == 413
