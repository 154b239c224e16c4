"""Features that need more than a plain install."""

from collections.abc import Iterator
from contextlib import contextmanager

from .errors import ExactMinesError, UsageError


@contextmanager
def needs_extra(extra: str, feature: str, refusal: type[ExactMinesError] = UsageError) -> Iterator[None]:
    """Put the imports of `feature` inside, so that a missing package names the extra that brings it."""
    try:
        yield
    except ModuleNotFoundError as error:
        if (error.name or "").startswith("exactmines"):
            raise  # one of our own modules is missing, so installing an extra would not help
        raise refusal(
            f"{feature} needs {error.name}, which comes with the extra '{extra}': "
            f'run pip install ".[{extra}]" in the exactmines source folder'
        ) from None
