import os

import pytest
from hypothesis import HealthCheck, settings
from support.network import proxy_to

# The same examples on every run, and no verdict that depends on how busy the machine is.
settings.register_profile(
    "repeatable", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("repeatable")

# Tests run side by side, and the threads that NumPy would start in each only wait for one another.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


@pytest.fixture
def proxy(server):
    """A network that can be made bad, in front of the module's `server`."""
    with proxy_to(server.url) as proxy:
        yield proxy
