"""A knowledge folder's kinds of file, its search by meaning, and its index in the store."""

import asyncio
import io
import json
import os
import shutil
import subprocess
import sys

import docx
import pytest

from stoic import KnowledgeFolder, ProviderError, UsageError, open_store
from stoic.testing import call
from tests.memory.test_journal import bag
from tests.support.agents import results, scripted
from tests.support.command_line import stoic
from tests.support.documents import pdf_bytes
from tests.support.postgres import needs_pgvector, postgres  # noqa: F401


def word_bytes():
    document = docx.Document()
    document.add_heading("Leave", 1)
    document.add_paragraph("Staff get ").add_run("thirty days").bold = True
    document.add_heading("Pay", 1)
    document.add_table(1, 2).rows[0].cells[1].text = "Overtime is doubled"
    document.save(file := io.BytesIO())
    return file.getvalue()


class Counting:
    name = "counting"

    def __init__(self, fails_after=None):
        self.seen, self._fails_after = [], fails_after

    def __call__(self, texts):
        if self._fails_after is not None and len(self.seen) > self._fails_after:
            raise ProviderError("Down.")
        self.seen += [each.partition("\n")[0] for each in texts if "\n" in each]
        return bag(texts)


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.cluster)])
async def store(request, tmp_path):
    if request.param == "postgresql":
        needs_pgvector()
    place = tmp_path / "a.db" if request.param == "sqlite" else request.getfixturevalue("postgres").fresh()
    async with open_store(place) as store:
        yield store


async def test_each_kind_of_file_is_read_and_cited(write, tmp_path):
    write("Manual.PDF", pdf_bytes("Welcome.", "", "Descale the kettle monthly."))
    page = "<meta charset=latin-1><nav>Café menu</nav><h1>Shop</h1><p>Le café_crème<script>café</script>"
    write("site/shop.html", page.encode("latin-1"))
    write("staff.docx", word_bytes())
    folder = KnowledgeFolder(tmp_path, embedder=None)
    assert await folder.retrieve("kettle") == ["Manual.PDF, page 3\nDescale the kettle monthly."]
    assert await folder.retrieve("cafe") == ["site/shop.html (Shop)\n# Shop\n\nLe café_crème"]
    assert await folder.retrieve("thirty") == ["staff.docx (Leave)\n# Leave\n\nStaff get **thirty days**"]
    assert (await folder.retrieve("overtime"))[0].startswith("staff.docx (Pay)\n")


@pytest.mark.parametrize(
    ("start", "item", "shown"),
    [
        ("", "<p>{}", "item\n\nnarwhal"),
        ("<ul>", "<li><p>{}", "\n* narwhal"),
        ("<dl>", "<dt>term<dd>{}", "term\n:   narwhal"),
        ("<table>", "<tr><td>cell<td>{}", "\n| cell | narwhal |"),
    ],
)
async def test_a_long_page_that_leaves_out_end_tags_is_read(write, tmp_path, start, item, shown):
    write("a.html", start + item.format("item") * 1001 + item.format("narwhal"))
    (hit,) = await KnowledgeFolder(tmp_path, embedder=None).retrieve("narwhal")
    assert hit.endswith(shown)


async def test_a_folder_that_cannot_be_listed_and_a_broken_link_are_named(write, tmp_path, monkeypatch):
    write("hr/private/pay.md", "fox")
    (tmp_path / "link.md").symlink_to("gone.md")
    scandir = os.scandir

    def refuse(path):  # Root may list any folder, whatever its mode.
        if os.path.basename(path) == "private":
            raise PermissionError(13, "Permission denied", path)
        return scandir(path)

    folder = KnowledgeFolder(tmp_path, embedder=None)
    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", refuse)
        assert await folder.update() == {
            "hr/private": "It cannot be read: Permission denied.",
            "link.md": "It cannot be read: No such file or directory.",
        }
    assert await folder.retrieve("fox") == ["hr/private/pay.md:1\nfox"]


async def test_a_file_that_cannot_be_read_is_named_once_and_skipped(write, tmp_path, caplog, monkeypatch):
    bad = {
        "scan.pdf": (pdf_bytes(""), "OCR"),
        "locked.pdf": (pdf_bytes("fox", encrypted=True), "encrypted"),
        "cut.pdf": (pdf_bytes("fox")[:40], "damaged"),
        "cut.docx": (word_bytes()[:400], "as a Word file"),
        "old.doc": (b"\xd0\xcf", "as .docx"),
        "empty.pdf": (b"", "It is empty."),
        "empty.docx": (b"", "It is empty."),
        "bytes.html": (bytes(range(256)), "binary"),
        "deep.html": (b"<div>" * 5000, "as HTML"),
        "app.html": (b"<div id=root></div><script>fox()</script>", "no text"),
        "latin.txt": (b"fox \xff", "UTF-8"),
    }
    for name, (data, _) in bad.items():
        write(f"docs/{name}", data)
    write("docs/~$lock.docx", b"owner")
    write("docs/" + os.fsdecode(b"ok\xff.md"), "fox")
    for _ in range(2):  # The second finds the reasons in the store.
        folder = KnowledgeFolder(tmp_path / "docs", store=tmp_path / "a.db", embedder=None)
        assert await folder.retrieve("fox") == await folder.retrieve("fox") == ["ok\\xff.md:1\nfox"]
        problems = await folder.update()
        assert {name: bad[name][1] in problem for name, problem in problems.items()} == dict.fromkeys(
            bad, True
        )
    assert caplog.text.count("'scan.pdf' is left out") == 2

    write("docs/new.html", "<p>hen")
    with monkeypatch.context() as patch:
        patch.setattr("stoic.skills.formats.find_spec", lambda name: None)
        assert "'documents' extra" in (await folder.update())["new.html"]
    assert await folder.retrieve("hen") == ["new.html\nhen"]


async def test_only_files_that_have_changed_are_indexed_again(store, write, tmp_path):
    for name in "abc":
        write(f"docs/{name}.md", f"red {name * 3}")
    await KnowledgeFolder(docs := tmp_path / "docs", store=store, embedder=Counting()).update()
    shutil.copytree(docs.rename(tmp_path / "old"), docs)  # As a deploy does.
    write("docs/a.md", "tan fox")
    (docs / "b.md").unlink()
    folder = KnowledgeFolder(docs, store=store, embedder=(embedder := Counting()))
    assert await folder.retrieve("red") == ["c.md:1\nred ccc"]
    assert await folder.retrieve("fox") == ["a.md:1\ntan fox"]
    assert embedder.seen == ["a"]


async def test_indexing_that_fails_halfway_or_runs_twice_at_once_leaves_each_passage_once(
    store, write, tmp_path
):
    def sections(word, count):
        write("docs/a.md", "".join(f"# {n}\n{word}\n" for n in range(count)))

    def folder(**options):
        return KnowledgeFolder(tmp_path / "docs", store=store, embedder=Counting(**options))

    sections("red", 250)
    await asyncio.gather(folder().update(), folder().update())
    sections("tan", 250)
    with pytest.raises(ProviderError):
        await folder(fails_after=120).update()
    sections("red", 250)
    assert len(hits := await folder().retrieve("red", 999)) == len(set(hits)) == 250
    sections("red", 2)
    assert len(await folder().retrieve("red", 999)) == 2


async def test_an_agent_keeps_the_index_in_its_store_apart_from_its_memory(
    write, tmp_path, monkeypatch, caplog
):
    def offline(*_):
        raise ProviderError("Could not download it.")

    monkeypatch.setattr("stoic.memory.models._embed_locally", offline)
    write("docs/a.md", "fox")
    agent = scripted(
        call("knowledge", query="fox"), "Done.", knowledge=tmp_path / "docs", store=tmp_path / "a.db"
    )
    assert results(await agent.run("Go", tenant="acme")) == ["a.md:1\nfox"]
    assert "by keywords alone" in caplog.text
    steps = []
    await KnowledgeFolder(tmp_path / "docs", store=agent.store, embedder=None).update(
        lambda *step: steps.append(step)
    )
    assert steps == []
    with pytest.raises(ProviderError):
        await KnowledgeFolder(tmp_path / "docs", embedder="local").retrieve("fox")
    with pytest.raises(UsageError, match="An embedder is"):
        KnowledgeFolder(tmp_path, embedder="locl")


def test_keywords_need_no_numpy(write, tmp_path):
    write("a.md", "fox")
    script = "import asyncio, sys; sys.modules['numpy'] = None; from stoic import KnowledgeFolder as K\n"
    script += "print(asyncio.run(K('.').retrieve('foxes')))"
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("['a.md:1\\nfox']\n", "")


def test_the_command_indexes_searches_and_clears(write, tmp_path):
    write("docs/a.md", "A quokka.\x1b[2J")
    write("docs/scan.pdf", pdf_bytes(""))
    table = 'knowledge = { folder = "docs", embedder = "none" }'
    write("stoic.toml", f'store = "a.db"\n[[agents]]\nmodel = "local"\n{table}')
    done = stoic("knowledge", "--search", "quokkas", cwd=tmp_path)
    assert done.stdout.startswith("a.md:1\nA quokka.") and "\x1b" not in done.stdout
    assert "Skipped scan.pdf. It has no text" in done.stderr
    done = stoic("knowledge", "docs", "--embedder", "none", "-s", "wombat", "--json", cwd=tmp_path)
    assert (json.loads(done.stdout)["hits"], list(json.loads(done.stdout)["skipped"])) == ([], ["scan.pdf"])
    shutil.rmtree(tmp_path / "docs")
    assert "of 2 files" in stoic("knowledge", "docs", "--clear", cwd=tmp_path).stderr
    assert not any(b"uokka" in each.read_bytes() for each in tmp_path.glob("a.db*") if each.is_file())


@pytest.mark.model
async def test_a_pdf_answers_questions_that_share_no_word_with_it(write, tmp_path):
    pages = {
        "How do I get my money back?": "Refunds are issued to the original card within nine days.",
        "Can I bring a dog?": "Pets are welcome in the lobby and on the terrace.",
        "Where can I leave my car?": "Parking is free in the garage under the east wing.",
        "When is the first meal served?": "Breakfast runs from seven until ten.",
    }
    write("hotel.pdf", pdf_bytes(*pages.values()))
    folder, keywords = KnowledgeFolder(tmp_path), KnowledgeFolder(tmp_path, embedder=None)
    for number, (question, answer) in enumerate(pages.items(), 1):
        assert await keywords.retrieve(question) == []
        assert (await folder.retrieve(question))[0] == f"hotel.pdf, page {number}\n{answer}"
    assert await folder.retrieve("quantum chromodynamics") == []
