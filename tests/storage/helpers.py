import asyncio
import sqlite3
import sys
from contextlib import asynccontextmanager, closing
from textwrap import dedent

from stoic.storage import SessionInfo


async def save(store, session, *events, **fields):
    epoch = await store.acquire(session)
    await store.append(session, epoch, events or [b"{}"], SessionInfo(id=session, **fields))
    await store.release(session, epoch)


def sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        return db.execute(statement).fetchall()


@asynccontextmanager
async def python(code, *arguments):
    """Another process, which may `await` at the top of its code and is gone after the block."""
    runner = (
        "import ast, asyncio, sys\n"
        f"code = compile({dedent(code)!r}, 'child', 'exec', ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)\n"
        "asyncio.run(eval(code))"
    )
    pipe = asyncio.subprocess.PIPE
    child = await asyncio.create_subprocess_exec(
        sys.executable, "-u", "-c", runner, *map(str, arguments), stdin=pipe, stdout=pipe, stderr=pipe
    )
    try:
        yield child
    finally:
        if child.returncode is None:
            child.kill()
        await child.communicate()


async def said(child):
    line = await child.stdout.readline()
    assert line, (await child.stderr.read()).decode()
    return line.decode().strip()
