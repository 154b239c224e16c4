"""Flags, mines, cursors, crosses and other symbols, each on a clear square that the tile then scales and places."""

from __future__ import annotations

from functools import cache
from math import cos, pi, sin
from random import Random

from PIL import Image, ImageDraw, ImageFont

from training.digits import installed

Colour = tuple[int, ...]
SIZE = 40
EMOJI = "NotoColorEmoji.ttf"
# For each glyph, the fonts that have pictures of it, with their characters.
ICONS = {
    "flag": (
        (EMOJI, "🚩🚩🚩🚩⛳🏁🏴🏳"),
        ("Symbola_hint.ttf", "⚑⚑⚐🚩🏴🏁"),
        ("DejaVuSans.ttf", "⚑⚑⚐"),
        ("FontAwesome.otf", "\uf024\uf024\uf11d\uf11e"),
        ("MaterialIcons-Regular.ttf", "\ue153\ue153\ue16e\uef75"),
    ),
    "mine": (
        (EMOJI, "💣💣💣💣💥💥🌸🌼🌻💀"),
        ("Symbola_hint.ttf", "💣💣💥☢☠"),
        ("DejaVuSans.ttf", "✹✸✺✱✿❀☀"),
        ("FontAwesome.otf", "\uf1e2"),
    ),
    "other": ((EMOJI, "🙂😎😵⏰⏱🏆🔊🔍⛏🏠🔄✅❌🔒💡👆"), ("DejaVuSans.ttf", "✓✗☺←↑→↓▲▼▶◀↻≡♥⌂")),
}


def shade(colour: Colour, change: float) -> Colour:
    """The colour made lighter or darker."""
    return tuple(min(255, max(0, int(part + change))) for part in colour)


def _canvas() -> tuple[Image.Image, ImageDraw.ImageDraw]:
    image = Image.new("RGBA", (SIZE, SIZE))
    return image, ImageDraw.Draw(image)


def inked(mask: Image.Image, ink: Colour) -> Image.Image:
    """The mask as a sprite of one colour."""
    sprite = Image.new("RGBA", mask.size, ink)
    sprite.putalpha(mask)
    return sprite


@cache
def _icon(font: str, character: str) -> Image.Image:
    path = next((path for path in installed() if path.name == font), None)
    if path is None:
        raise SystemExit(f"The font {font} is not in /usr/share/fonts: see the list in training/train.py.")
    image = Image.new("RGBA", (200, 200))
    size = 109  # the only size that the emoji font has
    ImageDraw.Draw(image).text((20, 20), character, "black", ImageFont.truetype(path, size), embedded_color=True)
    image = image.crop(image.getbbox())
    image.thumbnail((SIZE, SIZE))
    return image


def icon(rng: Random, glyph: str, ink: Colour) -> Image.Image:
    """An emoji or a symbol from a font, for one of the glyphs in ICONS."""
    font, characters = rng.choice((ICONS[glyph][0], rng.choice(ICONS[glyph])))
    image = _icon(font, rng.choice(characters))
    return image if font == EMOJI else inked(image.getchannel("A"), ink)


def badge(rng: Random, sprite: Image.Image, colour: Colour) -> Image.Image:
    """The sprite on a disc or a rounded square."""
    image = Image.new("RGBA", (60, 60))
    ImageDraw.Draw(image).rounded_rectangle((0, 0, 59, 59), rng.choice((4, 12, 29, 29)), colour)
    scale = rng.uniform(36, 46) / max(sprite.size)
    sprite = sprite.resize((max(2, round(sprite.width * scale)), round(sprite.height * scale)))
    image.alpha_composite(sprite, ((60 - sprite.width) // 2, (60 - sprite.height) // 2))
    return image


def flag(rng: Random, ink: Colour) -> Image.Image:
    """A pennant or a banner on a pole, with or without a base."""
    image, draw = _canvas()
    between = rng.uniform
    red = (rng.randint(170, 255), rng.randint(0, 70), rng.randint(0, 50))
    dark, pale = shade((0, 0, 0), between(0, 60)), shade((0, 0, 0), between(120, 255))
    cloth, pole = rng.choice(((red, dark), (red, dark), (red, red), (red, pale), (ink, ink), (ink, ink), (ink, dark)))
    classic = rng.random() < 0.4  # flies left from a pole in the middle of a wide base
    if classic and cloth == ink and rng.random() < 0.6:  # in one colour it is much like a 1, and rare
        cloth, pole = red, dark
    x = between(19, 25) if classic else between(6, 12)
    tip = x - between(17, 22) if classic else x + between(19, 33)
    top, foot, thickness = between(0, 4), between(19 if classic else 14, 29), between(0.4, 2.8)
    middle, wave, half = (top + foot) / 2 + between(-2, 3), between(-4, 4), (x + tip) / 2
    pennant = [(tip, middle if classic else rng.choice((middle, middle, middle, foot, top + 2)))]
    fluttering = [(half, (top + middle) / 2 + wave), (tip, middle + wave), (half, (foot + middle) / 2 + wave)]
    banner = [(half, top + wave), (tip, top + 2), (tip, foot), (half, foot + wave)]
    swallowtail = [(tip, top), ((half + tip) / 2, middle), (tip, foot)]
    square = [(tip, top), (tip, foot)]
    outlines = (pennant, pennant, pennant, fluttering, fluttering, banner, banner, square, swallowtail)
    outline = pennant if classic and rng.random() < 0.8 else rng.choice(outlines)
    draw.rectangle((x - thickness, rng.choice((foot - 2, top)) if classic else 0, x + thickness, 39), pole)
    hoist = (
        x + rng.choice((thickness, thickness, -thickness)) if classic else x + rng.choice((0, thickness, thickness + 2))
    )
    draw.polygon(
        [(hoist, top), *outline, (hoist, foot)], cloth, dark if rng.random() < 0.15 else None, rng.randint(1, 2)
    )
    if rng.random() < 0.25:
        draw.polygon([(hoist, middle), (tip, middle), (hoist, foot)], shade(cloth, between(-110, 40)))
    if rng.random() < 0.3:  # folds, or light that fades along the cloth
        fade, fold = between(-120, 170), between(0, 50)
        for column in range(int(min(hoist, tip)), int(max(hoist, tip)) + 1, 2):
            band = (column, 0, column + 2, SIZE)
            tone = shade(cloth, fade * (abs(column - hoist) / abs(tip - hoist) - 0.3) + between(-fold, fold))
            image.paste(tone, band, image.crop(band))
    if classic and rng.random() < 0.9:
        reach, height, centre = between(11, 17), between(3, 8), x - between(0, 3)
        draw.rectangle((centre - reach, 39 - height, centre + reach, 39), pole)
        draw.polygon(
            [(centre - reach * 0.7, 39 - height), (x, between(24, 32)), (centre + reach * 0.7, 39 - height)], pole
        )
    elif rng.random() < 0.5:
        reach = between(4, 10)
        draw.ellipse((x - reach, between(32, 37), x + reach, 42), pole)
    if rng.random() < 0.25:
        image = image.rotate(between(-30, 30), Image.Resampling.BILINEAR, expand=True)
        image = image.crop(image.getbbox())
    if rng.random() < (0.2 if cloth == red else 0.05):
        image = image.transpose(Image.Transpose.FLIP_LEFT_RIGHT)
    if rng.random() < (0.4 if classic else 0.1):
        pixels = 10 if classic else 14
        image = image.resize((pixels, pixels), Image.Resampling.NEAREST).resize(image.size, Image.Resampling.NEAREST)
    return image


def mine(rng: Random, ink: Colour) -> Image.Image:
    """A ball with spikes or a fuse, a flower or an explosion."""
    image, draw = _canvas()
    kind = rng.choice(("spikes", "spikes", "spikes", "spikes", "fuse", "fuse", "ball", "flower", "explosion"))
    dark = shade((0, 0, 0), rng.uniform(0, 70))
    colour = dark if kind == "ball" else rng.choice((ink, dark))  # a plain disc in colour may stand for a clue
    count, turn = rng.choice((4, 6, 8, 8, 8, 8, 12)), rng.choice((0, 0, rng.random()))
    radius, width = rng.uniform(10, 16), rng.randint(2, 6)
    fire = (255, rng.randint(60, 230), rng.randint(0, 60))

    def point(step: float, reach: float) -> tuple[float, float]:
        angle = turn + 2 * pi * step / count
        return 20 + reach * cos(angle), 20 + reach * sin(angle)

    if kind == "explosion":
        count += 4
        for size, tone in ((1, ink), (0.55, fire)):
            reaches = [size * (rng.uniform(7, 12) if step % 2 else rng.uniform(15, 21)) for step in range(2 * count)]
            draw.polygon([point(step / 2, reach) for step, reach in enumerate(reaches)], tone)
        return image
    if kind == "flower":
        for step in range(count):
            draw.circle(point(step, 12), 7, ink)
        draw.circle((20, 20), 6, fire)
        return image
    if kind == "spikes":
        for step in range(count):
            draw.line(((20, 20), point(step, 19)), colour, width)
    if kind == "fuse":
        step = count * rng.uniform(0.6, 0.9)
        draw.line(((20, 20), point(step, radius + 3)), colour, 7)
        draw.line((point(step, radius), point(step + 0.2, 21)), colour, 2)
        draw.circle(point(step + 0.2, 20), rng.uniform(1, 4), fire)
    draw.circle((20, 20), radius, colour)
    if rng.random() < 0.65:
        at, glint, soft = rng.uniform(14, 18), rng.uniform(80, 255), rng.random() < 0.4
        for size in range(8, 1, -1) if soft else [rng.uniform(1.5, 4)]:
            draw.circle((at, at), size, shade(colour, glint * (9 - size) / 7 if soft else glint))
    return image


def cursor(rng: Random) -> Image.Image:
    """An arrow or a pointing hand."""
    image, draw = _canvas()
    arrow = [(8, 0), (8, 33), (16, 26), (22, 39), (27, 37), (22, 24), (32, 24)]
    hand = [(13, 0), (19, 0), (19, 12), (35, 17), (35, 30), (31, 39), (14, 39), (3, 21), (7, 18), (13, 23)]
    fill, edge = rng.choice((("white", "black"), ("white", "black"), ("black", "white")))
    outline = rng.choice((arrow, arrow, hand))
    draw.polygon(outline, fill)
    draw.line([*outline, outline[0]], edge, 2)
    return image


def cross(rng: Random, ink: Colour) -> Image.Image:
    """The cross that marks a wrong flag: alone, or over a mine or a flag."""
    image = rng.choice((mine(rng, ink), flag(rng, ink), _canvas()[0]))
    draw, colour, width = ImageDraw.Draw(image), rng.choice(((255, 0, 0), (200, 20, 20), ink)), rng.randint(3, 7)
    draw.line((1, 1, 38, 38), colour, width)
    draw.line((1, 38, 38, 1), colour, width)
    return image


def dots(rng: Random, ink: Colour) -> Image.Image:
    """Dots as on a die, which some games draw in place of digits."""
    image, draw = _canvas()
    places, radius = [(x, y) for x in (7, 20, 33) for y in (7, 20, 33)], rng.uniform(4, 7)
    for place in rng.sample(places, rng.randint(2, 6)):
        draw.circle(place, radius, ink)
    return image


def scribble(rng: Random) -> Image.Image:
    """Something that is no glyph at all."""
    image, draw = _canvas()
    for _ in range(rng.randint(2, 5)):
        points = [(rng.uniform(0, SIZE), rng.uniform(0, SIZE)) for _ in range(rng.randint(3, 5))]
        colour = tuple(rng.randrange(256) for _ in range(3))
        if rng.random() < 0.5:
            draw.polygon(points, colour)
        else:
            draw.line(points, colour, rng.randint(2, 5))
    return image
