"""Finding somebody's function or class by its name: `module:name`, or `folder/file.py:name`."""

import importlib
import sys
from functools import reduce
from pathlib import Path
from types import ModuleType
from typing import Any

from ..core.errors import UsageError
from .failures import error_text, user_line


def is_code_name(name: str) -> bool:
    """Whether `name` has the form that `load_code` takes."""
    return all(name.rpartition(":"))


def load_code(name: str) -> Any:
    """Import what `name` stands for, which runs its module. A module is looked for in the current folder first.

    Raises UsageError if the import fails, or the module has no such name.
    """
    source, _, attribute = name.rpartition(":")
    module = _imported(source)
    try:
        return reduce(getattr, attribute.split("."), module)
    except AttributeError:
        raise UsageError(f"{getattr(module, '__file__', None) or source} has no {attribute!r}") from None


def _imported(source: str) -> ModuleType:
    path = Path(source)
    folder, module = (path.parent, path.stem) if path.suffix == ".py" else (Path(), source)
    # The folder stays on the path, because the code may import its neighbours as it runs.
    if sys.path[:1] != [first := str(folder.resolve())]:
        sys.path.insert(0, first)
    importlib.invalidate_caches()
    try:
        return importlib.import_module(module)
    except (Exception, SystemExit) as error:
        where = user_line(error)
        raise UsageError(f"cannot import {source}: {error_text(error)}{f' ({where})' if where else ''}") from error
