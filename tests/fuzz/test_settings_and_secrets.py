"""No hosted tool stays in settings that refuse it, and no usual spelling of a secret stays in text."""

import base64
import html
import json
from copy import deepcopy
from urllib.parse import quote, quote_plus

import pytest

from stoic import TextDelta
from stoic._util import secrets
from stoic.kernel.raw_tools import SETTINGS, keeping, raw_tools, without_hosted
from stoic.runtime.redaction import LiveRedactor
from tests.fuzz.cases import cases, mutated, soup
from tests.fuzz.spoiling import spoiled
from tests.fuzz.test_partial_json import pieces_of

HOSTED = [
    *({"type": "web_search_20260209", "name": "web_search"}, {"type": "code_interpreter"}, {"id": "web"}),
    *({"googleSearch": {}, "urlContext": {}}, {"systemTool": {"name": "nova_grounding"}}),
    {"type": "builtin_function", "function": {"name": "$web_search"}},
]
OWN = [{"type": "function", "function": {"name": "add"}}, {"name": "add"}, {"toolSpec": {"name": "add"}}]
ODD = [None, True, False, 0, "", "mcp", "function", [], [None], {}, *HOSTED]
IN_A_SECRET = [*"aZ09-_./+=&<>'\"\\%: é😀", "key"]
IN_A_URL = [
    "https://",
    "://",
    "ann:",
    "@",
    "?",
    "&",
    "=",
    "key=",
    "%",
    "%ff",
    "#",
    " ",
    "Basic ",
    ";",
    "a1" * 10,
]


def test_the_hosted_tools_that_are_refused_go_and_all_else_stays():
    keys = sorted(SETTINGS)
    for rng in cases(700):
        own, hosted = rng.sample(OWN, rng.randint(1, 2)), rng.sample(HOSTED, rng.randint(1, 3))
        settings = {"tools": [*hosted, *own], "top_p": 1}
        assert without_hosted(settings) == {"tools": own, "top_p": 1}
        settings = spoiled(rng, settings | {rng.choice(keys): deepcopy(settings)}, ODD, keys)
        before, found = deepcopy(settings), raw_tools(settings)
        allowed = set(rng.sample(found, rng.randint(0, len(found))))
        assert set(raw_tools(keeping(settings, allowed.__contains__))) <= allowed, settings
        assert settings == before


@pytest.fixture
def forget(monkeypatch):
    return lambda: monkeypatch.setattr(secrets, "_known", secrets._Known())


def test_a_secret_goes_from_whatever_the_standard_library_makes_of_it(forget):
    writers = [
        *(str, repr, json.dumps, html.escape, quote, quote_plus),
        lambda text: json.dumps(json.dumps(text, ensure_ascii=False)),
        lambda text: base64.b64encode(text.encode()).decode(),
        lambda text: base64.urlsafe_b64encode(text.encode()).decode(),
    ]
    for rng in cases(100):
        forget()
        secrets.protect(secret := f"sk{soup(rng, IN_A_SECRET, 8)}0123456789")
        for write in writers:
            text, shown = write(f"{soup(rng, IN_A_SECRET, 3)}{secret}{soup(rng, IN_A_SECRET, 3)}"), []
            safe = secrets.redact(text)
            assert "[redacted]" in safe, (secret, text)
            assert secrets.holds_secret(json.dumps(text, ensure_ascii=False).encode())
            live = LiveRedactor(shown.append)
            for piece in pieces_of(rng, text):
                live.emit(TextDelta(piece))
            live.flush()
            before, _, after = safe.partition("[redacted]")  # A secret's first few letters may have gone out.
            streamed = "".join(each.text for each in shown)
            assert streamed.startswith(before) and streamed.endswith(f"[redacted]{after}")
            assert len(streamed) <= len(safe) + 3


def test_a_password_in_a_url_is_found_and_no_text_is_an_error(forget):
    for rng in cases(150):
        forget()
        password = f"{soup(rng, IN_A_SECRET, 8)}0123456789"
        url = rng.choice(["postgresql://ann:{}@db/a", "https://a.example/?b=1&api_key={}#c"])
        secrets.protect_settings({"a": [{"b": (url := url.format(quote(password, safe="")))}]})
        assert secrets.is_secret(password), url
        secrets.protect_settings({"headers": {"cookie": (text := mutated(rng, url, IN_A_URL))}, "url": text})
        secrets.protect_headers({"Authorization": soup(rng, IN_A_URL, 5)})
