"""However JSON is cut into pieces, each value so far is a start of the next, and the last is the whole."""

import json
import random
from copy import deepcopy

from stoic._util import secrets
from stoic._util.partial_json import PartialJson
from stoic.providers.wires.json_paths import StreamedArguments

LETTERS = ["a", "bc", " ", '"', "\\", "/", "\n", "\x01", "é", "😀", "{", "]", ",", ":", "\\u0041"]


def some_text(rng):
    return "".join(rng.choices(LETTERS, k=rng.randint(0, 6)))


def some_value(rng, depth=0):
    match rng.randint(0 if depth else 3, 4 if depth < 4 else 2):
        case 0:
            return rng.choice([None, True, False, 0, -12, 10**20, 1.5, -2e-9, 1e22])
        case 1 | 2:
            return some_text(rng)
        case 3:
            return [some_value(rng, depth + 1) for _ in range(rng.randint(0, 4))]
    return {some_text(rng): some_value(rng, depth + 1) for _ in range(rng.randint(0, 4))}


def pieces_of(rng, text):
    while text:
        size = rng.choice([1, 1, 2, 3, 7, 30])
        yield text[:size]
        text = text[size:]


def starts(part, whole):
    if type(part) is not type(whole):
        return False
    if isinstance(part, dict):
        return list(part) == list(whole)[: len(part)] and starts([*part.values()], [*whole.values()])
    if isinstance(part, list) and part:
        last = len(part) - 1
        return last < len(whole) and part[:last] == whole[:last] and starts(part[last], whole[last])
    return whole[: len(part)] == part if isinstance(part, str | list) else part == whole


def test_each_value_starts_the_next_and_never_changes():
    rng = random.Random(1)
    for _ in range(600):
        value, parser, seen = some_value(rng), PartialJson(), []
        text = json.dumps(value, ensure_ascii=rng.random() < 0.5, indent=rng.choice([None, 1]))
        for piece in pieces_of(rng, text):
            parser.feed(piece)
            seen.append((snapshot := parser.snapshot(), deepcopy(snapshot)))
        assert seen[-1][0] == value, text
        for (given, as_it_was), (following, _) in zip(seen, seen[1:] + seen[-1:], strict=True):
            assert given == as_it_was, text
            assert starts(given, following), text


def test_damaged_text_gives_plain_json_however_it_is_cut():
    rng = random.Random(2)
    for _ in range(1500):
        letters = list(json.dumps(some_value(rng)))
        for _ in range(rng.randint(1, 3)):
            letters[rng.randrange(len(letters))] = rng.choice([*LETTERS, "", "1e999", "\ud83d", "-Infinity"])
        whole, in_pieces = PartialJson(), PartialJson()
        whole.feed(text := "".join(letters))
        for piece in pieces_of(rng, text):
            in_pieces.feed(piece)
        assert whole.snapshot() == in_pieces.snapshot(), text
        assert json.dumps(whole.snapshot(), ensure_ascii=False, allow_nan=False).encode()


def test_nesting_stops_at_the_limit():
    parser = PartialJson(deepest=3)
    parser.feed("[" * 100_000)
    assert parser.snapshot() == [[[]]]


def leaves(rng, value, path="$"):
    if isinstance(value, dict | list):
        for step, each in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(rng, each, f"{path}[{step}]" if isinstance(step, int) else f"{path}.{step}")
    elif isinstance(value, str):
        for piece in pieces_of(rng, value):
            yield {"jsonPath": path, "stringValue": piece, "willContinue": True}
        yield {"jsonPath": path, "stringValue": ""}
    else:
        yield {"jsonPath": path, {bool: "boolValue", int: "numberValue"}.get(type(value), "nullValue"): value}


def test_values_at_paths_add_up_to_json():
    rng = random.Random(3)

    def tree(depth):
        if depth > 3 or (depth and rng.random() < 0.4):
            return rng.choice([None, True, 7, some_text(rng)])
        items = [tree(depth + 1) for _ in range(rng.randint(1, 3))]
        return items if depth and rng.random() < 0.5 else dict(zip("abc", items, strict=False))

    for _ in range(300):
        value, built = tree(0), {}
        arguments = StreamedArguments(built)
        text = "".join(map(arguments.take, leaves(rng, value))) + arguments.close()
        assert json.loads(text) == built == value


def test_text_that_is_redacted_as_it_comes_is_redacted_as_a_whole():
    rng, known = random.Random(4), ["zq-zq-zq-zq-1", "zq-zq-zq-zq-1:longer", "1-ends-with-zq"]
    for each in known:
        secrets.protect(each)
    for _ in range(500):
        text, shown, held = "".join(rng.choices([*known, "zq-", "zq", "1", " ", ":long"], k=6)), "", ""
        for piece in pieces_of(rng, text):
            cut = secrets.settled_length(held := held + piece)
            shown, held = shown + secrets.redact(held[:cut]), held[cut:]
        assert shown + secrets.redact(held) == secrets.redact(text), text
