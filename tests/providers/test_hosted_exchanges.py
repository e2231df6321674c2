"""Every recorded exchange plays through an agent that has the recording's model and tools."""

import json
import re
from itertools import pairwise

import pytest

from stoic import Agent, Limits, ProviderError
from stoic.providers import Vertex
from stoic.testing import replay
from stoic.tools import CodeExecution, Tool, WebSearch
from tests.providers.test_exchanges import ID_KEYS, OPAQUE_KEYS, SDKS, body_of, fields_in, is_stream, served
from tests.support.canned import Canned
from tests.support.needs import shared
from tests.support.vendors.conversation import objects_in
from tests.support.vendors.shapes import check_types

HOSTED = {"web-search": WebSearch, "code-execution": CodeExecution}
# For each case with a hosted tool: its finished calls, its billed searches, and whether it cites anything.
WORK = {
    "anthropic--anthropic--code-execution-stream": (1, 0, False),
    "anthropic--anthropic--sonnet-5-code-execution-cache-stream": (2, 0, False),
    "anthropic--anthropic--sonnet-5-code-execution-cache": (3, 0, False),
    "anthropic--anthropic--web-search-citations-stream": (2, 2, True),
    "anthropic--anthropic--web-search-citations": (2, 2, True),
    "anthropic--anthropic--web-search-pause-turn": (15, 15, True),
    "bedrock-converse--bedrock--code-execution-stream": (1, 0, False),
    "bedrock-converse--bedrock--code-execution": (2, 0, False),
    "gemini--google--code-execution-stream": (1, 0, False),
    "gemini--google--code-execution": (4, 0, False),
    "gemini--google--web-search-stream": (1, 1, True),
    "gemini--google--web-search-with-function-tools": (1, 1, True),
    "gemini--google--web-search": (1, 1, True),
    "gemini--vertex--web-search-with-function-tools": (1, 1, True),
    "openai-responses--openai--code-execution-stream": (3, 0, False),
    "openai-responses--openai--code-execution": (1, 0, False),
    "openai-responses--openai--web-search-citations-stream": (2, 2, True),
    "openai-responses--openai--web-search-citations": (1, 1, True),
    "openai-responses--openai--web-search-stream": (2, 2, False),
}


def cases():
    return {
        path.stem: json.loads(path.read_text("utf-8")) for path in sorted(shared("exchanges").glob("*.json"))
    }


def model_for(server, case, exchange, **options):
    request = exchange["request"] or {"path": "", "body": {}}
    in_path = re.search(r"/models?/([^/:]+)", request["path"])
    in_reply = re.search(r'"model(?:Version)?": ?"([^"]+)', exchange.get("body", ""))
    name = request["body"].get("model") or (in_path or in_reply)[1].replace("%3A", ":")
    options["stream"] = is_stream(exchange)
    if case["vendor"] == "vertex":
        return Vertex(name, base_url=server.root, api_key="key", project="p", retries=0, **options)
    return server.model(case["wire"], name, **options)


def functions_of(case):
    """Give a tool for each function that the recording declares."""
    bodies = [each["request"]["body"] for each in case["exchanges"] if each["request"]]
    declared = objects_in([[body.get("tools"), body.get("toolConfig")] for body in bodies])
    schemas = {"parameters", "input_schema", "inputSchema", "parametersJsonSchema", "parameters_json_schema"}
    names = {each["name"] for each in declared if "name" in each and each.keys() & schemas}
    return [Tool(name, "A tool.", {"type": "object"}, lambda *_: "Done") for name in sorted(names)]


async def play(server, name, case, store, **options):
    """Serve one reply to each run, which a new agent takes up, so that all that goes back is from the log."""
    server.requests.clear()
    hosted = [make() for topic, make in HOSTED.items() if topic in name and name in WORK]
    results = []
    for exchange in case["exchanges"]:
        server.then = served(exchange)
        agent = Agent(
            model_for(server, case, exchange, **options), tools=hosted + functions_of(case), store=store
        )
        sent = len(server.requests)
        try:
            results.append(await agent.run("Go on.", session=name, limits=Limits(turns=1, context=10**6)))
            assert exchange["status"] == 200, name
        except ProviderError:
            assert exchange["status"] != 200, name
        del server.requests[sent + 1 :]  # A refusal may be tried again in another form.
    return results


def test_no_case_is_left_out():
    found = cases()
    assert {case["wire"] for case in found.values()} == set(SDKS)
    assert all(name.startswith(f"{case['wire']}--") for name, case in found.items())
    with_hosted = {name for name in found if any(topic in name for topic in HOSTED) and "refused" not in name}
    assert with_hosted == set(WORK)


@pytest.mark.parametrize("wire", SDKS)
async def test_each_case_plays_and_its_next_request_holds_what_the_recorded_one_does(wire, tmp_path):
    checked = 0
    with Canned() as server:
        for name, case in cases().items():
            if case["wire"] != wire or "pause-turn" in name:
                continue
            await play(server, name, case, tmp_path / "log.db")
            assert len(server.requests) == len(case["exchanges"]), name
            for body in server.requests:
                check_types(wire, body)
            for (exchange, following), body in zip(
                pairwise(case["exchanges"]), server.requests[1:], strict=True
            ):
                if exchange["status"] == following["status"] == 200:
                    checked += check_returned(exchange, following, body, name)
    assert checked or wire == "openai-chat"


def check_returned(exchange, following, body, name):
    keys = OPAQUE_KEYS | ID_KEYS | {"container", "container_id", "tool_use_id"}
    said = body_of(exchange).decode("latin-1").replace("-", "+").replace("_", "/")
    earlier = fields_in(exchange["request"]["body"], keys)
    recorded = [each for each in fields_in(following["request"]["body"], keys) if each in said]
    recorded = list(dict.fromkeys(each for each in recorded if each and each not in earlier))
    assert [each for each in dict.fromkeys(fields_in(body, keys)) if each in recorded] == recorded, name
    return len(recorded)


async def test_a_paused_turn_goes_back_as_it_was_recorded():
    case = cases()["anthropic--anthropic--web-search-pause-turn"]
    with Canned() as server:
        server.script.extend(map(served, case["exchanges"]))
        agent = Agent(model_for(server, case, case["exchanges"][0]), tools=[WebSearch()], store=":memory:")
        result = await agent.run("Search.")
    recorded = case["exchanges"][1]["request"]["body"]
    assert server.requests[1]["messages"][1:] == recorded["messages"][1:]
    check_types("anthropic", server.requests[1])
    assert (result.status, result.turns) == ("completed", 2)
    resumed = result.messages[-1].hosted[0]
    assert resumed.arguments == {"query": "latest news air quality San Francisco"}
    assert "https://www.iqair.com/" in resumed.result
    assert await replay(agent, result.session) == 2


async def test_hosted_work_is_asked_for_logged_priced_and_cited(tmp_path):
    with Canned() as server:
        for name, (calls, searches, cites) in WORK.items():
            case = cases()[name]
            results = await play(server, name, case, tmp_path / "log.db", price=(0, 0))
            done = [call for each in results[-1].messages for call in each.hosted if call.result is not None]
            kind = "web_search" if "web-search" in name else "code_execution"
            assert [call.name for call in done] == [kind] * calls, name
            assert all(call.arguments and not call.is_error for call in done), name
            fee = 0.014 if case["wire"] == "gemini" else 0.01
            container = 0.03 if name.startswith("openai") and not searches else 0
            assert sum(each.usage.usd for each in results) == pytest.approx(searches * fee + container), name
            cited = [citation for each in results for citation in each.citations]
            assert bool(cited) == cites, name
            assert all(each.url.startswith("https://") and each.title and each.text for each in cited), name
            if recorded := case["exchanges"][0]["request"]:
                assert hosted_in(server.requests[0]) == hosted_in(recorded["body"]) != [], name


def hosted_in(body):
    tools = body.get("tools") or body["toolConfig"]["tools"]
    kinds = [each.get("type") or each.get("systemTool") or next(iter(each)) for each in tools]
    return [each for each in kinds if each not in ("functionDeclarations", "toolSpec")]
