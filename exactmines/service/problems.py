"""The request of `/v1/csp`, which has bare constraints and no board."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from ..formats import TooLarge
from ..formats.problems import StatedProblem
from .schemas import FAR

EXAMPLES = {"chain": {"vars": 4, "constraints": [{"count": 1, "vars": [0, 1]}], "total": 2, "probabilities": True}}

_Natural = Annotated[int, Field(ge=0, le=FAR)]


class StatedConstraint(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")

    count: int = Field(ge=-FAR, le=FAR)
    vars: list[_Natural]


class GivenValue(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")

    var: _Natural
    val: bool


class ProblemRequest(BaseModel):
    """Solve "exactly k of these" constraints"""

    model_config = ConfigDict(strict=True)

    vars: _Natural = Field(description="The number of variables, which count from 0.")
    constraints: list[StatedConstraint] = []
    given: list[GivenValue] = []
    total: _Natural | None = Field(None, description="How many of all the variables are true.")
    probabilities: bool = False
    exact: bool = Field(False, description="Give the probabilities, and as fractions too.")
    timeout: float | None = Field(None, ge=0, description="Seconds to search, up to the server's own limit.")

    def problem(self, most_variables: int) -> StatedProblem:
        if self.vars > most_variables:
            raise TooLarge(f"{self.vars:,} variables are past the limit of {most_variables:,}")
        constraints = tuple((constraint.count, tuple(constraint.vars)) for constraint in self.constraints)
        return StatedProblem(self.vars, constraints, tuple((given.var, given.val) for given in self.given), self.total)
