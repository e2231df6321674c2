"""An agent's `peers` in `stoic.toml`: remote A2A agents, each a URL or a table, by name."""

from typing import Any

from msgspec import Struct

from stoic.service.tables import fill, within
from stoic.service.variables import Secrets, check_variable, secret_from, stand_in
from stoic.tools import RemoteAgent

Peers = dict[str, str | dict[str, Any]]


class _Peer(Struct):
    url: str
    token_env: str | None = None
    description: str | None = None
    timeout: float | None = None


def check_peers(peers: Peers) -> None:
    """It connects to nothing, and does not read the environment."""
    build_peers(peers, stand_in)


def build_peers(peers: Peers, secret: Secrets = secret_from) -> dict[str, RemoteAgent]:
    built = {}
    for name, given in peers.items():
        with within(f"peer {name!r}"):
            peer, token = _Peer(given) if isinstance(given, str) else fill(_Peer, given), None
            if peer.token_env is not None:
                check_variable("token_env", peer.token_env)
                token = secret(peer.token_env)
            built[name] = RemoteAgent(
                peer.url, token=token, name=name, description=peer.description, timeout=peer.timeout
            )
    return built
