"""What an instructor teaches the reader about a class's output."""

from typing import NamedTuple

from .templates import matcher
from .tokens import NUMERAL
from .transcript import CellEntry, Entry, Transcript, VariableEntry, has_two_numbers, is_comment

AXES_CHOICES = ("x=col", "x=row")

Patterns = tuple[tuple[str, str], ...]


class Dialect(NamedTuple):
    """Additions to the grammar. docs/teach/claims.md describes each field as a key of the rubric."""

    safe_words: tuple[str, ...] = ()
    mine_words: tuple[str, ...] = ()
    noise: tuple[str, ...] = ()  # templates of lines to pass over
    patterns: Patterns = ()  # a template, and what a line of that form means
    axes: str = AXES_CHOICES[0]
    strict: bool = False  # only the patterns are read


PLAIN = Dialect()


def apply(dialect: Dialect, transcript: Transcript, usual: Patterns) -> None:
    """Put an entry in the place of each line that fits a pattern, and blank the noise.

    A strict dialect blanks all else as not understood. If it has no patterns, it takes the `usual` ones.
    """
    patterns = dialect.patterns or (usual if dialect.strict else ())
    if not (patterns or dialect.noise):
        return
    known = [(matcher(template), meaning) for template, meaning in (*patterns, *((t, "") for t in dialect.noise))]
    for at, (number, text) in enumerate(transcript.deadline.paced(transcript.lines)):
        if not (line := " ".join(text.split())):
            continue
        match, meaning = next(((m, meaning) for fits, meaning in known if (m := fits.fullmatch(line))), (None, ""))
        if match and meaning:
            transcript.lines[at] = transcript.line_for(number, _entry(meaning, match.groupdict()))
        elif match:
            transcript.skip(at)
        elif dialect.strict:
            if not is_comment(text):
                transcript.doubt(number, text, names_cell=has_two_numbers(text))
            transcript.pass_over(number, text)
            transcript.lines[at] = number, ""
    transcript.text = "\n".join(text for _, text in transcript.lines)


def _entry(meaning: str, fields: dict[str, str]) -> Entry | str:
    """What a pattern's `fields` hold. Only a hint has none."""
    if not fields:
        return meaning
    numbers = [int(number) for field in fields.values() for number in NUMERAL.findall(field)]
    if "var" in fields:
        text = f"{fields['var']} = {meaning}"
        return VariableEntry(text, "", numbers[0], meaning == "true") if numbers[0] >= 0 else text
    pairs = list(zip(numbers[::2], numbers[1::2]))
    if "cells" in fields:
        return CellEntry(f"{meaning}: {fields['cells']}", f"{meaning}:", pairs)
    text = " ".join([meaning, *(f"{axis} {number}" for axis, number in fields.items())])
    return CellEntry(text, meaning, pairs, axis=next(iter(fields)))
