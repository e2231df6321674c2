import os
import sys
from pathlib import Path

import pytest

from stoic.tools import Isolation, ToolError, Workspace


def with_python(root, *, network=(), **options):
    return Workspace(root, isolate=Isolation(read=[sys.prefix], **options), network=network)


async def failure(space, line):
    with pytest.raises(ToolError) as raised:
        await space.shell(line)
    return str(raised.value)


async def succeeding(space, *lines):
    """Run the lines in one command, and give those that succeed."""
    tries = (f"({line}) >/dev/null 2>&1 && echo {number}" for number, line in enumerate(lines))
    return [lines[int(each)] for each in (await space.shell("; ".join([*tries, ":"]))).split()]


def processes_with(mark):
    """Give the live processes whose command line holds the mark."""
    found = []
    for pid in filter(str.isdigit, os.listdir("/proc")):
        try:
            found += [pid] * (mark.encode() in Path(f"/proc/{pid}/cmdline").read_bytes())
        except OSError:
            continue
    return found
