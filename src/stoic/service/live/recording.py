"""Saves each check's exchanges as a JSON file that can be published, and that Stoic's tests can play."""

import re
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryFile
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from msgspec import json

from stoic._util.secrets import redact
from stoic.kernel.errors import UsageError
from stoic.kernel.exchange import Provider
from stoic.providers.remote import RemoteModel
from stoic.service.findings import Finding

if TYPE_CHECKING:
    from stoic.providers.http import Exchange

# A Google Cloud project, and the account in an AWS ARN, which a path holds percent-encoded.
_ACCOUNTS = [
    (re.compile(r"(?<=\bprojects/)[\w.:-]+"), "PROJECT"),
    (re.compile(r"(?:(?<=:)|(?<=%3A))\d{12}(?=:|%3A)"), "ACCOUNT"),
]
_PLAIN_SEGMENT = re.compile(r"|api|openai|anthropic|compatible-mode|v\d\w{0,8}")
_ALTERED = (
    "Hosts, queries and headers are left out. Keys, projects, accounts and a gateway's path are hidden."
)


class Recorder:
    def __init__(self, model: Provider, folder: Path) -> None:
        """Raise now, before anything is spent, if nothing could be saved."""
        if not isinstance(model, RemoteModel):
            raise UsageError(f"--record needs a vendor's API or a server, which {model.name} is not.")
        self.files = 0
        self._model, self._folder = model, folder
        self._exchanges: list[Exchange] = []
        with self._writing():
            folder.mkdir(parents=True, exist_ok=True)
            TemporaryFile(dir=folder).close()

    @contextmanager
    def listening(self) -> Iterator[None]:
        from stoic.providers.http import recorded  # Here, so that other commands do not load aiohttp.

        self._exchanges = []
        token = recorded.set(self._exchanges)
        try:
            yield
        finally:
            recorded.reset(token)

    def save(self, finding: Finding, window: int) -> None:
        """Write what was heard last, if anything, with what the check made of it."""
        if not self._exchanges:
            return
        model, name = self._model, _hidden(self._model.model)
        exchanges = [self._published(each) for each in self._exchanges]
        case = {
            "source": f"stoic doctor --live, Stoic {version('stoic')}, {date.today()}",
            "licence": "",
            "wire": model.wire,
            "vendor": model.vendor,
            "altered": [_ALTERED],
            "doctor": {"model": name, "window": window, "check": finding.subject, "outcome": finding.outcome},
            "exchanges": exchanges,
        }
        check = "text" if finding.subject == "stream" else finding.subject
        topic = f"{name[-80:]} {check}{' stream' * is_streamed(exchanges[-1]['request'])}"
        stem = "--".join(
            re.sub(r"[^a-z0-9.]+", "-", part.lower()) for part in (model.wire, model.vendor, topic)
        )
        with self._writing():
            (self._folder / f"{stem}.json").write_bytes(json.format(json.encode(case), indent=1) + b"\n")
        self.files += 1

    def _published(self, exchange: "Exchange") -> dict[str, Any]:
        body = json.decode(_hidden(exchange.request.decode()))
        if exchange.content_type.endswith("amazon.eventstream"):  # An edit would break its checksums.
            reply = {"body_base64": b64encode(exchange.response).decode()}
        else:
            reply = {"body": _hidden(exchange.response.decode(errors="replace"))}
        return {
            "request": {"method": "POST", "path": self._public_path(exchange.path), "body": body},
            "status": exchange.status,
            "content_type": exchange.content_type,
            **reply,
        }

    def _public_path(self, path: str) -> str:
        """A gateway's base URL often has an account or a token in its path."""
        base = urlsplit(self._model.base_url).path
        public = "/".join(each if _PLAIN_SEGMENT.fullmatch(each) else "HIDDEN" for each in base.split("/"))
        return _hidden(path.replace(base, public, 1))

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise UsageError(f"Cannot write in {self._folder}: {error.strerror}.") from None


def is_streamed(request: dict[str, Any]) -> bool:
    """Say whether a saved request asked for a stream, which some wires do in the path."""
    return bool(request["body"].get("stream") or re.search(r"(:stream\w+|-stream)$", request["path"]))


def _hidden(text: str) -> str:
    for pattern, stand_in in _ACCOUNTS:
        text = pattern.sub(stand_in, text)
    return redact(text)
