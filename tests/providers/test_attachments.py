"""Each model gets a document or audio in a form that it takes, or the user hears why it cannot."""

import json
import sys
from base64 import b64decode

import pypdfium2
import pytest

from stoic import Agent, Audio, Document, Error, ProviderError, UsageError
from stoic.providers import OpenAI, Router
from stoic.providers.families import files_taken_by
from stoic.testing import call
from tests.providers.test_exchanges import served
from tests.support.canned import Canned, chat
from tests.support.documents import BRIEF, BRIEF_AS_TEXT, CALL, pdf, pdf_bytes
from tests.support.needs import shared
from tests.support.vendors import server
from tests.support.vendors.conversation import Refusal, objects_in

stand_ins, vendors = server.stand_ins, server.vendors

NATIVE = [
    *(
        "openai",
        "openai-chat:gpt-5.5",
        "azure:gpt-6.1-terra",
        "anthropic",
        "google",
    ),
    *("vertex", "vertex:claude-sonnet-5-5", "bedrock", "bedrock:eu.amazon.nova-2-lite-v1:0", "openrouter"),
]
BY_TEXT = ["gemini", "groq", "mistral", "deepseek", "ollama:qwen3.5"]
HEAR = ["google", "vertex", "gemini"]


def giving(*parts):
    def get_file():
        """Get the file."""
        return list(parts)

    return get_file


def said(request):
    return "\n".join([*request.all("texts"), *(text for _, text in request.all("results"))])


async def notices(stream):
    return " ".join([event.message async for event in stream if isinstance(event, Error)])


@pytest.mark.parametrize("model", NATIVE + BY_TEXT)
async def test_a_document_reaches_every_model_from_a_goal_and_from_a_tool(vendors, model):
    vendors.script(call("get_file"), "Done.")
    table = Document("\ufeffcity,é\r\nOslo,1\r\n".encode(), "application/vnd.ms-excel", name="a.csv")
    async with Agent(model, tools=[giving(BRIEF, table)]) as agent:
        assert (await agent.run([BRIEF])).text == "Done."
    first, second = vendors.requests
    is_native = model in NATIVE
    assert (first.all("files"), second.all("files")) == (
        [BRIEF.data] * is_native,
        [BRIEF.data] * 2 * is_native,
    )
    assert said(second).count(BRIEF_AS_TEXT) == (0 if is_native else 2)
    assert '<document name="a.csv">\ncity,é\nOslo,1\n</document>' in said(second)


@pytest.mark.parametrize("model", HEAR)
async def test_audio_reaches_a_model_that_hears(vendors, model):
    vendors.script(call("get_file"), "Done.")
    async with Agent(model, tools=[giving(CALL)]) as agent:
        await agent.run(["Who speaks?", CALL])
    assert vendors.requests[-1].all("files") == [CALL.data] * 2


def test_names_say_what_a_model_takes():
    documents = (
        "gpt-4o gpt-4.1-mini gpt-4o-2024-08-06 o3 o4-mini gpt-7 us.anthropic.claude-3-5-sonnet nova-pro"
    )
    nothing = (
        "gpt-3.5-turbo gpt-4 gpt-4-turbo o3-mini gpt-oss-120b claude-3-haiku qwen3-8b-gemini nova-micro m"
    )
    assert {files_taken_by(name) for name in documents.split()} == {("documents",)}
    assert {files_taken_by(name) for name in nothing.split()} == {()}
    assert files_taken_by("gpt-audio-mini") == ("audio",)


@pytest.mark.parametrize(
    ("model", "file", "cause"),
    [
        ("anthropic", CALL, "cannot take audio"),
        ("openai", CALL, "cannot take audio"),
        ("local:tiny", CALL, "cannot take audio"),
        ("openai:gpt-audio", Audio(b"OggS", "audio/ogg"), "takes only audio/mpeg, audio/wav"),
        ("groq", pdf("", ""), "brief.pdf has no text, so it may be a scan"),
        ("groq", pdf("Secret", encrypted=True), "brief.pdf is encrypted"),
        ("anthropic", pdf("Secret", encrypted=True), "brief.pdf is encrypted"),
        ("groq", Document(BRIEF.data[:200], "application/pdf"), "is damaged"),
        ("anthropic", Document(BRIEF.data[:200], "application/pdf"), "is damaged"),
        ("anthropic", Document(b"<html>Sign in</html>", "application/pdf"), "lacks a PDF's header"),
        ("anthropic", Document("é".encode("cp1252"), "text/csv"), "Save it as UTF-8"),
        ("anthropic", Document("a".encode("utf-16-le"), "text/csv"), "Save it as UTF-8"),
        ("anthropic", Document(b"PK\3\4\0", "application/zip"), "neither a PDF nor UTF-8 text"),
    ],
)
async def test_a_file_that_cannot_be_taken_is_refused_before_anything_is_logged(vendors, model, file, cause):
    history = [{"role": "user", "content": [file]}, {"role": "assistant", "content": "Seen."}]
    async with Agent(model) as agent:
        for start in (agent.run, agent.start):
            with pytest.raises(UsageError, match=cause):
                await start(["Read.", file])
        with pytest.raises(UsageError, match=cause):
            await agent.run("Again.", history=history)
        with pytest.raises(UsageError, match=cause):
            await agent.think(int).text("Count.").display(file)
        assert not await agent.store.sessions()
    assert not vendors.requests


async def test_a_scan_goes_to_a_model_that_takes_pdfs_and_a_page_without_text_is_marked(vendors):
    vendors.script("A square.", "Half.")
    await Agent("anthropic").run([scan := pdf("")])
    await Agent("groq").run([pdf("One </document>", "")])
    assert vendors.requests[0].all("files") == [scan.data]
    assert "[Page 1]\nOne <\\/document>\n\n[Page 2]\n(This page has no text." in said(vendors.requests[1])


async def test_a_key_in_a_pdf_is_kept_from_a_model_that_gets_its_text():
    key = "sk-in-a-pdf-0123456789"
    with Canned(then=chat({"content": "Read."})) as vendor:
        await Agent(OpenAI("llama", base_url=vendor.root, api_key=key)).run([pdf(f"Use {key}.")])
    assert "Use [redacted]." in vendor.requests[0]["messages"][-1]["content"]


async def test_a_missing_extra_is_named_and_needed_only_for_the_text(vendors, monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdfium2", None)
    vendors.script("Read.")
    with pytest.raises(UsageError, match="'pdf' extra"):
        await Agent("groq").run([pdf("Never read before.")])
    assert (await Agent("anthropic").run([pdf("Never read before.")])).text == "Read."


async def test_a_pdf_is_read_once_for_all_turns_and_runs(vendors, monkeypatch):
    opened, original = [], pypdfium2.PdfDocument
    monkeypatch.setattr(pypdfium2, "PdfDocument", lambda data: opened.append(data) or original(data))
    vendors.script(call("get_file"), "One.", "Two.")
    agent = Agent("groq", tools=[giving("Nothing.")])
    await agent.run([pdf("Read once.")], session="s")
    await agent.run("More.", session="s")
    assert len(opened) == 1 and all("Read once." in said(each) for each in vendors.requests)


async def test_a_small_window_holds_many_pages_of_little_text(vendors):
    vendors.script(call("get_file"), "Done.")
    model = OpenAI("gpt-5.5", window=8192, takes=[])
    await Agent(model, tools=[giving(pdf(*["Result."] * 5))]).run([pdf(*["Goal."] * 10)])
    assert [said(vendors.requests[-1]).count(each) for each in ("Goal.", "Result.")] == [10, 5]


async def test_a_pdf_past_the_vendors_limit_goes_as_text(vendors):
    vendors.script("Done.")
    await Agent("bedrock").run([Document(pdf_bytes("Large.") + b" " * 4_500_000, "application/pdf")])
    assert "Large." in said(vendors.requests[0]) and not vendors.requests[0].all("files")


async def test_a_result_that_cannot_be_taken_is_logged_and_the_model_is_told(vendors):
    vendors.script(call("get_file"), "I cannot hear it.", "Now I can.")
    agent = Agent("anthropic", tools=[giving(CALL)])
    assert "[audio: call.wav] is left out" in await notices(agent.stream("Listen.", session="s"))
    assert "cannot take audio" in said(vendors.requests[-1])
    await agent.run("Listen again.", session="s", model="google")
    assert vendors.requests[-1].all("files") == [CALL.data]


async def test_a_later_model_is_told_of_earlier_audio_but_does_not_answer_a_goal_that_it_cannot_hear(vendors):
    vendors.script(Refusal("It is down."), "Ann.", "Goodbye.")
    agent = Agent("google")
    with pytest.raises(ProviderError, match="It is down"):
        await agent.run(["Who speaks?", CALL], session="s")
    vendors.refusals.clear()
    with pytest.raises(ProviderError, match="cannot take audio"):
        await agent.wake("s", model="anthropic")
    assert (await agent.wake("s")).text == "Ann."
    assert "is left out" in await notices(agent.stream("Thanks.", session="s", model="anthropic"))
    assert "[audio: call.wav] is left out here" in said(vendors.requests[-1])


async def test_a_router_passes_over_models_that_cannot_take_the_goal(vendors):
    vendors.script("Ann.", Refusal("It is down."), "4471")
    assert (await Agent(Router(["anthropic", "google"])).run([CALL])).text == "Ann."
    assert (await Agent(Router(["anthropic", "groq"])).run([BRIEF])).text == "4471"
    vendors.refusals.clear()
    assert BRIEF_AS_TEXT in said(vendors.requests[-1])
    with pytest.raises(UsageError, match=r"anthropic\S+ cannot take audio.* groq\S+ cannot take audio"):
        await Agent(Router(["anthropic", "groq"])).run([CALL])


async def test_an_outage_stays_an_outage_when_the_fallback_cannot_hear():
    with Canned() as down:
        down.then = served({"body": "{}", "status": 503, "content_type": "application/json"})
        router = Router([down.model("gemini", "gemini-3.8-flash"), down.model("anthropic")])
        with pytest.raises(ProviderError, match="cannot take audio") as raised:
            await Agent(router).run([CALL])
    assert raised.value.kind != "invalid_request" and len(down.requests) == 1


def recorded(name):
    case = json.loads((shared("exchanges") / f"{name}.json").read_text("utf-8"))
    request = case["exchanges"][0]["request"]
    model = request["body"].get("model") or request["path"].split("/")[-1 - (case["vendor"] == "bedrock")]
    return case["wire"], model.partition(":")[0].replace("%3A", ":"), case["exchanges"]


def places_of(value, data, path=()):
    """Give the keys that lead to each copy of these bytes, with the type or format that stands beside it."""
    if isinstance(value, str):
        encoded = value.rpartition("base64,")[2].replace("-", "+").replace("_", "/")
        is_it = len(encoded) == 64 and encoded.replace("+", "").replace("/", "").isalnum()
        return [path] if is_it and data in (None, b64decode(encoded)) else []
    if isinstance(value, dict):
        kinds = tuple(
            value[key] for key in ("role", "type", "format", "mimeType", "media_type") if key in value
        )
        return [found for key, each in value.items() for found in places_of(each, data, (*path, *kinds, key))]
    return (
        [found for each in value for found in places_of(each, data, path)] if isinstance(value, list) else []
    )


# The recordings keep the first 48 bytes of each file.
CUT_PDF = Document(
    b64decode("JVBERi0xLjQKJcOkw7zDtsOfCjIgMCBvYmoKPDwvTGVuZ3RoIDMgMCBSL0ZpbHRl"), "application/pdf"
)
CUT_MP3 = Audio(b64decode("//t0xAADwAABpAAAACAAADSAAAAETEFNRQMACQgABAAAAAAAAAAAAAAAAAAAAAAA"), "audio/mpeg")


@pytest.mark.parametrize(
    "name",
    [
        *(f"{each}--pdf" for each in ("anthropic--anthropic", "gemini--google", "openai-chat--openai")),
        *("openai-responses--openai--pdf", "bedrock-converse--bedrock--pdf-from-tool"),
        *("openai-chat--openai--audio", "gemini--google--audio-from-tool", "gemini--vertex--audio-url"),
    ],
)
async def test_a_file_stands_where_the_recorded_request_has_it(name, monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdfium2", None)  # The recordings' PDFs are cut, and do not open.
    wire, model, exchanges = recorded(name)
    file = CUT_PDF if "pdf" in name else CUT_MP3
    with Canned() as vendor:
        vendor.script.extend(map(served, exchanges))
        agent = Agent(vendor.model(wire, model, stream=False), tools=[giving(file)])
        result = await agent.run("Get it." if "from-tool" in name else ["What is it?", file])
    assert result.status == "completed" and result.text and len(vendor.requests) == len(exchanges)
    # An `Audio` has no URL, so Vertex gets the bytes as Google's other address does.
    by_bytes = [("contents", "user", "parts", "inlineData", "audio/mpeg", "data")]
    expected = by_bytes if "url" in name else places_of(exchanges[-1]["request"]["body"], file.data)
    assert places_of(vendor.requests[-1], file.data) == expected != []


@pytest.mark.parametrize(
    "name",
    [
        *("openai-chat--openai--refused-audio", "openai-responses--openai--refused-audio"),
        *(
            "bedrock-converse--bedrock--refused-document-in-tool-result",
            "bedrock-converse--bedrock--refused-s3-document",
        ),
    ],
)
async def test_what_was_refused_is_not_sent_and_the_same_refusal_of_a_pdf_leads_to_its_text(name):
    wire, model, [refused] = recorded(name)
    answer = recorded(
        "-".join(name.split("-refused")[:1]) + ("-pdf" if "openai" in name else "-pdf-from-tool")
    )[2][-1]
    history = [
        {"role": "user", "content": "Get it."},
        {"role": "assistant", "tool_calls": [{"id": "c", "function": {"name": "get_file"}}]},
        {"role": "tool", "tool_call_id": "c", "content": [BRIEF]},
    ]
    with Canned() as vendor:
        vendor.script.extend([served(refused), served(answer)])
        agent = Agent(vendor.model(wire, model, stream=False))
        with pytest.raises(UsageError, match="cannot take audio"):
            await agent.run([CUT_MP3])
        assert "refused a file" in await notices(agent.stream("Go on.", history=history))
    first, second = vendor.requests
    assert "4471" not in json.dumps(first) and "4471" in json.dumps(second)
    results = [each["toolResult"] for each in objects_in(first) if "toolResult" in each]
    assert "nova" not in model or [list(each["content"][0]) for each in results] == [["text"]]
