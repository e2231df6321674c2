"""Serves agents over HTTP."""

import os
from collections.abc import Iterable, Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from stoic.agent.agent import Agent
from stoic.config.access import Access, as_origins
from stoic.config.quotas import read_quotas
from stoic.config.schema import load_config
from stoic.kernel.errors import UsageError, missing_extra
from stoic.server.principal import Authenticate, Principal
from stoic.service.fleet import Fleet
from stoic.service.supervisor import Supervisor, supervisor_for
from stoic.workflows.workflow import Workflow

if TYPE_CHECKING:
    from fastapi import FastAPI

__all__ = ["Principal", "create_app"]


def create_app(
    agents: str | os.PathLike[str] | Iterable[Agent | Workflow[..., Any]] = "stoic.toml",
    *,
    token: str | None = None,
    authenticate: Authenticate | None = None,
    origins: Iterable[str] = (),
    quotas: Mapping[str, Any] | None = None,
    metrics: bool = False,
    body_mb: int | None = None,
) -> "FastAPI":
    """Make the HTTP API and the dashboard, for a `stoic.toml` or a list of agents and workflows.

        app = create_app([agent], token="a long secret")    # Run it with uvicorn, or mount it in your app.

    Whoever sends `token` as a bearer token may do everything. By default it is `STOIC_TOKEN`. The tokens of
    `stoic token` and the file's JWTs are tried next. Any other request goes to `authenticate`, which gives
    the `Principal` who sent it, or None for a 401. Pages of `origins` may call the API from a browser.

    `quotas` has the shape of the table `[server.quotas]`, which it replaces, as in
    {"sender": {"usd_per_day": 2}}. With `metrics`, Prometheus can scrape `/v1/metrics`.
    `body_mb` is the most that a request may hold: by default the file's, or 10.
    """
    if body_mb is not None and not (type(body_mb) is int and body_mb >= 1):
        raise UsageError(f"body_mb must be a whole number of 1 or more, not {body_mb!r}.")
    if isinstance(agents, str | os.PathLike):
        config = load_config(Path(agents))
        supervisor, access = supervisor_for(config), config.access
    else:
        supervisor, access = Supervisor(Fleet.of(agents)), Access()
    if body_mb:
        supervisor.fleet.capacity = replace(supervisor.fleet.capacity, body_mb=body_mb)
    capacity = supervisor.fleet.capacity
    read_quotas(quotas := capacity.quotas if quotas is None else quotas)
    supervisor.fleet.capacity = replace(capacity, quotas=dict(quotas), metrics=metrics or capacity.metrics)
    return app_for(supervisor, token, Access(access.origins + as_origins(origins), access.jwt), authenticate)


def app_for(
    supervisor: Supervisor,
    token: str | None,
    access: Access | None = None,
    authenticate: Authenticate | None = None,
) -> "FastAPI":
    """Make the app for a supervisor. FastAPI is imported only now."""
    if not find_spec("fastapi"):
        raise missing_extra("server", "The server")
    from stoic.server.app import build_app

    return build_app(
        supervisor, token or os.environ.get("STOIC_TOKEN", "").strip(), access or Access(), authenticate
    )
