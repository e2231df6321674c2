from stoic import ToolCall
from stoic.kernel.messages import Message, ToolSpec
from stoic.providers import Request
from stoic.providers.local import guided
from stoic.providers.local.guided import sketch

WIND = ToolSpec("wind", "Tell the wind.", {"type": "object", "properties": {"city": {"type": "string"}}})


def after_a_call(*, is_error=False):
    messages = [
        Message("user", "Hello"),
        Message("assistant", "Hi"),
        Message("user", "Wind in Umeå?"),
        Message("assistant", calls=(ToolCall("c1", "wind", {"city": "Umeå"}),)),
        Message("tool", "calm", call_id="c1", is_error=is_error),
    ]
    return Request(system="Be brief.", messages=messages, tools=[WIND])


def test_every_prompt_has_the_instructions_and_results_in_alternating_turns():
    request = after_a_call()
    for system, messages in (
        guided.choice_prompt(request, [WIND]),
        guided.arguments_prompt(request, WIND),
        guided.answer_prompt(request),
    ):
        assert [message.role for message in messages] == ["user", "assistant"] * (len(messages) // 2) + [
            "user"
        ]
        assert 'wind(city="Umeå") returned: calm' in messages[-1].text
        assert "Be brief." in system + messages[-1].text


def test_a_failed_call_is_shown_as_failed():
    assert "failed: calm" in guided.answer_prompt(after_a_call(is_error=True))[1][-1].text


def test_the_answer_sees_no_example_and_no_list_of_tools():
    system, messages = guided.answer_prompt(after_a_call())
    assert (system, len(messages)) == ("Be brief.", 3)
    assert WIND.description not in str(messages)


def test_a_recursive_schema_is_sketched_once_by_name():
    node = {"$ref": "#/$defs/Node"}
    fields = {"kind": {"enum": ["a", "b"]}, "parts": {"type": "array", "items": node}}
    parameters = {"properties": {"root": node}, "$defs": {"Node": {"properties": fields}}}
    assert sketch(parameters) == '{"root": Node}\nNode is {"kind": "a" or "b", "parts": [Node, ...]}'
