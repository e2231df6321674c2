"""What Python looks like from inside the sandbox."""

import asyncio
import json

import pytest

from stoic.guest import CallFailed, HostUnavailable
from stoic.kernel.errors import UsageError
from stoic.sandbox.contract import Ending, PythonSource
from tests.support.guests import Echo, printed, run


async def test_output_reaches_the_log_line_by_line():
    assert await printed("""
        import logging, sys
        from stoic import guest
        print(__name__, end=" ", flush=True)
        print("é\\n\\n\\0 \\ud800")
        print("to stderr", file=sys.stderr)
        logging.warning("careful")
        sys.stdout.buffer.write(b"bytes \\xff\\n")
        guest.log(5)
        print("unfinished", end="")
    """) == [
        *("__main__ é", "", "\0 \\ud800", "to stderr", "WARNING:root:careful"),
        *("bytes \ufffd", "5", "unfinished"),
    ]


async def test_a_line_is_logged_before_the_guest_goes_on():
    async def answer(name, arguments):
        return json.dumps(host.logs)

    host = Echo(answer)
    code = "from stoic import guest\nprint('first')\nprint(guest.infer(''))"
    assert await printed(code, host) == ["first", "['first']"]


async def test_stoic_has_only_its_guest_module_inside():
    ending, logs = await run("from stoic import guest\nprint(guest.get_config('é'))\nimport stoic.kernel")
    assert logs == ["{'key': 'é'}"]
    assert ending.error.endswith("No module named 'stoic.kernel'")


@pytest.mark.parametrize("kind", [HostUnavailable, CallFailed])
async def test_a_failed_call_raises_in_the_guest_with_none_of_the_harness_in_its_traceback(kind):
    async def answer(name, arguments):
        raise kind("no \ud800")

    code = f"""from stoic import guest
try:
    guest.infer("x")
except guest.{kind.__name__} as error:
    raise ExceptionGroup("both", [ValueError("mine"), error]) from error"""
    ending, _ = await run(PythonSource(code, "mine.py"), Echo(answer))
    assert f"{kind.__name__}: no ?" in ending.error
    assert 'guest.infer("x")' in ending.error
    assert {line.split('"')[1] for line in ending.error.splitlines() if 'File "' in line} == {"mine.py"}


async def test_an_unexpected_error_of_the_host_is_raised_in_its_own_run_only():
    async def one(number):
        async def answer(name, arguments):
            if number % 2:
                raise TimeoutError(number)
            return str(number)

        code = "from stoic.guest import *\nfor _ in range(20): n = infer(''); fuel_remaining()\nprint(n)"
        return await printed(code, Echo(answer))

    results = await asyncio.gather(*map(one, range(40)), return_exceptions=True)
    assert results[::2] == [[str(number)] for number in range(0, 40, 2)]
    assert [error.args for error in results[1::2]] == [(number,) for number in range(1, 40, 2)]


async def test_a_prelude_shares_the_globals_and_leaves_line_numbers_alone():
    ending, logs = await run(
        PythonSource("print(half(4))\nhalf(None)", prelude="def half(n):\n    return n // 2")
    )
    assert logs == ["2"]
    assert ending.error.startswith(
        'Traceback (most recent call last):\n  File "<guest>", line 2, in <module>\n    half(None)'
    )
    assert "prelude" not in ending.error


async def test_a_syntax_error_shows_its_line():
    ending, _ = await run("x = 1\ndef (")
    assert ending.error.startswith('  File "<guest>", line 2\n    def (')


@pytest.mark.parametrize(
    ("code", "ending"),
    [
        ("", Ending("completed")),
        ("sys.exit()", Ending("completed")),
        ("sys.exit(0)", Ending("completed")),
        ("os._exit(0)", Ending("completed")),
        ("sys.exit(3)", Ending("error", "The guest exited with status 3.")),
        ("sys.exit('No input.')", Ending("error", "No input.")),
        ("os._exit(3)", Ending("error", "The guest exited with a failure.")),
    ],
)
async def test_exiting_ends_the_run_as_it_would_a_process(code, ending):
    assert (await run(f"import os, sys\n{code}"))[0] == ending


async def test_each_run_is_fresh_and_has_its_own_randomness():
    code = "import json, random, uuid\nprint(hasattr(json, 'x'), random.random(), uuid.uuid4())\njson.x = 1"
    one, two = (await printed(code))[0].split(), (await printed(code))[0].split()
    assert one[0] == two[0] == "False"
    assert one[1] != two[1]
    assert one[2] != two[2]


async def test_the_standard_library_works():
    assert await printed("""
        import asyncio, dataclasses, datetime, functools, pickle, sqlite3, time, tomllib
        import xml.etree.ElementTree as xml

        @dataclasses.dataclass
        class Point:
            x: "int"

        @functools.cache
        def depth(n):
            return n and 1 + depth(n - 1)

        async def later(value):
            await asyncio.sleep(0.01)
            return value

        async def main():
            return await asyncio.gather(later(1), later(2))

        print(pickle.loads(pickle.dumps(Point(1))), depth(900), asyncio.run(main()))
        print(sqlite3.connect(":memory:").execute("SELECT 2").fetchone(), tomllib.loads("a = 1"))
        print(xml.fromstring("<a>b</a>").text, "é".encode("cp1252"), datetime.date.today().year > 2020)
        start = time.monotonic()
        time.sleep(0.05)
        print(time.monotonic() - start >= 0.05)
    """) == ["Point(x=1) 900 [1, 2]", "(2,) {'a': 1}", "b b'\\xe9' True", "True"]


def folder_of(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return root


@pytest.mark.parametrize("main", ["main.py", "__main__.py"])
async def test_a_folder_imports_its_own_modules_and_shows_their_lines(tmp_path, main):
    files = {
        main: "import pack, loose.old\nprint(__name__, loose.old.WORD)\npack.fail()",
        "pack/__init__.py": "from .deep import fail",
        "pack/deep.py": b"\xef\xbb\xbfdef fail():\r\n    raise KeyError(7)\r\n",
        "loose/old.py": b"# coding: latin-1\nWORD = '\xe9'",
    }
    ending, logs = await run(folder_of(tmp_path, files))
    assert logs == ["__main__ é"]
    assert ending.error.endswith('File "pack/deep.py", line 2, in fail\n    raise KeyError(7)\nKeyError: 7')


async def test_a_folder_shows_nothing_but_its_modules(tmp_path):
    main = (
        "import wit_world\nprint(repr(wit_world.read('.env') + wit_world.read('.venv/a.py')))\nopen('.env')"
    )
    ending, logs = await run(folder_of(tmp_path, {"main.py": main, ".env": "KEY=1", ".venv/a.py": "KEY=1"}))
    assert logs == ["''"]
    assert "FileNotFoundError" in ending.error


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"other.py": ""}, "needs a main.py"),
        ({"main.py": b"\n\n\xff"}, "Save it as UTF-8"),
        ({"main.py": "#" * (16 * 2**20 + 1)}, "over the limit of 16 MiB"),
    ],
)
async def test_a_bad_folder_is_refused(tmp_path, files, message):
    with pytest.raises(UsageError, match=message):
        await run(folder_of(tmp_path, files))


async def test_a_folder_cannot_link_to_a_file_outside_it(tmp_path):
    folder_of(tmp_path, {"guest/main.py": "import keys", "keys.py": "KEY = 1"})
    (tmp_path / "guest/keys.py").symlink_to(tmp_path / "keys.py")
    with pytest.raises(UsageError, match="outside the guest's folder"):
        await run(tmp_path / "guest")


async def test_source_that_cannot_be_sent_is_refused():
    with pytest.raises(UsageError, match="not valid Unicode"):
        await run("'\ud800'")
    with pytest.raises(UsageError, match="over the limit"):
        await run(PythonSource("#" * (16 * 2**20 + 1)))
