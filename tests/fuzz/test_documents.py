from markdown_it import MarkdownIt

from stoic.kernel.errors import UsageError
from stoic.skills.documents import passages
from stoic.skills.formats import format_of
from tests.fuzz.cases import cases, mutated, soup
from tests.skills.test_knowledge_index import word_bytes
from tests.support.documents import pdf_bytes

LINES = [
    *("# One", "## Two", "## Too", "### Three", "####### Seven", "#tag", "", "", "Prose.", "Prose."),
    *("```", "```sh", "````", "~~~", "~~~~ sh", "  ```", "``` ", "```inline``` code", "~~~ `x`"),
]
PAGE = "<meta charset={}><h1>Shop</h1><ul><li>{}<li>b</ul><table><tr><td colspan=2>c</table><pre>d</pre>"
MARKUP = [
    *(b"<", b">", b"</", b"<p>", b"</table>", b"<td>", b"<nav>", b"<ol start=x>", b"<h9>", b"<!--", b"<![x"),
    *(b"&#0;", b"&#xd800;", b"&#x110000;", b"\0", b"\xff", b"\r", b"9" * 30, b"<meta charset=utf-7>+2AA-"),
]


def test_a_line_stands_under_the_headings_that_commonmark_gives_it():
    parser = MarkdownIt()
    for rng in cases(800):
        text = "\n".join([*rng.choices(LINES, k=rng.randint(1, 12)), "The end."])
        trail, tokens = {}, parser.parse(text)
        for number, token in enumerate(tokens):
            if token.type == "heading_open":
                trail = {tag: title for tag, title in trail.items() if tag < token.tag}
                trail[token.tag] = tokens[number + 1].content
        assert list(passages(text))[-1].headings == " > ".join(trail.values()), text


def test_a_damaged_file_gives_passages_that_can_be_stored_or_says_what_is_wrong():
    files = {
        "a.md": b"# Shop\n\nWe take cards.\n",
        "a.html": PAGE.format("utf-8", "é").encode(),
        "a.pdf": pdf_bytes("We take cards.", "And cash."),
        "a.docx": word_bytes(),
    }
    read = set()
    for rng in cases(60):
        name = rng.choice(list(files))
        try:
            found = format_of(name).read(mutated(rng, files[name], MARKUP))
        except UsageError:
            continue
        read.add(name)
        assert all(each.text.encode() and "\0" not in each.text + each.headings for each in found), name
    assert read >= {"a.md", "a.html", "a.pdf"}


def test_random_bytes_are_no_document():
    for rng in cases(100):
        name = rng.choice(("a.md", "a.html", "a.pdf", "a.docx"))
        try:
            found = format_of(name).read(rng.randbytes(rng.choice((300, 5000))))
        except UsageError:
            continue
        raise AssertionError(f"{name} gave {found!r:.200}")


def test_a_page_is_read_in_the_encoding_that_it_declares():
    letters = {
        "utf-8": "é退я",
        "utf-16": "é退я",
        "utf-32": "é退я",
        "koi8-r": "возврат",
        "iso-2022-jp": "返金",
    }
    for rng in cases(50):
        encoding = rng.choice(list(letters))
        word = soup(rng, letters[encoding], 200)
        (found,) = format_of("a.html").read(PAGE.format(encoding, word).encode(encoding))
        assert word in found.text, encoding
