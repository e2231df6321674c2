import asyncio
from types import SimpleNamespace

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from stoic import KnowledgeFolder, UsageError
from stoic.skills.documents import passages
from stoic.testing import call
from tests.support.agents import results, scripted


def plain(query, k):
    return [query, str(k), "one too many"]


async def awaited(query, top_k):
    return [SimpleNamespace(text=each) for each in plain(query, top_k)]


def generated(query, top_k):
    yield from plain(query, top_k)


async def streamed(query, top_k):
    for each in plain(query, top_k):
        yield each


@pytest.mark.parametrize("retrieve", [plain, awaited, generated, streamed])
async def test_any_source_answers_in_the_history(retrieve):
    agent = scripted(
        call("knowledge", query="q", top_k=2), "Done.", knowledge=SimpleNamespace(retrieve=retrieve)
    )
    assert results(await agent.run("Go")) == ["q\n\n---\n\n2"]
    assert agent.model.requests[1].system == ""


async def test_a_source_that_fails_is_an_error_that_the_model_sees():
    source = SimpleNamespace(retrieve=lambda query, top_k: 1 / 0)
    agent = scripted(call("knowledge", query="q"), "Done.", knowledge=source)
    assert results(await agent.run("Go")) == ["ZeroDivisionError: division by zero"]


@pytest.mark.parametrize("wrong", [object(), KnowledgeFolder, "no/such/folder"])
def test_what_is_no_source_is_refused_at_once(wrong):
    with pytest.raises(UsageError, match="folder"):
        scripted(knowledge=wrong)


async def test_a_hit_gives_its_file_line_and_headings(write, tmp_path):
    text = "\ufeff# Shop\r\n\r\nHello.\r\n\r\n## Money\r\n\r\nWe take cards.\r\nRefunds take nine days.\r\n"
    write("docs/sub/shop.md", text)
    agent = scripted(
        call("knowledge", query="When is a refund?"),
        "Done.",
        knowledge=KnowledgeFolder(tmp_path / "docs", embedder=None),
    )
    hit = "sub/shop.md:8 (Shop > Money)\n## Money\n\nWe take cards.\nRefunds take nine days."
    assert results(await agent.run("Go")) == [hit]


async def test_the_index_follows_the_files(write, tmp_path):
    folder = KnowledgeFolder(tmp_path, embedder=None)
    write("a.md", "red fox")
    gone = write("b.txt", "red hen")
    assert [len(hits) for hits in await asyncio.gather(*(folder.retrieve("red") for _ in range(8)))] == [
        2
    ] * 8
    write("a.md", "tan fox")
    gone.unlink()
    write("c.md", "\nred elk")
    assert await folder.retrieve("red") == ["c.md:2\nred elk"]
    assert await folder.retrieve("tan") == ["a.md:1\ntan fox"]


async def test_only_visible_text_inside_the_folder_is_indexed(write, tmp_path, caplog):
    for path in ("docs/ok.md", "docs/.git/a.md", "docs/a.py", "outside.md"):
        write(path, "fox")
    write("docs/bad.txt", b"fox \xff")
    (tmp_path / "docs/link.md").symlink_to(tmp_path / "outside.md")
    assert await KnowledgeFolder(tmp_path / "docs", embedder=None).retrieve("fox") == ["ok.md:1\nfox"]
    assert "bad.txt" in caplog.text


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("Café", "CAFE"),
        ("退款需要九天", "如何退款"),
        ("Возврат", "возврат"),
        ("あ\u3099", "あ\u3099"),
        ("การคืนเงินใช้เวลาเก้าวัน", "คืนเงิน"),
    ],
)
async def test_other_languages_are_found(text, query, write, tmp_path):
    write("a.md", text)
    write("b.md", "款 other")
    assert await KnowledgeFolder(tmp_path, embedder=None).retrieve(query) == [f"a.md:1\n{text}"]


def test_any_text_is_a_safe_query(write, tmp_path):
    write("a.md", "fox")
    folder = KnowledgeFolder(tmp_path, embedder=None)

    @given(st.text(st.characters()))
    @example('" OR NOT (a* NEAR/2 ^b) title: {c} \0 \ud800 ＂ …')
    @example("word " * 100_000)
    def check(query):
        assert asyncio.run(folder.retrieve(f"fox {query}")) == ["a.md:1\nfox"]
        assert len(asyncio.run(folder.retrieve(query))) <= 1

    check()


@settings(max_examples=50)
@given(st.lists(st.sampled_from(["", "# Head", "```", "word " * 60, "x" * 4000, "long " * 700]), max_size=20))
def test_passages_are_short_lose_nothing_and_know_their_line(lines):
    found = list(passages("\n".join(lines)))
    assert "".join("".join(each.text.split()) for each in found) == "".join("".join(lines).split())
    for each in found:
        assert len(each.text) <= 1501
        assert all(line in lines[each.line - 1 + n] for n, line in enumerate(each.text.split("\n")))


@pytest.mark.parametrize(
    "code", ["```make``` builds it.", "~~~\n```\n# Comment\n~~~", "````md\n```\n# Comment\n````"]
)
def test_a_code_block_ends_only_at_its_own_fence(code):
    assert [each.headings for each in passages(f"# Build\n{code}\n# Ship\nSoon.")] == ["Build", "Ship"]


@pytest.mark.parametrize("top_k", ["3", None, 2.5])
async def test_a_count_that_is_no_whole_number_is_refused(top_k, tmp_path):
    with pytest.raises(UsageError, match="top_k is a whole number"):
        await KnowledgeFolder(tmp_path, embedder=None).retrieve("fox", top_k=top_k)
