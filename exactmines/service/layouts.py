"""The route `/v1/generate`, which deals a layout for somebody's game."""

from typing import Annotated, Literal, TypedDict

from pydantic import BaseModel, ConfigDict, Field

from ..core.board import Cell
from ..core.errors import TooHard, UsageError
from ..core.limits import Deadline
from ..core.records import Cells
from ..formats import TooLarge
from ..game.generate.series import generate_layouts
from ..game.random_layouts import chosen_seed
from .schemas import FAR, Pair

EXAMPLES = {"expert": {"width": 30, "height": 16, "total_mines": 99, "start": [3, 3], "no_guess": True}}


class GenerateRequest(BaseModel):
    """Deal a layout"""

    model_config = ConfigDict(strict=True)

    width: int = Field(ge=1, le=FAR)
    height: int = Field(ge=1, le=FAR)
    total_mines: int = Field(ge=0, le=FAR)
    start: Pair | None = Field(None, description="The first click, as [row, col], which is safe.")
    no_guess: bool = Field(False, description="Reasoning alone wins from `start`, which shows 0.")
    seed: int | None = Field(None, ge=0, lt=2**53, description="Without one, each layout is new.")
    timeout: float | None = Field(None, ge=0, description="Seconds to search, up to the server's own limit.")


class LayoutRecord(TypedDict):
    status: Literal["generated"]
    width: int
    height: int
    total_mines: int
    mines: Cells
    start: Annotated[Cell | None, "The first click. Null if none was given, unless the layout needs no guess."]
    seed: Annotated[int, "The same request with this seed gives the same layout, within one release."]


def layout_record(request: GenerateRequest, max_cells: int, deadline: Deadline) -> LayoutRecord:
    """Raises TooLarge past `max_cells`, UsageError for a request that cannot be met, and TooHard at the deadline."""
    width, height, seed = request.width, request.height, chosen_seed(request.seed)
    if width * height > max_cells:
        raise TooLarge(f"a board of {width}x{height} is past the limit of {max_cells:,} cells")
    try:
        (layout,) = generate_layouts(
            width=width,
            height=height,
            mines=request.total_mines,
            no_guess=request.no_guess,
            start=None if request.start is None else (request.start[0], request.start[1]),
            seed=seed,
            timeout=deadline.remaining(),
        )
    except TooHard as limit:
        if limit.limit != "work":
            raise
        raise UsageError(str(limit)) from None
    return {
        "status": "generated",
        "width": width,
        "height": height,
        "total_mines": request.total_mines,
        "mines": sorted(layout.mines),
        "start": layout.start,
        "seed": seed,
    }
