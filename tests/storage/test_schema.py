import pytest

from stoic.storage import StoreError, database
from tests.storage.helpers import save, sql


async def refused_untouched(store, message):
    def files():
        return {file: file.read_bytes() for file in store.path.parent.iterdir()}

    before = files()
    for attempt in (store.sessions(), store.acquire("s"), store.post("s", b"1")):
        with pytest.raises(StoreError, match=message) as caught:
            await attempt
        assert str(store.path) in str(caught.value)
    await store.aclose()
    assert files() == before


def add_migrations(monkeypatch, *scripts):
    monkeypatch.setattr(database, "MIGRATIONS", [*database.MIGRATIONS, *scripts])


@pytest.fixture
async def old(store):
    await save(store, "s", b"1")
    await store.aclose()
    return store


async def test_a_new_file_is_marked_with_its_format(old, path):
    marks = sql(path, "SELECT * FROM pragma_application_id, pragma_user_version")
    assert marks == [(0x53746F69, len(database.MIGRATIONS))]


async def test_an_empty_file_becomes_a_store(store, path):
    path.touch()
    await save(store, "s", b"1")
    assert await store.read("s") == [b"1"]


async def test_a_newer_file_is_refused_untouched(old, path):
    sql(path, "PRAGMA user_version = 999")
    await refused_untouched(old, "format 999, from a newer Stoic.*Upgrade")


@pytest.mark.parametrize(
    "mark", ["CREATE TABLE sessions (id)", "PRAGMA application_id = 7", "PRAGMA user_version = 1"]
)
async def test_the_database_of_another_program_is_refused_untouched(store, path, mark):
    sql(path, mark)
    await refused_untouched(store, "another program's database")


@pytest.mark.parametrize("text", ["x", "Dear diary,\n" * 500], ids=["one byte", "long"])
async def test_a_file_that_is_no_database_is_refused_untouched(store, path, text):
    path.write_text(text)
    await refused_untouched(store, "not a database. Check the path")


async def test_a_damaged_file_points_to_a_backup(old, path):
    path.write_bytes(path.read_bytes()[:5000])
    await refused_untouched(old, "Restore it from a backup")


async def test_migrations_run_in_order_and_once(old, path, monkeypatch):
    for scripts in (
        ["CREATE TABLE steps (name);\nINSERT INTO steps VALUES ('z')", "INSERT INTO steps VALUES ('a')"],
        ["INSERT INTO steps VALUES ('m')"],
        [],
    ):
        add_migrations(monkeypatch, *scripts)
        assert await old.read("s") == [b"1"]
        await old.aclose()
    assert sql(path, "SELECT name FROM steps ORDER BY rowid") == [("z",), ("a",), ("m",)]
    assert sql(path, "PRAGMA user_version") == [(len(database.MIGRATIONS),)]


async def test_a_failed_migration_undoes_those_before_it(old, monkeypatch):
    add_migrations(monkeypatch, "DELETE FROM events", "INSERT INTO absent VALUES (1)")
    await refused_untouched(old, "no such table: absent")
