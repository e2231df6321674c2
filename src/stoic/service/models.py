"""An agent's `model` in `stoic.toml`: a "vendor:model", or a table with that and its options."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from msgspec import Struct, structs

from stoic.agent.arguments import as_provider
from stoic.kernel.errors import UsageError
from stoic.kernel.exchange import Provider
from stoic.kernel.wording import unknown
from stoic.providers import Price, Router
from stoic.providers.presets import check_name, resolve
from stoic.service.tables import fill, within
from stoic.service.variables import check_variable, secret_from


class _Price(Struct):
    input: float
    output: float
    cached: float | None = None
    cache_write: float | None = None


class _Model(Struct):
    name: str
    base_url: str | None = None
    api_key_env: str | None = None
    retries: int | None = None
    stream: bool | None = None
    idle_timeout: float | None = None
    headers: dict[str, str] | None = None
    window: int | None = None
    price: dict[str, Any] | None = None


class _Router(Struct):
    profiles: dict[str, list[str | dict[str, Any]]]
    profile: str | None = None
    rest: float = 30


def check_model(given: str | dict[str, Any]) -> None:
    if isinstance(given, dict) and given.keys() & {"profiles", "profile"}:
        router = fill(_Router, given)
        for each in (model for models in router.profiles.values() for model in models):
            check_model(each)
        if router.profile is not None and router.profile not in router.profiles:
            raise UsageError(unknown("profile", router.profile, router.profiles))
        return
    model = _model(given)
    check_name(model.name)
    options = _options(model)
    if model.name.partition(":")[0] == "local" and (options.keys() - {"window"} or model.api_key_env):
        raise UsageError("A local model takes only 'window'.")
    if model.api_key_env is not None:
        check_variable("api_key_env", model.api_key_env)


def build_model(given: str | dict[str, Any], locate: Callable[[str], Path]) -> Provider:
    """`locate` finds a local model's file, which is relative to the configuration like every other path."""
    if isinstance(given, dict) and "profiles" in given:
        router = fill(_Router, given)
        profiles = {
            name: [build_model(each, locate) for each in models] for name, models in router.profiles.items()
        }
        return Router(profiles, profile=router.profile, rest=router.rest)
    model = _model(given)
    vendor, _, path = model.name.partition(":")
    name = f"local:{locate(path)}" if vendor == "local" and locate(path).is_file() else model.name
    if isinstance(given, str):
        return as_provider(name)
    key = {"api_key": secret_from(model.api_key_env)} if model.api_key_env else {}
    return resolve(name, **_options(model), **key)


def _model(given: str | dict[str, Any]) -> _Model:
    return _Model(given) if isinstance(given, str) else fill(_Model, given)


def _options(model: _Model) -> dict[str, Any]:
    options = {key: value for key, value in structs.asdict(model).items() if value is not None}
    if model.price is not None:
        with within("price"):
            options["price"] = Price(*structs.astuple(fill(_Price, model.price)))
    return {key: value for key, value in options.items() if key not in ("name", "api_key_env")}
