"""The network that reads a tile, on a font that it was not trained on (Pillow's own)."""

from importlib.resources import files

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from exactmines.formats.image import glyphs
from exactmines.formats.image.glyphs import GLYPHS, read_glyphs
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
    found = glyphs._convolve(signal, kernel, stride)
    assert found.shape == (2, 6 // stride, 6 // stride, 5)
    for tile, y, x, channel in np.ndindex(found.shape):
        window = padded[tile, y * stride : y * stride + side, x * stride : x * stride + side]
        assert found[tile, y, x, channel] == pytest.approx((window * kernel[..., channel]).sum(), rel=1e-4)


def test_the_weights_are_small():
    assert len(files("exactmines.formats.image").joinpath("glyphs.npz").read_bytes()) < 600_000
