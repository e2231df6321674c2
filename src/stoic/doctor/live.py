"""`stoic doctor --live`: finds the model that is meant, runs the checks on it, and can record the exchanges.

The checks run in order, and stop at a fault that would fail them all.
"""

import re
from base64 import b64encode
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, nullcontext
from datetime import date
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryFile
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from msgspec import json

from stoic._util.secrets import redact
from stoic.config.models import Table, build_model, tables_in
from stoic.config.schema import BaseEntry, Config
from stoic.config.values import within
from stoic.doctor.checks import CHECKS, Lacking, MeteredModel, NotHeld, OverBudget, Silent
from stoic.doctor.findings import Diagnosis, Outcome, facts_of
from stoic.kernel.errors import ProviderError, StoicError, UsageError
from stoic.kernel.exchange import Provider
from stoic.providers import Local
from stoic.providers.remote import RemoteModel
from stoic.providers.vendors import VENDORS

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
    """A recorder saves each check's exchanges as JSON that can be published, and that tests can play."""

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
        """Collect the HTTP exchanges of the block, in place of the earlier ones."""
        from stoic.providers.http import recorded  # Here, so that other commands do not load aiohttp.

        self._exchanges = []
        token = recorded.set(self._exchanges)
        try:
            yield
        finally:
            recorded.reset(token)

    def save(self, finding: Diagnosis, window: int) -> None:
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
        """Hide the unusual segments of the base URL, where a gateway often has an account or a token."""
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


_OUTAGES = ("auth", "quota", "rate_limit", "overloaded", "connection")


async def check_live(
    model: Provider, *, usd: float, seconds: float, record: Path | None
) -> AsyncIterator[Diagnosis]:
    """Give each finding as soon as it is known, because a slow model takes minutes over them all."""
    recorder = Recorder(model, record) if record else None
    try:
        facts = await facts_of(model, seconds)
    except ProviderError as unreached:
        yield Diagnosis.of(model.name, "fail", str(unreached))
        return
    yield Diagnosis.of(model.name, "ok", str(facts))
    # The local model is silent while it downloads, and its death is seen at once.
    patience = None if isinstance(model, Local) else seconds
    meter, names = MeteredModel(model, facts.window, facts.price, usd=usd, seconds=patience), list(CHECKS)
    for number, name in enumerate(names):
        with recorder.listening() if recorder else nullcontext():
            finding, error = await run_check(name, meter)
        if recorder:
            recorder.save(finding, facts.window)
        yield finding
        is_hopeless = isinstance(error, ProviderError) and error.kind in _OUTAGES
        is_unreached = not meter.requests and isinstance(error, StoicError)
        if (is_hopeless or is_unreached or isinstance(error, Silent)) and (rest := names[number + 1 :]):
            yield Diagnosis(", ".join(rest), False, "not tried", "skip")
            break
    yield Diagnosis.of("spent", "ok", _spent(meter))
    if recorder:
        yield Diagnosis.of("recorded", "ok", f"{_count(recorder.files, 'file')} in {record}")


async def run_check(name: str, meter: MeteredModel) -> tuple[Diagnosis, Exception | None]:
    """Give what the check found, and the error that ended it, if one did."""
    check = CHECKS[name]
    meter.notices.clear()
    try:
        return Diagnosis.of(name, "ok", _with_notices(await check.run(meter), meter)), None
    except OverBudget as error:
        return Diagnosis(name, not check.is_essential, f"not tried: {error}", "skip"), error
    except (NotHeld, StoicError) as error:
        is_outage = isinstance(error, Silent) or getattr(error, "kind", None) in _OUTAGES
        is_needed = is_outage or (check.is_essential and not isinstance(error, Lacking))
        outcome: Outcome = "fail" if is_needed else "no"
        # A provider's error already says what its notices said.
        detail = redact(str(error)) if isinstance(error, ProviderError) else _with_notices(str(error), meter)
        return Diagnosis.of(name, outcome, detail), error


def _with_notices(detail: str, meter: MeteredModel) -> str:
    return redact(f"{detail}. On the way: {meter.notices[-1]}" if meter.notices else detail)


def _spent(meter: MeteredModel) -> str:
    tokens = f"{meter.usage.total_tokens:,} tokens in {_count(meter.requests, 'request')}"
    return tokens if meter.usage.usd is None else f"${meter.usage.usd:.4f}, for {tokens}"


def _count(number: int, thing: str) -> str:
    return f"{number} {thing}{'s' * (number != 1)}"


def model_to_check(name: str, config: Config | None, agent: str | None) -> Provider:
    """Build the model that `--live` names, with the address and the key that `stoic.toml` gives it."""
    if config and (tables := _configured(name, config, agent)):
        with within(config.path):
            return _build_with_one_retry(tables[0], config.path.parent)
    return _build_with_one_retry({"name": name}, Path.cwd())


def _configured(name: str, config: Config, agent: str | None) -> list[Table]:
    entries = config.select(agent)
    if name in config.entries and name not in (*VENDORS, "local"):
        tables = _tables_of(config.entries[name], "model")
        if len(tables) != 1:
            names = ", ".join(dict.fromkeys(table["name"] for table in tables))
            raise UsageError(
                f"{name} has several models. Name one: {names}." if names else f"{name} has no model."
            )
        return tables
    tables = [
        t for entry in entries for t in _tables_of(entry, "model", "compaction_model") if t["name"] == name
    ]
    if any(table != tables[0] for table in tables):
        raise UsageError(f"{config.path} sets up {name} in several ways. Choose one with --agent.")
    return tables


def _tables_of(entry: BaseEntry, *keys: str) -> list[Table]:
    return [table for key in keys if (given := getattr(entry, key, None)) for table in tables_in(given)]


def _build_with_one_retry(table: Table, folder: Path) -> Provider:
    """Build the model so that it reports a rate limit at once, since someone is watching."""
    vendor = table["name"].partition(":")[0].strip().lower()
    if vendor == "acp":
        raise UsageError(f"{table['name']} is an agent with its own loop, and --live checks only models.")
    return build_model(
        table | {"retries": min(table.get("retries", 1), 1)} if vendor in VENDORS else table, folder
    )
