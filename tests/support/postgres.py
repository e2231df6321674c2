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
from pathlib import Path

import psycopg
import pytest

from tests.support.needs import program

PASSWORD = "sesame-7f3a"


class Postgres:
    """It is running once it has been made. Its methods block, so call them with `asyncio.to_thread`."""

    def __init__(self, *, durable=False):
        """Without `durable` it never waits for the disk, which only a crash of the machine would show."""
        self._programs = Path(program("initdb")).resolve().parent
        self._folder = Path(tempfile.mkdtemp(prefix="stoic-postgres-"))
        self._numbers = itertools.count(1)
        (self._folder / "password").write_text(PASSWORD)
        # PostgreSQL refuses to run as root.
        self._user = "nobody" if os.geteuid() == 0 else None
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
        self.start()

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
