"""Which role each symbol of a board has: the one reading under which the grid could be a real game."""

from collections.abc import Iterator
from itertools import islice, product

from ...core.board import CLUES, FLAG, HIDDEN, MINE
from ...core.errors import BoardError, Choice
from ..reading import HOW_TO_WRITE, SeveralReadings
from .alphabet import ALWAYS_HIDDEN, KNOWN, ZERO, Alphabet, Roles, named, possible_roles
from .rules import Rules

_MOST_OPEN = 6  # three roles, each in two letter cases
_MOST_CHOICES = 3
_MOST_GROUPS = 4
_MOST_CELLS_FOR_ADVICE = 100_000


def settle_roles(rules: Rules, alphabet: Alphabet, dialect: Roles) -> Roles:
    """A role for each symbol of the grid. Raises BoardError if no reading fits, or several do."""
    settled = alphabet.fixed | {symbol: role for symbol, role in dialect.items() if symbol not in alphabet.given}
    fixed = {symbol: settled[symbol] for symbol in rules.symbols if symbol in settled}
    unsettled = [symbol for symbol in rules.symbols if symbol not in fixed]
    readings = _readings(unsettled, fixed)
    if len(readings) == 1 and all(_is_usual(symbol, role) for symbol, role in readings[0].items()):
        return fixed | readings[0]  # unchecked: an impossible board in the usual symbols is a contradiction
    fitting = [reading for reading in readings if rules.could_be_real(fixed | _strict(reading))]
    if len(fitting) > 1:
        doubtful = [symbol for symbol in unsettled if len({reading[symbol] for reading in fitting}) > 1]
        symbol = min(doubtful, key=rules.first)
        cause = f"{named(symbol)} is ambiguous, since the grid could be a real game in more than one reading"
        at = rules.fault(cause, symbol)
        raise SeveralReadings(cause, line=at.line, column=at.column, choices=_choices(fitting, alphabet))
    if fitting and not any(_may_be_a_slip(rules, symbol, role) for symbol, role in fitting[0].items()):
        return fixed | fitting[0]
    raise _no_role(rules, unsettled, fixed, alphabet)


def _strict(reading: Roles) -> Roles:
    """Only its fit with the clues shows that a symbol such as `x` is a flag, so it is tested as a mine."""
    return {symbol: MINE if role == FLAG and symbol != "!" else role for symbol, role in reading.items()}


def _readings(unsettled: list[str], fixed: Roles) -> list[Roles]:
    """The ways to give the symbols roles, with one spelling a role. Where a cell can be hidden, some cell is."""
    if len(unsettled) > _MOST_OPEN:
        return []
    every = (dict(zip(unsettled, roles)) for roles in product(*map(possible_roles, unsettled)))
    readings = [reading for reading in every if all(_is_only_spelling(s, reading, fixed) for s in reading)]
    return [reading for reading in readings if HIDDEN in (fixed | reading).values()] or readings


def _is_only_spelling(symbol: str, reading: Roles, fixed: Roles) -> bool:
    role = reading[symbol]
    if role == FLAG and symbol in KNOWN:
        return True  # a lost game shows flags and mines together
    # Whoever names further hidden symbols does not mean to take that role from `?`.
    others = reading if symbol in ALWAYS_HIDDEN else fixed | reading
    return all(other.lower() == symbol.lower() for other in others if others[other] == role)


def _is_usual(symbol: str, role: str) -> bool:
    return (role == HIDDEN and symbol in KNOWN) or (role == FLAG and symbol in ("x", "X"))


def _may_be_a_slip(rules: Rules, symbol: str, role: str) -> bool:
    """Whether an unknown symbol fits its role for want of evidence. A typo read as a flag would make cells safe."""
    if symbol in KNOWN:
        return False
    has_clue = any(clue in rules.symbols for clue in CLUES[1:])
    return not has_clue or (role == FLAG and rules.count(symbol) == 1 and symbol != "P")


def _no_role(rules: Rules, unsettled: list[str], fixed: Roles, alphabet: Alphabet) -> BoardError:
    strange = [symbol for symbol in unsettled if symbol not in KNOWN]
    two_faced = [symbol for symbol in unsettled if symbol not in ALWAYS_HIDDEN]
    symbol = min(strange, key=rules.first) if strange else min(two_faced or unsettled, key=rules.count)
    if symbol.isdigit():
        cause = f"{named(symbol)} is not a clue, which goes from 0 to 8. If it is no typo"
    elif strange and not symbol.isspace():
        cause = f"{named(symbol)} is not a usual cell, and the game's rules do not settle it. If it is no typo"
    elif symbol in ALWAYS_HIDDEN:
        other = next(other for other in unsettled if other.lower() != symbol.lower())
        cause = f"{named(symbol)} and {named(other)} would both be hidden, and may mean different things"
    else:
        cause = f"{named(symbol)} is ambiguous, since the other symbols and the game's rules leave it no role"
    fitting = list(islice(_loose_readings(rules, unsettled, fixed), _MOST_CHOICES))
    is_junk = any(len(other) > 2 and not possible_roles(other) for other in unsettled)
    if is_junk or (not fitting and symbol in ("/", "&", "\\\\")):  # these part rows or cells: no role would help
        return rules.fault(f"{named(symbol)} is not a cell. {HOW_TO_WRITE}", symbol)
    return rules.fault(cause, symbol, _choices(fitting or [dict.fromkeys(unsettled, HIDDEN)], alphabet))


def _loose_readings(rules: Rules, unsettled: list[str], fixed: Roles) -> Iterator[Roles]:
    """For advice: the readings that fit if several symbols may share a role. Letters that name cells go together."""
    letters = [symbol for symbol in unsettled if symbol.isalpha() and symbol not in KNOWN and rules.count(symbol) == 1]
    groups = [[symbol] for symbol in unsettled if symbol not in letters] + [letters] * bool(letters)
    if len(groups) > _MOST_GROUPS or rules.grid.height * rules.grid.width > _MOST_CELLS_FOR_ADVICE:
        return
    options = [(HIDDEN,) if group[0] in ALWAYS_HIDDEN - {"#"} else (ZERO, HIDDEN, FLAG) for group in groups]
    # The fewest flags first: a hidden cell claims nothing.
    for roles in sorted(product(*options), key=lambda roles: roles.count(FLAG)):
        reading = {symbol: role for group, role in zip(groups, roles) for symbol in group}
        if HIDDEN in (fixed | reading).values() and rules.could_be_real(fixed | _strict(reading)):
            yield reading


def _choices(readings: list[Roles], alphabet: Alphabet) -> list[Choice]:
    """A lone `?` goes without saying."""
    choices = []
    for reading in readings[:_MOST_CHOICES]:
        obvious = [symbol for symbol in reading if symbol in ALWAYS_HIDDEN and reading[symbol] == HIDDEN]
        said = {symbol: role for symbol, role in reading.items() if [symbol] != obvious}
        choices.append(alphabet.choice(said or reading))
    return choices
