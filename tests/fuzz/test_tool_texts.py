"""The texts that tools read: sloppy arguments, docstrings, web pages and the patterns of `hide=`."""

import json
import re
from contextlib import suppress
from html import escape
from html.parser import HTMLParser

import pytest
from jsonschema import Draft202012Validator

from stoic import UsageError
from stoic.tools.descriptions import read_docstring
from stoic.tools.repairs import Forms, is_same, repair
from stoic.tools.web.markdown import to_markdown
from stoic.tools.workspace.hidden import Hidden
from tests.fuzz.cases import cases, mutated, soup

SCALARS = {
    "string": ["a", "1", "true", "null", "[1]", ""],
    "integer": [0, 1, -7, 2**60],
    "number": [0.5, -1e-7, 1e-300],
    "boolean": [True, False],
}


def schema_and_value(rng, depth=0):
    kind = rng.choice([*SCALARS, *(("array", "object", "optional") if depth < 3 else ())])
    if kind in SCALARS:
        return {"type": kind}, rng.choice(SCALARS[kind])
    schema, value = schema_and_value(rng, depth + 1)
    if kind == "array":
        return {"type": kind, "items": schema}, [value] * rng.randint(0, 2)
    if kind == "object":
        return {"type": kind, "properties": {"a": schema}, "required": ["a"]}, {"a": value}
    return {"anyOf": [schema, {"type": "null"}]}, value


def sloppy(rng, value):
    """The value with some of what is not text written as text."""
    if isinstance(value, list):
        value = [sloppy(rng, each) for each in value]
    elif isinstance(value, dict):
        value = {key: sloppy(rng, each) for key, each in value.items()}
    return value if isinstance(value, str) or rng.random() < 0.5 else json.dumps(value)


def test_repair_leaves_what_is_valid_and_restores_what_was_written_as_text():
    for rng in cases(2000):
        schema, value = schema_and_value(rng)
        root, meant = {"type": "object", "properties": {"a": schema}}, {"a": value}
        assert repair(meant, Forms(root), is_typed=True).value is meant, (schema, value)
        given = {"a": sloppy(rng, value)}
        assert is_same(repair(given, Forms(root), is_typed=True).value, meant), (schema, given)
        given = {"a": mutated(rng, json.dumps(value), [*"[]{}\"',.-e_ 1", "nan", "1e999", "True", "(1,)"])}
        reading = repair(given, Forms(root), is_typed=True)
        assert not reading.fits or reading.problems or Draft202012Validator(root).is_valid(reading.value), (
            given
        )


STYLES = [
    "Do it.\n\nArgs:\n    a: {a}\n    b (int): {b}\n\nReturns:\n    It.",
    "Do it.\n\nArgs:\n    a: {a}\n\nKeyword Args:\n    b: {b}",
    "Do it.\n\nParameters\n----------\na : str\n    {a}\nb\n    {b}",
    "Do it.\n\n:param a: {a}\n:type a: str\n:param int b: {b}\n:returns: It.",
]
IN_A_DOCSTRING = [
    *":@-(),.*`\n\t ",
    "\n\n",
    "\n    ",
    "Args:",
    "Returns:",
    "\n---\n",
    ":param",
    ":raises",
    "@type",
]


def test_a_docstring_gives_each_parameter_its_words_and_no_text_makes_it_raise():
    for rng in cases(1000):
        words = {name: "The " + soup(rng, ["one", " (two)", ", or", " a: b", ". `c`"], 4) for name in "ab"}
        text = rng.choice(STYLES).format(**words)
        read = read_docstring(text)
        assert read.parameters == words and read.description.startswith("Do it."), text
        read_docstring(mutated(rng, text, IN_A_DOCSTRING))
        read_docstring(soup(rng, [*IN_A_DOCSTRING, "a"], 8))


TAGS = ["p", "div", "B", "a", "li", "ol", "table", "tr", "td", "pre", "h1", "blockquote"]
ATTRIBUTES = ["", " a", ' title="a > b"', " title='<p>\"'", " a=b c", '\ntitle = "hidden"', ' href="/a"']
BETWEEN = ["<!-- <p>w0 -->", "<!doctype html>", "<br/>", "<?xml ?>", " ", escape("<w1> & w2"), "&#119;3"]
IN_A_PAGE = [
    *"<>/=\"'&#; \0",
    "<!--",
    "-->",
    "<![",
    "&#x",
    "<script>",
    "</table>",
    "<ol start=²>",
    "<a href=//[>",
]


def page(rng, depth=0):
    if depth == 4 or rng.random() < 0.2:
        return f"{rng.choice(BETWEEN)} w{rng.randint(4, 99)} "
    tag, inner = rng.choice(TAGS), "".join(page(rng, depth + 1) for _ in range(rng.randint(1, 2)))
    return f"<{tag}{rng.choice(ATTRIBUTES)}>{inner}</{tag}>"


def test_a_page_keeps_the_words_that_pythons_parser_finds_and_no_text_makes_it_raise():
    for rng in cases(1000):
        parser, texts = HTMLParser(), []
        parser.handle_data = texts.append
        parser.feed(html := page(rng))
        assert re.findall(r"w\d+", to_markdown(html)) == re.findall(r"w\d+", " ".join(texts)), html
        to_markdown(mutated(rng, html, IN_A_PAGE), "http://site.test/")


def test_a_pattern_to_hide_is_refused_or_hides_the_file_that_it_spells(tmp_path):
    for rng in cases(400):
        with suppress(UsageError):
            Hidden(
                tmp_path, [soup(rng, [*"a/*?[]!#\\.~{,} \0\ud800", "**", "..", f"{tmp_path}/"], 5)]
            ).existing()
        name = soup(rng, ["a", "É", "e\u0301", "ß", "#", ".a", "a b", "a/a", "(", "+", "$", "^"], 3)
        written = rng.choice(("", "./", "/", "**/", f"{tmp_path}/")) + rng.choice((name, name.upper()))
        assert Hidden(tmp_path, [written]).as_of_now()(tmp_path / name), written


def test_a_pattern_to_hide_cannot_hold_a_nul(tmp_path):
    with pytest.raises(UsageError, match="hide="):
        Hidden(tmp_path, ["/a\0/b"])
