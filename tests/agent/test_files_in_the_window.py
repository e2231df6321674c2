"""Documents and audio as values, and what they count for in the context window."""

import io
import wave
import zlib

import msgspec
import pytest

from stoic import Audio, Document, Image, Limits, Message, ProviderError, Usage, UsageError
from stoic.kernel.documents import file_from
from stoic.kernel.exchange import Reply
from stoic.kernel.messages import files_of
from stoic.runtime.views import context_use
from stoic.testing import call
from tests.support.agents import results, scripted
from tests.support.padded_pdf import padded_pdf


def pdf(pages, size=0):
    return Document(padded_pdf(size, pages), "application/pdf", name="brief.pdf")


def wav(seconds):
    with wave.open(data := io.BytesIO(), "wb") as out:
        out.setparams((2, 2, 8000, 0, "NONE", ""))
        out.writeframes(bytes(32_000 * seconds))
    return Audio(data.getvalue(), "audio/wav")


def files_in(request):
    return [file for message in request.messages for file in files_of(message.content)]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Document(b"", "application/pdf"), "no bytes"),
        (lambda: Document("brief.pdf", "application/pdf"), "takes bytes"),
        (lambda: Document(b"x", "pdf"), "needs a media type"),
        (lambda: Document(b"x", "image/png"), "type for Image"),
        (lambda: Audio(b"x", "application/pdf"), "type for Document"),
        (lambda: Audio(bytes(50_000_001), "audio/wav"), "at most 50,000,000"),
    ],
)
def test_a_bad_file_names_its_cause(make, cause):
    with pytest.raises(UsageError, match=cause):
        make()


def test_half_a_character_in_an_images_type_can_be_stored():
    assert msgspec.json.encode(file_from(b"x", "image/\ud83d"))


def test_each_kind_comes_back_from_json_as_itself():
    message = Message("user", ("See.", pdf(2), wav(1), Image(b"x", "image/png"), Image(url="https://a.b/c")))
    assert msgspec.json.decode(msgspec.json.encode(message), type=Message) == message
    assert message.text == "See.\n[document: brief.pdf]\n[audio]\n[image]\n[image]"


def test_pages_and_seconds_are_counted():
    packed = b"<< /Type /ObjStm >>\nstream\n%b\nendstream" % zlib.compress(b"<</Type/Page>>" * 7)
    flac = b"fLaC" + bytes(14) + (44_100 << 44 | 44_100 * 90).to_bytes(8)
    assert (pdf(12).pages, Document(packed * 2, "Application/PDF; x=1").pages) == (12, 14)
    assert (wav(9).seconds, Audio(flac, "audio/flac").seconds) == (9, 90)


async def test_the_window_counts_a_file_by_its_kind():
    async def tokens(file):
        agent = scripted(Reply("Read."))
        return (await context_use(agent.store, (await agent.run(["Read.", file])).session)).tokens

    assert 1000 < await tokens(pdf(1, size=3_000_000)) < 2000
    assert 10_000 < await tokens(pdf(10)) < 20_000
    assert 1500 < await tokens(wav(60)) < 2500


async def test_a_file_that_may_fit_is_sent_and_its_cost_is_learnt():
    def fetch() -> Document:
        return pdf(20)

    def cheap(*calls):
        return lambda request: Reply("On.", calls, usage=Usage(100 + 5000 * len(files_in(request)), 1))

    agent = scripted(
        call("fetch"), cheap(call("fetch")), cheap(), tools=[fetch], limits=Limits(context=16_000)
    )
    result = await agent.run("Read.")
    assert [len(files_in(each)) for each in agent.model.requests] == [0, 1, 2]
    use = await context_use(agent.store, result.session)
    assert not use.compactions and 9000 < use.tokens < 11_000


async def test_a_goal_that_cannot_fit_says_so():
    with pytest.raises(ProviderError, match="cannot hold the goal"):
        await scripted("Read.", limits=Limits(context=16_000)).run(["Read.", pdf(200)])


async def test_a_compacted_file_is_named_in_the_summary_and_can_be_read_again():
    summariser = scripted(then="They sent a brief.").model
    script = ["Read.", "Heard.", call("read_history", handle=1), "Found."]
    agent = scripted(*script, limits=Limits(context=16_000), compaction_model=summariser)
    await agent.run(["Read.", pdf(6)], session="s")
    await agent.run(["Listen.", wav(200)], session="s")
    assert "[document: brief.pdf]" in summariser.requests[0].messages[0].text
    assert not files_in(summariser.requests[0]) and files_in(agent.model.requests[1]) == [wav(200)]
    await agent.run("What did the brief say?", session="s")
    assert pdf(6) in files_in(agent.model.requests[-1])


async def test_a_result_that_can_never_fit_is_not_fetched_again():
    def fetch() -> Document:
        return pdf(500)

    def read_it(request):
        (stub,) = [each.text for each in request.messages if each.role == "tool"]
        assert "brief.pdf" in stub
        return call("read_history", handle=int(stub.partition("handle=")[2].rstrip(").]")))

    agent = scripted(call("fetch"), read_it, "Too long.", tools=[fetch], limits=Limits(context=16_000))
    assert "too large for the context window" in results(await agent.run("Read."))[-1]
