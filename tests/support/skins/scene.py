"""What surrounds the tiles: a counter, a window, a desktop and a cursor."""

from PIL import Image, ImageDraw, ImageOps

from . import marks

MARGIN, PANEL, TITLE = 30, 110, 60
ARROW = [(0, 0), (0, 16), (4, 12), (7, 19), (9, 18), (7, 12), (11, 12)]


def board(skin, rows):
    """The tiles alone, at full size."""
    across, down = skin.cell
    image = Image.new("RGB", (len(rows[0]) * across, len(rows) * down))
    drawn = {(shown, odd): skin.tile(shown, odd) for shown in {"0", *"".join(rows)} for odd in (0, 1)}
    for y, row in enumerate(rows):
        for x, shown in enumerate(row):
            tile = drawn[shown, (x + y) % 2]
            if skin.blob_radius and shown in "?F":
                tile = Image.composite(tile, drawn["0", (x + y) % 2], blob_mask(skin, rows, y, x))
            image.paste(tile, (x * across, y * down))
    return image


def blob_mask(skin, rows, y, x):
    """A covered cell's shape: a corner is round unless another covered cell joins one of its two sides."""
    up, left, down, right = (
        not (0 <= j < len(rows) and 0 <= i < len(rows[0]) and rows[j][i] in "?F")
        for j, i in [(y - 1, x), (y, x - 1), (y + 1, x), (y, x + 1)]
    )
    mask = Image.new("L", skin.cell)
    corners = (up and left, up and right, down and right, down and left)
    ImageDraw.Draw(mask).rounded_rectangle((0, 0, *skin.cell), skin.blob_radius, 255, corners=corners)
    return mask


def window(rng, skin, rows, mines_left, framed):
    """The game at full size, and the corner of its first cell. It has no counter if `mines_left` is None."""
    image = board(skin, rows)
    for colour, width in skin.frame:
        image = ImageOps.expand(image, width, colour)
    stripes = sum(width for _, width in skin.frame)
    title = TITLE if framed else 0
    top = title + MARGIN + (0 if mines_left is None else PANEL)
    image = ImageOps.expand(image, (MARGIN, top, MARGIN, MARGIN), skin.window)
    pen = ImageDraw.Draw(image)
    if mines_left is not None:
        panel(pen, skin, image.width, title + MARGIN, mines_left, rng.randrange(1000), margin=MARGIN + stripes)
    if framed:
        pen.rectangle((0, 0, image.width, TITLE), rng.choice(["#2858b8", "#303030", "#687078"]))
        pen.text((20, TITLE / 2), "Mines", "white", marks.font(32), anchor="lm")
        pen.ellipse((image.width - 48, 15, image.width - 18, 45), "#e05040")
        pen.rectangle((0, 0, image.width - 1, image.height - 1), outline="#202020", width=3)
    return image, (MARGIN + stripes, top + stripes)


def panel(pen, skin, width, top, mines_left, seconds, margin=MARGIN):
    if skin.segments:
        marks.segment_number(pen, margin + 12, top + 6, mines_left)
        marks.segment_number(pen, width - margin - 132, top + 6, seconds)
        pen.ellipse((width / 2 - 26, top + 14, width / 2 + 26, top + 66), "#f8e820", "black", 3)
    else:
        pen.text((margin, top + 40), f"Mines: {mines_left}", skin.text, marks.font(36), anchor="lm")
        clock = f"{seconds // 60}:{seconds % 60:02}"
        pen.text((width - margin, top + 40), clock, skin.text, marks.font(36), anchor="rm")


def desktop(rng, size):
    """A shaded wallpaper with icons, a window of text and a task bar."""
    corners = Image.frombytes("RGB", (2, 2), bytes(rng.randrange(30, 200) for _ in range(12)))
    image = corners.resize(size, Image.Resampling.BILINEAR)
    pen = ImageDraw.Draw(image)
    for y in range(20, size[1] // 2, 76):
        pen.rounded_rectangle((16, y, 56, y + 40), 6, tuple(rng.randrange(256) for _ in range(3)))
    left, top = rng.randrange(size[0] // 2), rng.randrange(size[1] // 2)
    pen.rectangle((left, top, left + 380, top + 250), "white", "gray")
    for line in range(12):
        words = " ".join(rng.choices(["milk", "12", "eggs", "3", "call", "Tuesday", "at", "48"], k=8))
        pen.text((left + 10, top + 8 + 19 * line), words, "black", marks.font(13))
    pen.rectangle((0, size[1] - 32, *size), "#202428")
    return image


def cursor(image, x, y, size=1):
    points = [(x + size * dx, y + size * dy) for dx, dy in ARROW]
    ImageDraw.Draw(image).polygon(points, "white", "black", round(size))


def highlight(rng, image, box):
    """A translucent ring or wash over one cell, as a hint or a hovering mouse leaves."""
    pen = ImageDraw.Draw(image, "RGBA")
    colour = rng.choice([(255, 210, 0), (0, 200, 255), (255, 40, 40), (40, 220, 80), (230, 60, 230)])
    if rng.random() < 0.6:
        reach = rng.uniform(-0.08, 0.25) * (box[2] - box[0])
        ring = (box[0] - reach, box[1] - reach, box[2] + reach, box[3] + reach)
        pen.ellipse(ring, outline=(*colour, rng.randrange(110, 210)), width=rng.randint(3, 7))
    else:
        pen.rectangle(box, (*colour, rng.randrange(35, 75)))
