import pytest

from stoic import Agent, Done, Error, Image, ProviderError, TextDelta
from stoic.providers import Local

pytestmark = pytest.mark.model


def add(x: int, y: int) -> int:
    """Add two numbers."""
    return x + y


def weather(city: str) -> str:
    """Tell the weather in a city."""
    return "Hail, 3 degrees"


def calls_of(result):
    return [(call.name, call.arguments) for message in result.messages for call in message.calls]


@pytest.mark.parametrize(("x", "y"), [(17, 28), (4096, 377), (9, 650)])
async def test_a_required_tool_is_called_and_its_result_is_in_the_answer(x, y):
    result = await Agent("local:tiny", tools=[add]).run(f"What is {x} + {y}?", require_tool=True)
    assert calls_of(result) == [("add", {"x": x, "y": y})]
    assert result.status == "completed"
    assert str(x + y) in result.text
    assert result.usage.input_tokens > 0 and result.usage.usd == 0


async def test_among_several_tools_a_required_call_is_one_that_runs():
    """Which one is not checked: the tiny model often picks the wrong one."""
    agent = Agent("local:tiny", tools=[add, weather], settings={"max_tokens": 32})
    result = await agent.run("Weather in Oslo?", require_tool=True)
    assert [message.is_error for message in result.messages if message.role == "tool"] == [False]


async def test_text_arrives_while_the_model_is_still_writing():
    agent = Agent("local:tiny", settings={"max_tokens": 4000, "ignore_eos": True})
    stream, pieces = agent.stream("Tell me about rivers."), []
    async for event in stream:
        if isinstance(event, TextDelta):
            pieces.append(event.text)
            if len(pieces) == 5:
                await agent.interrupt(stream.session)
    assert isinstance(event, Done) and event.status == "user_abort"
    assert 5 <= len(pieces) < 2000


async def test_the_deltas_add_up_to_the_answer_and_hold_no_call():
    stream = Agent("local:tiny", tools=[add]).stream("What is 17 + 28?", require_tool=True)
    *events, done = [event async for event in stream]
    pieces = [event.text for event in events if isinstance(event, TextDelta)]
    assert len(pieces) > 1
    assert "".join(pieces) == done.result.text


@pytest.mark.parametrize("require_tool", [False, True])
async def test_a_prompt_past_the_window_is_a_context_overflow(require_tool):
    agent = Agent("local:tiny", tools=[add] if require_tool else [])
    with pytest.raises(ProviderError) as caught:
        await agent.run("1 2 " * 3000, require_tool=require_tool)
    assert caught.value.kind == "context_overflow"


async def test_a_users_gguf_is_loaded_by_its_path(server, tmp_path):
    file = tmp_path / "my model.gguf"
    file.symlink_to(server.file)
    agent = Agent(f"local:{file}", tools=[add], settings={"temperature": 0, "max_tokens": 64})
    result = await agent.run("What is 17 + 28?", require_tool=True)
    assert calls_of(result)[0] == ("add", {"x": 17, "y": 28})
    assert "45" in result.text


async def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(ProviderError, match=r"no model file at .*absent\.gguf") as caught:
        await Agent(f"local:{tmp_path}/absent.gguf").run("Hello")
    assert caught.value.kind == "not_found"


async def test_a_file_that_is_no_model_is_named(tmp_path):
    file = tmp_path / "page.gguf"
    file.write_text("<html>Sign in</html>")
    with pytest.raises(ProviderError, match=r"could not load .*page\.gguf"):
        await Agent(Local(str(file))).run("Hello")


async def test_a_picture_is_left_out_with_a_notice():
    stream = Agent("local:tiny", settings={"max_tokens": 4}).stream(["What is it?", Image(b"x", "image/png")])
    events = [event async for event in stream]
    (notice,) = [event.message for event in events if isinstance(event, Error)]
    assert "It refused an image" in notice and events[-1].result.text
