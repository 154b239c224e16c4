"""Whatever the notation, a text is read as what was written or is refused. It is never read as something else."""

import unicodedata
from contextlib import suppress

import pytest
from support.notations import damaged_position, doubtful_position, written_layout, written_positions

import exactmines as em
from exactmines.core.errors import choices_of
from exactmines.formats import ReadOptions, parse_layouts, read_boards
from exactmines.formats.symbols import Alphabet

LEAST_SHARE_OF_POSITIONS, LEAST_SHARE_OF_LAYOUTS = 0.96, 0.98
LEAST_SHARE_OF_UNDAMAGED = 0.98


def boards_in(text):
    return [(reading.board.rows, reading.board.total_mines) for reading in read_boards(text)]


def fields_in(text):
    return [(layout.height, layout.width, layout.mines) for layout in parse_layouts(text)]


def outcome(read, text):
    try:
        return read(text)
    except em.BoardError as refusal:
        return refusal


@pytest.fixture(scope="module")
def positions():
    return [(text, boards, outcome(boards_in, text)) for text, boards in map(written_positions, range(800))]


@pytest.fixture(scope="module")
def layouts():
    return [(text, [field], outcome(fields_in, text)) for text, field in map(written_layout, range(300))]


@pytest.mark.parametrize("kind", ["positions", "layouts"])
def test_nothing_is_misread(kind, request):
    cases = request.getfixturevalue(kind)
    misread = [text for text, written, found in cases if found != written and not isinstance(found, em.BoardError)]
    assert not misread, f"{len(misread)} misread, the shortest being:\n{min(misread, key=len)}"


@pytest.mark.parametrize(
    ("kind", "floor"), [("positions", LEAST_SHARE_OF_POSITIONS), ("layouts", LEAST_SHARE_OF_LAYOUTS)]
)
def test_most_is_read(kind, floor, request):
    cases = request.getfixturevalue(kind)
    assert sum(found == written for _, written, found in cases) / len(cases) >= floor


def test_refusals_offer_real_options_and_show_no_internal_character(positions, layouts):
    for text, _, found in positions + layouts:
        if isinstance(found, em.BoardError):
            choices = choices_of(found)
            assert all(choice.option in ReadOptions._fields for choice in choices), text
            shown = str(found) + "".join(f"{choice.label}{choice.value}" for choice in choices)
            assert not any(unicodedata.category(character) == "Co" for character in shown), text
            assert not any(escape in shown for escape in ("\\ue", "\\U000f", "\\U0010")), text


def rows_in(text, **options):
    return [reading.board.rows for reading in read_boards(text, ReadOptions(**options))]


def test_a_damaged_row_is_read_or_refused_but_never_dropped():
    cases = list(map(damaged_position, range(2000)))
    for _, damaged, rows in cases:
        found = outcome(rows_in, damaged)
        assert found == [rows] or isinstance(found, em.BoardError), damaged
    assert sum(outcome(rows_in, whole) == [rows] for whole, _, rows in cases) >= LEAST_SHARE_OF_UNDAMAGED * len(cases)


def endings(text, **options):
    """Follow every choice of every refusal. Yields the options and the readings where each path ends."""
    try:
        yield options, read_boards(text, ReadOptions(**options))
    except em.BoardError as refusal:
        for choice in choices_of(refusal):
            if options.get(choice.option) != choice.value:
                yield from endings(text, **options | {choice.option: choice.value})


def test_some_choice_of_each_refusal_gives_the_board(positions):
    advised = [(text, boards) for text, boards, found in positions if choices_of(found)]
    for text, boards in advised:
        reached = [[reading.board.rows for reading in readings] for _, readings in endings(text)]
        assert [rows for rows, _ in boards] in reached, text
    assert advised


def test_some_choice_settles_doubtful_symbols_and_none_hides_a_doubt():
    for text, rows in map(doubtful_position, range(600)):
        cells = text.replace(" ", "").replace(",", "").replace("\n", "")
        was_reached = False
        for options, [reading] in endings(text):
            width, found = reading.board.width, list("".join(reading.board.rows))
            for row, col in reading.known_mines:
                found[row * width + col] = "M"
            misread = {cell for cell, a, b in zip(cells, found, "".join(rows), strict=True) if a != b}
            assert misread <= Alphabet(options.get("symbols")).given.keys(), (text, options)
            was_reached |= not misread
        assert was_reached, text


def test_no_mine_of_a_layout_is_called_safe(layouts):
    for text, [field], _ in layouts:
        with suppress(em.BoardError, em.Contradiction):
            for reading in read_boards(text):
                assert field.mines.isdisjoint(em.solve(reading.board).safe), text
