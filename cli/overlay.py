"""solve --overlay: the answer, drawn on the user's own picture."""

from io import BytesIO
from pathlib import Path

from exactmines.analysis.solve.question import SolveAnswer
from exactmines.core.errors import UsageError
from exactmines.core.files import SIGNATURE, check_output, check_own_picture, write_whole
from exactmines.formats import Reading

from .output import complain

_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".webp": "WEBP"}


def check_overlay(name: str, file: str) -> None:
    check_output("--overlay", name, inputs=[file], suffixes=list(_FORMATS))
    check_own_picture("--overlay", name)


def check_is_picture(reading: Reading) -> None:
    if reading.screenshot is None:
        raise UsageError("--overlay draws on a screenshot, but this board is not from one; --svg draws any board")


def write_overlay(name: str, reading: Reading, answer: SolveAnswer) -> None:
    from PIL.ExifTags import Base

    from exactmines.formats.image.loading import load_picture
    from exactmines.formats.image.overlay import overlay

    if reading.screenshot is None or answer.result is None:
        complain(f"{name} was not written, as there is no answer to draw")
        return
    data, seen = reading.screenshot
    path, encoded = Path(name), BytesIO()
    drawn = overlay(load_picture(data), seen, answer.result, answer.odds)
    exif = drawn.getexif()
    exif[Base.Software] = SIGNATURE
    drawn.convert("RGB").save(encoded, _FORMATS[path.suffix.lower()], quality=92, exif=exif)
    write_whole(path, encoded.getvalue())
