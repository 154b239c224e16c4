"""ms-toollib's `.board`: `key: value` lines, then what the player sees in [view] and the mines in [real]."""

from ..errors import BoardError
from .facts import Facts, count_kind
from .grid import check_rectangle
from .lines import Line, cut, numbered
from .reading import Draft, ReadOptions, layout_error, quoted, too_many_cells
from .symbols import Alphabet, interpret
from .text import how_read

# A lost game shows the mine that was hit (X), the others (@), and flags that were wrong (#).
_LOST_GAME = {"X": "F", "x": "F", "@": "F", "#": "S", "❌": "S"}


def sections(text: str, facts: Facts) -> dict[str, list[Line]]:
    """The rows of each section. What the lines above them state goes to `facts`."""
    found: dict[str, list[Line]] = {}
    rows, cells = None, 0
    for number, raw in numbered(text, facts.max_cells):
        line = raw.strip()
        if line.startswith("[") and line.endswith("]"):
            if line.lower() in found:
                raise BoardError(f"a second section {quoted(line)}", line=number)
            rows, cells = found.setdefault(line.lower(), []), 0
        elif not line or line.startswith("# ") or (rows is None and line.startswith("#")):
            continue
        elif ":" in line:
            key = line.partition(":")[0].strip()
            if not facts.take(number, raw) and (count_kind(key) or key in ("rows", "columns")):
                raise BoardError(f"cannot read a number in {quoted(line)}", line=number)
        elif rows is None:
            raise BoardError("expected `key: value`, [view] or [real]", line=number)
        else:
            rows.append(cut(number, raw, facts.max_cells))
            cells += len(rows[-1].cells)
            if cells > facts.max_cells:
                raise too_many_cells(facts.max_cells)
    return found


def read_view(text: str, options: ReadOptions, max_cells: int) -> Draft:
    facts = Facts(max_cells)
    found = sections(text, facts)
    if not (lines := found.get("[view]")):
        raise (layout_error() if found.get("[real]") else BoardError("no board: the file has no rows under [view]"))
    alphabet = Alphabet(options.symbols, dialect=_LOST_GAME)
    check_rectangle(lines, alphabet)
    rows, legend, caution = interpret(lines, alphabet)
    facts.check_size(len(rows), len(rows[0]))
    return Draft(rows, facts.counts, [how_read("ms-toollib's .board", legend)], caution)
