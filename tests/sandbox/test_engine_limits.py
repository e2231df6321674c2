"""Guests that misbehave end as they should, and the host carries on."""

import asyncio
import socket
import subprocess
import sys

import pytest

from stoic.kernel.errors import UsageError
from stoic.sandbox.contract import LARGEST_MESSAGE
from tests.support.guests import Echo, printed, run
from tests.support.needs import ROOT

STUBBORN = "while True:\n    try:\n        {}\n    except BaseException:\n        pass"
SPIN = STUBBORN.format("while True: pass")
SLEEP = STUBBORN.format("import time; time.sleep(float('inf'))")
CALL = STUBBORN.format("from stoic import guest; guest.infer('')")


async def never(name, arguments):
    await asyncio.Event().wait()


async def test_an_endless_loop_runs_out_of_fuel():
    ending, _ = await run(SPIN, fuel=10**8)
    assert (ending.status, ending.error) == ("out_of_fuel", "The guest used all of its 100000000 fuel.")


async def test_fuel_goes_down_unless_the_run_is_unmetered():
    code = "from stoic import guest\nprint(guest.fuel_remaining())\nprint(guest.fuel_remaining())"
    first, second = map(int, await printed(code, fuel=10**9))
    assert 10**9 > first > second > 0
    assert await printed(code, fuel=None) == ["None", "None"]


@pytest.mark.parametrize(
    "code", [SPIN, SLEEP, CALL, "import re; re.match('(a+)+$', 'a' * 99 + 'b')", "while True: print('x')"]
)
async def test_the_deadline_stops_whatever_the_guest_is_doing(code):
    ending, _ = await run(code, Echo(never), seconds=0.2, fuel=None)
    assert (ending.status, ending.error) == ("timeout", "The guest ran past its limit of 0.2 seconds.")


async def test_the_deadline_holds_when_a_call_swallows_its_cancellation():
    cancelled = []

    async def answer(name, arguments):
        try:
            await never(name, arguments)
        except asyncio.CancelledError:
            cancelled.append(name)
        return "null"

    ending, _ = await run(CALL, Echo(answer), seconds=1)
    assert (ending.status, cancelled) == ("timeout", ["infer"])


@pytest.mark.parametrize("code", [SPIN, SLEEP, CALL])
async def test_cancelling_stops_one_guest_and_spares_another(code):
    async def answer(name, arguments):
        return "true" if doomed.done() else "false"

    host, other = Echo(never), Echo(answer)
    doomed = asyncio.create_task(run(f"print('in')\n{code}", host, seconds=9999, fuel=None))
    waits = "from stoic import guest\nprint('in')\nwhile not guest.infer(''): sum(range(10**4))"
    spared = asyncio.create_task(printed(waits, other, fuel=None))
    await asyncio.gather(host.has_logged.wait(), other.has_logged.wait())
    doomed.cancel()
    assert await spared == ["in"]
    assert doomed.cancelled()


async def test_waiting_on_a_wasi_clock_ends_the_run():
    ending, _ = await run("import select; select.select([], [], [], 9999)")
    assert ending.status == "error"
    assert "Use time.sleep" in ending.error


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("bytearray(100 * 2**20)", "MemoryError"),
        ("x = []\nwhile True: x.append([len(x)])", "MemoryError"),
        ("def f(): f()\nf()", "RecursionError"),
        ("x = []\nfor _ in range(10**5): x = [x]\nrepr(x)", "recursion"),
        ("import wit_world.imports.host as host; host.log(5)", "The interpreter stopped"),
        ("import os; os.abort()", "The interpreter stopped"),
    ],
)
async def test_a_bomb_is_an_error_and_the_next_run_works(code, said):
    ending, _ = await run(code)
    assert ending.status == "error"
    assert said.lower() in ending.error.lower()
    assert await printed("print(1)") == ["1"]


async def test_python_works_in_the_least_memory_and_is_refused_less():
    assert await printed("import sqlite3; print(len(bytes(2**20)))", memory_mb=32) == ["1048576"]
    with pytest.raises(UsageError, match="32 or more"):
        await run("", memory_mb=31)


async def test_a_flood_of_lines_is_cut_off():
    logs = await printed("for n in range(12_000): print(n)")
    assert logs == [*map(str, range(10_000)), "[Output past 10,000 lines or 1 MiB is dropped.]"]


@pytest.mark.parametrize("write", ["print('é' * 10**6)", "print('é' * 10**5, end='')", "log('é' * 10**6)"])
async def test_a_flood_of_bytes_is_cut_off(write):
    *kept, notice = await printed(f"from stoic.guest import log\nfor _ in range(30): {write}")
    assert kept == ["é" * 2**19]
    assert "dropped" in notice


async def test_a_long_error_keeps_its_start_and_its_end():
    ending, _ = await run("raise ValueError('x' * 5_000_000 + 'end')")
    assert len(ending.error) <= 16_000
    assert ending.error.startswith("Traceback")
    assert ending.error.endswith("xend")


@pytest.mark.parametrize(
    ("arguments", "reply", "said"),
    [
        (f"'x' * {LARGEST_MESSAGE}", LARGEST_MESSAGE, str(LARGEST_MESSAGE)),
        (f"'x' * {LARGEST_MESSAGE + 1}", 0, "The call's arguments are over the limit"),
        (f"'é' * {LARGEST_MESSAGE // 2 + 1}", 0, "The call's arguments are over the limit"),
        ("''", LARGEST_MESSAGE + 1, "The reply is over the limit"),
    ],
)
async def test_a_message_over_the_limit_fails_its_call(arguments, reply, said):
    async def answer(name, arguments):
        return "x" * reply

    host = Echo(answer)
    code = f"""
        from stoic.guest import wire
        try:
            print(len(wire.bridge.call("any", {arguments})))
        except wire.CallFailed as error:
            print(error)
    """
    assert (await printed(code, host))[0].startswith(said)
    assert len(host.calls) == bool(reply)


async def test_a_guest_has_no_files_environment_network_processes_or_threads(tmp_path, monkeypatch):
    monkeypatch.setenv("PLANTED", "secret")
    (file := tmp_path / "secret").write_text("secret")
    with socket.create_server(("127.0.0.1", 0)) as server:
        logs = await printed(f"""
            import os, socket, subprocess, sys, threading
            print(dict(os.environ), sys.argv, repr(sys.stdin.read()))
            for attempt in (
                lambda: open({str(file)!r}).read(),
                lambda: open({str(file)!r}, "w"),
                lambda: os.listdir("/"),
                lambda: socket.socket().connect({server.getsockname()!r}),
                lambda: subprocess.run(["true"]),
                lambda: threading.Thread(target=print).start(),
            ):
                try:
                    attempt()
                except (OSError, RuntimeError):
                    print("refused")
        """)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert logs == ["{} ['<guest>'] ''", *["refused"] * 6]
    assert file.read_text() == "secret"


async def test_a_process_with_small_stacks_survives_recursion_and_exits_quietly_with_guests_running():
    await printed("")
    program = f"""
import asyncio, threading
from tests.support.guests import Echo, run

async def main():
    threading.stack_size(2**18)
    print((await run("x = []\\nfor _ in range(10**5): x = [x]\\nrepr(x)"))[0].status, threading.stack_size())
    for code in {[SPIN, SLEEP]!r}:
        host = Echo()
        asyncio.create_task(run("print()\\n" + code, host, seconds=9999, fuel=None))
        await host.has_logged.wait()

asyncio.run(main())"""
    done = subprocess.run([sys.executable, "-c", program], cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "error 262144\n", "")
