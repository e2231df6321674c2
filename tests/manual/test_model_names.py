"""No page, example or message names a model that its vendor has retired, or has given a date for that."""

import re

from tests.manual.pages import PAGES
from tests.support.needs import ROOT

# From the vendors' notices, as pydantic-ai 2.84 lists them.
RETIRED = re.compile(
    r"\b(claude-(instant|[123]\b)|claude-(opus|sonnet)-4([-.][015])?(-\d{8})?(?![-.]?\d)|claude-mythos-preview"
    r"|gpt-(3\.5|4\.5|4\.1-nano|4(?![o.])|4(o|\.1)(-mini)?-20)|chatgpt-|o[134]-(mini|pro|preview)|openai:o[134]"
    r"|gpt-5(?!\.\d)|gpt-5\.1\b|gpt-5\.\d-(codex|chat)|gpt-5\.4-nano|gemini-(1\.|2\.))"
)


def test_no_retired_model_is_named():
    assert all(map(RETIRED.search, ["gpt-5-mini", "claude-sonnet-4-5", "gemini-2.5-flash", "gpt-4-turbo"]))
    sources = [
        path
        for folder in ("src", "examples")
        for kind in ("py", "toml", "md", "js", "html")
        for path in (ROOT / folder).rglob(f"*.{kind}")
    ]
    files = [*PAGES.values(), *(path for path in sources if path.name != "families.py")]
    named = [(path.name, found[0]) for path in files for found in RETIRED.finditer(path.read_text("utf-8"))]
    assert named == []
