import pytest
from hypothesis import given
from hypothesis import strategies as st

from stoic.tools.web.markdown import to_markdown


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ("<h1>One</h1>\n<p>a\n  b<p>c<br>d<h3>Three</h3><hr>", "# One\n\na b\n\nc\nd\n\n### Three\n\n---"),
        ("<head><title>t</title><style>p{}</style><body><script>'<p>x'</script>a<!-- b -->", "a"),
        ("<nav><nav>x</nav><a href=/>y</a></nav>a<div role=navigation>z</div><p hidden>h<p>b", "a\n\nb"),
        ("<div><nav>never closed</div>a", "a"),
        ("a<b> b </b>c<i></i> <code>d<b>e</b></code>", "a **b** c `de`"),
        ('<a href="/a (b)">x</a> <a href="java\nscript:f()">y</a> <a href=#z>z</a>', "[x](/a%20%28b%29) y z"),
        ("<a href=/a><h2>x</h2><p>y</p></a>", "## [x](/a)\n\ny"),
        ('<img alt="cat" src="c.png"> <img alt="dot" src="data:,x"><img src=x>', "![cat](c.png) dot"),
        ("<ul><li>a<ol start=3><li>b<li>c</ol><li>d</ul>e", "- a\n  3. b\n  4. c\n- d\n\ne"),
        ("a<blockquote><p>b<p>c</blockquote>d", "a\n\n> b\n>\n> c\n\nd"),
        ("<pre><code>if a:\n  <b>b</b> &lt; ```\n</code></pre>", "````\nif a:\n  b < ```\n````"),
        ("<table><tr><th>a<th>b<tr><td><p>c|d<td></table>e", "| a | b |\n| --- | --- |\n| c\\|d | |\n\ne"),
        ("<table><thead><tr><th>a<tbody><tr><td>b<tfoot><tr><td>c", "| a |\n| --- |\n| b |\n| c |"),
        ("1 < 2 &amp; AT&T", "1 < 2 & AT&T"),
        ("a<![odd]>b &#" + "9" * 5000 + ";", "ab \ufffd"),
        ("<svg/>a<svg><title/><path d='>'/></svg><!-->b<A HREF='c?d&amp;e'>f</A><p class='", "ab[f](c?d&e)"),
        ("", ""),
    ],
    ids=lambda value: str(value)[:20],
)
def test_html_becomes_markdown(html, markdown):
    assert to_markdown(html) == markdown


def test_links_are_resolved_against_the_page():
    assert to_markdown("<a href=../b>x</a>", "https://a.test/c/d/e") == "[x](https://a.test/c/b)"


@pytest.mark.parametrize("unit", ["<div>x", "<ul><li>x", "<blockquote>x", "<b><i><p>x", "<table><tr><td>x"])
def test_deep_nesting_keeps_its_text_and_gives_output_in_proportion(unit):
    markdown = to_markdown(unit * 5000)
    assert markdown.count("x") == 5000 and len(markdown) < 5000 * 50


def test_a_long_link_around_many_blocks_is_written_once():
    assert len(to_markdown(f"<a href=/{'a' * 1900}>" + "x<br>" * 1000)) < 10_000


TAGS = ["p", "a href=b", "ul", "ol", "li", "table", "tr", "td", "pre", "b", "code", "h2", "blockquote", "br"]


@given(
    st.lists(
        st.sampled_from(["x", " ", *(f"<{end}{tag}>" for tag in TAGS for end in ("", "/"))]), max_size=40
    )
)
def test_tag_soup_loses_no_text(parts):
    assert to_markdown("".join(parts)).count("x") == parts.count("x")
