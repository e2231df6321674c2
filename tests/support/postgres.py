"""A real PostgreSQL server on a free loopback port, with a password.

with Postgres() as server:
    store = open_store(server.fresh())
"""

import itertools
import os
import shutil
import socket
import subprocess
import tempfile
from functools import cache
from pathlib import Path
from typing import NamedTuple

import psycopg
import pytest

from stoic.memory.postgres_index import OLDEST_PGVECTOR
from stoic.storage.postgres.pool import OLDEST_SERVER
from tests.support.needs import Unfit, all_on_path, check_version, is_older, missing

PASSWORD = "sesame-7f3a"
_PGVECTOR_VERSION = "SELECT extversion FROM pg_extension WHERE extname = 'vector'"


class Installation(NamedTuple):
    folder: Path
    has_pgvector: bool


def installation():
    """Give the first PostgreSQL on PATH that starts and has pgvector, or else the first that starts."""
    found, faults = _survey(tuple(all_on_path("initdb")))
    return found or missing("; ".join([f"needs PostgreSQL {OLDEST_SERVER} or newer on PATH", *faults]))


def needs_pgvector():
    if not (found := installation()).has_pgvector:
        missing(f"needs pgvector {OLDEST_PGVECTOR} or newer, which the PostgreSQL in {found.folder} lacks")


@cache
def _survey(candidates):
    found, faults = None, []
    for folder in dict.fromkeys(initdb.resolve().parent for initdb in candidates):
        try:
            check_version(folder / "postgres", str(OLDEST_SERVER))
            with Postgres(programs=folder) as server:
                sql(server.url(), "SELECT")
                found = found or Installation(folder, False)
                sql(server.url(), "CREATE EXTENSION vector")
                ((version,),) = sql(server.url(), _PGVECTOR_VERSION)
                if not is_older(version, OLDEST_PGVECTOR):
                    return Installation(folder, True), []
        except (Unfit, AssertionError, OSError, LookupError, psycopg.Error) as error:
            faults.append(f"the one in {folder} will not serve: {' '.join(str(error).split())[:300]}")
    return found, faults


class Postgres:
    """It is running once it has been made. Its methods block, so call them with `asyncio.to_thread`."""

    def __init__(self, *, durable=False, programs=None):
        """Without `durable` it never waits for the disk, which only a crash of the machine would show."""
        self._programs = programs or installation().folder
        self._folder = Path(tempfile.mkdtemp(prefix="stoic-postgres-"))
        self._numbers = itertools.count(1)
        # PostgreSQL refuses to run as root.
        self._user = "nobody" if os.geteuid() == 0 else None
        try:
            self._create(durable)
            self.start()
        except BaseException:
            self.stop()
            raise

    def _create(self, durable):
        (self._folder / "password").write_text(PASSWORD)
        for path in (self._folder, self._folder / "password") if self._user else ():
            shutil.chown(path, self._user)
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]
        options = "--username=stoic --pwfile=password --auth=scram-sha-256 --encoding=UTF8 --locale=C"
        self._run("initdb", *options.split(), "--no-sync")
        with (self._folder / "data" / "postgresql.conf").open("a") as settings:
            settings.write(
                f"port = {self.port}\nlisten_addresses = '127.0.0.1'\nunix_socket_directories = ''\n"
                f"max_connections = 200\nfsync = {'on' if durable else 'off'}\n"
            )

    def url(self, database="postgres"):
        return f"postgresql://stoic:{PASSWORD}@127.0.0.1:{self.port}/{database}"

    def fresh(self):
        """The URL of a new, empty database."""
        name = f"test_{next(self._numbers)}"
        sql(self.url(), f"CREATE DATABASE {name}")
        return self.url(name)

    def start(self):
        self._run("pg_ctl", "start", "--wait", "--log=log")

    def halt(self, *, crash=False):
        """Stop, and keep the data for `start`."""
        self._run("pg_ctl", "stop", "--wait", f"--mode={'immediate' if crash else 'fast'}")

    def restart(self, *, crash=False):
        self.halt(crash=crash)
        self.start()

    def stop(self):
        """Stop for good, and remove the data."""
        if (self._folder / "data" / "postmaster.pid").exists():
            self.halt(crash=True)
        shutil.rmtree(self._folder, ignore_errors=True)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def _run(self, name, *arguments):
        command = [self._programs / name, "--pgdata", self._folder / "data", *arguments]
        done = subprocess.run(command, cwd=self._folder, user=self._user, capture_output=True, text=True)
        log = self._folder / "log"
        assert done.returncode == 0, done.stderr + (log.read_text()[-2000:] if log.exists() else "")


def sql(url, statement):
    """Run a statement from outside Stoic, and give its rows."""
    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(statement)
        return cursor.fetchall() if cursor.description else None


@pytest.fixture(scope="module")
def postgres():
    """Import it into a test file, with `url`."""
    with Postgres() as server:
        yield server


@pytest.fixture
def url(postgres):
    return postgres.fresh()
