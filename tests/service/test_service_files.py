"""The files of both pages, on a system whose table of media types is wrong."""

import httpx
import pytest
from support.browsing import browser, visit  # noqa: F401
from support.serving import running_server

from exactmines.hunt.online.routes import STATIC as HUNT
from exactmines.service.app import STATIC as ANALYSER

TYPES = {".css": "text/css", ".html": "text/html", ".js": "text/javascript", ".svg": "image/svg+xml"}
WRONG_TABLE = f"""
import mimetypes

mimetypes.init()
for suffix in {list(TYPES)}:
    mimetypes.add_type("text/plain", suffix)
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("system")
    (folder / "sitecustomize.py").write_text(WRONG_TABLE)
    with running_server("--workers", 1, PYTHONPATH=str(folder)) as server:
        yield server
        assert server.errors() == ""


@pytest.fixture(scope="module")
def client(server):
    with httpx.Client(base_url=server.url, trust_env=False) as client:
        yield client


@pytest.mark.parametrize(("page", "prefix", "folder"), [("/", "/static", ANALYSER), ("/hunt", "/hunt/static", HUNT)])
def test_every_file_has_its_type(client, page, prefix, folder):
    files = {f"{prefix}/{file.relative_to(folder).as_posix()}": file.suffix for file in folder.rglob("*.*")}
    for path, suffix in (files | {page: ".html"}).items():
        for reply in client.get(path), client.head(path):
            assert (path, reply.headers["content-type"].partition(";")[0]) == (path, TYPES[suffix])
        again = client.get(path, headers={"If-None-Match": reply.headers["etag"]})
        assert (again.status_code, again.headers["cache-control"]) == (304, "no-cache")


@pytest.mark.parametrize("prefix", ["/static/", "/hunt/static/"])
def test_nothing_else_is_served(client, prefix):
    for path in "", "gone.js", "..%2F__init__.py", (ANALYSER.parent / "app.py").as_posix(), "%00":
        assert (path, client.get(prefix + path).status_code) == (path, 404)


def test_both_pages_run_their_scripts(server, visit):  # noqa: F811
    visit(server.url).wait_for_selector("[role=row] .cell")
    visit(server.url + "/hunt").wait_for_selector("main:not([inert])")
