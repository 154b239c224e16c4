"""Tests that need the sandbox skip where none can be made, unless EXACTMINES_NEEDS_SANDBOX is set."""

import os
from functools import cache

import pytest

from exactmines.process.sandbox import NoSandbox, make_sandbox


@cache
def _why_not():
    try:
        make_sandbox([], [])
    except NoSandbox as cause:
        return str(cause)
    return None


def need_sandbox():
    if (cause := _why_not()) is None:
        return
    if os.environ.get("EXACTMINES_NEEDS_SANDBOX"):
        pytest.fail(f"EXACTMINES_NEEDS_SANDBOX is set, but there is no sandbox: {cause}", pytrace=False)
    pytest.skip(f"no sandbox: {cause}")
