"""solve --overlay: the answer, drawn on the user's own picture."""

from io import BytesIO
from pathlib import Path

from exactmines.analysis.solve.question import Answer
from exactmines.core.errors import UsageError
from exactmines.core.files import write_whole
from exactmines.formats import Reading

from .output import complain

_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".webp": "WEBP"}


def check_overlay(name: str, file: str) -> None:
    """Before the search, so that a slip costs no wait and no file."""
    path = Path(name)
    if path.is_file() and _is_input(path, file):
        raise UsageError(f"--overlay would overwrite {name}, which is the input: name another file")
    if path.suffix.lower() not in _FORMATS or (path.exists() and not path.is_file()):
        raise UsageError(f"--overlay needs the name of a .png, .jpg or .webp file to write, not '{name}'")
    if not path.parent.is_dir():
        raise UsageError(f"--overlay cannot write {name}: there is no folder {path.parent}")


def _is_input(path: Path, file: str) -> bool:
    try:
        return path.samefile("/dev/stdin" if file == "-" else file)
    except OSError:
        return False


def check_is_picture(reading: Reading) -> None:
    if reading.screenshot is None:
        raise UsageError("--overlay draws on a screenshot, but this board is not from one; --svg draws any board")


def write_overlay(name: str, reading: Reading, answer: Answer) -> None:
    from exactmines.formats.image.loading import load_picture
    from exactmines.formats.image.overlay import overlay

    if reading.screenshot is None or answer.result is None:
        complain(f"{name} was not written, as there is no answer to draw")
        return
    data, seen = reading.screenshot
    path, encoded = Path(name), BytesIO()
    drawn = overlay(load_picture(data), seen, answer.result, answer.odds)
    drawn.convert("RGB").save(encoded, _FORMATS[path.suffix.lower()], quality=92)
    write_whole(path, encoded.getvalue())
