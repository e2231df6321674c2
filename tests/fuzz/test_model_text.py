"""Reasoning tags in a model's text, and arguments that come as values at JSON paths."""

import json
import re

from stoic.providers.wires.json_paths import StreamedArguments
from stoic.providers.wires.tags import TagSplitter, call_written_in, split_reasoning
from tests.fuzz.cases import cases, soup
from tests.fuzz.damage import pieces_of

TAGS = [
    ("<think>", "</think>"),
    ("<thinking>", "</thinking>"),
    ("[THINK]", "[/THINK]"),
    ("◁think▷", "◁/think▷"),
]
FRAGMENTS = [
    *(tag for pair in TAGS for tag in pair),
    *("<", "</", "<think", "</think", ">", "[", " ", "\n", "a", "é.", "`", "```", '"', "<tool_call>", "{"),
]


def by_a_pattern(text):
    """Read the blocks that open the text, of which the last need not be closed."""
    forms = (rf"{re.escape(opening)}(.*?)(?:{re.escape(closing)}|\Z)" for opening, closing in TAGS)
    block, thinking = re.compile(rf"(?s)\s*(?:{'|'.join(forms)})\s*"), ""
    while found := block.match(text):
        thinking, text = thinking + "".join(found.groups("")), text[found.end() :]
    return thinking, text


def test_text_in_any_pieces_is_split_as_a_pattern_splits_the_whole():
    for rng in cases(3000):
        text, splitter = soup(rng, FRAGMENTS, 8), TagSplitter()
        parts = [*map(splitter.feed, pieces_of(rng, text)), splitter.end()]
        assert tuple(map("".join, zip(*parts, strict=True))) == by_a_pattern(text), text


def test_an_answer_and_a_written_call_are_each_an_end_of_the_text():
    for rng in cases(5000):
        text = soup(rng, FRAGMENTS, 8)
        thinking, answer = split_reasoning(text)
        assert text.endswith(answer) and len(thinking + answer) <= len(text), text
        assert answer == text or "think" in text.lower(), text
        call = call_written_in(text)
        assert text.endswith(call) and (not call or call.startswith("<tool_call>")), text


KEY_PARTS = ["a", "b", "0", "é", " ", ".", "[", "]", "'", '"', "\\", "$", "\n", "']", "😀"]


def some_value(rng, depth):
    match rng.randrange(5) if depth < 3 else rng.randrange(2):
        case 0:
            return rng.choice((None, True, False, 0, -2, 1.5, ""))
        case 1:
            return soup(rng, KEY_PARTS, 5)
        case 2:
            return [some_value(rng, depth + 1) for _ in range(rng.randint(1, 3))]
    return some_object(rng, depth + 1)


def some_object(rng, depth=0):
    return {
        soup(rng, KEY_PARTS, 3)[rng.random() < 0.1 :]: some_value(rng, depth)
        for _ in range(rng.randint(1, 3))
    }


def step_to(rng, key):
    """Write a step as RFC 9535 does."""
    if isinstance(key, int):
        return f"[{key}]"
    if key.isidentifier() and rng.random() < 0.8:
        return f".{key}"
    quoted = json.dumps(key, ensure_ascii=rng.random() < 0.3)
    single = quoted[1:-1].replace('\\"', '"').replace("'", "\\'")
    return rng.choice((f"[{quoted}]", f"['{single}']"))


def streamed(rng, value, path="$"):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from streamed(rng, value[key], path + step_to(rng, key))
    elif isinstance(value, str):
        *earlier, last = [*pieces_of(rng, value), *[""] * (not value or rng.random() < 0.5)]
        yield from ({"jsonPath": path, "stringValue": each, "willContinue": True} for each in earlier)
        yield {"jsonPath": path, "stringValue": last}
    else:
        kind = "null" if value is None else "bool" if isinstance(value, bool) else "number"
        yield {"jsonPath": path, f"{kind}Value": value}


def test_arguments_that_come_by_their_paths_are_put_together_again():
    for rng in cases(1500):
        value, built = some_object(rng), {}
        pieces, arguments = list(streamed(rng, value)), StreamedArguments(built)
        text = "".join(map(arguments.take, pieces)) + arguments.close()
        assert repr(built) == repr(json.loads(text)) == repr(value), pieces


def test_a_quoted_key_of_a_path_is_unescaped():
    built = {}
    StreamedArguments(built).take({"jsonPath": r"$['C:\\it\'s']", "numberValue": 1})
    assert built == {"C:\\it's": 1}
