"""What a program printed, read as claims, assignments or moves. docs/teach/claims.md lists the forms.

claims.py, assignments.py and moves.py each lead a file through the same stages. transcript.py holds its lines, and
notes what became of each. records.py takes the values out of JSON, tables and the patterns of a dialect, and
drawings.py takes any redrawn boards. statements.py reads the lines that are left, by way of tokens.py and grammar.py.
"""

from .assignments import AssignmentsRead, read_assignments
from .claims import ClaimsRead, better_fit, claims_in_json, read_claims
from .dialect import Dialect
from .moves import MovesRead, read_moves
from .statements import locate
from .transcript import Ignored, NoAnswer, NotUnderstood, Read, error_line

__all__ = [
    "AssignmentsRead",
    "ClaimsRead",
    "Dialect",
    "Ignored",
    "MovesRead",
    "NoAnswer",
    "NotUnderstood",
    "Read",
    "better_fit",
    "claims_in_json",
    "error_line",
    "locate",
    "read_assignments",
    "read_claims",
    "read_moves",
]
