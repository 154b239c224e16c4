"""Train the network that reads a tile's glyph, on drawn tiles alone, and write its weights.

    pip install torch -e '.[image]'
    apt install fonts-{dejavu,liberation,roboto-unhinted,open-sans,cantarell,noto-core,inter,urw-base35}
    apt install fonts-{league-spartan,quicksand,comfortaa,dosis,manrope,jura,play,firacode,bebas-neue,reggae}
    apt install fonts-{comic-neue,humor-sans,leckerli-one,rufscript,unifont,dotgothic16}
    apt install fonts-{noto-color-emoji,symbola,font-awesome,material-design-icons-iconfont}
    python -m training.train

The defaults take about 20 minutes on one core.
"""

from __future__ import annotations

import argparse
from pathlib import Path

import numpy as np
import torch
from torch import nn
from torch.nn.functional import cross_entropy
from torch.nn.utils import fuse_conv_bn_eval

from exactmines.formats.image import glyphs
from training.tiles import draw_tiles

CHANNELS = (3, 32, 64, 64, 96)
KERNELS = (4, 3, 3, 3)
HIDDEN = 128
BATCH = 128
RATE = 6e-3


def network() -> nn.Sequential:
    """The twin of `glyphs.classify`, with batch normalisation that `export` folds away."""
    blocks = [
        nn.Sequential(nn.Conv2d(before, after, kernel, stride, 1, bias=False), nn.BatchNorm2d(after), nn.ReLU(True))
        for before, after, kernel, stride in zip(CHANNELS, CHANNELS[1:], KERNELS, glyphs.STRIDES)
    ]
    dense = (nn.Linear(CHANNELS[-1] * 9, HIDDEN), nn.ReLU(), nn.Linear(HIDDEN, len(glyphs.GLYPHS)))
    return nn.Sequential(*blocks, nn.Flatten(), *dense).to(memory_format=torch.channels_last)


def examples(seed: int, count: int) -> tuple[torch.Tensor, torch.Tensor]:
    """Normalised tiles as [tile, y, x, colour], at half precision to save memory, and their labels."""
    drawn, labels = draw_tiles(seed, count)
    parts = (glyphs.normalise(part / np.float32(255)) for part in np.array_split(drawn, count // 1000 + 1))
    return torch.cat([torch.from_numpy(part).half() for part in parts]), torch.from_numpy(labels)


def _varied(batch: torch.Tensor) -> torch.Tensor:
    """The batch with some tiles recoloured, so that a tile seen again is not quite the same."""
    batch, third = batch.float(), len(batch) // 3
    batch[:third] = batch[:third, :, :, torch.randperm(3)]
    batch[: third // 3] *= -1
    return (batch * torch.empty(len(batch), 1, 1, 1).uniform_(0.75, 1.2)).permute(0, 3, 1, 2)


def train(model: nn.Sequential, tiles: torch.Tensor, labels: torch.Tensor, steps: int, rate: float) -> None:
    """Fit the network to the tiles, at a learning rate that rises to `rate` and falls again."""
    model.train()
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, total_steps=steps, pct_start=0.15)
    for _ in range(steps):
        chosen = torch.randint(len(tiles), (BATCH,))
        optimiser.zero_grad()
        with torch.autocast("cpu", torch.bfloat16):  # about twice as fast, where the processor has it
            scores = model(_varied(tiles[chosen]))
        # Smoothed labels keep the network from being sure of a tile that is unlike any that it saw.
        cross_entropy(scores.float(), labels[chosen], label_smoothing=0.005).backward()
        optimiser.step()
        schedule.step()
    model.eval()


@torch.no_grad()
def export(model: nn.Sequential, path: Path) -> None:
    """Write the weights in the layout that `glyphs.classify` reads."""
    weights = {}
    for layer in range(len(KERNELS)):
        fused = fuse_conv_bn_eval(model[layer][0], model[layer][1])
        weights |= {f"kernel{layer}": fused.weight.permute(2, 3, 1, 0), f"bias{layer}": fused.bias}
    hidden, output = model[-3], model[-1]
    weights["hidden"] = hidden.weight.reshape(HIDDEN, -1, 3, 3).permute(2, 3, 1, 0).reshape(-1, HIDDEN)
    weights |= {"hidden_bias": hidden.bias, "output": output.weight.T, "output_bias": output.bias}
    np.savez_compressed(path, **{name: value.detach().half().contiguous().numpy() for name, value in weights.items()})


@torch.no_grad()
def report(model: nn.Sequential, tiles: torch.Tensor, labels: torch.Tensor) -> None:
    """Print how far the network's confidence can be trusted, on tiles that it was not fitted to."""
    confidence, read = model(tiles.float().permute(0, 3, 1, 2)).softmax(1).max(1)
    for bar in (0, 0.5, 0.8, 0.9, 0.97):
        sure = confidence >= bar
        print(f"at least {bar:.2f} sure: {sure.sum()} of {len(sure)} tiles, {(read != labels)[sure].sum()} wrong")


def main() -> None:
    """Draw, train, write and report."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--tiles", type=int, default=200_000)
    parser.add_argument("--steps", type=int, default=30_000)
    parser.add_argument("--output", type=Path, default=Path(glyphs.__file__).with_suffix(".npz"))
    options = parser.parse_args()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)  # tiny numbers would slow the arithmetic
    torch.manual_seed(options.seed)
    model = network()
    train(model, *examples(options.seed, options.tiles), options.steps, RATE)
    export(model, options.output)
    report(model, *examples(options.seed + 1, 5000))


if __name__ == "__main__":
    main()
