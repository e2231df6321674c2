import json
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from opentelemetry import trace
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from stoic import Agent, Flow, ProviderError, Usage, workflow
from stoic._util.secrets import protect
from stoic.providers import Reply
from stoic.sandbox import Sandbox
from stoic.testing import ScriptedModel, call
from stoic.tools import ask_user
from tests.support.bank import Bank
from tests.support.command_line import stoic

CAPTURE = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"
AGENT = "import stoic, stoic.testing as t\nagent = stoic.Agent(t.ScriptedModel('Hello.'))\n"


@pytest.fixture
def spans(monkeypatch):
    provider, exporter = TracerProvider(), InMemorySpanExporter()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    monkeypatch.setattr(trace, "_TRACER_PROVIDER", provider)  # The public way can never be undone.
    return exporter.get_finished_spans


def echo(text: str) -> str:
    """Say it back."""
    if text.endswith("!"):
        raise ValueError(text)
    return text


async def test_runs_model_calls_tools_and_sub_agents_make_one_tree(spans):
    child = Agent(ScriptedModel("Yes.", name="anthropic:small"), name="child")
    model = ScriptedModel(call("child", goal="Look."), "Done.", name="openai:big")
    result = await Agent(model, tools=[child.as_tool()], settings={"temperature": 0.5}).run("Go.")
    names = {span.context.span_id: span.name for span in spans()}
    assert [(span.name, span.parent and names[span.parent.span_id]) for span in spans()] == [
        ("chat big", "invoke_agent agent"),
        ("chat small", "invoke_agent child"),
        ("invoke_agent child", "execute_tool child"),
        ("execute_tool child", "invoke_agent agent"),
        ("chat big", "invoke_agent agent"),
        ("invoke_agent agent", None),
    ]
    chat, run = spans()[0].attributes, spans()[-1].attributes
    assert (chat["gen_ai.provider.name"], chat["gen_ai.request.temperature"]) == ("openai", 0.5)
    assert run["gen_ai.conversation.id"] == result.session
    counts = [
        span.attributes["gen_ai.usage.input_tokens"] for span in spans() if span.name.startswith("chat")
    ]
    assert run["gen_ai.usage.input_tokens"] == sum(counts) == result.usage.input_tokens


async def test_by_default_not_even_a_failure_shows_content(spans):
    model = ScriptedModel(["private", call("echo", text="private!")], ProviderError("private", "quota"))
    with pytest.raises(ProviderError):
        await Agent(model, instructions="private", tools=[echo]).run("private")
    assert [span.attributes.get("error.type") for span in spans()] == [None, "tool_error", "quota", "quota"]
    assert not spans()[-1].status.is_ok
    assert "private" not in "".join(span.to_json() for span in spans())


async def test_captured_content_has_no_secret_and_nothing_that_a_guardrail_removed(spans, monkeypatch):
    class Guard:
        def check_output(self, text):
            return text.replace("rude", "kind")

    monkeypatch.setenv(CAPTURE, "true")
    protect(secret := 'hunter2"and-more')
    model = ScriptedModel(call("echo", text=f"key {secret}"), "A rude word.")
    await Agent(model, instructions=secret, tools=[echo], guardrails=[Guard()]).run(f"Use {secret}.")
    everything = "".join(span.to_json() for span in spans())
    assert "hunter2" not in everything and "rude" not in everything and "A kind word." in everything
    assert spans()[1].attributes["gen_ai.tool.call.result"] == "key [redacted]"
    messages = json.loads(spans()[2].attributes["gen_ai.input.messages"])
    assert [each["parts"][0]["type"] for each in messages] == ["text", "tool_call", "tool_call_response"]


async def test_waiting_is_no_error_and_each_wake_counts_its_own_tokens(spans):
    agent = Agent(ScriptedModel(call("ask_user", question="Who?"), "Ada it is."), tools=[ask_user])
    [pending] = (await agent.run("Ask someone.", session="s")).pending
    await agent.answer("s", pending.id, "Ada")
    result = await agent.wake("s")
    runs = [span.attributes for span in spans() if span.name == "invoke_agent agent"]
    assert [each["stoic.status"] for each in runs] == ["suspended", "completed"]
    assert sum(each["gen_ai.usage.input_tokens"] for each in runs) == result.usage.input_tokens
    assert all(span.status.is_ok for span in spans())


async def test_a_conversations_closing_summary_is_traced_and_counted(spans, tmp_path):
    model = ScriptedModel(Reply("Hi.", usage=Usage(10, 1)), Reply("They said hello.", usage=Usage(100, 5)))
    async with Agent(model, store=tmp_path / "agent.db") as agent:
        chat = agent.conversation("ada")
        result = await chat.complete("Hello.")
        await chat.close()
        assert (await agent.store.info(result.session)).usage == Usage(110, 6)
    chats = [span.attributes for span in spans() if span.name == "chat scripted"]
    assert [each["gen_ai.usage.input_tokens"] for each in chats] == [10, 100]


async def test_a_guests_model_call_is_traced(spans):
    box = Sandbox(capabilities=["infer"], model=ScriptedModel(Reply("Hi.", usage=Usage(7))), store=":memory:")
    assert (await box.run("from stoic.guest import infer\nprint(infer('Hello.'))")).logs == ["Hi."]
    assert [(span.name, span.attributes.get("gen_ai.usage.input_tokens")) for span in spans()] == [
        ("chat scripted", 7),
        ("execute_tool infer", None),
        ("invoke_agent guest", 7),
    ]


async def test_a_dream_is_traced(spans):
    agent = Agent(ScriptedModel(then="Noted."), store=":memory:")
    await agent.conversation("ada").complete("I keep bees.")
    await agent.dream()
    assert len([span for span in spans() if span.name == "chat scripted"]) == len(agent.model.requests) > 1


def test_unused_tracing_imports_nothing():
    program = f"{AGENT}import sys\nagent.run_sync('Hi.')\nassert 'opentelemetry' not in sys.modules"
    subprocess.run([sys.executable, "-c", program], check=True)


def test_the_command_line_exports_to_the_collector_that_the_variables_name(tmp_path, monkeypatch):
    received = []

    class Collector(BaseHTTPRequestHandler):
        def do_POST(self):
            received.append(self.rfile.read(int(self.headers["content-length"])))
            self.send_response(200)
            self.end_headers()

    (tmp_path / "mine.py").write_text(AGENT)
    with HTTPServer(("127.0.0.1", 0), Collector) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("OTEL_TRACES_EXPORTER", "otlp,console,pigeon")
        done = stoic("run", "Hi.", "--agent", "mine:agent", cwd=tmp_path)
    [exported] = ExportTraceServiceRequest.FromString(received[0]).resource_spans
    assert [span.name for span in exported.scope_spans[0].spans] == ["chat scripted", "invoke_agent agent"]
    assert done.stdout.strip() == "Hello."
    assert "invoke_agent" in done.stderr and "'pigeon' is not installed" in done.stderr


async def test_reconciling_has_a_span_between_the_tries(spans):
    await Bank(("before", ConnectionError())).agent().run("Go.")
    assert [
        (span.name, span.attributes.get("error.type"), span.attributes.get("stoic.outcome"))
        for span in spans()
        if span.name.endswith("pay")
    ] == [
        ("execute_tool pay", "CutShort", None),
        ("reconcile_tool pay", None, "did_not_happen"),
        ("execute_tool pay", None, None),
    ]


async def test_a_workflow_has_its_steps_and_children_below_it(spans):
    reader = Agent(ScriptedModel("Yes.", name="anthropic:small"), name="reader")

    @workflow(store=":memory:")
    async def nightly(flow: Flow) -> None:
        await reader.run(await flow.step(echo, "Look."))

    await nightly.run()
    names = {span.context.span_id: span.name for span in spans()}
    assert [(span.name, span.parent and names[span.parent.span_id]) for span in spans()] == [
        ("execute_tool echo", "invoke_workflow nightly"),
        ("chat small", "invoke_agent reader"),
        ("invoke_agent reader", "execute_tool reader"),
        ("execute_tool reader", "invoke_workflow nightly"),
        ("invoke_workflow nightly", None),
    ]
    assert spans()[-1].attributes["gen_ai.usage.input_tokens"] > 0
