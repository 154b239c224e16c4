"""A plain server for the tests of a module. One that needs other options defines its own `server`."""

import pytest
from support.serving import running_server


@pytest.fixture(scope="module")
def server():
    with running_server("--workers", 1) as server:
        yield server


@pytest.fixture(scope="module")
def url(server):
    return server.url.rstrip("/") + "/"
