import asyncio
import os
import subprocess
import sys

import pytest

from stoic.tools import Isolation, Workspace
from tests.support.command_line import wait_until
from tests.tools.isolation.helpers import failure, processes_with, with_python


@pytest.fixture
def mark():
    """A number of seconds to sleep, by which to know this test's processes."""
    return f"60.{int.from_bytes(os.urandom(4))}"


async def test_one_process_cannot_take_more_than_the_memory(root):
    space = with_python(root, memory_mb=64)
    assert await space.shell("python -S -c 'print(len(bytearray(20 << 20)))'") == f"{20 << 20}\n"
    assert "MemoryError" in await failure(space, "ulimit -d unlimited; python -S -c 'bytearray(100 << 20)'")


@pytest.mark.parametrize(
    "line",
    [
        "for n in 1 2 3; do python -S -c 'import time; a = b\"a\" * (30 << 20); time.sleep(60)' & done; wait",
        "head -c 40M /dev/zero > /tmp/a; head -c 40M /dev/zero > /dev/shm/a; sleep 60",
    ],
    ids=["processes", "temporary files"],
)
async def test_memory_is_bounded_in_all(root, line):
    assert "it used over 64 MB of memory" in await failure(with_python(root, memory_mb=64), line)


async def test_memory_that_forks_share_counts_once(root):
    code = "import os, time; a = b'a' * (30 << 20); os.fork(); os.fork(); time.sleep(0.2); os.write(1, b'.')"
    assert await with_python(root, memory_mb=64).shell(f'python -S -c "{code}" | cat') == "...."


async def test_processes_are_bounded(root, mark):
    space = Workspace(root, isolate=Isolation(processes=10))
    assert await space.shell("for n in $(seq 8); do sleep 0.15 & done; wait; echo fine") == "fine\n"
    said = await failure(space, f"for n in $(seq 20); do sleep {mark} & done; wait")
    assert ("it had over 10 processes" if os.getuid() == 0 else "fork") in said
    assert not processes_with(mark)


async def test_output_and_time_are_bounded(root, mark):
    said = await Workspace(root, isolate=True).shell("head -c 1000000 /dev/zero | tr '\\0' a")
    assert len(said) < 31_000 and "left out" in said
    said = await failure(Workspace(root, isolate=True, shell_timeout=0.2), f"setsid sleep {mark} & wait")
    assert "killed after 0.2 seconds" in said and not processes_with(mark)


async def test_nothing_is_left_when_a_command_ends_or_is_cancelled(root, mark):
    space = Workspace(root, isolate=True, network=["localhost:1"])
    await space.shell(":")
    before = len(os.listdir("/proc/self/fd"))
    await space.shell(f"setsid sleep {mark} >/dev/null 2>&1 &")
    assert not processes_with(mark)
    for seconds in (0, 0.001, 0.003, 0.006, 0.01, 0.05):
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(space.shell(f"sleep {mark}"), seconds)
    await asyncio.to_thread(wait_until, lambda: not processes_with(mark))
    await asyncio.to_thread(wait_until, lambda: len(os.listdir("/proc/self/fd")) <= before)


PROGRAM = """
import asyncio, sys
from stoic.tools import Workspace
space = Workspace(sys.argv[1], isolate=True, network=["localhost:1"])
asyncio.run(space.shell(f"trap '' TERM HUP; setsid sleep {sys.argv[2]} & touch ready; wait"))
"""


def test_nothing_outlives_kill_9(root, mark, tmp_path):
    (temporary := tmp_path / "temporary").mkdir()
    env = os.environ | {"TMPDIR": str(temporary)}
    with subprocess.Popen([sys.executable, "-c", PROGRAM, root, mark], env=env) as stoic:
        try:
            wait_until((root / "ready").exists)
            helpers = [each for each in processes_with("listener.py") if parent_of(each) == stoic.pid]
            assert len(processes_with(mark)) >= 4 and len(helpers) == 1
        finally:
            stoic.kill()
    wait_until(lambda: not processes_with(mark) and helpers[0] not in processes_with("listener.py"))
    assert not os.listdir(temporary) and sorted(os.listdir(root)) == ["notes.txt", "ready"]


def parent_of(pid):
    try:
        with open(f"/proc/{pid}/stat") as file:
            return int(file.read().rpartition(")")[2].split()[1])
    except OSError:
        return None
