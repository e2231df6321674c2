"""An agent's `model` in `stoic.toml`: a "vendor:model", or a table with that and its options."""

import os
import re
from typing import Any

from msgspec import Struct, structs

from stoic.agent.arguments import as_provider
from stoic.kernel.errors import UsageError
from stoic.kernel.exchange import Provider
from stoic.kernel.secrets import protect
from stoic.kernel.wording import unknown
from stoic.providers import Price, Router
from stoic.providers.presets import check_name, resolve
from stoic.service.tables import fill, within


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


def build_model(given: str | dict[str, Any]) -> Provider:
    if isinstance(given, dict) and "profiles" in given:
        router = fill(_Router, given)
        profiles = {name: list(map(build_model, models)) for name, models in router.profiles.items()}
        return Router(profiles, profile=router.profile, rest=router.rest)
    if isinstance(given, str):
        return as_provider(given)
    model = _model(given)
    key = {"api_key": secret_from(model.api_key_env)} if model.api_key_env else {}
    return resolve(model.name, **_options(model), **key)


def check_variable(key: str, name: str) -> None:
    # The value is not shown, because it is probably the secret itself.
    if not re.fullmatch(r"[A-Za-z_]\w*", name):
        raise UsageError(f"'{key}' takes the name of an environment variable, such as MY_KEY, not its value.")


def secret_from(variable: str) -> str:
    if not (value := os.environ.get(variable, "").strip()):
        raise UsageError(f"The environment variable {variable} is not set. Set it, and try again.")
    protect(value)
    return value


def _model(given: str | dict[str, Any]) -> _Model:
    return _Model(given) if isinstance(given, str) else fill(_Model, given)


def _options(model: _Model) -> dict[str, Any]:
    options = {key: value for key, value in structs.asdict(model).items() if value is not None}
    if model.price is not None:
        with within("price"):
            options["price"] = Price(*structs.astuple(fill(_Price, model.price)))
    return {key: value for key, value in options.items() if key not in ("name", "api_key_env")}
