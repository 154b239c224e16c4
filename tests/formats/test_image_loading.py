"""Picture files of every kind, whole and damaged."""

import io
import random
import struct
import zlib

import numpy as np
import pytest
from PIL import Image, ImageFile

from exactmines.core.errors import BoardError
from exactmines.formats.image.loading import load_picture
from exactmines.formats.limits import TooLarge

KINDS = ["PNG", "JPEG", "WEBP", "GIF", "BMP"]
COLOURS = np.array([[[200, 30, 30], [30, 200, 30], [30, 30, 200]], [[0, 0, 0], [128, 128, 128], [255, 255, 255]]])
BLOCKS = Image.fromarray(COLOURS.astype(np.uint8).repeat(32, 0).repeat(32, 1))


def saved(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def assert_blocks(data, colours=COLOURS):
    picture = load_picture(data)
    assert (picture.dtype, picture.shape) == (np.uint8, (64, 96, 3))
    assert np.abs(picture[16::32, 16::32] - colours).max() < 8


@pytest.fixture
def no_decoding(monkeypatch):
    return lambda: monkeypatch.setattr(ImageFile.ImageFile, "load", lambda _: pytest.fail("it was decoded"))


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind(kind):
    assert_blocks(saved(BLOCKS, kind))


def test_palettes_cmyk_and_16_bits():
    assert_blocks(saved(BLOCKS.quantize(), "PNG"))
    assert_blocks(saved(BLOCKS.quantize(), "BMP"))
    assert_blocks(saved(BLOCKS.convert("CMYK"), "JPEG", progressive=True))
    deep = Image.fromarray(np.asarray(BLOCKS)[..., 0].astype(np.uint16) * 257)
    assert_blocks(saved(deep, "PNG"), COLOURS[..., :1])


@pytest.mark.parametrize(("kind", "mode"), [("PNG", "RGBA"), ("PNG", "LA"), ("WEBP", "RGBA"), ("GIF", "RGBA")])
def test_what_is_transparent_is_white(kind, mode):
    image = Image.new("RGBA", (32, 32))
    image.paste((0, 0, 0, 255), (0, 0, 16, 32))
    picture = load_picture(saved(image.convert(mode), kind))
    assert picture[5, 3].max() < 8
    assert picture[5, 28].min() == 255


def test_an_alpha_channel_that_is_all_zero_is_ignored():
    pixels = np.asarray(BLOCKS.convert("RGBA"))[::-1, :, [2, 1, 0, 3]] * np.array([1, 1, 1, 0], dtype=np.uint8)
    header = struct.pack("<IiiHHI20x4I52x", 108, 96, 64, 1, 32, 3, 0xFF0000, 0xFF00, 0xFF, 0xFF000000)
    assert_blocks(b"BM" + struct.pack("<I4xI", 122 + pixels.size, 122) + header + pixels.tobytes())


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_a_picture_stored_on_its_side_is_turned(kind):
    exif = Image.Exif()
    exif[0x0112], exif[0x010F] = 6, "a phone"
    assert_blocks(saved(BLOCKS.rotate(90, expand=True), kind, exif=exif))


@pytest.mark.parametrize("kind", ["GIF", "PNG", "WEBP"])
def test_an_animation_is_refused(kind):
    with pytest.raises(BoardError, match="is an animation"):
        load_picture(saved(BLOCKS, kind, save_all=True, append_images=[BLOCKS.rotate(180)]))


def test_other_files_are_refused():
    for data in (b"", b"1?\n??\n", saved(BLOCKS, "TIFF")):
        with pytest.raises(BoardError, match="not a PNG, JPEG"):
            load_picture(data)


@pytest.mark.parametrize("kind", KINDS)
def test_a_truncated_file_is_refused_undecoded(kind, no_decoding):
    data = saved(BLOCKS, kind)
    no_decoding()
    for end in (14, len(data) // 2, len(data) - 20):
        with pytest.raises(BoardError, match="damaged or incomplete"):
            load_picture(data[:end])


@pytest.mark.parametrize("side", [4001, 12_000, 60_000])
def test_too_many_pixels_are_refused_undecoded(side, no_decoding):
    png, webp = saved(BLOCKS, "PNG"), saved(BLOCKS.convert("RGBA"), "WEBP", exif=b"Exif\0\0II*\0")
    header = b"IHDR" + struct.pack(">II", side, side) + png[24:29]
    no_decoding()
    for data in (
        png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:],
        webp[:24] + (side - 1).to_bytes(3, "little") * 2 + webp[30:],
    ):
        with pytest.raises(TooLarge, match="16,000,000 pixels"):
            load_picture(data)


def test_a_jpeg_of_endless_scans_is_refused():
    data = saved(BLOCKS, "JPEG", progressive=True)
    with pytest.raises(TooLarge, match="scans"):
        load_picture(data[:-2] + data[data.rindex(b"\xff\xda") : -2] * 200 + data[-2:])


@pytest.mark.parametrize("kind", KINDS)
def test_changed_bytes_give_a_picture_or_a_refusal(kind):
    rng, whole, refused = random.Random(kind), saved(BLOCKS, kind), 0
    for _ in range(100):
        data = bytearray(whole)
        data[rng.randrange(min(len(data), 200))] = rng.randrange(256)
        try:
            assert load_picture(bytes(data)).shape[2] == 3
        except BoardError:
            refused += 1
    assert refused
