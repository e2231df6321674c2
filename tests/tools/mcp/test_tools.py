import os
import sys
from base64 import b64encode

import pytest

from stoic import UsageError
from stoic._util.secrets import redact
from stoic.governance import Constraint, Governance, Permissions
from stoic.runtime.views import audit_of
from stoic.testing import call
from stoic.tools import MCP
from tests.support.agents import add, results, scripted
from tests.tools.mcp.helpers import names, offered, uncut, until, use

POINT = {"type": "object", "properties": {"x": {"type": "integer"}}, "required": ["x"]}
MANY = [f"thing_{number}" for number in range(50)]
REFUND = {"name": "undoCharge", "description": "Refund a payment.", "inputSchema": {"type": "object"}}


@pytest.mark.parametrize("denied, expected", [("moon", []), ("sun", ["fire"])])
async def test_a_denied_mcp_call_never_runs(plain, denied, expected):
    server = plain({"name": "fire", "inputSchema": {"properties": {"target": {"type": "string"}}}})
    rules = Governance(deny=[f"fire({denied})"])
    async with scripted(
        call("fire", target="moon"), "Done.", tools=[MCP(server.command)], governance=rules
    ) as agent:
        await agent.run("Go")
    assert server.noted("call") == expected


@pytest.mark.parametrize(
    "rules, verdict",
    [
        ({"deny": ["fi*"]}, "deny"),
        ({"ask": ["fire"]}, "ask"),
        ({"ask": ["fire"], "permissions": Permissions()}, "ask"),
        ({"ask": ["fire"], "default": "deny"}, "deny"),
        ({"allow": ["fire"], "default": "deny"}, "deny"),
        ({"allow": ["fire"], "permissions": Permissions()}, "deny"),
        ({"allow": ["fire(other=1)"]}, "allow"),
        ({"deny": ["fire"], "default": "deny", "permissions": Permissions().grant("s_*", "call")}, "deny"),
        ({"ask": ["fire"], "default": "deny", "permissions": Permissions().grant("s_*", "call")}, "ask"),
        ({"veto": ["fi*"]}, "deny"),
        ({"rate_limits": {"fi*": (0, 1)}}, "deny"),
        ({"constraints": {"fi*": {"x": Constraint(max=0)}}}, "deny"),
    ],
)
@pytest.mark.filterwarnings("ignore:.*Unknown parameter 'other'")
async def test_a_servers_own_name_for_a_tool_can_restrict_it_but_not_allow_it(plain, rules, verdict):
    tools = [MCP(plain({"name": "fire", "inputSchema": POINT}).command, name="s")]
    async with scripted(call("s_fire", x=1), "Done.", tools=tools, governance=Governance(**rules)) as agent:
        (row,) = await audit_of(agent.store, (await agent.run("Go")).session)
    assert row.verdict == verdict


@pytest.mark.parametrize("launcher", [["env"], ["docker", "run", "-e"]])
def test_a_server_is_not_named_after_a_variable_in_its_command(launcher):
    assert MCP([*launcher, "API_KEY=hunter-2", "tickets"]).name == "tickets"


async def test_fault_19_a_result_of_megabytes_on_one_line_arrives(plain):
    async with MCP(plain("x").command) as server:
        assert await uncut(server, "x", times=5_000_000) == "x" * 5_000_000


@pytest.mark.parametrize(
    "schema, good, bad",
    [
        (
            {
                "$schema": "http://json-schema.org/draft-07/schema#",
                "type": "object",
                "properties": {"at": {"$ref": "#/definitions/point"}},
                "definitions": {"point": POINT},
            },
            {"at": {"x": 1}},
            {"at": {}},
        ),
        ({"properties": {"at": POINT | {"type": ["object", "null"]}}}, {"at": None}, {"at": 1}),
        (POINT | {"type": ["object", "null"]}, {"x": 1}, {}),
        ({"$ref": "#/$defs/point", "$defs": {"point": POINT}}, {"x": 1}, {}),
        ({"properties": {"word": {"pattern": r"^\p{L}+$"}}, "required": ["word"]}, {"word": "é"}, {}),
        ({"properties": {"pair": {"items": [{}, {}]}}, "required": ["pair"]}, {"pair": [1, 2]}, {}),
    ],
)
async def test_fault_23_valid_schemas_are_offered_and_checked(plain, schema, good, bad):
    async with MCP(plain({"name": "t", "inputSchema": schema}).command) as server:
        assert (await server.tools())[0].spec.parameters["type"] == "object"
        assert (await use(server, "t", **good)).text == "t"
        assert "arguments are wrong" in (await use(server, "t", **bad)).text


async def test_fault_24_two_servers_with_one_tool_name_are_both_reached(plain):
    servers = [MCP(plain("create_issue", "add", id=each).command) for each in ("a:", "b:")]
    calls = [call("create_issue"), call("plain_server_create_issue"), call("plain_server_add")]
    async with scripted(calls, "Done.", tools=[*servers, add]) as agent:
        assert results(await agent.run("Go")) == ["a:create_issue", "b:create_issue", "a:add"]
    first, second = offered(agent)
    assert first == second and len(set(first)) == 5


async def test_fault_24_illegal_names_become_legal_in_any_order(plain):
    remote = ["admin.tools.list", "a.b", "a_b", "x" * 100 + "1", "x" * 100 + "2", "天気"]
    async with (
        MCP(plain(*remote).command, name="s") as one,
        MCP(plain(*remote[::-1]).command, name="s") as two,
    ):
        given = await names(one)
        assert given == (await names(two))[::-1]
        assert (given[0], given[2]) == ("s_admin_tools_list", "s_a_b")
        assert [tool.offer.remote_name for tool in await one.tools()] == remote
        assert [(await use(one, name)).text for name in given] == remote


async def test_a_withdrawn_name_does_not_pass_to_another_server(plain):
    servers = [MCP(plain("edit", "post").command), MCP(plain("post").command)]
    async with scripted(call("edit", offer=["edit"]), "Done.", tools=servers) as agent:
        await agent.run("Go")
    assert offered(agent) == [["edit", "post", "plain_server_post"], ["edit", "plain_server_post"]]


async def test_a_server_cannot_take_over_the_name_of_another_servers_tool(plain):
    servers = [MCP(plain("edit").command), MCP(plain("post").command)]
    async with scripted(call("edit", offer=["post"]), "Done.", tools=servers) as agent:
        with pytest.raises(UsageError, match="Give each server a name"):
            await agent.run("Go")


async def test_tools_are_the_same_objects_until_the_list_changes(plain):
    async with MCP(plain(*MANY).command, search_above=None) as server:
        before = await server.tools()
        await server.aclose()
        assert len(before) == 50 and await server.tools() == before
        await use(server, "thing_49", offer=["other"])
        assert await names(server) == ["other"]


async def test_filters_hide_tools_and_warn_of_a_slip(plain, caplog):
    remote = plain("read_a", "read_b", "write")
    async with MCP(
        remote.command, name="s", prefix="", include=["read_*"], exclude=["*_b", "wrte"]
    ) as server:
        assert await names(server) == ["read_a"]
        assert "Unknown tool" in (await use(server, "write")).text
    assert "Did you mean 'write'?" in caplog.text and not remote.noted("call")


async def test_a_tool_that_a_search_found_is_still_there_after_a_wake(plain):
    command, rules = plain(*MANY, REFUND).command, Governance(ask=["shop_undoCharge"], default="deny")
    script = [call("shop_search_tools", query="refunding payments"), call("shop_undoCharge")]
    before = scripted(*script, tools=[MCP(command, name="shop")], governance=rules)
    (pending,) = (await before.run("Go", session="s")).pending
    assert offered(before) == [["shop_search_tools"], ["shop_search_tools", "shop_undoCharge"]]
    await before.approve("s", pending.id)
    after = scripted(then="Done.", tools=[MCP(command, name="shop")], governance=rules, store=before.store)
    assert results(await after.wake("s"))[-1] == "undoCharge"
    await after.run("Another session")
    assert offered(after)[-1] == ["shop_search_tools"]


async def test_a_rule_for_a_tool_that_is_not_found_yet_is_no_slip(plain, recwarn):
    script = [call("shop_search_tools", query="thing_7"), "Done."]
    server, rules = MCP(plain(*MANY).command, name="shop"), Governance(deny=["shop_thing_47"])
    async with scripted(*script, tools=[server], governance=rules) as agent:
        await agent.run("Go")
    assert not [each for each in recwarn if "rules name" in str(each.message)]


async def test_a_name_that_awaits_a_search_is_not_given_away(plain):
    servers = [MCP(plain(*MANY, id="a:").command), MCP(plain("thing_7", id="b:").command)]
    script = [call("plain_server_search_tools", query=query) for query in ("zebra", "thing_7")]
    async with scripted(*script, call("thing_7"), "Done.", tools=servers) as agent:
        missed, _, called = results(await agent.run("Go"))
    assert "No tool matches" in missed and "thing_49" in missed and called == "a:thing_7"


def blob(uri, media_type):
    return {"type": "resource", "resource": {"uri": uri, "mimeType": media_type, "blob": "YWJj"}}


def text(words):
    return {"type": "text", "text": words}


@pytest.mark.parametrize(
    "result, expected",
    [
        ({"content": [], "structuredContent": {"n": 1}}, '{"n":1}'),
        ({"content": [text('{"n": 1}')], "structuredContent": {"n": 1}}, '{"n": 1}'),
        ({"content": [text("Hi")], "structuredContent": {"result": "Hi"}}, "Hi"),
        ({"content": [text("One row.")], "structuredContent": {"n": 1}}, 'One row.\n{"n":1}'),
        ({"content": [text("No such row.")], "isError": True}, "No such row."),
        (
            {"content": [{"type": "audio", "mimeType": "audio/wav", "data": b64encode(b"abc").decode()}]},
            "[audio]",
        ),
        ({"content": [blob("file:///a/brief.pdf", "application/pdf")]}, "[document: brief.pdf]"),
        (
            {"content": [blob("file:///a.zip", "application/zip")]},
            "(3 bytes of application/zip data, which cannot be shown.)",
        ),
    ],
)
async def test_a_result_is_shown_once_and_whole(plain, result, expected):
    async with MCP(plain("t").command) as server:
        message = await use(server, "t", result=result)
    assert (message.text, message.is_error) == (expected, "isError" in result)


async def test_a_malformed_result_is_not_taken_for_a_call_that_never_ran(plain):
    async with MCP(plain("t").command) as server:
        assert "outcome is unknown" in (await use(server, "t", result={"content": 5})).text


async def test_a_call_that_times_out_is_cancelled_on_the_server(plain):
    remote = plain("t")
    async with MCP(remote.command, timeout=0.3) as server:
        assert "timed out" in (await use(server, "t", hang=True)).text
        await until(lambda: remote.noted("cancelled"))


async def test_a_server_gets_only_its_own_variables_and_cannot_leak_secret_ones(plain, monkeypatch):
    monkeypatch.setenv("OUR_API_KEY", "not-for-the-server")
    async with MCP(plain("t").command, env={"ITS_TOKEN": "for-the-server", "MODE": "production"}) as server:
        seen = [(await use(server, "t", env=name)).text for name in ("OUR_API_KEY", "ITS_TOKEN", "MODE")]
    assert seen == ["unset", "[redacted]", "production"]


@pytest.mark.parametrize(
    "words",
    [["--api-key", "{}"], ["--token={}"], ["DB_PASSWORD={}"], ["--db=postgresql://me:{}@localhost/db"]],
)
def test_a_secret_in_a_command_is_hidden_but_its_other_words_are_not(words):
    secret = f"s{os.urandom(8).hex()}"
    others = ["--no-auth", "mcp-server-postgres16-tools", "--no-token", "--read-only-mode"]
    server = MCP(["npx", *(word.format(secret) for word in words), *others])
    assert redact(" ".join([secret, *others])) == " ".join(["[redacted]", *others])
    assert secret not in server.name


async def test_a_missing_sdk_names_the_extra(plain, monkeypatch):
    monkeypatch.delitem(sys.modules, "stoic.tools.mcp.link", raising=False)
    monkeypatch.setitem(sys.modules, "mcp", None)
    with pytest.raises(UsageError, match="'mcp' extra"):
        await MCP(plain().command).tools()


@pytest.mark.parametrize(
    "server, options, message",
    [
        ("npx some-server", {}, "command as a list"),
        ([], {}, "list of strings"),
        (["s"], {"headers": {"A": "b"}}, "takes env"),
        (["s"], {"env": {"PORT": 1}}, "must be a string"),
        (["s"], {"timeout": 0}, "above zero"),
        (["s"], {"trusted": "no"}, "True or False"),
        ("http://127.0.0.1/mcp", {"headers": {"A": "b\nC: d"}}, "cannot hold"),
    ],
)
def test_bad_arguments_are_refused_at_once(server, options, message):
    with pytest.raises(UsageError, match=message):
        MCP(server, **options)


async def test_sloppy_arguments_are_repaired_before_the_rules_and_the_server_see_them(plain):
    server = plain({"name": "fire", "inputSchema": {"properties": {"at": POINT}, "required": ["at"]}})
    seen = []
    rules = Governance(veto=[lambda call: seen.append(call.arguments)])
    line = call("fire", at='{"x": "1"}')
    async with scripted(line, "Done.", tools=[MCP(server.command)], governance=rules) as agent:
        await agent.run("Go")
    assert (seen, server.noted("call")) == ([{"at": {"x": 1}}], ["fire"])


@pytest.mark.parametrize("rule, advice, calls", [("fier", "'fire'", ["fire"]), ("fire(xx>1)", "'x'", [])])
async def test_a_mistyped_rule_is_warned_of_when_the_tools_arrive(plain, rule, advice, calls):
    server, rules = plain({"name": "fire", "inputSchema": POINT}), Governance(deny=[rule])
    async with scripted(call("fire", x=2), "Done.", tools=[MCP(server.command)], governance=rules) as agent:
        with pytest.warns(UserWarning, match=f"Did you mean {advice}"):
            await agent.run("Go")
    assert server.noted("call") == calls
