"""Finds the model that `--live MODEL` means."""

from pathlib import Path

from stoic.kernel.errors import UsageError
from stoic.kernel.exchange import Provider
from stoic.providers.vendors import VENDORS
from stoic.service.config import Config
from stoic.service.entries import Entry
from stoic.service.models import Table, build_model, tables_in
from stoic.service.tables import within


def model_to_check(name: str, config: Config | None, agent: str | None) -> Provider:
    """Prefer what `stoic.toml` says, since that is the address and the key that its agents use."""
    if config and (tables := _configured(name, config, agent)):
        with within(config.path):
            return _impatient(tables[0], config.path.parent)
    return _impatient({"name": name}, Path.cwd())


def _configured(name: str, config: Config, agent: str | None) -> list[Table]:
    entries = [config.entries.get(agent) or config.entry(agent)] if agent else config.entries.values()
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


def _tables_of(entry: Entry, *keys: str) -> list[Table]:
    return [table for key in keys if (given := getattr(entry, key, None)) for table in tables_in(given)]


def _impatient(table: Table, folder: Path) -> Provider:
    """Someone is watching, and would rather hear of a rate limit than have it waited out."""
    vendor = table["name"].partition(":")[0].strip().lower()
    return build_model(
        table | {"retries": min(table.get("retries", 1), 1)} if vendor in VENDORS else table, folder
    )
