"""Each function of `stoic.guest`, from inside the real sandbox."""

import asyncio
import json
import shutil
import sys
from pathlib import Path

import pytest
from aiohttp import web

from stoic import Limits, TextDelta, Usage, UsageError, guest, open_store, tool
from stoic.governance import Governance
from stoic.memory import Journal
from stoic.providers import Reply, Router
from stoic.sandbox import Sandbox, run_python
from stoic.testing import FakeHost, ScriptedModel, call
from stoic.tools import MCP, Endpoint, LocalToolset
from tests.support.agents import add, results, scripted
from tests.support.bank import Bank
from tests.support.command_line import start, stoic, wait_until
from tests.support.guests import build_rust_example
from tests.support.needs import ROOT

SECRET = "planted-secret-0123456789"
HEAD = """
import time
from stoic.guest import *
def attempt(function, *arguments):
    try: print(function(*arguments))
    except (CallFailed, HostUnavailable) as error: print(type(error).__name__, error)
"""


async def logs(code, *capabilities, box=None, **options):
    box = box or Sandbox(capabilities=capabilities, **{"store": ":memory:", **options})
    outcome = await box.run(HEAD + code)
    assert outcome.status == "completed", outcome.error
    return outcome.logs


@pytest.fixture
async def site():
    async def echo(request):
        return web.Response(text=f"{request.method} {await request.text()} {request.headers.get('x-key')}")

    async def kind(request):
        return web.Response(text=request.content_type)

    async def socket(request):
        talk = web.WebSocketResponse()
        await talk.prepare(request)
        async for frame in talk:
            await (talk.send_bytes if isinstance(frame.data, bytes) else talk.send_str)(frame.data * 2)
        return talk

    async def away(request):
        raise web.HTTPFound("/page.html")

    async def page(request):
        return web.FileResponse(ROOT / "examples/scanner/page.html")

    app = web.Application()
    app.add_routes(
        [
            web.route("*", "/api/echo", echo),
            web.post("/api/kind", kind),
            web.get("/api/ws", socket),
            web.get("/api/away", away),
            web.get("/page.html", page),
        ]
    )
    runner = web.AppRunner(app, shutdown_timeout=0.1)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    yield f"127.0.0.1:{runner.addresses[0][1]}"
    await runner.cleanup()


async def test_what_was_not_granted_is_unavailable():
    names = "db_query db_exec journal_insert journal_search journal_search_hybrid memory_query mcp_call"
    calls = dict.fromkeys(f"{names} http_fetch ws_connect ws_recv ws_close infer".split(), "1")
    calls |= {"ws_send": "1, 1", "a2a_send": "1, 1", "a2a_recv": ""}
    lines = await logs("\n".join(f"attempt({name}, {arguments})" for name, arguments in calls.items()))
    assert [line.split()[:2] for line in lines] == [["HostUnavailable", name] for name in calls]


async def test_what_is_always_there():
    code = """
log(get_config("every"))
print(get_config("absent"), scrape_to_markdown("<nav>No</nav><h1>Hi</h1><script>no</script>").strip())
print(parse_llm_response('{"message": {"content": "a"}}'), parse_llm_response("c"), end=" ")
print(parse_llm_response('{"content": "hi"}'), end=" ")
print(parse_llm_response('{"choices": [{"message": {"content": "b"}}]}'))
print(fuel_remaining() > fuel_remaining() > 0)
"""
    assert await logs(code, config={"every": [60]}) == ["[60]", "None # Hi", "a c hi b", "True"]


@pytest.mark.parametrize("in_a_file", [True, False])
async def test_the_database_is_the_agents_own_and_lasts(tmp_path, in_a_file):
    store = open_store(tmp_path / "db" if in_a_file else ":memory:")
    await logs(
        "db_exec('CREATE TABLE t (a, b)'); db_exec('INSERT INTO t VALUES (?, ?)', ['é', b'1'])",
        "database",
        store=store,
    )
    read = "attempt(db_query, 'SELECT t.*, value FROM t, json_each(:x)', {'x': '[7]'})"
    assert await logs(read, "database", store=store) == ["[{'a': 'é', 'b': b'1', 'value': 7}]"]
    assert await logs(read, "database", store=store, name="other") == ["CallFailed no such table: t"]


@pytest.mark.parametrize(
    "function, sql, message",
    [
        ("db_query", "DELETE FROM t", "not allowed in db_query"),
        ("db_query", "WITH x AS (SELECT 1) INSERT INTO t SELECT * FROM x", "not allowed in db_query"),
        ("db_exec", "ATTACH '{}/other' AS other", "not allowed"),
        ("db_exec", "VACUUM INTO '{}/other'", "not allowed"),
        ("db_exec", "PRAGMA max_page_count = 99999", "not allowed"),
        ("db_exec", "CREATE TABLE temp.u (a)", "not allowed"),
        ("db_exec", "INSERT INTO t VALUES (zeroblob(900000)), (zeroblob(900000))", "limit of 1 MB"),
        ("db_query", "WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT * FROM n", "Add a LIMIT"),
    ],
)
async def test_the_database_refuses(tmp_path, function, sql, message):
    code = f"db_exec('CREATE TABLE t (a)'); attempt({function}, {sql.format(tmp_path)!r})"
    (line,) = await logs(code, "database", store=tmp_path / "db", database_mb=1)
    assert (line.split()[0], message in line, (tmp_path / "other").exists()) == ("CallFailed", True, False)


@pytest.mark.parametrize("data", ["a", 1])
async def test_bytes_that_are_not_base64_fail_the_call_and_not_the_host(data):
    (line,) = await logs(f"attempt(db_query, 'SELECT ?', [{{'$bytes': {data!r}}}])", "database")
    assert line.startswith("CallFailed") and "base64" in line


async def test_arguments_of_any_depth_fail_the_call_and_not_the_host():
    code = """
from stoic.guest import wire
for depth in range(800, 1000):
    attempt(wire.host().call, 'a2a_send', '{"agent": "a", "payload": %s}' % ('[' * depth + ']' * depth))
"""
    assert {line.split()[0] for line in await logs(code, "a2a")} == {"CallFailed"}


@pytest.mark.parametrize("megabytes", ["1", None, 0, float("inf")])
def test_the_size_of_the_database_is_checked(megabytes):
    with pytest.raises(UsageError, match="database_mb is a number above zero"):
        Sandbox(store=":memory:", database_mb=megabytes)


async def test_a_runaway_query_meets_the_deadline_and_lets_go(tmp_path):
    query = "WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) FROM n"
    endless = f"db_exec('CREATE TABLE t AS {query}')"
    box = Sandbox(capabilities=["database"], store=tmp_path / "db", seconds=1)
    assert (await box.run(HEAD + endless)).status == "timeout"
    assert await logs("print(db_exec('CREATE TABLE t (a)'))", "database", store=box.store) == ["0"]


async def test_the_journal():
    code = """
first = journal_insert("Red apples", [1, 0], {"source_url": "u", "fetcher_did": "d", "source_hash": "h"})
journal_insert("Green pears", "[0, 1]")
print([hit["id"] == first for hit in journal_search("[1, 0.1]", 2)])
print(journal_search_hybrid("pears", [0, 1], 1)[0]["content"])
print(*memory_query("apples", 1)[0]["provenance"].values())
attempt(journal_search, "[1, oops]")
"""
    *found, refused, _ = await logs(code, "journal", memory=Journal(":memory:", "guest", embedder=None))
    assert (found, refused.split()[0]) == (["[True, False]", "Green pears", "u d h"], "CallFailed")


@pytest.mark.model
async def test_the_default_journal_searches_by_meaning_and_leaves_out_what_is_not_close():
    code = """
for text in ("Takes the train to work.", "Is allergic to penicillin."): journal_insert(text)
print(memory_query("How does she commute?")[0]["content"], memory_query("quarterly revenue forecast"))
"""
    assert await logs(code, "journal") == ["Takes the train to work. []"]


async def test_an_mcp_call_finds_its_server():
    program = "from mcp.server import MCPServer as S\ns = S('x')\n"
    program += "@s.tool()\ndef twice(n: int) -> str: return str(n * 2)\ns.run()"
    async with MCP([sys.executable, "-c", program], name="calc") as server:
        calls = ["'twice', {'n': 4}", """'twice', '{"n": 4}'""", "'twice', '{n'", "'thrice'"]
        lines = await logs("\n".join(f"attempt(mcp_call, {each})" for each in calls), "mcp", mcp=[server])
    assert "8" in lines[0] == lines[1]
    assert [line.split()[0] for line in lines[2:]] == ["CallFailed"] * 2


async def test_http_keeps_to_the_allowlist_and_the_secret_stays_outside(site):
    box = Sandbox(
        capabilities=["http"],
        store=":memory:",
        endpoints=[Endpoint(f"http://{site}/api/*", headers={"x-key": SECRET})],
    )
    paths = ["'/api/echo'", "'/api/echo', 'body'", "'/api/away'", "'/page.html'", "'/api/absent'"]
    lines = await logs("\n".join(f"attempt(http_fetch, 'http://{site}' + {path})" for path in paths), box=box)
    assert [line.split()[0] for line in lines] == ["GET", "POST", "CallFailed", "CallFailed", "CallFailed"]
    (session,) = await box.store.sessions()
    assert "None" not in lines[0]
    assert SECRET not in f"{lines} {await box.store.read(session.id)}"


async def test_a_rule_about_a_method_holds_however_the_method_is_spelt(site):
    code = f"""
from stoic.guest import wire
url = 'http://{site}/api/echo'
attempt(lambda: http_fetch(url, method='post'))
attempt(lambda: wire.call('http_fetch', url=url, method='post'))
attempt(lambda: http_fetch(url, method='put'))
"""
    rules = Governance(deny=["http_fetch(method=POST)"])
    lines = await logs(code, "http", endpoints=[f"http://{site}/api/*"], governance=rules)
    assert [line.split()[0] for line in lines] == ["CallFailed", "CallFailed", "PUT"]


async def test_a_json_body_is_labelled_unless_the_guest_gives_a_type(site):
    code = f"""
for body, headers in [(' {{"a": 1}}', None), ("[1]", {{"content-TYPE": "x/y"}}), ("42", {{}}), ("{{", {{}})]:
    print(http_fetch("http://{site}/api/kind", body, headers=headers))
"""
    lines = await logs(code, "http", endpoints=[f"http://{site}/api/*"])
    assert lines[:2] == ["application/json", "x/y"] and "application/json" not in lines[2:]


async def test_the_rust_crate_has_the_whole_interface(site, tmp_path):
    source = Path(__file__).with_name("whole_interface.rs")
    assert [name for name in guest.__all__ if name.islower() and f"{name}(" not in source.read_text()] == [
        "fuel_remaining"  # The example calls it.
    ]
    await asyncio.to_thread(build_rust_example, tmp_path / "guest.wasm", source)
    value = {'a\n"\\': [None, True, -(2**63), 1.0, 1e-300, "é😀\x01\t", {}, []]}
    texts = [json.dumps(value, indent=1), "[1,]", '{"a" 1}', '"\\x"', "1 2", "[" * 9999, ""]
    box = Sandbox(
        store=":memory:",
        capabilities=["database", "journal", "http", "websocket", "infer", "a2a", "mcp"],
        config={"value": value, "texts": texts, "site": site},
        endpoints=[f"http://{site}/api/*", f"ws://{site}/api/*"],
        memory=Journal(":memory:", "guest", embedder=None),
        model=ScriptedModel("Hello."),
        mcp=[LocalToolset([add])],
    )
    outcome = await box.run(tmp_path / "guest.wasm")
    assert list(map(json.loads, outcome.logs[:8])) == [value, value, *["refused"] * 6]
    assert outcome.logs[8:] == [
        *("# Hi", "a", "b", "c", "[[], [255], [255, 255], [255, 255, 255]]"),
        *("true", "Green pears", "Red apples", "200 PUT hi k 8", 'Text("aa")', "Binary([7, 7])"),
        *("Hello.", 'true {"n":7} None', "3"),
    ]
    assert outcome.status == "error" and "syntax error" in outcome.error


async def test_a_websocket(site):
    code = f"""
handle = ws_connect("ws://{site}/api/ws")
print(ws_recv(handle))
for frame in ("a", b"b"):
    ws_send(handle, frame)
    while (answer := ws_recv(handle)) is None: time.sleep(0.01)
    print(answer)
ws_close(handle)
attempt(ws_recv, handle)
"""
    lines = await logs(code, "websocket", endpoints=[f"ws://{site}/api/*"])
    assert lines == ["None", "aa", "b'bb'", "CallFailed There is no open socket 1."]


async def test_infer_uses_the_active_profile_and_the_budget():
    model = Router(
        {"cloud": [ScriptedModel()], "local": [ScriptedModel(then=Reply("Hi", usage=Usage(60)))]},
        profile="local",
    )
    lines = await logs(
        "for _ in range(3): attempt(infer, 'Hello')", "infer", model=model, limits=Limits(tokens=100)
    )
    assert lines == ["Hi", "Hi", "CallFailed The run's budget is spent."]


async def test_a_task_is_delivered_again_until_it_is_set_aside_and_spares_the_others():
    box = Sandbox(name="worker", capabilities=["a2a"], store=":memory:")
    await logs("a2a_send('worker', 1); a2a_send('worker', 0); a2a_send('worker', 2)", "a2a", store=box.store)
    outcomes = [
        await box.run(HEAD + "while task := a2a_recv(): print(2 // task['payload'])") for _ in range(6)
    ]
    assert [line for each in outcomes if each.status == "completed" for line in each.logs] == ["2", "1"]
    assert [(task.payload, task.sender, task.deliveries) for task in await box.set_aside()] == [
        (0, "guest", 3)
    ]


async def test_a_log_streams_and_a_flood_is_cut():
    box = Sandbox(store=":memory:")
    async for event in box.stream("print('Early')\nwhile True: pass"):
        assert event == TextDelta("Early\n")
        break
    outcome = await box.run("for _ in range(3000): print('x' * 1000)")
    assert outcome.logs[-1].endswith("is dropped.]")
    assert sum(map(len, outcome.logs[:-1])) <= 2**20


@pytest.mark.parametrize(
    "rules, settle, runs",
    [
        ({"deny": ["infer"]}, None, 0),
        ({"ask": ["infer"]}, None, 0),
        ({"ask": ["infer"]}, True, 1),
        ({}, None, 1),
    ],
)
async def test_a_denied_host_call_never_runs(rules, settle, runs):
    model = ScriptedModel("Hi")
    await logs(
        "attempt(infer, 'x')",
        "infer",
        model=model,
        governance=Governance(**rules),
        on_suspend=lambda call: settle,
    )
    assert len(model.requests) == runs


async def test_run_python_makes_ten_calls_in_one_turn():
    def name() -> str:
        return "12"

    code = "print(sum(add(n, y=1) for n in range(10)), repr(name()))\nadd('x', 1)"
    result = await scripted(call("run_python", code=code), "Done.", tools=[run_python(), add, name]).run("Go")
    (text,) = results(result)
    assert (text.splitlines()[0], "valid integer" in text, result.turns) == ("55 '12'", True, 2)


async def printed_by_run_python(code, *tools, **options):
    agent = scripted(call("run_python", code=code), "Done.", tools=[run_python(), *tools], **options)
    (text,) = results(await agent.run("Go"))
    return text.splitlines()


async def test_run_python_takes_a_tool_that_is_named_like_a_builtin():
    def zip(path: str):
        return f"{path}.zip"

    assert await printed_by_run_python("print(zip('a'), add(1, 2))", zip, add) == ["a.zip 3"]


async def test_run_python_gets_the_value_of_an_edited_call_and_the_model_hears_of_the_edit():
    note, value = await printed_by_run_python(
        "print(add(1, 2) * 2)", add, governance=Governance(ask=["add"]), on_suspend=lambda _: {"x": 5, "y": 5}
    )
    assert ("approver changed" in note, value) == (True, "20")


async def test_run_python_has_the_functions_that_need_no_capability():
    calls = ["get_config, 'a'", "scrape_to_markdown, '<b>a</b>'", "scrape_to_markdown, None", "infer, 'a'"]
    lines = await printed_by_run_python(HEAD + "\n".join(f"attempt({each})" for each in calls))
    assert [line.split()[0] for line in lines] == ["None", "**a**", "CallFailed", "-", "HostUnavailable"]


def test_a_crash_closes_the_run_and_frees_its_task(tmp_path):
    (tmp_path / "stoic.toml").write_text('[[agents]]\nname = "w"\nguest = "w.py"')
    (tmp_path / "w.py").write_text(HEAD + "a2a_send('w', 1)\nprint(a2a_recv()['id'])\ntime.sleep(60)")
    with start("run", "w.py", "--grant", "a2a", "-s", "cut", cwd=tmp_path) as process:
        task = wait_until(process.stdout.readline)
        process.kill()
    (tmp_path / "w.py").write_text(HEAD + "print(a2a_recv()['id'])")
    assert stoic("run", "w.py", "--grant", "a2a", cwd=tmp_path).stdout == task
    assert "cut of w: error" in stoic("show", "cut", cwd=tmp_path).stdout
    assert "never woken" in stoic("wake", "cut", cwd=tmp_path).stderr


@pytest.mark.model
async def test_the_scanner_example(site, tmp_path):
    folder = Path(shutil.copytree(ROOT / "examples/scanner", tmp_path / "scanner"))
    (folder / "stoic.toml").write_text((folder / "stoic.toml").read_text().replace("127.0.0.1:8765", site))
    runs = [
        await asyncio.to_thread(stoic, "run", "-a", name, cwd=folder)
        for name in ("scanner", "scanner", "analyser")
    ]
    assert [each.stdout.split()[:1] for each in runs] == [["Journalled"], ["Nothing"], ["Entry"]], runs


def test_a_guest_runs_on_the_fake_host():
    from examples.scanner import scanner

    with FakeHost(
        ["http", "database", "journal", "a2a"], config={"page": "u"}, http_fetch="<h1>Hi</h1>"
    ) as host:
        scanner.main()
        scanner.main()
        with pytest.raises(guest.HostUnavailable):
            guest.infer("x")
    assert host.logs == ["Journalled u as entry 1.", "Nothing new."]
    assert dict(host.calls)["a2a_send"]["payload"]["text"].strip() == "# Hi"


def test_a_guests_other_keys_are_its_own_unless_they_are_near_misses(tmp_path):
    (tmp_path / "g.py").write_text(HEAD + "print(get_config('scan_interval'))")
    (tmp_path / "stoic.toml").write_text('[[agents]]\nguest = "g.py"\nscan_interval = 60')
    assert stoic("run", cwd=tmp_path).stdout == "60\n"
    (tmp_path / "stoic.toml").write_text('[[agents]]\nguest = "g.py"\ncapabilites = []')
    assert "Did you mean 'capabilities'" in stoic("run", cwd=tmp_path).stderr


async def test_a_programs_call_is_reconciled_and_keeps_its_type():
    bank = Bank(("before", ConnectionError()), ("after", ConnectionError()))
    paying = tool(bank.pay, reconcile=lambda ctx: "12" if bank.paid else None)
    agent = scripted(call("run_python", code="print(repr(pay(5)))"), "Done.", tools=[paying, run_python()])
    assert (results(await agent.run("Go")), len(bank.paid)) == (["'12'"], 1)


async def test_the_model_is_told_what_became_of_the_call_of_a_program_that_was_lost():
    bank = Bank(("after", None))
    tools = [tool(bank.pay, reconcile=bank.find), run_python()]
    agent = scripted(call("run_python", code="pay(5)"), "Done.", tools=tools)
    await bank.crash(agent.run("Go", session="s"))
    *_, lost, told, _ = (await agent.wake("s")).messages
    assert "outcome is unknown" in lost.text
    assert (told.text.splitlines()[1:], len(bank.tries)) == (['- pay {"cents":5}: {"paid":5}'], 1)
