"""The two ways to get OAuth tokens for a server: a person's login, and a program's own credentials."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from urllib.parse import urlsplit

from stoic._util.secrets import protect
from stoic.kernel.errors import UsageError


@dataclass(frozen=True, kw_only=True)
class OAuth:
    """`OAuth` holds the settings of a login. Most servers need none, since Stoic registers itself with them.

    MCP(url, name="tickets", auth=OAuth(client_id="stoic", issuer="https://id.example.com"))
    """

    scopes: Sequence[str] | None = None
    """These are asked for, in place of those that the server suggests."""
    client_id: str | None = None
    """You have registered this client with `issuer`."""
    client_secret: str | None = field(default=None, repr=False)
    issuer: str | None = None
    """Only this authorization server is used, whichever the MCP server names."""
    redirect_uri: str | None = None
    """The browser comes back to this address on this machine. By default it has a free port."""
    client_metadata_url: str | None = None
    """Your Client ID Metadata Document is here, for a server that takes one as a client's id."""

    def __post_init__(self) -> None:
        _check_client(self)
        if self.client_secret and not self.client_id:
            raise UsageError("A client secret needs its client_id.")
        if self.redirect_uri is not None and not _is_loopback(self.redirect_uri):
            raise UsageError("redirect_uri is on this machine, with a port: http://127.0.0.1:8765/callback.")
        if not (self.client_metadata_url is None or str(self.client_metadata_url).startswith("https://")):
            raise UsageError("client_metadata_url starts with https://.")


@dataclass(frozen=True)
class ClientCredentials:
    """`ClientCredentials` get tokens with no person, by a secret or by a private key.

    MCP(url, auth=ClientCredentials("nightly", client_secret=secret, issuer="https://id.example.com"))
    """

    client_id: str
    _: KW_ONLY
    issuer: str
    """The credentials are for this authorization server, and go to no other."""
    client_secret: str | None = field(default=None, repr=False)
    private_key: str | None = field(default=None, repr=False)
    """This key, in PEM, signs a JWT that takes the place of a secret."""
    algorithm: str = "RS256"
    scopes: Sequence[str] | None = None
    assertion: Callable[[str, str], Awaitable[str]] | None = field(default=None, repr=False)
    """Given the issuer and the resource, this gives a JWT to exchange for tokens (RFC 7523)."""

    def __post_init__(self) -> None:
        if not self.client_id:
            raise UsageError("Client credentials need a client_id.")
        _check_client(self)
        if bool(self.client_secret) == bool(self.private_key):
            raise UsageError("Client credentials need either a client secret or a private key.")
        if not isinstance(self.private_key, str | None):
            raise UsageError("private_key takes the key's text, in PEM.")
        protect(self.private_key)


def _check_client(auth: OAuth | ClientCredentials) -> None:
    for name in ("client_id", "client_secret", "issuer"):
        if not isinstance(getattr(auth, name), str | None):
            raise UsageError(f"{name} takes a string.")
    protect(auth.client_secret)
    is_list = isinstance(auth.scopes, list | tuple) and all(isinstance(each, str) for each in auth.scopes)
    if not (auth.scopes is None or is_list):
        raise UsageError('scopes takes a list of strings, such as ["read", "write"].')
    if auth.client_id and not auth.issuer:
        raise UsageError(
            "A client_id needs issuer, the URL of the authorization server that gave it to you. "
            "Otherwise the MCP server could choose who gets your credentials."
        )
    if auth.issuer and not auth.issuer.startswith(("https://", "http://")):
        raise UsageError("issuer is a URL, such as https://id.example.com.")


def _is_loopback(url: object) -> bool:
    try:
        parts = urlsplit(str(url))
        return (
            parts.scheme == "http"
            and parts.hostname in ("127.0.0.1", "localhost", "::1")
            and bool(parts.port)
        )
    except ValueError:
        return False
