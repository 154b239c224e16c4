"""What a program printed, read as claims, assignments or moves. docs/teach/claims.md lists the shapes.

JSON and tables are first retold as sentences, so that one grammar decides what counts as said.
A line goes from tokens.py through rules.py and grammar.py to statements.py, and transcript.py keeps the account.
"""

from .assignments import AssignmentsRead, read_assignments
from .claims import ClaimsRead, better_fit, claims_in_json, read_claims
from .dialect import Dialect
from .moves import MovesRead, read_moves
from .statements import locate
from .transcript import Ignored, NoAnswer, NotUnderstood, Read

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
    "locate",
    "read_assignments",
    "read_claims",
    "read_moves",
]
