"""A key that the model has met, as in a PDF that it took as it is, stays out of what is streamed."""

import re

import pytest

from stoic import Agent, Discard, HostedCall, TextDelta, ThinkingDelta
from stoic._util.secrets import protect
from stoic.providers import Reply

KEY = "Zq7-streamed-0123456789"


class Model:
    name = "mine"

    def __init__(self, events, reply):
        self.events, self.reply = events, reply

    async def complete(self, request, emit):
        for event in self.events:
            emit(event)
        return self.reply


async def streamed(events, reply):
    protect(KEY)
    return [event async for event in Agent(Model(events, reply)).stream("Go", hosted=True)]


def joined(events, kind=TextDelta):
    return "".join(event.text for event in events if isinstance(event, kind))


@pytest.mark.parametrize("size", [0, 1, 2, 3, 5, 8, 100])
async def test_a_key_is_redacted_however_it_is_split_and_other_text_is_whole(size):
    text = f"Use {KEY}, not Zq, ZZq7-str or Zq7-stream"
    pieces = [text[at : at + size] for at in range(0, len(text), size)] if size else []
    events = await streamed(
        [*map(ThinkingDelta, pieces), *map(TextDelta, pieces)], Reply(text, thinking=text)
    )
    for kind in (ThinkingDelta, TextDelta):
        assert re.fullmatch(
            r"Use (Z|Zq|Zq7)?\[redacted\], not Zq, ZZq7-str or Zq7-stream", joined(events, kind)
        )


async def test_what_was_held_back_goes_with_a_discarded_try():
    events = await streamed([TextDelta("A Zq7-str"), Discard(), TextDelta("Fine.")], Reply("Fine."))
    assert joined(events[events.index(Discard()) :]) == "Fine."


@pytest.mark.parametrize("is_live", [True, False])
async def test_a_hosted_call_is_redacted(is_live):
    search = HostedCall(id="", name="web_search", arguments={"query": KEY}, result="Nothing.")
    events = await streamed([search] if is_live else [], Reply("Done.", hosted=[search]))
    assert [each.arguments for each in events if isinstance(each, HostedCall)] == [{"query": "[redacted]"}]
