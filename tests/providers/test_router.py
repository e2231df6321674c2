import pytest

from stoic import Agent, Discard, ProviderError, TextDelta, UsageError
from stoic.config.build import build_agent
from stoic.config.schema import load_config
from stoic.providers import Anthropic, OpenAI, Router
from stoic.testing import ScriptedModel, call
from tests.support.model_server import ModelServer, sse

DOWN = ProviderError("Down.", "overloaded")


async def test_it_falls_back_in_mid_run_without_repeating_a_step_and_rests_the_failed_model():
    ran = []

    def work():
        ran.append(1)

    cut = sse({"choices": [{"delta": {"content": "Half"}}]})
    with ModelServer(call("work"), cut) as first, ModelServer(call("work"), "Done.") as second:
        router = Router([OpenAI("a", base_url=first.url, retries=0), Anthropic("b", base_url=second.root)])
        agent = Agent(router, tools=[work], store=":memory:")
        events = [event async for event in agent.stream("Go", session="s")]
    assert events[events.index(TextDelta("Half")) + 1] == Discard()
    assert (len(ran), len(first.requests), events[-1].result.text) == (2, 2, "Done.")
    replies = [event for event in await agent.store.read("s") if b'"replied"' in event]
    assert [b'"model":"anthropic:b"' in reply for reply in replies] == [False, True, True]


async def test_a_rested_model_is_tried_again():
    router = Router([ScriptedModel(DOWN, "First."), ScriptedModel(then="Second.")], rest=0)
    agent = Agent(router, store=":memory:")
    assert [(await agent.run("Go")).text for _ in range(2)] == ["Second.", "First."]


async def test_a_profile_uses_no_model_outside_it():
    local, cloud = ScriptedModel(then=DOWN), ScriptedModel(then="Cloud.")
    router = Router({"hybrid": [local, cloud], "private": [local]}, profile="private")
    agent = Agent(router, store=":memory:")
    with pytest.raises(ProviderError, match="Down"):
        await agent.run("Go", session="s")
    assert cloud.requests == []
    router.profile = "hybrid"
    assert (await agent.wake("s")).text == "Cloud."
    with pytest.raises(UsageError, match="Did you mean 'private'"):
        router.profile = "privat"


def test_profiles_load_from_the_configuration(tmp_path):
    (tmp_path / "stoic.toml").write_text(
        '[[agents]]\n[agents.model]\nprofile = "b"\nprofiles.a = ["local"]\n'
        'profiles.b = ["local", { name = "ollama:x", retries = 0 }]'
    )
    config = load_config(tmp_path / "stoic.toml")
    assert build_agent(config, config.entry(None)).model.name == "router:b"


def test_it_lists_the_models_of_the_active_profile():
    first, second = ScriptedModel(), ScriptedModel()
    router = Router({"both": [first, second], "one": [second]})
    assert router.models == (first, second)
    router.profile = "one"
    assert router.models == (second,)
