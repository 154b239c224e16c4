"""One server with accounts for the tests of a module, and the ways to reach it."""

import pytest
from support.browsing import DESKTOP
from support.hunt_client import clients_of
from support.hunt_page import open_tab
from support.serving import running_server


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return tmp_path_factory.mktemp("hunt") / "data"


@pytest.fixture(scope="module")
def server(data):
    with running_server("--workers", 1, "--data", data) as server:
        yield server
        assert server.errors() == ""


@pytest.fixture
def new_client(server):
    with clients_of(server.url) as new_client:
        yield new_client


@pytest.fixture
def new_tab(browser, proxy):
    """Opens the page through the proxy, in a fresh profile or `beside` another tab. An error on it fails the test."""
    contexts, errors = [], []

    def new_tab(*, device=DESKTOP, beside=None, url=proxy.url):
        if beside is None:
            contexts.append(browser.new_context(**device))
        return open_tab(beside.context if beside else contexts[-1], url, errors)

    yield new_tab
    for context in contexts:
        context.close()
    assert not errors
