"""Which role each symbol of a board has: hidden cell, flag, mine, safe cell or clue.

Some roles are fixed, by the user or by the alphabet. More are fixed by a *dialect*, which is the whole alphabet of one
tool, such as LeetCode's `E`, `B` and `M`. For the other symbols every assignment of roles is tried, and the one under
which the grid could be a real game is taken. If there are several, or none, the error offers the likeliest.
"""

from itertools import islice, product
from math import prod

from ...core.board import CLUES, FLAG, HIDDEN, MINE, SAFE
from ...core.errors import BoardError, Choice
from ..grid import BLANK
from ..reading import HOW_TO_WRITE, SeveralReadings
from .alphabet import (
    ALWAYS_HIDDEN,
    FIXED,
    KNOWN,
    LOOK_ALIKES,
    NEVER_FLAGS,
    ZERO,
    Alphabet,
    Roles,
    named,
    possible_roles,
)
from .rules import GridRules

_MOST_UNSETTLED = 6  # three roles, each in two letter cases
_MOST_CHOICES = 8
_MOST_TRIED = 200
_MOST_CELLS_FOR_ADVICE = 100_000

# The codes of ms-toollib. 14 is a wrong flag, 15 and 16 are the mines of a lost game, and 18 is a pressed cell.
_TOOLLIB = {"10": HIDDEN, "11": FLAG, "12": SAFE, "14": SAFE, "15": MINE, "16": MINE, "18": HIDDEN}
_LEETCODE = {"E": HIDDEN, "M": HIDDEN, "B": ZERO, "X": MINE}


def dialect_of(rules: GridRules, alphabet: Alphabet, *, is_array: bool) -> tuple[Roles, int | None]:
    """The roles that the grid's dialect fixes, if it has one, and the total if the grid gives that away too."""
    symbols = {symbol for symbol in rules.symbols if symbol not in alphabet.given}
    if _is_leetcode(rules, symbols, is_array):
        return _LEETCODE, rules.count("M") + rules.count("X")
    is_toollib = (is_array or "10" in symbols) and not any(symbol[0] == "-" and symbol[1:] for symbol in symbols)
    roles = dict(_TOOLLIB) if is_toollib else {}
    if is_array and all(symbol in alphabet.fixed and alphabet.fixed[symbol] != HIDDEN for symbol in symbols - {BLANK}):
        roles[BLANK] = HIDDEN  # null, as the only thing that can be hidden
    return roles, None


def settle_roles(rules: GridRules, alphabet: Alphabet, dialect: Roles) -> Roles:
    """A role for each symbol of the grid. Raises BoardError if no reading fits, or several do."""
    settled = alphabet.fixed | {symbol: role for symbol, role in dialect.items() if symbol not in alphabet.given}
    fixed = {symbol: settled[symbol] for symbol in rules.symbols if symbol in settled}
    unsettled = [symbol for symbol in rules.symbols if symbol not in fixed]
    readings = [] if _doubtful_letters(rules, unsettled, alphabet) else _readings(unsettled, fixed)
    if len(readings) == 1 and all(_is_usual(symbol, role) for symbol, role in readings[0].items()):
        return fixed | readings[0]  # unchecked: an impossible board in the usual symbols is a contradiction
    fitting = [reading for reading in readings if rules.could_be_real(fixed | _flags_as_mines(reading))]
    if len(fitting) > 1:
        doubtful = [symbol for symbol in unsettled if len({reading[symbol] for reading in fitting}) > 1]
        symbol = min(doubtful, key=rules.first)
        cause = f"{named(symbol)} is ambiguous, since the grid could be a real game in more than one reading"
        at = rules.fault(cause, symbol)
        # An unknown symbol may have a role that was not tried, such as a second spelling of a hidden cell.
        offered = fitting if all(map(_is_known, unsettled)) else _advice(rules, unsettled, fixed, alphabet)
        raise SeveralReadings(cause, line=at.line, column=at.column, choices=_choices(offered, alphabet))
    if fitting and not any(_may_be_a_typo(rules, symbol, fixed | fitting[0]) for symbol in unsettled):
        return fixed | fitting[0]
    raise _no_role(rules, unsettled, fixed, alphabet)


def _is_leetcode(rules: GridRules, symbols: set[str], is_array: bool) -> bool:
    """There `M` is a mine that the player cannot see. The numbers must count just those, and the one that went off."""
    if not ({*_LEETCODE, *CLUES[1:]} >= symbols == set(rules.symbols) and "M" in symbols):
        return False
    if not ({"E", "B"} <= symbols or (is_array and symbols & {"E", "B"})):
        return False
    roles = {symbol: symbol for symbol in CLUES} | _LEETCODE | {"M": MINE}
    return rules.is_solved(roles)


def _flags_as_mines(reading: Roles) -> Roles:
    """The reading with its flags as mines. Only the clues show that `x` is a flag, so they must fit it exactly."""
    return {symbol: MINE if role == FLAG and symbol != "!" else role for symbol, role in reading.items()}


def _readings(unsettled: list[str], fixed: Roles) -> list[Roles]:
    """The ways to give the symbols roles, each role to one symbol. If any way has a hidden cell, only those count."""
    if len(unsettled) > _MOST_UNSETTLED:
        return []
    every = (dict(zip(unsettled, roles)) for roles in product(*map(possible_roles, unsettled)))
    readings = [reading for reading in every if all(_is_only_spelling(s, reading, fixed) for s in reading)]
    return [reading for reading in readings if HIDDEN in (fixed | reading).values()] or readings


def _is_only_spelling(symbol: str, reading: Roles, fixed: Roles) -> bool:
    role = reading[symbol]
    if role == FLAG and symbol in KNOWN:
        return True  # a lost game shows flags and mines together
    # `?` stays hidden even if the user names other hidden symbols.
    others = reading if symbol in ALWAYS_HIDDEN else fixed | reading
    return all(other.lower() == symbol.lower() for other in others if others[other] == role)


def _is_usual(symbol: str, role: str) -> bool:
    return (role == HIDDEN and symbol in KNOWN) or (role == FLAG and symbol in ("x", "X"))


def _is_known(symbol: str) -> bool:
    return symbol in KNOWN or symbol in NEVER_FLAGS


def _may_be_a_typo(rules: GridRules, symbol: str, roles: Roles) -> bool:
    """Whether an unusual symbol may be a typo, which fits its role only because nothing speaks against it.

    Such a symbol is never taken for a flag, since a false flag would make cells safe. Nor does it get a role that
    fits only if some flag is wrong.
    """
    if symbol in KNOWN:
        return False
    if roles[symbol] == FLAG or not any(clue in rules.symbols for clue in CLUES[1:]):
        return True
    can_hide_without = any(other != symbol and HIDDEN in (role, *KNOWN.get(other, ())) for other, role in roles.items())
    if roles[symbol] == HIDDEN and rules.count(symbol) == 1 and can_hide_without:
        return True  # or one typo would turn every hidden `x` into a flag
    return not _is_known(symbol) and not rules.could_be_real({s: MINE if r == FLAG else r for s, r in roles.items()})


def _names(rules: GridRules, unsettled: list[str]) -> list[str]:
    """The letters that may each name a hidden cell: those that stand once, or all if there are many."""
    letters = [symbol for symbol in unsettled if len(symbol) == 1 and symbol.isalpha() and symbol not in KNOWN]
    repeated = {letter.lower() for letter in letters if rules.count(letter) > 1}
    return letters if len(repeated) > 2 else [letter for letter in letters if rules.count(letter) == 1]


def _doubtful_letters(rules: GridRules, unsettled: list[str], alphabet: Alphabet) -> list[str]:
    """Where letters name cells, an `f`, `m` or `s` in the same letter case may be one more name."""
    names = _names(rules, unsettled)
    return [
        letter
        for letter in rules.symbols
        if letter in FIXED and letter.isalpha() and letter not in alphabet.given
        if any(name.islower() == letter.islower() for name in names) and (len(names) > 2 or rules.count(letter) == 1)
    ]


def _no_role(rules: GridRules, unsettled: list[str], fixed: Roles, alphabet: Alphabet) -> BoardError:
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
    is_junk = any(len(other) > 2 and not possible_roles(other) for other in unsettled)
    if is_junk or symbol in ("&", "\\\\"):  # these part rows or cells: no role would help
        return rules.fault(f"{named(symbol)} is not a cell. {HOW_TO_WRITE}", symbol)
    return rules.fault(cause, symbol, _choices(_advice(rules, unsettled, fixed, alphabet), alphabet))


def _advice(rules: GridRules, unsettled: list[str], fixed: Roles, alphabet: Alphabet) -> list[Roles]:
    """The readings to offer, the likeliest first. Each gives a role to every symbol that is in doubt.

    Here several symbols may share a role, a flag may be wrong, and a 0 may touch a covered cell.
    """
    names, doubtful = _names(rules, unsettled), _doubtful_letters(rules, unsettled, alphabet)
    are_names = len(names) > 1 and not LOOK_ALIKES.keys() >= set(names)
    options = {symbol: (HIDDEN,) if are_names and symbol in names else _roles_to_offer(symbol) for symbol in unsettled}
    if are_names and "P" in options:
        options["P"] = (HIDDEN, FLAG)
    for letter in doubtful:
        options[letter] = (HIDDEN, fixed[letter]) if are_names else (fixed[letter], HIDDEN)
        if (twin := letter.swapcase()) in fixed:  # a meaning given to `f` would hold for `F` too
            options.setdefault(twin, (fixed[twin],))
    readings = [dict(zip(options, roles)) for roles in islice(product(*options.values()), _MOST_TRIED)]
    readings.sort(key=lambda reading: sum(options[symbol].index(role) for symbol, role in reading.items()))
    if prod(map(len, options.values())) > _MOST_TRIED or rules.grid.height * rules.grid.width > _MOST_CELLS_FOR_ADVICE:
        return readings
    possible = [reading for reading in readings if rules.could_be_real(fixed | reading, zeros_spread=False)]
    return sorted(possible, key=lambda reading: not rules.could_be_real(fixed | _flags_as_mines(reading))) or readings


def _roles_to_offer(symbol: str) -> tuple[str, ...]:
    usual = KNOWN[symbol] if symbol in KNOWN and symbol != "#" else (HIDDEN, ZERO, FLAG)
    digit = (LOOK_ALIKES[symbol],) if symbol in LOOK_ALIKES else ()
    roles = (*digit, *usual, HIDDEN)
    return tuple(role for role in dict.fromkeys(roles) if role != FLAG or symbol not in NEVER_FLAGS)


def _choices(readings: list[Roles], alphabet: Alphabet) -> list[Choice]:
    """The readings as options for the user. If `?` is the only usual hidden symbol, they need not mention it."""
    choices = []
    for reading in readings[:_MOST_CHOICES]:
        obvious = [symbol for symbol in reading if symbol in ALWAYS_HIDDEN and reading[symbol] == HIDDEN]
        said = {symbol: role for symbol, role in reading.items() if [symbol] != obvious}
        choices.append(alphabet.choice(said or reading))
    return choices
