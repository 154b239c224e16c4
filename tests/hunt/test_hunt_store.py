"""The hunt's database, passwords and throttles, without a server."""

import asyncio
import sqlite3
from contextlib import closing
from fractions import Fraction
from pathlib import Path

import pytest
from argon2 import PasswordHasher

from exactmines.core.errors import UsageError
from exactmines.hunt.online import accounts
from exactmines.hunt.online.accounts import Accounts, Throttle
from exactmines.hunt.online.routes import network_of
from exactmines.hunt.online.store import FILE, HISTORY, Store

PASSWORD = "made-up password"
VERSION_1 = (Path(__file__).parents[1] / "support/files/hunt-version-1.sql").read_text(encoding="utf-8")
run = asyncio.run


@pytest.fixture
def store(tmp_path):
    with closing(Store(tmp_path / "data")) as store:
        yield store


@pytest.fixture
def cheap_hashes(monkeypatch):
    monkeypatch.setattr(accounts, "PasswordHasher", lambda: PasswordHasher(1, 8, 1))


def write(folder, script):
    with closing(sqlite3.connect(folder / FILE)) as db:
        db.executescript(script)


def failures(attempts):
    """What each attempt raised, when all are made at once."""

    async def together():
        return await asyncio.gather(*attempts, return_exceptions=True)

    return [str(result) for result in run(together()) if isinstance(result, UsageError)]


def test_a_version_1_database_opens(tmp_path):
    write(tmp_path, VERSION_1)
    with closing(Store(tmp_path)) as store:
        login, _ = run(Accounts(store).log_in("player one", PASSWORD, "here"))
        other, _ = run(store.credentials("player two"))
        assert [said["text"] for said in run(store.messages(login.account, other))] == ["good luck", "it's on"]
        assert [(row["name"], row["fraction"]) for row in run(store.scores())] == [("Player Two", "400/3")]


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        (VERSION_1 + "PRAGMA user_version = 2;", "newer than version 1"),
        (VERSION_1 + "PRAGMA user_version = 0;", "damaged"),
        (VERSION_1 + "DROP TABLE scores;", "damaged"),
        ("CREATE TABLE recipes (name);", "another program's"),
    ],
    ids=["newer", "no version", "incomplete", "foreign"],
)
def test_a_database_that_cannot_be_used_is_left_as_it_is(tmp_path, script, cause):
    write(tmp_path, script)
    before = (tmp_path / FILE).read_bytes()
    with pytest.raises(UsageError, match=cause):
        Store(tmp_path)
    assert (tmp_path / FILE).read_bytes() == before


def test_a_corrupt_file_and_a_folder_that_cannot_be_made_are_refused(tmp_path):
    write(tmp_path, VERSION_1)
    whole = (tmp_path / FILE).read_bytes()
    for damaged in (b"plain text" * 50, whole[:5000], whole[:-4096] + b"\xff" * 4096):
        (tmp_path / FILE).write_bytes(damaged)
        with pytest.raises(UsageError, match=r"not a database|malformed|damaged"):
            Store(tmp_path)
    with pytest.raises(UsageError, match="Not a directory"):
        Store(tmp_path / FILE / "data")


def test_the_files_are_private_and_hold_no_secret(store, tmp_path):
    _, token = run(Accounts(store).register("One", PASSWORD, "here"))
    files = list((tmp_path / "data").iterdir())
    assert not any(path.stat().st_mode & 0o077 for path in [tmp_path / "data", *files])
    stored = b"".join(path.read_bytes() for path in files)
    assert b"$argon2id$" in stored
    assert PASSWORD.encode() not in stored
    assert token.encode() not in stored


def test_only_the_best_score_is_kept_exactly(store):
    one, two = (run(store.add_account(name, name, "")) for name in ("one", "two"))
    for account, score in [(one, "100/3"), (two, "50"), (one, "400/7"), (one, "57"), (two, "6")]:
        run(store.add_score(account, Fraction(score)))
    assert [(row["name"], row["fraction"]) for row in run(store.scores())] == [("one", "400/7"), ("two", "50")]


def test_a_history_has_the_latest_messages_of_one_pair(store):
    one, two, three = (run(store.add_account(name, name, "")) for name in ("one", "two", "three"))
    failures([store.add_message(one, two, str(number)) for number in range(HISTORY + 1)])
    run(store.add_message(one, three, "elsewhere"))
    assert [said["text"] for said in run(store.messages(two, one))] == [str(n + 1) for n in range(HISTORY)]


@pytest.mark.usefixtures("cheap_hashes")
def test_parallel_guesses_from_many_addresses_are_throttled_by_name(store):
    desk = Accounts(store)
    run(desk.register("One", PASSWORD, "here"))
    for _ in range(10):  # logins that succeed are not held against the name
        run(desk.log_in("One", PASSWORD, "here"))
    for name in ("ONE", "nobody"):
        refused = failures([desk.log_in(name, "a wrong guess", str(address)) for address in range(20)])
        assert refused.count("wrong name or password") == 5
        assert sum("too many attempts" in message for message in refused) == 15


@pytest.mark.usefixtures("cheap_hashes")
def test_an_address_may_register_a_class_and_no_more(store):
    desk = Accounts(store)
    refused = failures([desk.register(f"pupil {number}", PASSWORD, "school") for number in range(70)])
    assert ["too many registrations" in message for message in refused] == [True] * 10
    refused = failures([desk.log_in(f"nobody {number}", PASSWORD, "school") for number in range(110)])
    assert sum("too many logins" in message for message in refused) == 10


def test_turns_come_back_with_time():
    now = 0
    throttle = Throttle("tries", burst=2, every=10, clock=lambda: now)
    for now, turns in [(0, 2), (10, 1), (1000, 2)]:  # noqa: B007 (the clock reads it)
        for _ in range(turns):
            throttle.take("key")
        with pytest.raises(UsageError, match="too many tries; try again in 10 s"):
            throttle.take("key")


def test_an_ipv6_network_counts_as_one_address():
    assert network_of("2001:db8::1") == network_of("2001:db8::2") != network_of("2001:db8:0:1::1")
    assert network_of("::ffff:192.0.2.1") == network_of("192.0.2.1") != network_of("192.0.2.2")
