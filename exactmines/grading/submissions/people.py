"""Telling which person on one list is which on another."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence, Set
from typing import Protocol

PLATFORMS = ("canvas", "moodle")


class Person(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def ids(self) -> Sequence[str]: ...


def platform_ids(platform: str, number: str) -> tuple[str, str]:
    """A platform's own number is also kept with a prefix, since it can equal another student's college id."""
    return f"{platform}:{number}", number


def ids_differ(one: Person, other: Person) -> bool:
    """Whether a platform knows both, under different numbers."""
    ours, theirs = _prefixed(one), _prefixed(other)
    return ours.isdisjoint(theirs) and any(a.split(":")[0] == b.split(":")[0] for a in ours for b in theirs)


def words(name: str) -> list[str]:
    """In lower case, without accents or punctuation."""
    bare = "".join(char for char in unicodedata.normalize("NFKD", name) if not unicodedata.combining(char))
    return re.findall(r"[^\W_]+", bare.casefold())


def letters(name: str) -> str:
    return "".join(words(name))


def same_letters(squeezed: str, name: str) -> bool:
    """Whether Canvas could have made `squeezed` of `name`, in any order. It once dropped all but ASCII."""
    forms = (name, name.encode("ascii", "ignore").decode())
    return any(sorted(letters(squeezed)) == sorted(letters(form)) for form in forms)


def names_agree(submitter: Person, member: Person) -> bool:
    """Whether the names may be one person's. A folder's name may also hold a login, a group or a number."""
    if member.name in member.ids or _spellings(submitter) & _spellings(member):
        return True
    numbered = " ".join([submitter.name, *submitter.ids[1:2]])
    ours, theirs = set(words(numbered)), set(words(member.name))
    return theirs <= ours or ours <= theirs or letters(numbered) == letters(member.name)


def pair(people: Sequence[Person], listed: Sequence[Person]) -> dict[int, int]:
    """Indexes into `people` to indexes into `listed`: by id, then by name, and only where just one person fits."""
    pairs: dict[int, int] = {}
    for keys in (_prefixed, _ids, _exact_name, _spellings):
        taken = set(pairs.values())
        for ours, theirs in _unique_pairs(people, listed, keys):
            clash = keys is _ids and ids_differ(people[ours], listed[theirs])
            if ours not in pairs and theirs not in taken and not clash:
                pairs[ours] = theirs
    return pairs


def _unique_pairs(
    people: Sequence[Person], listed: Sequence[Person], keys: Callable[[Person], Set[str]]
) -> Iterator[tuple[int, int]]:
    """The pairs who share a key that nobody else has, provided that neither of them is in a second such pair."""
    ours, theirs = _owners(people, keys), _owners(listed, keys)
    links = {(ours[key][0], theirs[key][0]) for key in ours if len(ours[key]) == len(theirs.get(key, ())) == 1}
    left, right = Counter(link[0] for link in links), Counter(link[1] for link in links)
    return (link for link in links if left[link[0]] == right[link[1]] == 1)


def _owners(people: Sequence[Person], keys: Callable[[Person], Set[str]]) -> dict[str, list[int]]:
    owners: dict[str, list[int]] = {}
    for at, person in enumerate(people):
        for key in keys(person) - {""}:
            owners.setdefault(key, []).append(at)
    return owners


def _prefixed(person: Person) -> set[str]:
    return {each for each in person.ids if ":" in each and each.split(":")[0] in PLATFORMS}


def _ids(person: Person) -> set[str]:
    """A folder or a line of a plain list may be an id too. Spreadsheets drop leading zeros."""
    ids = [_folded(each) for each in person.ids or [person.name]]
    return {each.lstrip("0") if each.isdigit() else each for each in ids}


def _exact_name(person: Person) -> set[str]:
    return {_folded(person.name)}


def _spellings(person: Person) -> set[str]:
    """`Doe, Zoë`, `zoe_doe` and Canvas's `doezoe` share one. So do an address and its user name."""
    parts = words(person.name)
    users = {re.sub(r"[\W_]", "", _folded(each).split("@")[0]) for each in (person.name, *person.ids) if "@" in each}
    # Numbers have an order: group 1-2 is neither group 2-1 nor group 12.
    if sum(any(map(str.isdigit, word)) for word in parts) > 1:
        return {" ".join(parts), *users}
    return {"".join(parts[at:] + parts[:at]) for at in range(len(parts))} | users


def _folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())
