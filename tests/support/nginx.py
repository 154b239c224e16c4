"""nginx on loopback, with the manual's configuration. Tests skip without it, unless EXACTMINES_NEEDS_NGINX is set."""

import os
import re
import shutil
import socket
import ssl
import subprocess
import time
from contextlib import contextmanager, suppress
from textwrap import dedent
from typing import NamedTuple

import pytest

from support.running import ROOT

RECIPE = (ROOT / "docs/deploy/service.md").read_text(encoding="utf-8")
SITE = re.search(r"```nginx\n(.*?)```", RECIPE, re.DOTALL)[1]

# In place of the system's nginx.conf. One process, which writes only to its own folder.
MAIN = """
daemon off; master_process off; pid nginx.pid; error_log stderr;
events {}
http {
    access_log off;
    client_body_temp_path body; proxy_temp_path proxy;
    fastcgi_temp_path unused; uwsgi_temp_path unused; scgi_temp_path unused;
    include site.conf;
}
"""


class Nginx(NamedTuple):
    url: str
    tls: ssl.SSLContext  # trusts its certificate


def need_nginx():
    """The program's path."""
    if (found := shutil.which("nginx") or shutil.which("/usr/sbin/nginx")) and shutil.which("openssl"):
        return found
    if os.environ.get("EXACTMINES_NEEDS_NGINX"):
        pytest.fail("EXACTMINES_NEEDS_NGINX is set, but nginx or openssl is missing", pytrace=False)
    pytest.skip("nginx or openssl is missing")


def _for_here(text, folder):
    return re.sub(r"/etc/ssl/\w+", str(folder), text).replace("DNS:mines.example.org", "IP:127.0.0.1")


def _site(folder, port, upstream, speed):
    site = _for_here(SITE, folder)
    for shown, here in ("listen 443 ", f"listen 127.0.0.1:{port} "), ("http://127.0.0.1:8000", upstream):
        assert site.count(shown) == 1, f"the recipe no longer says {shown}"
        site = site.replace(shown, here)
    return site if speed == 1 else re.sub(r"(\d+)s;", lambda time: f"{int(time[1]) * 1000 // speed}ms;", site)


def _trusting(certificate):
    context = ssl.create_default_context(cafile=certificate)
    # The threaded WebSocket client hangs in about one handshake in a hundred with TLS 1.3. The browser tests cover 1.3.
    context.maximum_version = ssl.TLSVersion.TLSv1_2
    return context


def _until_listening(process, port):
    while process.poll() is None:
        with suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", port)):
            return
        time.sleep(0.02)
    pytest.fail("nginx did not start")


@contextmanager
def nginx_before(upstream, folder, *, speed=1):
    """The recipe with other addresses and paths, and with time-outs that are `speed` times as short."""
    program = need_nginx()
    signing = dedent(re.search(r"( *openssl req .*?)```", RECIPE, re.DOTALL)[1])
    subprocess.run(_for_here(signing, folder), shell=True, check=True, capture_output=True)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (folder / "site.conf").write_text(_site(folder, port, upstream, speed))
    (folder / "nginx.conf").write_text(MAIN)
    with subprocess.Popen([program, "-p", folder, "-c", folder / "nginx.conf"]) as process:
        try:
            _until_listening(process, port)
            yield Nginx(f"https://127.0.0.1:{port}", _trusting(folder / "exactmines.pem"))
        finally:
            process.kill()
