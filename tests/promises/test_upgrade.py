"""An upgrade survives a kill at any statement, and never shares a store with the older Stoic."""

import json
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from itertools import count

import psycopg
import pytest

from stoic import open_store
from stoic.memory import Journal
from stoic.storage import StoreError
from tests.promises.specimen import FOLDER, RULES, contents, note
from tests.storage.helpers import sql as sqlite
from tests.support.agents import add, results, scripted
from tests.support.needs import ROOT
from tests.support.postgres import needs_pgvector, postgres, sql  # noqa: F401

RELEASED = FOLDER / "format-1"
LEASE = "INSERT INTO {}leases (session, holder, expires) VALUES ('crashed', '1-old', {})"
"""This is how the release takes a session."""


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.cluster)])
def released(request, tmp_path):
    """Each call gives a new copy of what the release stored."""
    numbers = count()
    if request.param == "sqlite":
        return lambda: str(shutil.copy(RELEASED / "agent.db", tmp_path / f"{next(numbers)}.db"))
    needs_pgvector()
    server = request.getfixturevalue("postgres")
    dump = (RELEASED / "postgresql.sql").read_text().replace("SET transaction_timeout = 0;\n", "", 1)
    sql(template := server.fresh(), dump)

    def copy():
        sql(server.url(), "DROP DATABASE IF EXISTS copy WITH (FORCE)")
        sql(server.url(), f"CREATE DATABASE copy TEMPLATE {template.rpartition('/')[2]}")
        return server.url("copy")

    return copy


def take_as_the_release(location):
    if location.endswith(".db"):
        return sqlite(location, LEASE.format("", time.time() + 600))
    return sql(location, LEASE.format("stoic.", "now() + INTERVAL '600 s'"))


def version(location):
    is_file = location.endswith(".db")
    return (sqlite(location, "PRAGMA user_version") if is_file else sql(location, "TABLE stoic.format"))[0][0]


async def finish_and_describe(location):
    async with open_store(location) as store:
        assert await contents(store) == json.loads((RELEASED / "contents.json").read_text())
        found = await Journal(store, "host", embedder=None).search("black")
        usage = await store.usage("agent")
        agent = scripted("Done.", tools=[add, note], governance=RULES, store=store, on_suspend=lambda _: True)
        ended = await agent.wake("suspended")
        return [each.text for each in found], usage, ended.status, results(ended)


async def test_an_upgrade_that_is_killed_at_any_statement_loses_nothing(released):
    expected, statements, versions = await finish_and_describe(released()), [], set()
    assert expected[2] == "completed"
    command, pipe = [sys.executable, "-m", "tests.promises.upgrader"], subprocess.PIPE
    with subprocess.Popen(command, cwd=ROOT, stdin=pipe, stdout=pipe, text=True) as upgrader:
        for number in count(1):
            print(number, location := released(), file=upgrader.stdin, flush=True)
            if (statement := upgrader.stdout.readline().strip()) in ("done", "failed", ""):
                break
            statements.append(statement)
            versions.add(version(location))
            assert await finish_and_describe(location) == expected, statement
    print(f"It was killed before each of {len(statements)} statements.")
    assert (statement, versions) == ("done", {1, 2})
    assert any("spending" in each for each in statements) and any("memories" in each for each in statements)


async def test_a_store_is_not_upgraded_under_a_run_of_the_release(released):
    take_as_the_release(location := released())
    is_file = location.endswith(".db")
    with closing(sqlite3.connect(f"{location}-writer-1-old" if is_file else ":memory:")) as alive:
        alive.execute("BEGIN EXCLUSIVE")
        with pytest.raises(StoreError, match="an older Stoic is running its session 'crashed'"):
            await open_store(location).sessions()
    assert version(location) == 1
    if not is_file:
        sql(location, "UPDATE stoic.leases SET expires = now() - INTERVAL '61 s'")
    async with open_store(location) as store:
        assert (await store.info("crashed")).status == "unfinished"


async def test_the_release_can_start_no_run_in_a_store_that_it_had_open_during_the_upgrade(released):
    async with open_store(location := released()) as store:
        await store.sessions()
    with pytest.raises((sqlite3.Error, psycopg.Error), match="newer format, so upgrade Stoic"):
        take_as_the_release(location)
