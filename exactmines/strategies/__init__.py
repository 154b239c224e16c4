"""The strategies that courses teach. Each takes a Board and returns something with `.safe` and `.mines`.

The exact ones make one pass over the board as given, and raise Contradiction if its clues cannot hold together.
The sampled ones never consult the solver, and so they can be wrong.
"""

from .exact import count, derive_rule, endgame, zeros
from .sampled import Sampled, sampled_derive_rule, sampled_endgame

__all__ = ["Sampled", "count", "derive_rule", "endgame", "sampled_derive_rule", "sampled_endgame", "zeros"]
