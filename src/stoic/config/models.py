"""Chat models, embedders and re-rankers, as `stoic.toml` or the command line gives them.

A model is a "vendor:model", a table with that and its options, or the "module:attribute" of a provider.
The last imports code, so a name from a store or from a request must never be passed to this module.
"""

from pathlib import Path
from typing import Any

from msgspec import Struct, structs

from stoic._util.wording import describe, unknown
from stoic.agent.arguments import as_provider
from stoic.config.connections import program_env
from stoic.config.values import (
    Secrets,
    check_variable,
    fill,
    is_module,
    load,
    path_in,
    placeholder,
    secret_from,
    within,
)
from stoic.kernel.errors import UsageError
from stoic.kernel.exchange import Provider
from stoic.memory import Journal
from stoic.memory.models import LOCAL_EMBEDDERS, require_local_embedder
from stoic.providers import OpenAI, Price, Router
from stoic.providers.presets import check_name, resolve
from stoic.storage import Store
from stoic.tools.isolation.policy import isolation_options

Table = dict[str, Any]

_OF_A_CLOUD = {"region": ("bedrock", "vertex"), "project": ("vertex",)}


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
    region: str | None = None
    project: str | None = None
    window: int | None = None
    takes: list[str] | None = None
    price: Table | None = None


class _AcpAgent(Struct):
    name: str
    command: list[str] | None = None
    cwd: str | None = None
    env: dict[str, str] = {}
    secret_env: list[str] | dict[str, str] = []
    timeout: float | None = None
    connect_timeout: float | None = None
    runs_per_process: int | None = None
    isolate: bool | Table = False
    network: list[str | Table] = []


class _Router(Struct):
    profiles: dict[str, list[str | Table]]
    profile: str | None = None
    rest: float = 30


def check_model(given: str | Table, folder: Path) -> None:
    """Raise if the model is wrongly written. Nothing is imported."""
    if isinstance(given, dict) and given.keys() & {"profiles", "profile"}:
        router = fill(_Router, given)
        for each in (model for models in router.profiles.values() for model in models):
            check_model(each, folder)
        if router.profile is not None and router.profile not in router.profiles:
            raise UsageError(unknown("profile", router.profile, router.profiles))
        return
    if isinstance(given, dict) and _is_acp(given):
        _acp_agent(given, folder, placeholder)
        return
    model = _model(given)
    options = _options(model)
    if is_reference(model.name, folder):
        if options or model.api_key_env:
            raise UsageError(f"{model.name} is a provider of your own, so give it its options in Python.")
        return
    vendor, _ = check_name(model.name)
    for option, clouds in _OF_A_CLOUD.items():
        if option in options and vendor not in clouds:
            raise UsageError(f"'{option}' is for {' and '.join(clouds)}, not for {vendor}.")
    if vendor == "local" and (options.keys() - {"window"} or model.api_key_env):
        raise UsageError("A local model takes only 'window'.")
    if model.api_key_env is not None:
        check_variable("api_key_env", model.api_key_env)


def build_model(given: str | Table, folder: Path) -> Provider:
    """Make the provider. A module, or a local model's file, is looked for in `folder`."""
    if isinstance(given, dict) and "profiles" in given:
        router = fill(_Router, given)
        profiles = {
            name: [build_model(each, folder) for each in models] for name, models in router.profiles.items()
        }
        return Router(profiles, profile=router.profile, rest=router.rest)
    if isinstance(given, dict) and _is_acp(given):
        return _acp_agent(given, folder, secret_from)
    model = _model(given)
    if is_reference(model.name, folder):
        return load_provider(model.name, folder)
    vendor, _, path = model.name.partition(":")
    file = path_in(folder, path).resolve() if vendor == "local" else None
    name = f"local:{file}" if file and file.is_file() else model.name
    if isinstance(given, str):
        return as_provider(name)
    key = {"api_key": secret_from(model.api_key_env)} if model.api_key_env else {}
    return resolve(name, **_options(model), **key)


def tables_in(given: str | Table) -> list[Table]:
    """Give a model as its table, and a router as the tables of all its models."""
    if isinstance(given, str):
        return [{"name": given}]
    if "profiles" not in given:
        return [given]
    return [table for models in given["profiles"].values() for each in models for table in tables_in(each)]


def is_reference(name: str, folder: Path) -> bool:
    """Tell a "module:attribute" from a "vendor:model", and raise if it is neither. A vendor's name wins."""
    try:
        check_name(name)
    except UsageError as no_vendor:
        module, _, attribute = name.rpartition(":")
        is_file, top = module.endswith(".py"), module.partition(".")[0]
        if not all(
            part.isidentifier() for part in (attribute if is_file else f"{module}.{attribute}").split(".")
        ):
            raise
        if not (is_file or is_module(top, folder)):
            raise UsageError(f"{no_vendor} Nor is there a module {top!r} to take a provider from.") from None
        return True
    return False


def load_provider(reference: str, folder: Path) -> Provider:
    """Import a provider, or a function or class that makes one when it is called without arguments."""
    with within(f"{reference} names no vendor, so it is read as module:attribute"):
        found = load(reference, folder)
        if isinstance(found, type) or (callable(found) and not hasattr(found, "complete")):
            try:
                found = found()
            except Exception as error:
                raise UsageError(f"Calling it failed: {describe(error)}") from error
        if not (hasattr(found, "name") and hasattr(found, "complete")):
            raise UsageError(f"It gives a {type(found).__name__}, not a provider with name and complete().")
    return as_provider(found)


def _is_acp(table: Table) -> bool:
    return str(table.get("name")).startswith("acp:")


def _acp_agent(table: Table, folder: Path, secret: Secrets) -> Provider:
    """Make an ACP agent, which starts nothing. With `placeholder` it needs no secret and no bubblewrap."""
    from stoic.acp import ACP

    agent = fill(_AcpAgent, table)
    isolation = isolation_options(agent.isolate, agent.network, folder)
    keys = ("timeout", "connect_timeout", "runs_per_process")
    return ACP(
        agent.name.removeprefix("acp:") if agent.command is None else agent.command,
        cwd=None if agent.cwd is None else path_in(folder, agent.cwd),
        env=program_env(agent.env, agent.secret_env, secret),
        **{key: value for key in keys if (value := getattr(agent, key)) is not None},
        **{} if secret is placeholder else isolation,
    )


def _model(given: str | Table) -> _Model:
    return _Model(given) if isinstance(given, str) else fill(_Model, given)


def _options(model: _Model) -> dict[str, Any]:
    options = {key: value for key, value in structs.asdict(model).items() if value is not None}
    if model.price is not None:
        with within("price"):
            options["price"] = Price(*structs.astuple(fill(_Price, model.price)))
    return {key: value for key, value in options.items() if key not in ("name", "api_key_env")}


class _Embedder(Struct):
    model: str
    base_url: str
    api_key_env: str | None = None


class _Memory(Struct):
    embedder: str | Table = "local"
    """It can also be another built-in one, "none", a "module:attribute", or the table of an endpoint."""
    reranker: str | None = None


def check_memory(given: bool | Table) -> None:
    """Raise if the `memory` key, which is true, false or a table, is wrongly written."""
    with within("memory"):
        _check_embedder(_memory(given).embedder)


class Knowledge(Struct):
    """This is the `knowledge` key, when it is a table."""

    folder: str
    embedder: str | Table = "auto"


def check_knowledge(given: str | Table | None) -> None:
    """Raise if the `knowledge` key is a table that is wrongly written."""
    if isinstance(given, dict):
        with within("knowledge"):
            _check_embedder(fill(Knowledge, given).embedder)


def _check_embedder(given: str | Table) -> None:
    if isinstance(given, dict) and (variable := fill(_Embedder, given).api_key_env):
        check_variable("api_key_env", variable)


def has_embedder(given: bool | Table) -> bool:
    """Say whether the `memory` key asks for a journal that must keep vectors."""
    return given is not False and _memory(given).embedder not in ("none", "auto")


def build_embedder(given: str | Table, folder: Path, key: str) -> Any:
    """Make what a journal or a knowledge folder takes as `embedder=`, from the table `key`'s setting."""
    if isinstance(given, dict):
        endpoint = fill(_Embedder, given)
        secret = secret_from(endpoint.api_key_env) if endpoint.api_key_env else None
        return OpenAI(endpoint.model, base_url=endpoint.base_url, api_key=secret)
    if given in LOCAL_EMBEDDERS:
        require_local_embedder(f'{key}.embedder = "none"')
    elif ":" in given and not given.startswith("openai:"):
        return load(given, folder)
    elif ":" not in given and given not in ("auto", "none"):
        raise UsageError(unknown("embedder", given, [*LOCAL_EMBEDDERS, "auto", "none"]))
    return None if given == "none" else given


def build_memory(given: bool | Table, store: Store, agent: str, folder: Path) -> Journal | None:
    """Make the agent's journal, with the embedder and the re-ranker that the `memory` key names."""
    if given is False:
        return None
    memory = _memory(given)
    embedder = build_embedder(memory.embedder, folder, "memory")
    reranker: Any = memory.reranker
    if reranker and ":" in reranker:
        reranker = load(reranker, folder)
    return Journal(store, agent, embedder=embedder, reranker=reranker)


def _memory(given: bool | Table) -> _Memory:
    return fill(_Memory, given) if isinstance(given, dict) else _Memory()
