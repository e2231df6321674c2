"""Upgrades stores in forked children, and kills each just before one of its SQL statements.

It reads lines of "NUMBER LOCATION", and answers each with the statement, or with "done" if there were fewer.
"""

import asyncio
import os
import signal
import sqlite3
import sys

import psycopg

from stoic import open_store
from stoic.service.store_copy import FEATURES
from stoic.storage.store import tables_of

left = 0


def before(statement):
    global left
    statement = " ".join(str(statement).split())
    # A kill before a read leaves what a kill before the next statement does. SQLite's own begin with dashes.
    if not statement.startswith(("SELECT", "SET", "--")) and (left := left - 1) == 0:
        print(statement, flush=True)
        os.kill(os.getpid(), signal.SIGKILL)


def connect(*arguments, real=sqlite3.connect, **options):
    db = real(*arguments, **options)
    if arguments[0] != ":memory:":
        db.set_trace_callback(before)
    return db


def execute(cursor, query, *arguments, real=psycopg.Cursor.execute, **options):
    before(query)
    return real(cursor, query, *arguments, **options)


async def upgrade(location):
    async with open_store(location) as store:
        for feature in FEATURES.values():
            if len(feature.migrations) > 1:
                await tables_of(store, feature).prepare()


sqlite3.connect, psycopg.Cursor.execute = connect, execute
for line in sys.stdin:
    number, location = line.strip().split(" ", 1)
    if not (child := os.fork()):
        left = int(number)
        asyncio.run(upgrade(location))
        os._exit(0)
    if (code := os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])) != -signal.SIGKILL:
        print("done" if code == 0 else "failed", flush=True)
