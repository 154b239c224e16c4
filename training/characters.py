"""Train the network that reads the text around a board, on drawn lines alone, and write its weights.

Install what training/train.py lists, then run `python -m training.characters`.
"""

from __future__ import annotations

from functools import cache
from pathlib import Path
from random import Random
from string import ascii_letters, ascii_lowercase

import cv2
import numpy as np
import torch
from PIL import Image, ImageDraw, ImageFont
from torch import nn
from torch.nn.utils import fuse_conv_bn_eval

from exactmines.formats.image import characters
from exactmines.formats.image.characters import ALPHABET, DOUBT, FLAG_ICON, MINE_ICON, OTHER_ICON
from training import shapes
from training.digits import families

WIDTH, HEIGHT, DIGIT = 176, 48, 22  # pixels of a drawn line, and the usual height of its digits
WORDS = ("mines", "mine", "bombs", "flags", "left", "remaining", "time", "timer", "score", "moves", "sec")
LINES, STEPS, BATCH = 60_000, 14_000, 32


@cache
def _glyph(path: Path, size: int, character: str) -> tuple[Image.Image, float]:
    """A character's mask, in which digits are `size` high and centred, and the step to the next character."""
    font = ImageFont.truetype(path, size * 100 / -ImageFont.truetype(path, 100).getbbox("1", anchor="ls")[1])
    mask = Image.new("L", (2 * size, HEIGHT))
    ImageDraw.Draw(mask).text((2, (HEIGHT + size) / 2), character, 255, font, "ls")
    return mask, font.getlength(character)


def _word(rng: Random) -> str:
    number = str(rng.randrange(rng.choice((10, 100, 100, 1000))))
    word = rng.choice((rng.choice(WORDS), rng.choice(WORDS), "".join(rng.choices(ascii_lowercase, k=4))))
    word = rng.choice((word, word.title(), word.title(), word.upper())) + rng.choice(("", ":"))
    joined = number.zfill(rng.randint(1, 2)) + rng.choice(("/", "/", " / ", ":", ":", ".")) + f"{rng.randrange(100):02}"
    odd = rng.choice(("-" + number, number + rng.choice("sx%)]"), rng.choice("([+<>=") + rng.choice(ascii_letters)))
    return rng.choice((number, number, number.zfill(3), joined, joined, word, word, word, odd))


def _icon(rng: Random, ink: shapes.Colour) -> tuple[Image.Image, str]:
    dial = Image.new("RGBA", (40, 40))  # a clock, a stopwatch, a coin or a button
    pen, face = ImageDraw.Draw(dial), rng.choice((None, "white", "gold"))
    pen.rounded_rectangle(
        (3, 5, 37, 39), rng.choice((17, 17, 17, 4)), face, rng.choice((ink, "orange")), rng.randint(2, 5)
    )
    pen.line((20, 11, 20, 22, rng.randint(10, 30), rng.randint(15, 30)), "black" if face else ink, rng.randint(0, 4))
    pen.line((15, 2, 25, 2), ink, rng.choice((0, 4)))
    flag = (shapes.flag(rng, ink), FLAG_ICON)
    others = [(other, OTHER_ICON) for other in (dial, dial, shapes.scribble(rng), shapes.icon(rng, "other", ink))]
    return rng.choice((flag, flag, flag, (shapes.mine(rng, ink), MINE_ICON), (shapes.cursor(rng), DOUBT), *others))


def draw_line(rng: Random) -> tuple[np.ndarray, str]:
    """Words, numbers and icons as the network sees them, and what they spell."""
    ground, ink, panel = (shapes.shade(tuple(rng.randbytes(3)), rng.uniform(-200, 200)) for _ in range(3))
    while abs(sum(ink) - sum(ground)) < 170:
        ink = shapes.shade(tuple(rng.randbytes(3)), rng.uniform(-250, 250))
    image = Image.new("RGB", (WIDTH, HEIGHT), rng.choice((ground, panel)))
    size = rng.choice((*(17, 19, 21, 22, 22, 24, 27) * 6, 10, 42))  # the last two belong to another line
    box = (rng.uniform(-150, 20), rng.uniform(-15, 21 - size / 2), WIDTH, rng.uniform(27 + size / 2, 65))
    ImageDraw.Draw(image).rectangle(box, ground, rng.choice((None, ink, panel)), 2)
    font, spacing = rng.choice(rng.choice(families())), rng.uniform(-1, 2.5)
    x, y, text = max(0, box[0]) + rng.uniform(3, 25), rng.randint(-3, 3), ""
    while x < WIDTH - 40:
        if rng.random() < 0.25:
            (icon, name), side = _icon(rng, ink), rng.randint(22, 44)
            icon = icon.resize((round(side * rng.uniform(0.7, 1)), side))
            image.paste(icon, (round(x), (HEIGHT - side) // 2 + rng.randint(-4, 4)), icon)
            x, text = x + icon.width + rng.uniform(0, 20), text + name
            continue
        word, margin = _word(rng), rng.choice((0, 0, 0, rng.uniform(3, 22)))
        if margin:  # a frame of its own, as a display has
            end = x + 2 * margin + sum(_glyph(font, size, character)[1] + spacing for character in word)
            frame = (x, y + 20 - size / 2 - margin / 2, end, y + 28 + size / 2 + margin / 2)
            outline = rng.choice((ink, panel, shapes.shade(ground, rng.uniform(-120, 120))))
            ImageDraw.Draw(image).rounded_rectangle(frame, rng.randint(0, 8), None, outline, rng.choice((1, 2, 4)))
            x += margin
        for character in word:
            mask, step = _glyph(font, size, character)
            if x + step < WIDTH:
                image.paste(ink, (round(x) - 2, y), mask)
                name = character.lower() if character.lower() in ALPHABET else OTHER_ICON
                if character.isdigit() and rng.random() < 0.015:
                    pointer, name = shapes.cursor(rng), DOUBT
                    image.paste(pointer, (round(x) - rng.randint(8, 14), rng.randint(0, 18)), pointer)
                text += name if 10 < size < 42 else DOUBT * character.isdigit()
            x += step + spacing
        x, text = x + margin + rng.choice((8, 10, 14, 25, 60)), text + " "
    ImageDraw.Draw(image).rectangle((x - 4, 0, x + WIDTH, HEIGHT), rng.choice((ground, panel)))
    scale = rng.uniform(0.28, 0.9)
    small = np.asarray(
        image.resize((round(WIDTH * scale * rng.uniform(0.9, 1.1)), round(HEIGHT * scale)), rng.randint(1, 4))
    )
    if rng.random() < 0.3:
        small = cv2.imdecode(cv2.imencode(".jpg", small, (cv2.IMWRITE_JPEG_QUALITY, rng.randint(50, 95)))[1], 1)
    return characters.strip(small, 128).astype(np.float16), " ".join(text.split())


def network() -> nn.Sequential:
    """The twin of `characters._classify`, with batch normalisation that is folded away at the end."""
    layers = [
        nn.Conv2d(*shape, stride, 1)
        for shape, stride in zip(((3, 20, 4), (20, 32, 3), (32, 24, 3)), characters.STRIDES)
    ]
    layers.append(nn.Conv2d(24, 80, (characters.ROWS // 4, characters.WINDOW), padding=(0, characters.WINDOW // 2)))
    blocks = (nn.Sequential(layer, nn.BatchNorm2d(layer.out_channels), nn.ReLU(True)) for layer in layers)
    return nn.Sequential(*blocks, nn.Conv2d(80, len(ALPHABET), 1)).to(memory_format=torch.channels_last)


def main() -> None:
    """Draw, train and write. The CTC loss needs only what a line spells, and not where each character is."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(0)
    rng, model = Random(0), network()
    lines = [draw_line(rng) for _ in range(LINES)]
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 6e-3, total_steps=STEPS, pct_start=0.1)
    for step in range(STEPS):
        strips, texts = zip(*rng.choices(lines, k=BATCH))
        batch = torch.from_numpy(np.stack(strips)).float().permute(0, 3, 1, 2) * rng.choice((1, 1, -1))
        scores = model(batch)[:, :, 0].permute(2, 0, 1).log_softmax(2)
        wanted = torch.tensor([ALPHABET.index(character) for text in texts for character in text])
        loss = nn.functional.ctc_loss(scores, wanted, [len(scores)] * BATCH, list(map(len, texts)), zero_infinity=True)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        if step % 500 == 0:
            print(f"step {step}: loss {loss.item():.3f}", flush=True)
    weights = {}
    for index, layer in enumerate([*(fuse_conv_bn_eval(*block[:2]) for block in model.eval()[:-1]), model[-1]]):
        weights |= {f"kernel{index}": layer.weight.permute(2, 3, 1, 0), f"bias{index}": layer.bias}
    stored = {name: value.detach().half().contiguous().numpy() for name, value in weights.items()}
    np.savez_compressed(Path(characters.__file__).with_suffix(".npz"), **stored)


if __name__ == "__main__":
    main()
