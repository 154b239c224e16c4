import os
from pathlib import Path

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

# `make quick` leaves out these files, and every test that uses a browser.
SLOW_FILES = [
    "batch/test_batch_cluster.py",  # Dask
    "game/test_java.py",
    "service/test_service_tls.py",  # nginx
    # These need no other program, but take long. Most run whole commands or real servers.
    "batch/test_batch.py",
    "batch/test_batch_slow_lines.py",
    "cli/test_cli_deadlines.py",
    "cli/test_cli_files.py",
    "cli/test_cli_screenshots.py",
    "cli/test_cli_whole_files.py",
    "grading/test_kits.py",
    "grading/test_programs.py",
    "hunt/test_hunt_server.py",
    "service/test_service_files.py",
    "service/test_service_stalls.py",
    "service/test_service_workers.py",
    "formats/test_image_property.py",
]


@pytest.hookimpl(tryfirst=True)  # before `-m` selects
def pytest_collection_modifyitems(items):
    # With `strict`, a name that is out of date is an error.
    slow_files = {(Path(__file__).parent / name).resolve(strict=True) for name in SLOW_FILES}
    for item in items:
        if "browser" in item.fixturenames or item.path.resolve() in slow_files:
            item.add_marker(pytest.mark.slow)


@pytest.fixture
def proxy(server):
    """A network that can be made bad, in front of the module's `server`."""
    with proxy_to(server.url) as proxy:
        yield proxy
