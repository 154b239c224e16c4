import numpy as np
from numpy.typing import NDArray

from .counter import Counter

def fill_chances(
    counter: Counter, cells: NDArray[np.int8], totals: NDArray[np.intc], chances: NDArray[np.float64]
) -> list[int]:
    """Write the probabilities of `cells`, of shape (N, H, W), to `chances`. All three arrays are contiguous.

    Returns the positions that it has left out, since they are impossible or too dear.
    """
