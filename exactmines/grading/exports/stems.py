"""Students' keys as the names of files."""

import hashlib
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

_LONGEST = 100  # bytes, which leaves room in every file system's limit
_DEVICE = re.compile(r"(con|prn|aux|nul|(com|lpt)[\d¹²³]) *(\..*)?", re.IGNORECASE)


def page_names(keys: Iterable[str]) -> dict[str, str]:
    """A file stem for each key: the key itself if it is plain, else its plain part, `~` and a digest.

    No plain key holds a `~`, so the two kinds cannot meet. A stem depends on the other keys only if one of
    them differs from it just in case or in the encoding of its accents.
    """
    plain = {key: _plain(key) for key in keys}
    counts = Counter(_folded(key) for key, stem in plain.items() if stem == key)
    return {
        key: key if key and stem == key and counts[_folded(key)] == 1 else f"{stem or 'student'}~{_digest(key)}"
        for key, stem in plain.items()
    }


def _plain(key: str) -> str:
    text = "".join(char if unicodedata.category(char)[0] in "LMN" or char in " .,'()@+-" else "_" for char in key)
    text = re.sub(r"\.{2,}", "_", text.encode()[:_LONGEST].decode(errors="ignore")).lstrip(" .@+-").rstrip(" .")
    return f"_{text}" if _DEVICE.fullmatch(text) else text


def _folded(key: str) -> str:
    return unicodedata.normalize("NFKD", key.upper().casefold())  # Windows compares in upper case


def _digest(key: str) -> str:
    return hashlib.sha256(key.encode(errors="surrogatepass")).hexdigest()[:16]
