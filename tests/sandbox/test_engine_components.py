"""Guests in other languages, and the cache of compiled code."""

import asyncio
import json
import shutil
import subprocess
import sys

import pytest
from wasmtime import wat2wasm

from stoic.kernel.errors import StoicError, UsageError
from stoic.sandbox import Sandbox
from stoic.sandbox.engine import cache, loader
from tests.support.guests import build_rust_example, printed, run
from tests.support.needs import ROOT


@pytest.fixture(autouse=True)
def cached(tmp_path, monkeypatch):
    monkeypatch.setenv("STOIC_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache/sandbox"


def component(body="", imports="", core="", given="", pages=1):
    """`run` gives address 0, where memory that was never written reads as `ok`."""
    return wat2wasm(f"""(component {imports}
        (core module $m {core} (memory (export "memory") {pages})
            (func (export "run") (result i32) {body} i32.const 0))
        (core instance $i (instantiate $m {given}))
        (func (export "run") (result (result (error string)))
            (canon lift (core func $i "run") (memory (core memory $i "memory")))))""")


@pytest.fixture
def saved(tmp_path):
    def save(binary):
        (tmp_path / "guest.wasm").write_bytes(binary)
        return tmp_path / "guest.wasm"

    return save


async def test_the_rust_example_runs_with_and_without_its_capability(tmp_path):
    build_rust_example(tmp_path / "guest.wasm")
    async with Sandbox(capabilities=["database"], memory_mb=2) as box:
        outcome = await box.run(tmp_path / "guest.wasm")
    assert (outcome.status, outcome.logs[0]) == ("completed", "There are 168 primes below 1000.")
    assert json.loads(outcome.logs[1].removeprefix("The database says ")) == [{"square": 168**2}]
    assert outcome.logs[2].endswith(" fuel is left.")
    async with Sandbox(fuel=None) as box:
        assert (await box.run(tmp_path / "guest.wasm")).logs[-1].startswith("No database: ")


@pytest.mark.parametrize(
    ("binary", "limits", "status", "said"),
    [
        (component("(loop br 0)"), {"fuel": 1000}, "out_of_fuel", "1000 fuel"),
        (component("(loop br 0)"), {"fuel": None, "seconds": 0.1}, "timeout", "0.1 seconds"),
        (
            component(core="(func $s (loop br 0)) (start $s)"),
            {"fuel": None, "seconds": 0.1},
            "timeout",
            "0.1",
        ),
        (component("call $boom", core="(func $boom unreachable)"), {}, "error", "m!boom"),
        (component("call $again", core="(func $again call $again)"), {}, "error", "call stack exhausted"),
        (component(pages=17), {"memory_mb": 1}, "error", "Raise memory_mb"),
        (component(core="(memory 1)"), {}, "error", "memory count"),
        (component(core="(table 1000000 funcref)"), {}, "error", "table"),
        (
            component(core=r'(data (i32.const 0) "\01\00\00\00\0c\00\00\00\03\00\00\00No.")'),
            {},
            "error",
            "No.",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_a_component_is_held_to_its_bounds(saved, binary, limits, status, said):
    ending, _ = await run(saved(binary), **limits)
    assert ending.status == status
    assert said in ending.error


@pytest.mark.parametrize("version", ["0.2.0", "0.2.12", "0.2.99"])
async def test_no_version_of_the_wasi_clock_can_be_waited_on(saved, version):
    imports = f"""
        (import "wasi:io/poll@{version}" (instance $poll (export "pollable" (type (sub resource)))))
        (alias export $poll "pollable" (type $pollable))
        (import "wasi:clocks/monotonic-clock@{version}" (instance $clock
            (export "pollable" (type $p (eq $pollable)))
            (export "subscribe-duration" (func (param "when" u64) (result (own $p))))))
        (core func $wait (canon lower (func $clock "subscribe-duration")))"""
    binary = component(
        "(drop (call $wait (i64.const 1)))",
        imports,
        core='(import "" "wait" (func $wait (param i64) (result i32)))',
        given='(with "" (instance (export "wait" (func $wait))))',
    )
    assert "cannot wait on a WASI clock" in (await run(saved(binary)))[0].error


def importing(interface, function):
    return component(imports=f'(import "{interface}" (instance (export {function})))')


@pytest.mark.parametrize(
    ("binary", "message"),
    [
        (b"", "not a WebAssembly component"),
        (wat2wasm("(module)"), "core module"),
        (component()[:-5], "not a valid WebAssembly component"),
        (wat2wasm("(component)"), "must export `run"),
        (importing("stoic:guest/host@2.0.0", '"log" (func)'), "host@2.0.0"),
        (importing("stoic:guest/host@1.0.0", '"log" (func (param "message" u8))'), r"should be \(string\)"),
        (importing("stoic:guest/host@1.0.0", '"other" (func)'), "other"),
        (importing("wasi:http/types@0.2.0", '"other" (func)'), "wasi:http"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_a_bad_component_is_refused(saved, cached, binary, message):
    with pytest.raises(UsageError, match=message):
        await run(saved(binary))
    assert not list(cached.glob("*.part"))


async def test_a_missing_file_or_extra_is_named(tmp_path, monkeypatch):
    with pytest.raises(UsageError, match="no file or folder"):
        await run(tmp_path / "gone.wasm")
    monkeypatch.setitem(sys.modules, "wasmtime", None)
    with pytest.raises(UsageError, match="'sandbox' extra"):
        await run("pass")


async def test_a_changed_file_is_compiled_again(saved):
    assert await printed(saved(component())) == []
    assert (await run(saved(component("unreachable"))))[0].status == "error"


def test_first_uses_in_many_tasks_and_processes_compile_once(saved, cached):
    script = """
import asyncio, pathlib, sys
from tests.support.guests import printed

sys.addaudithook(lambda event, arguments: event == "subprocess.Popen" and print("compiling"))

async def main():
    await asyncio.gather(*(printed(pathlib.Path(sys.argv[1])) for _ in range(3)))

asyncio.run(main())"""
    command = [sys.executable, "-c", script, saved(component())]
    processes = [subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) for _ in range(3)]
    assert "".join(each.communicate()[0] for each in processes) == "compiling\n"
    assert [each.returncode for each in processes] == [0, 0, 0]
    assert len(list(cached.glob("*.cwasm"))) == 1


async def test_a_damaged_entry_is_made_again(saved, cached):
    path = saved(component())
    await printed(path)
    loader._components.clear()
    (entry,) = cached.glob("*.cwasm")
    whole = entry.read_bytes()
    entry.unlink()
    entry.write_bytes(whole[: len(whole) // 2])
    await printed(path)
    assert entry.stat().st_size == len(whole)


async def test_a_cancelled_build_leaves_only_its_lock(cached, capsys):
    building = asyncio.create_task(run("pass"))
    while not (building.done() or list(cached.glob("*.part/output.txt"))):
        await asyncio.sleep(0.01)
    building.cancel()
    with pytest.raises(asyncio.CancelledError):
        await building
    assert {each.suffix for each in cached.iterdir()} <= {".lock"}
    assert f"Preparing the sandbox's Python in {cached}" in capsys.readouterr().err


async def test_a_cache_that_cannot_be_written_names_the_setting(saved, cached):
    cached.parent.write_text("not a folder")
    with pytest.raises(StoicError, match="STOIC_CACHE"):
        await run(saved(component()))


def test_a_change_to_the_guest_module_gives_a_new_interpreter(tmp_path, monkeypatch):
    copy = shutil.copytree(ROOT / "src/stoic/guest", tmp_path / "guest")
    monkeypatch.setitem(cache._PACKAGES, "stoic/guest", copy)
    assert cache._interpreter_key.__wrapped__() == cache._interpreter_key()
    (copy / "wire.py").write_text("")
    assert cache._interpreter_key.__wrapped__() != cache._interpreter_key()
