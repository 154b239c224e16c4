"""The network that reads a tile, on a font that it was not trained on (Pillow's own)."""

from importlib.resources import files

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from exactmines.formats.image import glyphs
from exactmines.formats.image.glyphs import GLYPHS, SIDE, classify, read_glyphs
from exactmines.formats.image.model import Lattice


def strip(characters, pitch, ground, ink):
    image = Image.new("RGB", (64 * len(characters), 64), ground)
    draw = ImageDraw.Draw(image)
    for index, character in enumerate(characters):
        draw.rectangle((64 * index, 0, 64 * index + 64, 64), outline="grey", width=2)
        draw.text((64 * index + 32, 32), character, ink, ImageFont.load_default(50), "mm", stroke_width=1)
    picture = np.asarray(image.resize((pitch * len(characters), pitch), Image.Resampling.LANCZOS))
    return picture, Lattice(0, 0, pitch, pitch, len(characters), 1, frozenset())


@pytest.mark.parametrize("pitch", [13, 24, 57])
@pytest.mark.parametrize(("ground", "ink"), [("silver", "navy"), ("#222", "white"), ("wheat", "darkorange")])
def test_digits_are_read_at_any_size_and_in_any_ink(pitch, ground, ink):
    read = read_glyphs(*strip(" 12345678?", pitch, ground, ink))[0]
    assert [GLYPHS[index] for index in read.argmax(axis=1)] == ["blank", *"12345678", "question"]
    assert read.sum(axis=1) == pytest.approx(1, abs=1e-5)


def read_drawing(draw_on, ground="silver"):
    """The probability of each glyph on a tile of 96 pixels, once `draw_on` has drawn on it."""
    image = Image.new("RGB", (96, 96), ground)
    draw_on(ImageDraw.Draw(image, "RGBA"))
    tile = np.asarray(image.resize((SIDE, SIDE), Image.Resampling.BILINEAR)) / np.float32(255)
    return dict(zip(GLYPHS, classify(tile[None])[0]))


def write(draw, text, size, at=(48, 48)):
    draw.text(at, text, "navy", ImageFont.load_default(size), "mm", stroke_width=1)


@pytest.mark.parametrize("width", [6, 14, 30])
@pytest.mark.parametrize("left", [24, 40, 56])
@pytest.mark.parametrize(("ground", "band"), [("silver", "grey"), ("black", "#333"), ("white", "navy")])
def test_a_strip_of_a_frame_is_no_clue(ground, band, left, width):
    odds = read_drawing(lambda draw: draw.rectangle((left, 0, left + width, 96), band), ground)
    assert odds["other"] + odds["blank"] > 0.9


@pytest.mark.parametrize(
    "overlay",
    [
        pytest.param(lambda draw: draw.ellipse((44, -50, 240, 146), (0, 200, 0, 70), "brown", 7), id="arc"),
        pytest.param(lambda draw: draw.ellipse((20, 20, 76, 76), None, "red", 5), id="ring"),
        pytest.param(lambda draw: write(draw, "17%", 40), id="percentage"),
        pytest.param(lambda draw: draw.polygon([(40, 10), (40, 200), (170, 140)], "white", "black", 8), id="cursor"),
    ],
)
def test_an_overlay_on_a_blank_is_other(overlay):
    assert read_drawing(overlay)["other"] > 0.5


@pytest.mark.parametrize("corners", [(8, 8, 200, 200), (-99, 8, 88, 200), (8, -99, 88, 88), (4, 4, 92, 92)])
def test_the_rounded_end_of_merged_cells_is_blank(corners):
    assert read_drawing(lambda draw: draw.rounded_rectangle(corners, 20, "#345"), "white")["blank"] > 0.9


@pytest.mark.parametrize(("size", "at"), [(40, (48, 48)), (60, (26, 48)), (120, (48, 48))])
@pytest.mark.parametrize("digit", "012345678")
def test_a_digit_may_be_small_or_to_one_side_or_fill_the_tile(digit, size, at):
    odds = read_drawing(lambda draw: write(draw, digit, size, at))
    assert odds[digit] > 0.9


@pytest.mark.parametrize("character", "FP!")
def test_a_letter_may_stand_for_a_flag(character):
    assert read_drawing(lambda draw: write(draw, character, 72))["flag"] > 0.9


def test_noise_is_never_a_sure_clue():
    noise = np.random.default_rng(0).integers(0, 256, (300, 300, 3), dtype=np.uint8)
    read = read_glyphs(noise, Lattice(0, 0, 12, 12, 25, 25, frozenset()))
    assert read.shape == (25, 25, len(GLYPHS))
    assert read[..., 1:9].max() < 0.9


@pytest.mark.parametrize(("side", "stride"), [(4, 2), (3, 2), (3, 1)])
def test_the_convolution_agrees_with_plain_loops(side, stride):
    rng = np.random.default_rng(side)
    signal, kernel = rng.random((2, 6, 6, 3), np.float32), rng.random((side, side, 3, 5), np.float32)
    padded = np.pad(signal, ((0, 0), (1, 1), (1, 1), (0, 0)))
    found = glyphs.convolve(signal, kernel, stride)
    assert found.shape == (2, 6 // stride, 6 // stride, 5)
    for tile, y, x, channel in np.ndindex(found.shape):
        window = padded[tile, y * stride : y * stride + side, x * stride : x * stride + side]
        assert found[tile, y, x, channel] == pytest.approx((window * kernel[..., channel]).sum(), rel=1e-4)


def test_the_weights_are_small():
    assert len(files("exactmines.formats.image").joinpath("glyphs.npz").read_bytes()) < 600_000
