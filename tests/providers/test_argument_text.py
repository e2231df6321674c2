"""Sloppy argument text is read as it was meant, or not at all."""

import json
import random

import pytest

from stoic import Agent
from stoic.kernel.arguments import read_arguments
from tests.support.agents import add, results
from tests.support.canned import Canned, chat

# Text that looks like the syntax that gets mended.
BITS = [
    *"'\"\\{}[],:`/ \n\té😀",
    "//",
    "/*",
    "*/",
    "True",
    "None",
    "key:",
    ",}",
    "```",
    "<|call|>",
    "\\n",
    "1",
]


def some_value(rng, depth):
    match rng.randrange(5 if depth else 3):
        case 0:
            return rng.choice([True, False, None, 0, -7, 1.0, 2.5e-9, 10**30])
        case 1 | 2:
            return "".join(rng.choices(BITS, k=rng.randrange(6)))
        case 3:
            return [some_value(rng, depth - 1) for _ in range(rng.randrange(3))]
    return some_object(rng, depth - 1)


def some_object(rng, depth=3):
    return {key: some_value(rng, depth) for key in rng.sample(["a", "b_1", "True", "x y", "//", "'"], 2)}


def sloppy(rng, value):
    if isinstance(value, dict):
        keys = [key if key.isidentifier() and rng.random() < 0.5 else sloppy(rng, key) for key in value]
        items = [f"{key}: {sloppy(rng, each)}" for key, each in zip(keys, value.values(), strict=True)]
    elif isinstance(value, list):
        items = [sloppy(rng, each) for each in value]
    else:
        return rng.choice([repr, json.dumps])(value)
    inside = rng.choice([", ", ", // it's {\n", ' /* " */ ,']).join(items)
    inside += rng.choice(["", ",", ", // end\n"]) if items else ""
    return f"{{{inside}}}" if isinstance(value, dict) else f"[{inside}]"


def test_no_value_is_changed_and_nothing_that_is_cut_off_is_taken():
    rng = random.Random(1)
    for _ in range(1500):
        value = some_object(rng)
        text = sloppy(rng, value)
        around = rng.choice(
            ["%s", "```json\n%s\n```", "{}%s", "%s}", "[%s]", " %s<|call|>", "%s\n</tool_call>"]
        )
        wrapped = json.dumps(around % text) if rng.random() < 0.2 and "`" in around else around % text
        assert repr(read_arguments(wrapped)) == repr(value), wrapped
        with pytest.raises(ValueError, match="near"):
            read_arguments(text[: rng.randrange(len(text))])


@pytest.mark.parametrize(
    "unit", ['"', "'\\", "/*", ", ", ",//\n", "a ", "a", "1 ", "{}", '{"a":1}', "[", "`", "<|a", "}", " "]
)
def test_a_long_run_of_anything_is_refused_without_going_over_it_again_and_again(unit):
    # At this length, work that grew with its square would take minutes.
    for text in (unit * 100_000 + "?", "{a:" + unit * 100_000 + "?"):
        with pytest.raises(ValueError, match=r"near|deeply"):
            read_arguments(text)


@pytest.mark.parametrize(
    "text, fault",
    [
        ('{"x": 1, "y": 2', "Expecting ','"),
        ('{"x": 1, "x": 3, "y": 2}', "'x' two different values"),
        ('{"x": 1, "y": 2}{"x": 3, "y": 4}', "several objects"),
        ('{"x": 1, "y": 10 // 3\n}', "10 // 3"),
        ('{"x": 1e999, "y": 2}', "1e999 is not a number"),
        ('{"x": "\\ud83d", "y": 2}', "half of a surrogate pair"),
        ("[1, 2]", "must be an object"),
    ],
)
async def test_the_model_is_told_what_is_wrong_with_text_that_has_no_clear_meaning(text, fault):
    call = {"tool_calls": [{"function": {"name": "add", "arguments": text}}]}
    with Canned(chat(call), chat({"content": "Done."})) as server:
        [told] = results(await Agent(server.model("openai-chat"), tools=[add], store=":memory:").run("Go"))
    assert fault in told.partition("The fault:")[2]
