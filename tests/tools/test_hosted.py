"""Hosted tools under the gate, and what becomes of their work."""

import json

import pytest

from stoic import Agent, Blocked, Citation, HostedCall, Limits, Signal, TextDelta, UsageError
from stoic.governance import Constraint, Governance, Permissions
from stoic.providers import OpenAI, Reply, Router
from stoic.providers.presets import resolve
from stoic.runtime.log import read_state
from stoic.runtime.views import audit_of
from stoic.testing import ScriptedModel, call
from stoic.tools import CodeExecution, WebSearch
from tests.support.canned import Canned, chat, claude, document, gemini, response
from tests.support.command_line import stoic
from tests.support.serving import serving
from tests.support.vendors.shapes import check_types

CLAUDE = "claude-sonnet-5-5"
USE = {"type": "server_tool_use", "id": "srvtoolu_1", "name": "web_search", "input": {"query": "oslo"}}
PAGE = {"type": "web_search_result", "url": "https://a.example/", "title": "Oslo", "encrypted_content": "E1"}
FOUND = {"type": "web_search_tool_result", "tool_use_id": "srvtoolu_1", "content": [PAGE]}
SEARCH = HostedCall("srvtoolu_1", "web_search", {"query": "oslo"}, "Oslo https://a.example/")
CITED = Citation("https://a.example/", "Oslo", "Ask ann@a.example.")
TOKENS = {"input_tokens": 10, "output_tokens": 10}


def add(x: int, y: int) -> int:
    return x + y


def text(said):
    return {"type": "text", "text": said}


def ran_code(container):
    use = USE | {"name": "bash_code_execution", "input": {"command": "ls"}}
    output = {
        "type": "bash_code_execution_result",
        "stdout": "a",
        "stderr": "",
        "return_code": 0,
        "content": [],
    }
    result = FOUND | {"type": "bash_code_execution_tool_result", "content": output}
    content = [use, result, text("Done.")]
    return document({"content": content, "stop_reason": "end_turn", "container": {"id": container}})


@pytest.fixture
def server():
    with Canned() as canned:
        canned.then = claude(text("Hello."))
        yield canned


def agent_of(model, *tools, **options):
    return Agent(model, tools=tools or [WebSearch()], **{"store": ":memory:"} | options)


def offered(model):
    return [each.name for each in model.requests[-1].tools]


class Blocks:
    def before_tool(self, call):
        if call.name == "web_search":
            raise Blocked("no searching.")


class ReadsQueries:
    def before_tool(self, call):
        return "secret" not in call.arguments.get("query", "")


class Logs:
    def before_tool(self, call):
        print(call.name, call.arguments, json.dumps(call.arguments))


@pytest.mark.parametrize(
    "options",
    [
        {"governance": Governance(deny=["web_search"])},
        {"governance": Governance(deny=["web_*"])},
        {"governance": Governance(veto="web_search")},
        {"governance": Governance(deny=lambda call: call.name == "web_search")},
        {"governance": Governance(default="deny", allow=["code_execution"])},
        {"governance": Governance(permissions=Permissions().grant("code_execution", "call"))},
        {"hooks": [Blocks()]},
    ],
)
async def test_a_denied_one_is_left_out_and_audited(options):
    model = ScriptedModel("Hello.")
    agent = agent_of(model, WebSearch(), CodeExecution(), **options)
    result = await agent.run("Hi")
    assert offered(model) == ["code_execution"]
    assert [(row.tool, row.verdict) for row in await audit_of(agent.store, result.session)] == [
        ("web_search", "deny")
    ]


@pytest.mark.parametrize(
    "options",
    [
        lambda: {"governance": Governance(ask=["web_search"])},
        lambda: {"governance": Governance(default="ask")},
        lambda: {"governance": Governance(deny=["web_search(query=*secret*)"])},
        lambda: {"governance": Governance(allow=["web_search(oslo*)"], default="deny")},
        lambda: {"governance": Governance(deny=["*(query=*secret*)"])},
        lambda: {"governance": Governance(deny=["web_*(*secret*)"])},
        lambda: {"governance": Governance(deny=lambda call: "secret" in call.arguments.get("query", ""))},
        lambda: {"governance": Governance(veto=lambda call: "secret" in json.dumps(call.arguments))},
        lambda: {"governance": Governance(veto=lambda call: "secret" in str(call))},
        lambda: {"governance": Governance(rate_limits={"web_search": (5, 60)})},
        lambda: {"governance": Governance(constraints={"web_search": {"query": Constraint(pattern="a.*")}})},
        lambda: {"hooks": [ReadsQueries()]},
    ],
)
@pytest.mark.parametrize("given", [{"tools": [WebSearch()]}, {"settings": {"tools": [{"googleSearch": {}}]}}])
@pytest.mark.filterwarnings("ignore:The rules name")
async def test_what_cannot_be_honoured_fails_before_any_request(options, given):
    model = ScriptedModel("Hello.")
    with pytest.raises(UsageError, match=r"web_search.* runs at the model's vendor"):
        await Agent(model, store=":memory:", **given, **options()).run("Hi")
    assert not model.requests


async def test_checks_of_other_arguments_leave_it_alone():
    rules = Governance(deny=["*(x>5)", lambda call: call.arguments.get("y", 0) > 5])
    model = ScriptedModel("Hello.")
    await agent_of(model, WebSearch(), add, governance=rules, hooks=[Logs()]).run("Hi")
    assert offered(model) == ["web_search", "add"]


async def test_a_parents_rules_hold_below():
    inner = ScriptedModel(then="Found.")
    child = agent_of(inner, WebSearch(), CodeExecution(), name="child")

    def parent(rules):
        return agent_of(
            ScriptedModel(call("child", goal="Look."), "Done."), child.as_tool(), governance=rules
        )

    await parent(Governance(deny=["web_search"])).run("Hi")
    assert offered(inner) == ["code_execution"]
    result = await parent(Governance(ask=["web_search"])).run("Hi")
    assert len(inner.requests) == 1
    assert "cannot wait for approval" in result.messages[2].text


@pytest.mark.parametrize(
    ("rule", "settings"),
    [
        ("web_search", {"tools": [{"type": "web_search_20250305", "name": "other"}]}),
        ("web_search", {"tools": [{"type": "web_search_preview"}]}),
        ("web_search", {"tools": [{"google_search_retrieval": {}}]}),
        ("web_search", {"tools": [{"systemTool": {"name": "nova_grounding"}}]}),
        ("web_search", {"tools": [{"type": "builtin_function", "function": {"name": "$web_search"}}]}),
        ("web_search", {"web_search_options": {}}),
        ("web_search", {"plugins": [{"id": "web"}]}),
        ("code_execution", {"tools": [{"type": "code_interpreter", "container": {"type": "auto"}}]}),
        ("code_execution", {"tools": [{"codeExecution": {}}]}),
        ("code_execution", {"tools": [{"type": "web_search_20260209", "name": "web_search"}]}),
        ("web_fetch", {"tools": [{"type": "web_fetch_20250910", "name": "web_fetch"}]}),
        ("mcp", {"mcp_servers": [{"type": "url", "name": "shop"}]}),
    ],
)
@pytest.mark.filterwarnings("ignore:The rules name")
async def test_a_raw_one_gets_round_no_rule(rule, settings):
    class Adds:
        def before_model(self, request):
            return request.replace(settings=settings)

    model, options = (
        ScriptedModel(then="Hello."),
        {"store": ":memory:", "governance": Governance(deny=[rule])},
    )
    await Agent(model, store=":memory:", settings=settings).run("Hi")
    await Agent(model, settings=settings, **options).run("Hi")
    await Agent(model, **options).run("Hi", settings=settings)
    await Agent(model, hooks=[Adds()], **options).run("Hi")
    assert [each.settings for each in model.requests] == [settings, {}, {}, {}]


@pytest.mark.parametrize(
    ("model", "tool", "words"),
    [
        ("ollama:qwen3", WebSearch(), "has no hosted web_search"),
        ("openai:gpt-3.5-turbo", CodeExecution(), "has no hosted code_execution"),
        ("openai-chat:gpt-5.2", WebSearch(), "chooses Responses"),
        ("gemini:gemini-3.5-flash", WebSearch(), "google:MODEL"),
        (f"bedrock:global.anthropic.{CLAUDE}", WebSearch(), "has no hosted web_search"),
        (f"vertex:{CLAUDE}", CodeExecution(), "has no hosted code_execution"),
        ("google:gemini-2.5-pro", WebSearch(), "beside other tools, such as add"),
        ("google:gemini-3.5-flash", WebSearch(allowed_domains=["a.example"]), "allowed_domains"),
        ("openai:gpt-5.2", WebSearch(max_uses=2), "max_uses"),
    ],
)
async def test_a_model_that_lacks_one_says_so(server, model, tool, words):
    lacking = resolve(model, base_url=server.root, api_key="key")
    for provider in (lacking, Router([ScriptedModel("Hello."), lacking])):
        with pytest.raises(UsageError, match=words):
            await agent_of(provider, tool, add).run("Hi")
    assert not server.requests


async def test_openai_moves_to_responses_only_for_a_hosted_tool(server):
    model = OpenAI("gpt-4.1", base_url=server.root, api_key="key")
    server.script.extend([response({"type": "message", "content": "A"}), chat({"content": "B"})])
    await agent_of(model, WebSearch(allowed_domains=["a.example"]), CodeExecution(), add).run("Hi")
    await agent_of(model, add).run("Hi")
    check_types("openai-responses", server.requests[0])
    assert server.requests[0]["tools"][1] == {
        "type": "web_search",
        "filters": {"allowed_domains": ["a.example"]},
    }
    check_types("openai-chat", server.requests[1])


async def test_gemini_is_told_of_the_mix(server):
    server.then = gemini({"text": "Hello."})
    await agent_of(server.model("gemini", "gemini-3.5-flash"), WebSearch(), add).run("Hi")
    assert server.requests[0]["toolConfig"] == {"includeServerSideToolInvocations": True}


async def test_a_pause_with_no_text_goes_on_after_a_crash(server, tmp_path):
    server.script.extend([claude(USE, reason="pause_turn"), document({"error": {"message": "No."}}, 403)])
    options = {"store": tmp_path / "log.db"}
    with pytest.raises(Exception, match="403"):
        await agent_of(server.model("anthropic", CLAUDE), **options).run("Hi", session="s")
    server.then = claude(FOUND, text("Cold."))
    agent = agent_of(server.model("anthropic", CLAUDE), **options)
    result = await agent.wake("s")
    assert server.requests[-1]["messages"][1:] == [{"role": "assistant", "content": [USE]}]
    assert (result.text, result.messages[-1].hosted) == ("Cold.", (SEARCH,))
    assert [(row.tool, row.stage) for row in await audit_of(agent.store, "s")] == [("web_search", "hosted")]
    server.then = claude(text("Yes."))
    await agent.run("Sure?", session="s")
    assert [each["content"] for each in server.requests[-1]["messages"][1:3]] == [
        [USE],
        [FOUND, text("Cold.")],
    ]


async def test_an_open_call_is_left_out_once_someone_speaks(server):
    agent = agent_of(server.model("anthropic", CLAUDE))
    server.script.append(claude(USE, reason="pause_turn"))
    await agent.run("Hi", session="s", limits=Limits(turns=1))
    await agent.run("Never mind.", session="s")
    assert server.requests[-1]["messages"][1] == {
        "role": "assistant",
        "content": [text("[Used web_search.]")],
    }


async def test_an_open_call_that_was_sent_is_left_out_after_a_signal(server):
    async def ping() -> str:
        await agent.signal("s", Signal("news", "Stop."))
        return "Pong."

    agent = agent_of(server.model("anthropic", CLAUDE), WebSearch(), ping)
    pinging = {"type": "tool_use", "id": "toolu_1", "name": "ping", "input": {}}
    server.script.extend([claude(USE, reason="pause_turn"), claude(pinging, reason="tool_use")])
    await agent.run("Hi", session="s")
    assert ["srvtoolu_1" in json.dumps(each) for each in server.requests[:3]] == [False, True, False]


@pytest.mark.parametrize(
    ("wire", "answer"), [("gemini", gemini({"text": "Yes."})), ("openai-chat", chat({"content": "Yes."}))]
)
async def test_another_model_is_told_what_was_found(server, tmp_path, wire, answer):
    server.script.extend([claude(USE, FOUND, reason="pause_turn"), document({"error": "No."}, 403), answer])
    with pytest.raises(Exception, match="403"):
        await agent_of(server.model("anthropic", CLAUDE), store=tmp_path / "log.db").run("Hi", session="s")
    await agent_of(server.model(wire), add, store=tmp_path / "log.db").wake("s")
    sent = server.requests[-1]
    check_types(wire, sent)
    assert "Oslo https://a.example/" in json.dumps(sent)
    assert "E1" not in json.dumps(sent)
    assert (sent.get("messages") or sent["contents"])[-1]["role"] == "user"


async def test_the_container_and_the_fact_of_a_result_outlast_a_compaction(server):
    raw = {"tools": [{"type": "web_fetch_20250910", "name": "web_fetch"}]}
    agent = agent_of(
        server.model("anthropic", CLAUDE), CodeExecution(), limits=Limits(context=3000), settings=raw
    )
    server.script.append(ran_code("container_1"))
    await agent.run("Hi", session="s")
    for _ in range(4):
        result = await agent.run("word " * 700, session="s")
    assert not any(each.hosted for each in result.messages)
    assert server.requests[-1]["container"] == "container_1"
    assert (await read_state(agent.store, "s")).hosted_results == {"code_execution"}
    summaries = [each for each in server.requests if "You summarise" in json.dumps(each)]
    assert summaries
    assert not any("tools" in each for each in summaries)


async def test_an_expired_container_is_given_up(server):
    agent = agent_of(server.model("anthropic", CLAUDE), CodeExecution())
    server.script.extend(
        [ran_code("container_1"), document({"error": {"message": "Container expired."}}, 400)]
    )
    await agent.run("Hi", session="s")
    assert (await agent.run("More.", session="s")).status == "completed"
    assert [each.get("container") for each in server.requests] == [None, "container_1", None]


async def test_searches_count_in_a_budget(server):
    server.then = claude(USE, FOUND, reason="pause_turn", usage=TOKENS)
    result = await agent_of(server.model("anthropic", CLAUDE), limits=Limits(usd=0.025)).run("Hi")
    assert (result.status, result.turns) == ("cost_budget", 3)
    assert 0.03 < result.usage.usd < 0.031


async def test_only_a_caller_who_asks_is_streamed_the_calls(server):
    server.then = claude(text("Wait. "), USE, FOUND, text("Cold."))
    agent = agent_of(server.model("anthropic", CLAUDE))
    assert not any([isinstance(each, HostedCall) async for each in agent.stream("Hi")])
    events = [each async for each in agent.stream("Hi", hosted=True)]
    assert events[:-1] == [TextDelta("Wait. "), SEARCH, TextDelta("Cold.")]
    run = await agent.start("Hi")
    assert SEARCH in [each async for each in run.events(hosted=True)]
    assert SEARCH not in [each async for each in run.events()]


async def test_a_typed_run_keeps_the_citations_of_all_its_replies():
    found = Reply("Cold.", stop="pause", hosted=[SEARCH], citations=[CITED, CITED])
    agent = agent_of(
        ScriptedModel(found, call("return_result", result=3), then=call("return_result", result=4)),
        output=int,
    )
    result = await agent.run("Hi")
    assert (result.output, result.citations) == (3, [CITED])
    assert (await agent.run("Again.", session=result.session)).citations == []


async def test_citations_pass_the_output_guardrails():
    class Masks:
        def check_output(self, said):
            return said.replace("ann@a.example", "someone")

    agent = agent_of(ScriptedModel(Reply("Cold.", citations=[CITED])), guardrails=[Masks()])
    assert [each.text for each in (await agent.run("Hi")).citations] == ["Ask someone."]


async def test_a_document_is_cited_too(server):
    place = {"type": "page_location", "cited_text": "It rains.", "document_title": "brief.pdf"}
    server.then = claude(text("Wet."), {"type": "citations_delta", "citation": place})
    result = await agent_of(server.model("anthropic", CLAUDE), add).run("Hi")
    assert result.citations == [Citation("", "brief.pdf", "It rains.")]


async def test_a_call_of_it_as_a_function_fails():
    result = await agent_of(ScriptedModel(call("web_search", query="oslo"), "Sorry.")).run("Hi")
    assert result.messages[2].is_error
    assert "runs at the model's vendor" in result.messages[2].text


async def test_citations_and_calls_come_over_http():
    agent = agent_of(ScriptedModel(Reply("Cold.", hosted=[SEARCH], citations=[CITED])))
    cited = [{"url": CITED.url, "title": CITED.title, "text": CITED.text}]
    async with serving(agent) as api:
        ended = await api("POST /agents/agent/runs", {"goal": "Hi", "session": "s", "wait": True})
        assert ended["citations"] == (await api("GET /sessions/s"))["citations"] == cited
        assert [row["tool"] for row in (await api("GET /sessions/s/audit"))["audit"]] == ["web_search"]


def test_the_command_line_offers_and_shows_them(server, tmp_path):
    place = {"type": "web_search_result_location", "url": CITED.url, "title": "Oslo", "cited_text": "Cold."}
    server.then = claude(USE, FOUND, text("Cold.") | {"citations": [place]})
    (tmp_path / "stoic.toml").write_text(
        f'[[agents]]\nname = "a"\nmodel = {{ name = "anthropic:{CLAUDE}", base_url = "{server.root}" }}\n'
        'tools = ["web_search", "code_execution"]\ngovernance = { deny = ["code_execution"] }\n'
    )
    ran = stoic("run", "Oslo?", "--session", "s", cwd=tmp_path)
    assert [each["name"] for each in server.requests[0]["tools"]] == ["web_search"]
    assert "ran at the vendor" in ran.stderr
    assert "Source: Oslo https://a.example/" in ran.stderr
    shown = stoic("show", "s", cwd=tmp_path).stdout
    assert "code_execution is not offered" in shown
    assert "← web_search\n  Oslo https://a.example/" in shown
