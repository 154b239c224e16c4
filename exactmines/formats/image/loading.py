"""A picture file as an array of pixels. Its size and its wholeness are checked before any pixel is decoded."""

import io
import struct
import warnings

import numpy as np
from numpy.typing import NDArray
from PIL import ExifTags, Image, ImageOps

from ...core.errors import BoardError
from ..limits import SizeLimit
from ..source import picture_kind

PIXELS = SizeLimit("the picture", 16_000_000, "pixels", "crop it to the board")
"""A 5K desktop has 14.7 million."""

# A progressive JPEG has about ten scans. Each is a pass over the whole picture, however few bytes it takes.
_SCANS = SizeLimit("the JPEG picture", 100, "scans", "save it as a PNG")


def load_picture(data: bytes) -> NDArray[np.uint8]:
    """The RGB pixels [y, x, 3] of a PNG, JPEG, WebP, GIF or BMP file, upright, and on white where it is transparent.

    Raises TooLarge past the limit on PIXELS, and BoardError for a damaged file, an animation or another kind of file.
    """
    kind = picture_kind(data)
    if kind is None:
        raise BoardError("this is not a PNG, JPEG, WebP, GIF or BMP picture")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Pillow warns of odd metadata, and of sizes that we refuse anyway
            _check(data, kind)
            with Image.open(io.BytesIO(data), formats=[kind]) as image:
                image.load()
                _turn_upright(image)
                return _pixels(image)
    except (BoardError, MemoryError):
        raise
    except Image.DecompressionBombError:
        raise PIXELS.error() from None
    except Exception as error:  # the decoders report bad bytes by many kinds of exception
        raise BoardError(f"the {kind} picture is damaged or incomplete; save or copy it again") from error


def _check(data: bytes, kind: str) -> None:
    """Refuse whatever the file's structure gives away."""
    if kind == "WebP":
        width, height = _webp_size(data)  # merely opening one reserves memory for all its pixels
        PIXELS.check_area(height, width)
    file = io.BytesIO(data)
    with Image.open(file, formats=[kind]) as image:
        PIXELS.check_area(image.height, image.width)
        if kind == "JPEG":
            _check_scans(data[file.tell() :])
        elif getattr(image, "is_animated", False):
            raise BoardError(f"the {kind} picture is an animation; save the frame that you want as a still picture")
        elif _ends_early(data, image):
            raise EOFError
        image.verify()  # a PNG's checksums


def _check_scans(body: bytes) -> None:
    """`body` is a JPEG after its headers, which may hold a thumbnail with an end marker of its own."""
    end = body.index(b"\xff\xd9")
    _SCANS.check(body.count(b"\xff\xda", 0, end))


def _ends_early(data: bytes, image: Image.Image) -> bool:
    """GIF and BMP have no checksums, but one has a trailer and the other a known length."""
    if image.format == "GIF":
        return b"\x00;" not in data[-1024:]  # padding may follow it
    if image.format == "BMP" and image.info.get("compression") not in (1, 2):  # run lengths may be of any size
        bits = data[24 if data[14] == 12 else 28]  # the oldest header is shorter
        return len(data) < int.from_bytes(data[10:14], "little") + image.width * image.height * bits // 8
    return False


def _webp_size(data: bytes) -> tuple[int, int]:
    """Each of WebP's three kinds of first chunk packs the size in its own way."""
    if data[12:16] == b"VP8X":
        return int.from_bytes(data[24:27], "little") + 1, int.from_bytes(data[27:30], "little") + 1
    if data[12:16] == b"VP8L":
        (bits,) = struct.unpack_from("<I", data, 21)
        return (bits & 0x3FFF) + 1, (bits >> 14 & 0x3FFF) + 1
    width, height = struct.unpack_from("<HH", data, 26)
    return width & 0x3FFF, height & 0x3FFF


def _turn_upright(image: Image.Image) -> None:
    # Only the orientation is kept, so that a fault elsewhere in the metadata cannot stop a sound picture.
    exif = image.getexif()
    for tag in set(exif) - {ExifTags.Base.Orientation}:
        del exif[tag]
    ImageOps.exif_transpose(image, in_place=True)


def _pixels(image: Image.Image) -> NDArray[np.uint8]:
    if image.mode.startswith("I"):  # 16 bits of grey, which `convert` would clip instead of scaling
        levels = np.asarray(image)
        grey = (levels >> 8).astype(np.uint8)
        grey[levels == image.info.get("transparency", -1)] = 255
        image = Image.fromarray(grey)
    if not image.has_transparency_data:
        return np.array(image if image.mode == "RGB" else image.convert("RGB"))
    layer = image if image.mode == "RGBA" else image.convert("RGBA")
    if layer.getchannel("A").getbbox() is None:  # some tools leave the alpha channel at 0, to mean that there is none
        return np.array(layer.convert("RGB"))
    page = Image.new("RGB", image.size, "white")
    page.paste(layer, mask=layer)
    return np.array(page)
