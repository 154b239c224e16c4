"""The third stage: a symbol for each tile, from the network's probabilities, the tiles' likeness and the rules.

Tiles that look alike are named together. Blank ones are then split into open and hidden: a 0 touches no covered cell,
so blank tiles that touch are all open or all hidden. The rules prove most hidden regions hidden, and those show what
hidden looks like in this skin. The clues' tiles show what open looks like. A region is opened only if both allow it.
"""

from collections.abc import Iterator, Set

import numpy as np

from ...core.board import FLAG, HIDDEN
from .glyphs import GLYPHS
from .model import FAINT, NOISE, Array, Looks, distances
from .rules import BLANK, DOUBT, SHOWN_MINE, Mask, Symbols, around, conflicts, deduce, is_clue, regions, values, within

_NAMED = {"blank": BLANK, "flag": FLAG, "mine": SHOWN_MINE, "question": HIDDEN, "other": DOUBT}
SYMBOL_OF = np.array([_NAMED.get(glyph, glyph) for glyph in GLYPHS])

CLEAR = 0.8  # a glyph this probable is taken as read
CLEAR_ALONE = 0.93  # or this probable, if it is rare and has few tiles to vote with
POSSIBLE = 0.03
TWINS = 0.25  # two tiles show one glyph if their inks differ by less than this share
GHOST = 0.15  # ink with less than this share of a digit's strength is a smear of JPEG's
RARITY = {"5": 0.5, "6": 0.12, "7": 0.05, "8": 0.02}  # beside the other digits; milder than in play
SPARSEST = 25  # a lost game shows a mine on at least one in so many of the cells that no clue touches
MOST_COMPARED, MOST_GROUPS = 1000, 40

LARGE = 4  # the rules seldom fail to prove that a hidden region of this many cells is hidden
OPEN, PLAINLY_OPEN, COVERED, PLAINLY_COVERED = 0.58, 0.72, 0.42, 0.25  # on the scale of `Looks.openness`


def votes_of(odds: Array, looks: Looks) -> Array:
    """Each tile's probabilities of GLYPHS: the mean of the network's `odds` over the tiles that look like it."""
    votes = _without_ghosts(_with_rarity(odds), looks.strength)
    inked = looks.strength > FAINT
    if inked.any():
        step = 1 + int(inked.sum()) // MOST_COMPARED
        twins = _twins(looks, inked, step)
        voters = twins.sum(axis=1, keepdims=True)
        shared = np.where(voters > 0, twins @ votes[inked][::step] / np.maximum(voters, 1), votes[inked])
        votes[inked] = (2 * shared + votes[inked]) / 3  # a heavy 6 is nearly a 5's twin, so its own odds count too
    return votes


def read_cells(votes: Array, looks: Looks, beyond: Set[str]) -> Symbols:
    """Each tile's symbol, or DOUBT. Unseen cells may lie past the sides in `beyond`."""
    best = votes.argmax(axis=-1)
    seldom = (np.bincount(best.ravel())[best] <= 2) | np.isin(SYMBOL_OF[best], [*RARITY, HIDDEN])
    symbols = np.where(votes.max(axis=-1) >= np.where(seldom, CLEAR_ALONE, CLEAR), SYMBOL_OF[best], DOUBT)
    # A tile that may be blank, and has no more ink than the blank ones, is one of them.
    if (blank := symbols == BLANK).any():
        plain = looks.strength <= np.quantile(looks.strength[blank], 0.9) + NOISE
        symbols[(symbols == DOUBT) & plain & (SYMBOL_OF[best] == BLANK)] = BLANK
    symbols = _split_blanks(symbols, looks, beyond)
    symbols[symbols == SHOWN_MINE] = _name_of_mines(symbols, beyond)
    for group, _ in zip(_groups(looks, (symbols == DOUBT) & (looks.strength > FAINT)), range(MOST_GROUPS)):
        symbols[group] = _name_of(group, symbols, votes, looks, beyond)
    return symbols


# Naming tiles together.


def _with_rarity(odds: Array) -> Array:
    """Move some of each tile's probability from the rare digits to the common ones, so that a 7 needs more proof."""
    digit, result = is_clue(SYMBOL_OF), odds.copy()
    weighted = odds[..., digit] * [RARITY.get(symbol, 1) for symbol in SYMBOL_OF[digit]] + 1e-12
    result[..., digit] = weighted * (odds[..., digit].sum(axis=-1) / weighted.sum(axis=-1))[..., None]
    return result


def _without_ghosts(odds: Array, strength: Array) -> Array:
    """Call blank the tiles whose ink is far weaker than the digits'."""
    digit = odds[..., is_clue(SYMBOL_OF)].max(axis=-1) >= CLEAR
    if digit.any():
        ghost, blank = strength < GHOST * np.median(strength[digit]), SYMBOL_OF == BLANK
        # Shading is stronger than a smear, but the network can tell it from a faint digit or flag.
        shaded = (strength < FAINT) & (odds[..., is_clue(SYMBOL_OF) | (SYMBOL_OF == FLAG)].sum(axis=-1) < 1 - CLEAR)
        odds[(ghost | shaded) & ~digit] = blank
        odds[ghost & digit] = (odds[ghost & digit] + blank) / 2  # it may be a very pale digit
    return odds


def _twins(looks: Looks, chosen: Mask, step: int = 1) -> Array:
    """For each of the `chosen` tiles, which of them show the same glyph. Only every `step`th is compared with."""
    ink, strength = looks.ink[chosen.ravel()], looks.strength[chosen]
    return np.asarray(distances(ink, ink[::step]) < TWINS * np.minimum(strength[:, None], strength[::step]))


def _groups(looks: Looks, chosen: Mask) -> Iterator[Mask]:
    """The `chosen` tiles in groups of twins, the largest first."""
    if not 0 < chosen.sum() <= MOST_COMPARED:
        return
    twins, left = _twins(looks, chosen), np.ones(int(chosen.sum()), dtype=bool)
    while left.any():
        members = twins[np.where(left, twins[:, left].sum(axis=1), -1).argmax()]
        members = twins[members & left].any(axis=0) & left  # and their twins in turn
        group = np.zeros_like(chosen)
        group[chosen] = members
        yield group
        left &= ~members


def _name_of(group: Mask, symbols: Symbols, votes: Array, looks: Looks, beyond: Set[str]) -> str:
    """The symbol of some twins that the network is unsure of, if the clues and the other tiles leave only one."""
    odds = dict(zip(SYMBOL_OF, votes[group].mean(axis=0)))
    digits = sorted(SYMBOL_OF[is_clue(SYMBOL_OF)], key=odds.__getitem__, reverse=True)
    is_digit = sum(odds[digit] for digit in digits) >= CLEAR
    # So many tiles seldom fit the clues by chance, and a lone one will be compared with the others of its name.
    is_many = group.sum() >= (3 if odds[digits[0]] > 2 / 3 else 8)
    can_be_checked = is_many or (group.sum() == 1 and (symbols == digits[0]).any())
    if is_digit or (can_be_checked and odds[digits[0]] >= 1 - CLEAR):
        broken = conflicts(symbols, beyond).sum()
        possible = [digit for digit in digits if odds[digit] >= POSSIBLE]
        if group.sum() > 1 and len(RARITY.keys() & set(possible)) > 1:
            return DOUBT  # heavy 5s and 6s pass for twins, so the group may hold both
        fitting = [digit for digit in possible if conflicts(np.where(group, digit, symbols), beyond).sum() <= broken]
        if len(fitting) == 1 and odds[fitting[0]] >= 1 - CLEAR:
            return str(fitting[0])
        if fitting:
            return DOUBT
    return FLAG if _are_flags(group, symbols, odds, looks, beyond) else DOUBT


def _are_flags(group: Mask, symbols: Symbols, odds: dict[str, float], looks: Looks, beyond: Set[str]) -> bool:
    """Whether an unknown glyph is the game's flag: it stands on proved mines, and does not look like a mine."""
    deduced = deduce(symbols, beyond)
    proved = within(deduced.mine, beyond)[group].sum()
    if deduced.broken.any() or 2 * proved < group.sum() or not proved or (symbols == SHOWN_MINE).any():
        return False
    if odds[FLAG] > 0.5:
        return bool(proved > 1 or (symbols == FLAG).any())  # a lone one needs others to be compared with
    is_covered = np.median(looks.openness(symbols == HIDDEN, is_clue(symbols))[group]) < OPEN
    is_like_a_mine = odds[SHOWN_MINE] > max(odds[FLAG], 1 - CLEAR)
    return bool(proved > 1 and is_covered and not is_like_a_mine and not (symbols == FLAG).any())


def _name_of_mines(symbols: Symbols, beyond: Set[str]) -> str:
    """What the tiles that look like mines are. Some games draw their flags so, but a lost game shows all its mines."""
    shown, hidden = symbols == SHOWN_MINE, symbols == HIDDEN
    proved, far = within(deduce(symbols, beyond).mine, beyond), around(is_clue(symbols)) == 0
    if (proved & hidden).sum() <= 1 and (far & shown).sum() >= (far & hidden).sum() // SPARSEST:
        return SHOWN_MINE if (symbols == FLAG).any() or (far & shown).any() else DOUBT
    return FLAG if (proved & shown).sum() > 2 and not (symbols == FLAG).any() else DOUBT


# Telling open blanks from hidden ones.


def _split_blanks(symbols: Symbols, looks: Looks, beyond: Set[str]) -> Symbols:
    """Replace each BLANK by 0, HIDDEN or DOUBT."""
    blank, clue = symbols == BLANK, is_clue(symbols)
    result = np.where(blank, HIDDEN, symbols)
    if not clue.any() or (symbols == "0").sum() > 1:  # a game that writes its 0s leaves only hidden cells blank
        return result
    free = [region for region in regions(blank) if _may_be_open(region, symbols, beyond)]
    examples = _hidden_examples(blank & ~_union(free, blank), symbols, looks)
    free = _without_rivals(free, looks.openness(examples, clue), symbols, beyond)
    covered = blank & ~_union(free, blank)
    examples = _hidden_examples(covered, symbols, looks)
    to_hidden = looks.rim_gap(examples)
    strange = to_hidden > 2.5 * (np.median(to_hidden[examples]) if examples.any() else 0) + NOISE
    openness = looks.openness(examples, clue | _union(_open_examples(free, to_hidden, strange), blank))
    for region in free:
        vote = np.median(openness[region])
        if vote > (0.5 if region.sum() >= LARGE else OPEN):
            result[region] = np.where(openness[region] < PLAINLY_COVERED, DOUBT, "0")
        elif vote > PLAINLY_COVERED or strange[region].all():
            result[region] = DOUBT
    for patch in regions(covered & (openness > OPEN)):
        # A few such cells are pressed. Many are an opening that touches a wrong flag, or is still spreading.
        result[patch] = DOUBT
        if patch.sum() >= LARGE and np.median(openness[patch]) > PLAINLY_OPEN and not _needed(patch, symbols, beyond):
            result[patch & (around(covered & ~patch) == 0)] = "0"
    return result


def _needed(region: Mask, symbols: Symbols, beyond: Set[str]) -> bool:
    """Whether a clue beside `region` would lack room for its mines without it."""
    room = around(~is_clue(symbols) & ~region, beyond)
    return bool(((values(symbols) > room) & (around(region) > 0)).any())


def _may_be_open(region: Mask, symbols: Symbols, beyond: Set[str]) -> bool:
    """Whether the rules let `region` be an opening. One mark may be misread, so it does not rule out a large one."""
    border = symbols[(around(region) > 0) & ~region]
    marks, allowed = (~is_clue(border) & (border != DOUBT)).sum(), int(region.sum() >= LARGE)
    return bool(is_clue(border).any() and marks <= allowed) and not _needed(region, symbols, beyond)


def _union(masks: list[Mask], like: Mask) -> Mask:
    return np.asarray(np.any([*masks, np.zeros_like(like)], axis=0))


def _without_rivals(free: list[Mask], openness: Array, symbols: Symbols, beyond: Set[str]) -> list[Mask]:
    """Where a clue needs one of several regions, leave out the one that looks least open."""
    symbols, kept = symbols.copy(), []
    for region in sorted(free, key=lambda region: -float(np.median(openness[region]))):
        if not _needed(region, symbols, beyond):
            symbols[region] = "0"
            kept.append(region)
    return kept


def _open_examples(free: list[Mask], to_hidden: Array, strange: Mask) -> list[Mask]:
    """The large regions that are least like hidden tiles. Where the clues' tiles are tinted, only they show a 0."""
    large = [region for region in free if region.sum() >= LARGE and strange[region].mean() > 0.9]
    gaps = [np.median(to_hidden[region]) for region in large]
    return [region for region, gap in zip(large, gaps, strict=True) if gap > 0.6 * max(gaps)]


def _hidden_examples(covered: Mask, symbols: Symbols, looks: Looks) -> Mask:
    """The tiles that show what hidden looks like: those of `covered` that are unlike clues, or else the flags."""
    flags, clue = symbols == FLAG, is_clue(symbols)
    to_clue = looks.rim_gap(clue)
    mines = covered & (around(clue & (values(symbols) >= around(~clue))) > 0)
    surest = mines | flags if (mines | flags).any() else covered
    # If some blanks are just like the clues' tiles, then those that are far from them are hidden.
    beside, alike = (symbols == BLANK) & (around(clue) > 0), 2 * np.median(to_clue[clue]) + NOISE
    if not (mines | flags).any() and (beside & (to_clue < alike)).sum() >= LARGE:
        far = to_clue > max(2 * alike, 0.5 * np.quantile(to_clue[beside], 0.95), FAINT)
        surest = surest | (beside & far)
        covered = covered | ((symbols == BLANK) & far)
    if not surest.any():
        return surest
    # One misread clue can make an opening seem to hold a mine, so even the surest must look unlike the clues.
    unlike = to_clue > max(0.5 * np.quantile(to_clue[surest], 0.75), 0.3 * np.median(to_clue[covered | surest]))
    examples: Mask = covered & (unlike | (looks.rim_gap(surest & unlike) < to_clue))
    return examples if examples.sum() >= LARGE else examples | flags
