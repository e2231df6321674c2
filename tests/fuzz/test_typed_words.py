"""What is typed on the command line is read or refused, and what an editor is shown stays text."""

import json

import pytest
from markdown_it import MarkdownIt

from stoic import Flow, UsageError, workflow
from stoic.cli.control import _payload
from stoic.cli.options import as_duration
from stoic.cli.rules import _as_time
from stoic.cli.tokens import _lifetime
from stoic.cli.workflows import arguments_for
from stoic.server.acp.content import fenced, visible
from tests.fuzz.cases import cases, mutated, soup

# Python gives a byte of an argument that is no UTF-8 as half of a surrogate pair.
FRAGMENTS = [*'0159.-+: dwT={}[]",', "9999", "²", "٣", "é", "\udcff", "\\ud800", "[" * 20_000, "1e999"]


@workflow(store=":memory:")
async def order(flow: Flow, count: int, note: str) -> None:
    pass


def arguments(word):
    return arguments_for(order, [word], str)


@pytest.mark.parametrize(
    ("read", "words"),
    [
        (as_duration, ("30d", "1.5 h")),
        (_lifetime, ("30d", "never")),
        (_as_time, ("2026-12-01", "0001-01-01T00:00+05:00", "30d")),
        (_payload, ('{"a": [1]}', "[1]", "text")),
        (arguments, ("count=3", "count=[3]", "note=007", '{"count": 3}')),
    ],
)
def test_any_word_is_read_or_refused(read, words):
    accepted = 0
    for rng in cases(300):
        try:
            read(mutated(rng, rng.choice(words), FRAGMENTS))
            accepted += 1
        except UsageError:
            pass
    assert accepted > 10


def test_a_workflows_arguments_are_read_back():
    for rng in cases(300):
        given = {"count": rng.randint(-9, 10**20), "note": soup(rng, FRAGMENTS[:-4], 5)}
        pairs = [f"{name}={value}" for name, value in given.items()]
        assert arguments_for(order, pairs, str) == arguments(json.dumps(given)) == given


@pytest.mark.parametrize("text", ["[" * 20_000, "[\udcff]"], ids=["too deep", "no UTF-8"])
def test_what_cannot_be_read_as_json_stays_text(text):
    assert (_payload(text), arguments(f"count={text}")) == (text, {"count": text})


def test_no_text_gets_out_of_its_block_of_code_in_an_editor():
    fragments = ["`", "```", "~~~", "\n", "\n", "\r", " ", "\t", "a", "<b>", "![a](b)", "\u202e", "\0"]
    parser = MarkdownIt()
    for rng in cases(300):
        text = visible(soup(rng, fragments, 12))
        assert [(each.type, each.content) for each in parser.parse(fenced(text))] == [("fence", f"{text}\n")]
