import json
from contextlib import nullcontext
from types import SimpleNamespace as Hooks

import pytest

from stoic import Blocked, Discard, Limits, Message, StoicError, TextDelta, Usage, UsageError, workflow
from stoic._util.secrets import protect
from stoic.config.build import build_agent
from stoic.config.schema import load_config
from stoic.kernel.messages import Native
from stoic.providers import Reply
from stoic.testing import ReplayMismatch, call, replay
from tests.support.agents import add, results, scripted
from tests.support.model_server import ModelServer


async def log_of(agent, session):
    return [json.loads(each) for each in await agent.store.read(session)]


def mask(request):
    return request.replace(
        messages=[
            Message(m.role, m.text.replace("Ann", "X"), call_id=m.call_id) if "Ann" in m.text else m
            for m in request.messages
        ]
    )


async def test_hooks_that_only_look_change_and_log_nothing():
    seen = []

    class Watch:
        async def before_model(self, request, ctx):
            seen.append((len(request.messages), ctx.deps, ctx.session))

        def after_model(self, request, reply):
            seen.append(reply.text)

    agent = scripted(call("add", x=1, y=2), "It is 3.", tools=[add], hooks=[Watch()])
    events = [each async for each in agent.stream("Add", session="s", deps="bank")]
    assert seen == [(1, "bank", "s"), "", (3, "bank", "s"), "It is 3."]
    assert [each.text for each in events if isinstance(each, TextDelta)] == ["It", " is", " 3."]
    assert "amended" not in {each["type"] for each in await log_of(agent, "s")}
    assert agent.model.requests[0].memo is agent.model.requests[1].memo


async def test_a_change_is_for_one_request_and_is_logged():
    def before_model(request):
        if len(request.messages) == 1:
            request.messages.append(Message("user", "Hurry."))
            request.settings["temperature"] = 0
            return request.replace(system="Be terse.")
        return None

    agent = scripted(call("add", x=1, y=2), "3", tools=[add], hooks=[Hooks(before_model=before_model)])
    result = await agent.run("Add", session="s")
    first, second = agent.model.requests
    assert (first.system, first.messages[-1].text, first.settings) == (
        "Be terse.",
        "Hurry.",
        {"temperature": 0},
    )
    assert (second.system, second.settings, list(second.messages)) == ("", {}, result.messages[:3])
    assert first.memo is not second.memo
    change, _ = [each for each in await log_of(agent, "s") if each["type"] == "amended"]
    assert change["messages"] == [[0, 1], {"role": "user", "content": "Hurry."}]
    assert await replay(agent, "s") == 2
    with pytest.raises(ReplayMismatch, match="before_model"):
        await replay(scripted(tools=[add], store=agent.store), "s")


async def test_a_steady_change_is_logged_once_and_keeps_signed_reasoning():
    def who(n: int):
        return f"Ann {n}"

    signed = Native("scripted", "signature", bound=True)
    script = [Reply("", [call("who", n=n)], "Hm.", native=signed) for n in range(4)]
    agent = scripted(*script, "Done.", tools=[who], hooks=[Hooks(before_model=mask)])
    await agent.run("I am Ann", session="s")
    first, *_, last = agent.model.requests
    assert "Ann" not in repr(last.messages) and first.memo is last.memo
    assert sum(each.native == signed for each in last.messages) == 4
    assert json.dumps(await log_of(agent, "s")).count("X 0") == 1


async def test_a_changed_start_drops_the_reasoning_that_was_signed_for_the_old_one():
    signed = Reply("", [call("add", x=1, y=2)], "Hm.", native=Native("scripted", "signature", bound=True))
    hook = Hooks(before_model=lambda request: request.replace(system=f"{len(request.messages)} so far"))
    await (agent := scripted(signed, "3", tools=[add], hooks=[hook])).run("Add")
    assert agent.model.requests[1].messages[1].native is None


async def test_a_tool_that_a_hook_took_away_does_not_run():
    hook = Hooks(before_model=lambda request: request.replace(tools=[]))
    result = await scripted(call("add", x=1, y=2), "No.", tools=[add], hooks=[hook]).run("Add")
    assert "not on offer" in result.messages[2].text


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (lambda r: r.replace(messages=r.messages[:-1]), "no result"),
        (lambda r: r.replace(messages=r.messages[-1:]), "open with"),
        (lambda r: r.replace(messages=[*r.messages, Message("user", " ")]), "empty"),
        (lambda r: r.replace(messages=["Hello"]), "messages"),
        (lambda r: r.replace(tools=r.tools * 2), "cannot add"),
        (lambda r: False, "raises Blocked"),
        (lambda r: 1 / 0, "ZeroDivisionError"),
    ],
)
async def test_a_hook_that_fails_ends_the_run_until_it_is_mended(change, fault):
    hook = Hooks(before_model=lambda request: change(request) if len(request.messages) > 1 else None)
    agent = scripted(call("add", x=1, y=2), tools=[add], hooks=[hook])
    with pytest.raises(StoicError, match=f"before_model failed.*{fault}"):
        await agent.run("Add", session="s")
    assert len(agent.model.requests) == 1
    assert (await scripted("3", tools=[add], store=agent.store).wake("s")).text == "3"


async def test_a_hook_stops_a_request_or_answers_it():
    def before_model(request):
        if request.messages[-1].text == "Stop":
            raise Blocked("Out of hours.")
        return Reply("cached", usage=Usage(5, 5))

    agent = scripted(hooks=[Hooks(before_model=before_model)], guardrails=[Hooks(check_output=str.upper)])
    stopped, answered = await agent.run("Stop"), await agent.run("Go", session="s")
    assert (stopped.status, stopped.error) == ("blocked", "Out of hours.")
    assert (answered.text, answered.usage.total_tokens, agent.model.requests) == ("CACHED", 0, [])
    assert await replay(agent, "s") == 1


async def test_a_changed_reply_replaces_what_was_streamed_and_costs_the_same():
    paid = Reply("Rude words", usage=Usage(7, 3), native=Native("scripted", "Rude words"))
    hook = Hooks(after_model=lambda request, reply: Reply("Kind words"))
    *events, done = [each async for each in scripted(paid, hooks=[hook]).stream("Go")]
    assert events[-2:] == [Discard(), TextDelta("Kind words")]
    assert (done.usage.total_tokens, done.result.messages[-1]) == (10, Message("assistant", "Kind words"))
    guarded = scripted(paid, hooks=[hook], guardrails=[Hooks(check_output=str.upper)])
    assert [each async for each in guarded.stream("Go")][:-1] == [TextDelta("KIND WORDS")]


@pytest.mark.parametrize(("error", "status"), [(Blocked("No."), "blocked"), (KeyError("x"), "error")])
async def test_a_reply_that_a_hook_refuses_is_counted_and_its_calls_do_not_run(error, status):
    def after_model(request, reply):
        raise error

    ends = []
    paid = Reply("", [call("add", x=1, y=2)], usage=Usage(7, 3))
    agent = scripted(paid, tools=[add], hooks=[Hooks(after_model=after_model, on_stop=ends.append)])
    with pytest.raises(StoicError) if status == "error" else nullcontext():
        await agent.run("Go")
    assert (ends[0].status, ends[0].usage.total_tokens, results(ends[0])) == (status, 10, [])


async def test_a_secret_that_a_hook_adds_stays_out():
    protect(secret := "hook-secret-0123456789")
    key = {"extra_headers": {"Authorization": "Bearer hook-key-0123456789"}}

    def before_model(request):
        return request.replace(system=secret, messages=[Message("user", secret)], settings=key)

    await (agent := scripted("Fine.", hooks=[Hooks(before_model=before_model)])).run("Go", session="s")
    (sent,) = agent.model.requests
    assert secret not in repr(sent) and sent.settings == key
    assert "0123456789" not in json.dumps(await log_of(agent, "s"))


async def test_a_summary_passes_before_model_too():
    def page(n: int):
        return f"Ann {n}. " * 100

    pages = (["I read on. " * 30, call("page", n=n)] for n in range(12))
    agent = scripted(
        then=lambda request: next(pages, "Done.") if request.tools else "A summary.",
        tools=[page],
        hooks=[Hooks(before_model=mask)],
    )
    await agent.run("Read for Ann", limits=Limits(context=2000))
    assert any(not each.tools for each in agent.model.requests)
    assert "Ann" not in repr([each.messages for each in agent.model.requests])


async def test_a_hook_cannot_give_a_closing_summary_a_hosted_tool():
    def search(request):
        return request.replace(settings={"web_search_options": {"search_context_size": "low"}})

    agent = scripted("Hello.", "A summary.", hooks=[Hooks(before_model=search)])
    await agent.conversation("ann").complete("Hi")
    await agent.conversation("ann").close()
    assert [bool(each.settings) for each in agent.model.requests] == [True, False]


async def job(flow):
    pass


def test_mistakes_show_when_the_agent_is_made(recwarn):
    with pytest.raises(UsageError, match=r"after_model must take \(request, reply\)"):
        scripted(hooks=[Hooks(after_model=lambda reply: None)])
    scripted(hooks=[Hooks(before_modle=print, on_stop=print)])
    workflow(hooks=[Hooks(after_model=print, on_stop=print)], store=":memory:")(job)
    slip, misplaced = [str(each.message) for each in recwarn]
    assert "Did you mean 'before_model'" in slip and "Only an agent's own hooks" in misplaced


HOOKS = """
class Count:
    def before_model(self, request):
        turn = len(request.messages) // 2
        kept = request.messages[:1] if turn == 2 else request.messages
        return request.replace(messages=kept, settings={"seed": turn})

    def after_model(self, request, reply):
        return reply.replace(text=reply.text.upper())

count = Count()
"""


async def test_hooks_from_stoic_toml_change_what_goes_over_the_wire(tmp_path):
    with ModelServer(*[call("plan", steps=[])] * 3, "Done.") as server:
        (tmp_path / "counting_hooks.py").write_text(HOOKS)
        (tmp_path / "stoic.toml").write_text(
            '[[agents]]\nname = "a"\ntools = ["plan"]\nhooks = ["counting_hooks:count"]\n'
            f'model = {{ name = "openai:m", base_url = "{server.url}" }}'
        )
        config = load_config(tmp_path / "stoic.toml")
        async with build_agent(config, config.agents["a"], ":memory:") as agent:
            assert (await agent.run("Go")).text == "DONE."
    assert [(each["seed"], len(each["messages"])) for each in server.requests] == [
        (0, 1),
        (1, 3),
        (2, 1),
        (3, 7),
    ]
