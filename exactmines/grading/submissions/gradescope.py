"""Who made each submission in a Gradescope export."""

from ...core.errors import BoardError
from ...formats.limits import SizeLimit
from .roster import Member
from .tree import File

METADATA = "submission_metadata.yml"
_METADATA_BYTES = SizeLimit("the file", 256 << 20, "bytes")


def submitters(file: File) -> dict[str, list[Member]]:
    """By the name of their folder."""
    import yaml

    # The base loader makes only strings, lists and dicts: Ruby's tags mean nothing, and an id keeps its zeros.
    loader = yaml.CBaseLoader if yaml.__with_libyaml__ else yaml.BaseLoader
    try:
        document = yaml.load(file.read(_METADATA_BYTES), loader)
    except (yaml.YAMLError, RecursionError):
        raise BoardError("it is not valid YAML") from None
    if not isinstance(document, dict):
        raise BoardError("it lists no submissions")
    return {folder: _members(_get(entry, "submitters")) for folder, entry in document.items()}


def _members(entries: object) -> list[Member]:
    members = []
    for entry in entries if isinstance(entries, list) else ():
        name, *ids = (_text(_get(entry, key)) for key in ("name", "sid", "email"))
        if label := name or ids[0] or ids[1]:
            members.append(Member(label, tuple(filter(None, ids))))
    return members


def _get(entry: object, key: str) -> object:
    """Ruby writes its symbols with a colon in front."""
    return entry.get(f":{key}", entry.get(key)) if isinstance(entry, dict) else None


def _text(value: object) -> str:
    return value.strip() if isinstance(value, str) and value not in ("~", "null") else ""
