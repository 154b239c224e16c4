"""A random tile: a face, a glyph on it, things drawn over it, and the wear that a screenshot suffers."""

from __future__ import annotations

from colorsys import hsv_to_rgb
from io import BytesIO
from itertools import product
from math import cos, pi, sin
from random import Random

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from exactmines.formats.image.glyphs import GLYPHS, SIDE
from training import digits, shapes
from training.shapes import Colour, inked, shade

Box = tuple[int, int, int, int]

CELL, MARGIN = 48, 8  # the margin shows the neighbours' rims, which a lattice that is a little off takes in
FULL = CELL + 2 * MARGIN
MIDDLE = (20, 20, 44, 44)  # a blank tile with something drawn over this part is "other"
SHARES = (3.8, 2.4, 1.3, 1.5, 1.1, 1.6, 1.2, 0.7, 0.8, 2.9, 0.9, 0.5, 3.5, 0.9)  # how often each of GLYPHS is drawn
LETTERS = "ABCDEHKMNRUWXYacehkmnuwy#%&@"  # none is much like a digit or a flag
_RAMP, _GLOW = (ramp.resize((FULL, FULL)) for ramp in (Image.linear_gradient("L"), Image.radial_gradient("L")))
_HALOS = [_GLOW, _GLOW.point(lambda level: min(255, level**2 // 128)), _GLOW.point(lambda level: 255 - level)]
_LIGHTS = [
    *_HALOS,
    *_HALOS,
    *(_RAMP.resize((96, 96)).rotate(turn).crop((16, 16, 80, 80)) for turn in range(0, 360, 45)),
]


def _colour(rng: Random, saturation: float, value: float) -> Colour:
    return tuple(int(255 * part) for part in hsv_to_rgb(rng.random(), saturation, value))


def _brightness(colour: Colour) -> float:
    return 0.3 * colour[0] + 0.59 * colour[1] + 0.11 * colour[2]


def _any_colour(rng: Random) -> Colour:
    return _colour(rng, rng.choice((0, 1, rng.random())), rng.choice((1, rng.random(), rng.random())))


def _ink(rng: Random, ground: Colour) -> Colour:
    least = rng.choice((8, 22, 22, 22, 40))  # some inks differ from the ground in little but their hue
    while True:
        ink = _colour(rng, rng.choice((0, 1, 1, rng.random())), rng.random())
        if abs(_brightness(ink) - _brightness(ground)) > least and max(abs(a - b) for a, b in zip(ink, ground)) > 45:
            return ink


def _face(rng: Random, ground: Colour) -> Image.Image:
    """An empty tile among its neighbours: bevelled, ruled, set apart by gaps, merged with them, or flat."""
    image = Image.new("RGB", (FULL, FULL), ground)
    draw = ImageDraw.Draw(image)
    style = rng.choice(("bevel", "bevel", "bevel", "lines", "lines", "gaps", "gaps", "gaps", "flat", "merged", "none"))
    if style == "none":
        return _lit(rng, image, ground)
    if style == "merged":
        return _lit(rng, _merged(rng, ground), ground)
    rim, gap, radius = rng.randint(2, 8), rng.choice((1, 1, 2, 2, 3, 4, 6)), rng.choice((0, 3, 6, 10, 15, CELL))
    light, dark = shade(ground, rng.uniform(15, 110)), shade(ground, -rng.uniform(15, 110))
    line = rng.choice((dark, dark, light, _colour(rng, rng.random() / 2, rng.random())))
    other = rng.choice((shade(ground, rng.uniform(-50, 50)), _colour(rng, rng.random(), rng.random())))
    ruled, inset = rng.random() < 0.3, rng.choice((0, gap // 2))
    outline, drop = rng.choice((None, None, light, dark)), rng.choice((0, 0, 0, 2, 4))
    if rng.random() < 0.15:
        light, dark = dark, light
    if style == "gaps":
        image.paste(line, (0, 0, FULL, FULL))
    for x in range(MARGIN - CELL, FULL, CELL):
        for y in range(MARGIN - CELL, FULL, CELL):
            right, bottom, own = x + CELL - 1, y + CELL - 1, x == y == MARGIN
            fill = ground if own or rng.random() < 0.6 else other
            if style == "gaps":
                if drop:
                    draw.rounded_rectangle((x + gap, y + gap, right - gap, bottom - gap), radius, dark)
                box = (x + gap, y + gap, right - gap, bottom - gap - drop)
                draw.rounded_rectangle(box, radius, fill, outline, rim // 2)
            elif rng.random() < {"bevel": 1 if own else 0.6, "lines": 0 if own else 0.3, "flat": 0}[style]:
                draw.rectangle((x, y, right, bottom), dark)
                draw.polygon([(x, y), (right, y), (x, bottom)], light)
                draw.rectangle((x + rim, y + rim, right - rim, bottom - rim), fill)
            else:
                draw.rectangle((x, y, right, bottom), shade(fill, 0 if own else rng.uniform(-12, 12)))
            if style == "lines" or (style == "bevel" and ruled):
                draw.rectangle((x - inset, y - inset, x - inset + gap - 1, bottom), line)
                draw.rectangle((x - inset, y - inset, right, y - inset + gap - 1), line)
    if style == "flat":  # a border where open ground meets hidden, on either side of the cell's edge
        for at in (MARGIN - rng.choice((0, rim)), MARGIN + CELL - rng.choice((0, rim))):
            for box in ((at, 0, at + rim, FULL), (0, at, FULL, at + rim)):
                if rng.random() < 0.25:
                    draw.rectangle(box, line)
    return _lit(rng, image, ground)


def _merged(rng: Random, ground: Colour) -> Image.Image:
    """Part of a rounded blob of cells, as phones draw them: it ends on some sides and goes on beyond the others."""
    around = rng.choice((_ink(rng, ground), shade(ground, rng.uniform(-70, 70))))
    image = Image.new("RGB", (FULL, FULL), around)
    draw, inset, radius = ImageDraw.Draw(image), MARGIN + rng.randint(-2, 6), rng.randint(2, 18)
    for _ in range(rng.randint(1, 2)):  # two blobs leave an inner corner between them
        left, top, right, bottom = (rng.choice((inset, -CELL)) for _ in range(4))
        draw.rounded_rectangle((left, top, FULL - right, FULL - bottom), radius, ground)
    return image


def _patterned(rng: Random, image: Image.Image, ground: Colour) -> None:
    """Draw a faint pattern all over the face: hatching, dots, blades of grass, a gem's facets, a lens or glass."""
    draw = ImageDraw.Draw(image, "RGBA")
    kind = rng.choice(("hatching", "dots", "grass", "facets", "lens", "glass", "glass"))
    depth, step, width = rng.uniform(8, 45), rng.randint(4, 10), rng.randint(1, 3)

    def tone() -> Colour:
        return (*shade(ground, rng.choice((-depth, depth))), rng.randint(100, 255))

    colour, low, high = tone(), MARGIN, MARGIN + CELL
    if kind == "hatching":
        for lean in rng.sample((-FULL, FULL, 0), rng.randint(1, 2)):
            for x in range(-FULL, 2 * FULL, step):
                draw.line((x, 0, x + lean, FULL), colour, width)
    elif kind == "dots":
        for x in range(0, FULL, step):
            for y in range(0, FULL, step):
                draw.rectangle((x, y, x + width, y + width), colour)
    elif kind == "grass":
        for _ in range(rng.randint(15, 60)):
            x, y = rng.randrange(FULL), rng.randrange(FULL)
            draw.line((x, y, x + rng.randint(-4, 4), y + rng.randint(1, step)), tone(), width + rng.randint(0, 3))
    elif kind == "glass":  # a slanted sheen, and glints along the rim
        near, far = sorted(rng.uniform(20, 100) for _ in range(2))
        draw.polygon([(near, 0), (far, 0), (0, far), (0, near)], (255, 255, 255, rng.randint(8, 45)))
        left, right = low + rng.randint(3, 8), high - rng.randint(3, 8)
        for x, y in rng.sample(list(product((left, right), repeat=2)), 2):
            glint = [(rng.uniform(left, right), y), (x, y), (x, rng.uniform(left, right))]
            draw.line(glint, (255, 255, 255, rng.randint(20, 110)), width)
    elif kind == "facets":
        corners, table = [(low, low), (high, low), (high, high), (low, high)], rng.choice((0, rng.uniform(0.3, 0.7)))
        for edge in zip(corners, corners[1:] + corners):
            inner = [(FULL / 2 + (x - FULL / 2) * table, FULL / 2 + (y - FULL / 2) * table) for x, y in edge]
            draw.polygon([*edge, *reversed(inner)], tone())
    else:
        lens = Image.new("L", image.size)
        ImageDraw.Draw(lens).circle((FULL / 2, FULL / 2), rng.uniform(17, 24), 255)
        tones = (Image.new("RGB", image.size, shade(ground, change)) for change in (depth, -depth))
        image.paste(Image.composite(*tones, rng.choice(_LIGHTS)), mask=lens)


def _lit(rng: Random, image: Image.Image, ground: Colour) -> Image.Image:
    """The face with a pattern, a gradient or a gloss, at times."""
    if rng.random() < 0.25:
        _patterned(rng, image, ground)
    if rng.random() < 0.35:
        change = rng.uniform(-130, 130)
        tone = tuple(shade(ground, change * rng.uniform(0.2, 1))[part] for part in range(3))
        tint = Image.new("RGB", image.size, rng.choice((tone, shade(ground, change))))
        image = Image.blend(image, Image.composite(tint, image, rng.choice(_LIGHTS)), rng.random())
    if rng.random() < 0.12:
        gloss = (MARGIN + 4, MARGIN + 4, MARGIN + rng.randint(24, 44), MARGIN + rng.randint(12, 26))
        ImageDraw.Draw(image, "RGBA").rounded_rectangle(
            gloss, rng.choice((4, 12)), (255, 255, 255, rng.randint(10, 60))
        )
    if rng.random() < 0.22:  # the mottle of a textured or glassy tile
        grain, depth = rng.choice((3, 4, 6, 10, 16, 24)), rng.uniform(0.01, 0.2)
        mottle = Image.frombytes("L", (grain, grain), rng.randbytes(grain * grain))
        image = Image.blend(image, mottle.resize(image.size).convert("RGB"), depth * (1.2 if grain < 5 else 0.8))
    if rng.random() < 0.15:  # soft rims, as on a rounded button
        image = image.filter(ImageFilter.BoxBlur(rng.randint(1, 3)))
    return image


def _frame(rng: Random, ground: Colour) -> Image.Image:
    """A side or a corner of a window's frame or a scroll bar: bands, of which one begins in the tile's middle."""
    image = Image.new("RGB", (FULL, FULL), ground)
    draw, contrast = ImageDraw.Draw(image), rng.choice((35, 70, 120, 120))
    corner, radius, middle = rng.random() < 0.3, rng.choice((0, 0, 8, 20)), rng.randint(MIDDLE[0], MIDDLE[2])
    top, right = rng.randint(-20, 20), rng.choice((2 * FULL, 2 * FULL + 40, FULL + rng.randint(0, 20)))
    edges = {middle, middle + rng.randint(2, 14), *(rng.randrange(FULL) for _ in range(rng.choice((0, 1, 2, 4, 6))))}
    for x in sorted(edges):
        tone = shade(ground, rng.choice((-1, 1)) * rng.uniform(0.3, 1) * contrast)
        colour = rng.choice((tone, tone, tone, ground, _any_colour(rng))) if x != middle else tone
        box = (x, top + x, max(x, right - x), 3 * FULL) if corner else (x, -FULL, 3 * FULL, 3 * FULL)
        draw.rounded_rectangle(box, radius if corner else 0, colour)
    image = image.rotate(rng.choice((0, 0, 180, 180, 90, 270)))
    return _lit(rng, image, ground) if rng.random() < 0.3 else image


def _text(rng: Random, layer: Image.Image, ink: Colour) -> None:
    """Write a solver's percentage, a small note in a corner, or part of a line of text."""
    number, kind = str(rng.randint(10, 99)), rng.choice(("chance", "corner", "line"))
    if kind == "chance":
        text = rng.choice((number, number, f"{number}%", f"{number[1]}%", f"0.{number}", f".{number}", "100", "-1"))
    elif kind == "corner":
        text = rng.choice((number, number[1], f"{number}%", rng.choice(LETTERS)))
    else:
        text = "".join(rng.choices(rng.choice((LETTERS, "0123456789")), k=6))
    mask = digits.written(rng, text)
    height = {"chance": rng.uniform(9, 26), "corner": rng.uniform(7, 12), "line": rng.uniform(10, 36)}[kind]
    width = min(height * mask.width / mask.height, 4 * FULL if kind == "line" else CELL - 4)
    mask = mask.resize((max(2, round(width)), round(height)), Image.Resampling.BILINEAR)
    if kind == "corner":
        x, y = (rng.choice((MARGIN + 2, MARGIN + CELL - 2 - side)) for side in mask.size)
    else:
        x, y = (round((FULL - side) / 2 + rng.gauss(0, 2 if kind == "chance" else 14)) for side in mask.size)
    layer.paste(inked(mask, ink), (x, y))


def _overlay(rng: Random, ground: Colour) -> Image.Image:
    """A clear layer with something that is no part of the board: a ring, a box, a line, text or a cursor."""
    layer = Image.new("RGBA", (FULL, FULL))
    draw, ink, width = ImageDraw.Draw(layer), _ink(rng, ground), rng.randint(1, 7)
    kind = rng.choice(("ring", "ring", "box", "line", "line", "text", "text", "cursor", "cursor"))
    solid, clear = (*ink, rng.choice((255, rng.randint(140, 255)))), (*ink, rng.randint(60, 150))
    fill, outline = rng.choice(((None, solid), (None, solid), (clear, solid), (clear, None), (solid, None)))
    angle = rng.choice((rng.uniform(0, 2 * pi), rng.randrange(4) * pi / 2, rng.randrange(8) * pi / 4))
    across, down = cos(angle), sin(angle)
    if kind in ("ring", "box"):
        if rng.random() < 0.4:  # it marks this tile
            radius, away = rng.uniform(4, 26), 0.0
        else:  # its edge passes through this tile
            radius = rng.uniform(18, 80)
            away = radius + rng.uniform(-20, 22)
        x, y = FULL / 2 + away * across, FULL / 2 + away * down
        shape = draw.ellipse if kind == "ring" else draw.rectangle
        shape((x - radius, y - radius, x + radius, y + radius), fill, outline, width)
    elif kind == "line":  # it leaves the tile, unlike a 1
        stray, width = rng.choice((1, 12)), rng.choice((width, rng.randint(6, 13)))
        x, y, turn = rng.gauss(FULL / 2, stray), rng.gauss(FULL / 2, stray), rng.choice((0, 0, 1, -1))
        points = [(x - FULL * across, y - FULL * down), (x, y)]
        if rng.random() < 0.75:
            points.append(
                (x - turn * FULL * down, y + turn * FULL * across) if turn else (x + FULL * across, y + FULL * down)
            )
        draw.line(points, solid, width, "curve")
    elif kind == "text":
        _text(rng, layer, ink)
    else:
        size = round(CELL * rng.choice((rng.uniform(0.35, 1.2), rng.uniform(1, 3))))
        place = tuple(round(FULL / 2 + rng.uniform(-0.9 * size - 10, 18)) for _ in "xy")
        layer.paste(shapes.cursor(rng).resize((size, size), Image.Resampling.BILINEAR), place)
    return layer


def _overlaid(rng: Random, image: Image.Image, ground: Colour, box: Box, covered: bool) -> bool:
    """Try to add an overlay that has an edge in the box if `covered`, or else keeps out of it; say if one was found."""
    for _ in range(4):
        layer = _overlay(rng, ground)
        part = np.asarray(layer.crop(box))
        cover = (part[..., 3] > 40).mean()
        if (cover > 0.05 and (part != part[0, 0]).any()) if covered else cover == 0:
            image.paste(layer, mask=layer)
            return True
    return False


def _sprite(rng: Random, glyph: str, ink: Colour) -> Image.Image:
    if glyph == "other":
        drawn = rng.choice((shapes.cross, shapes.cross, shapes.dots, None))
        return drawn(rng, ink) if drawn else rng.choice((shapes.scribble(rng), shapes.icon(rng, glyph, ink)))
    if glyph in ("flag", "mine") and rng.random() < 0.88:
        if rng.random() < 0.27:
            return shapes.icon(rng, glyph, ink)
        return shapes.flag(rng, ink) if glyph == "flag" else shapes.mine(rng, ink)
    character = rng.choice({"question": "?", "flag": "FFP!", "mine": "*"}.get(glyph, glyph))  # as in home-made games
    draw = digits.pixelated if rng.random() < 0.12 else digits.lettered
    mask = (digits.blocky if character in digits.STROKES and rng.random() < 0.25 else draw)(rng, character)
    if rng.random() < 0.1:  # italic
        lean = rng.uniform(0.1, 0.3)
        extra = round(lean * mask.height)
        shear = (1, lean, -extra, 0, 1, 0)
        mask = mask.transform(
            (mask.width + extra, mask.height), Image.Transform.AFFINE, shear, Image.Resampling.BILINEAR
        )
        mask = mask.crop(mask.getbbox())
    return inked(mask, ink)


def _place(rng: Random, image: Image.Image, sprite: Image.Image, height: float, stray: float) -> Box:
    """Paste the sprite about the middle, and return where it went."""
    stretch = rng.uniform(0.55, 1.6) if rng.random() < 0.15 else rng.uniform(0.85, 1.2)  # cells need not be square
    width = min(height * sprite.width / sprite.height * stretch, max(height, CELL * 0.85))
    sprite = sprite.resize((max(2, round(width)), round(height)), Image.Resampling.BILINEAR)
    rooms = [(CELL - side) / 2 for side in sprite.size]
    x, y = (round(MARGIN + room + min(max(rng.gauss(0, stray), -abs(room - 3)), abs(room - 3))) for room in rooms)
    edge = rng.random()
    if edge < 0.1:  # a shadow or an embossed edge
        image.paste(shade((0, 0, 0), rng.uniform(0, 255)), (x + rng.randint(0, 2), y + rng.randint(1, 2)), sprite)
    elif edge < 0.2:  # an outline
        colour, reach = shade((0, 0, 0), rng.choice((0, 30, 255))), rng.randint(1, 1 + sprite.height // 18)
        for dx, dy in product((-reach, 0, reach), repeat=2):
            image.paste(colour, (x + dx, y + dy), sprite)
    image.paste(sprite, (x, y), sprite)
    return x, y, x + sprite.width, y + sprite.height


def _worn(rng: Random, image: Image.Image, least: float = 11) -> Image.Image:
    """The tile as the reader gets it: `least` pixels or wider, perhaps blurred or compressed, and a little off."""
    pitch = rng.choice((rng.uniform(11, 18), rng.uniform(15, 32), rng.uniform(20, 60)))
    size = round(max(pitch, least) * FULL / CELL)
    filters = Image.Resampling
    coarse = filters.NEAREST if size > 24 else filters.BOX
    image = image.resize((size, size), rng.choice((filters.BOX, filters.BILINEAR, filters.LANCZOS, coarse)))
    if rng.random() < 0.15:
        image = image.filter(ImageFilter.GaussianBlur(rng.uniform(0.2, 0.33 * size / least)))
    if rng.random() < 0.3:
        file = BytesIO()
        image.save(file, "JPEG", quality=rng.randint(45 if size > 22 else 70, 95))
        image = Image.open(file, formats=["JPEG"])
    stray = rng.choice((1, 1, 2.5, 4, 6))
    dx, dy, grow = rng.uniform(-stray, stray), rng.uniform(-stray, stray), rng.uniform(-1, 1)
    box = (MARGIN + dx - grow, MARGIN + dy - grow, MARGIN + CELL + dx + grow, MARGIN + CELL + dy + grow)
    resample = rng.choice((filters.BILINEAR, filters.BILINEAR, filters.BICUBIC, filters.BOX))
    return image.resize((SIDE, SIDE), resample, tuple(edge * size / FULL for edge in box))


def _add_glyph(rng: Random, image: Image.Image, glyph: str, ground: Colour) -> Box:
    """Draw the glyph on the face, and return where it went."""
    if glyph != "other" and rng.random() < (0.1 if glyph in ("flag", "mine") else 0.03):
        colour = _ink(rng, ground)
        sprite = shapes.badge(rng, _sprite(rng, glyph, _ink(rng, colour)), colour)
        return _place(rng, image, sprite, CELL * rng.uniform(0.7, 0.98), 1)
    height = rng.uniform(0.38, 0.82) if rng.random() < 0.75 else rng.uniform(0.23 if len(glyph) == 1 else 0.3, 0.98)
    # A small digit in a corner is a note, not a clue.
    stray = rng.choice((6, 20)) if height > 0.33 and rng.random() < 0.12 else 1.5
    return _place(rng, image, _sprite(rng, glyph, _ink(rng, ground)), CELL * height, stray)


def _other(rng: Random, ground: Colour) -> Image.Image:
    """A tile that must not be read as a clue, a flag or a blank."""
    kind = rng.choices(("frame", "overlay", "pointed at", "symbol", "letter"), (22, 40, 8, 13, 7))[0]
    image = _frame(rng, ground) if kind == "frame" else _face(rng, ground)
    if kind == "overlay" or (kind == "frame" and rng.random() < 0.15):
        while not _overlaid(rng, image, ground, MIDDLE, covered=True):
            pass
    elif kind == "pointed at":
        _add_glyph(rng, image, rng.choice(GLYPHS[1:10]), ground)
        size = round(CELL * rng.uniform(0.55, 1.6))
        cursor = shapes.cursor(rng).resize((size, size), Image.Resampling.BILINEAR)
        image.paste(cursor, tuple(round(rng.gauss(FULL / 2 - 0.45 * size, 6)) for _ in "xy"), cursor)
    elif kind != "frame":
        _add_glyph(rng, image, "other" if kind == "symbol" else rng.choice(LETTERS + "+999"), ground)
    return image


def draw_tile(rng: Random, glyph: str) -> Image.Image:
    """A tile of SIDE pixels that shows one of GLYPHS."""
    value = rng.uniform(0.65, 1) if rng.random() < 0.65 else rng.uniform(0.03, 0.65)
    ground = _colour(rng, rng.choice((0, rng.uniform(0, 0.3), rng.uniform(0, 0.9))), value)
    if glyph == "other":
        return _worn(rng, _other(rng, ground))
    image, box, least = _face(rng, ground), MIDDLE, 11.0
    if glyph != "blank":
        box = _add_glyph(rng, image, glyph, ground)
        least = max(least, 6.5 * CELL / (box[3] - box[1]))  # a glyph of fewer pixels cannot be read
    elif rng.random() < 0.12:  # the faint ghost that compression leaves of an earlier picture
        image = Image.blend(image, _other(rng, ground), rng.uniform(0.01, 0.04))
    if rng.random() < (0.2 if glyph == "blank" else 0.1):
        _overlaid(rng, image, ground, box, covered=False)
    elif glyph != "blank" and rng.random() < 0.06:  # a glyph still shows through a tint
        layer = _overlay(rng, ground)
        image.paste(layer, mask=layer.getchannel("A").point(lambda alpha: alpha // 4))
    return _worn(rng, image, least)


def draw_tiles(seed: int, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Tiles as uint8 [tile, SIDE, SIDE, 3], and the index in GLYPHS of what each shows."""
    rng = Random(seed)
    labels = rng.choices(range(len(GLYPHS)), SHARES, k=count)
    return np.stack([np.asarray(draw_tile(rng, GLYPHS[label])) for label in labels]), np.array(labels)
