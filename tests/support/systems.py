"""Marks for tests that need what Windows lacks."""

import os

import pytest

from exactmines.engine.backends import sat

posix = pytest.mark.skipif(os.name != "posix", reason="it needs the signals, file names or shell of POSIX")
with_minicard = pytest.mark.skipif(sat.AS_CLAUSES, reason="it expects the path that Minicard's search takes")
