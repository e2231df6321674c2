"""Serves agents over HTTP."""

import os
from collections.abc import Iterable
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from stoic.agent.agent import Agent
from stoic.config.schema import load_config
from stoic.kernel.errors import missing_extra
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
) -> "FastAPI":
    """Make the HTTP API and the dashboard, for a `stoic.toml` or a list of agents and workflows.

        app = create_app([agent], token="a long secret")    # Run it with uvicorn, or mount it in your app.

    Clients send `token` as a bearer token. By default it is `STOIC_TOKEN`. Any other request goes to
    `authenticate`, which gives the `Principal` who sent it, or None for a 401.
    """
    if isinstance(agents, str | os.PathLike):
        return app_for(supervisor_for(load_config(Path(agents))), token, authenticate)
    return app_for(Supervisor(Fleet.of(agents)), token, authenticate)


def app_for(supervisor: Supervisor, token: str | None, authenticate: Authenticate | None = None) -> "FastAPI":
    """Make the app for a supervisor. FastAPI is imported only now."""
    if not find_spec("fastapi"):
        raise missing_extra("server", "The server")
    from stoic.server.app import build_app

    return build_app(supervisor, token or os.environ.get("STOIC_TOKEN", "").strip(), authenticate)
