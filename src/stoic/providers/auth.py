"""Says who is asking: by an API key, or by the credentials that a cloud's own library finds.

Those libraries read files, run programs and call servers, so they are only ever used from a thread.
"""

import asyncio
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from importlib import import_module
from types import ModuleType
from typing import Any, ClassVar, Protocol, TypeVar

from stoic._util.secrets import protect
from stoic._util.wording import describe
from stoic.kernel.errors import StoicError, missing_extra
from stoic.providers.failures import Failure

T = TypeVar("T")

_SECONDS_BEFORE_EXPIRY = 120


class Credentials(Protocol):
    async def headers(self, url: str, body: bytes) -> Mapping[str, str]:
        """Give the headers that authenticate this request."""

    def expire(self) -> bool:
        """Forget what the server has just refused, and say whether new credentials can be had."""


class ApiKey:
    """An API key goes in one header. An empty one sends nothing."""

    def __init__(self, key: str, header: str = "authorization") -> None:
        protect(key)
        self._headers = {header: f"Bearer {key}" if header == "authorization" else key} if key else {}

    async def headers(self, url: str, body: bytes) -> Mapping[str, str]:
        return self._headers

    def expire(self) -> bool:
        return False


class CloudCredentials(ABC):
    """Credentials come from a cloud's usual chain, and are refreshed as they run out."""

    cloud: ClassVar[str]
    extra: ClassVar[str]
    package: ClassVar[str]
    advice: ClassVar[str]

    def __init__(self) -> None:
        self._lock = threading.Lock()  # Runs that find the token expired wait for one refresh.

    @abstractmethod
    async def headers(self, url: str, body: bytes) -> Mapping[str, str]: ...

    @abstractmethod
    def expire(self) -> bool: ...

    def check_installed(self) -> None:
        self._library(self.package)

    async def _in_thread(self, work: Callable[[], T]) -> T:
        def locked() -> T:
            with self._lock:
                return work()

        try:
            return await asyncio.to_thread(locked)
        except (StoicError, Failure):
            raise
        except Exception as error:  # Each library has a family of its own, and lets others through.
            failure = Failure(f"no credentials came from {self.cloud}: {describe(error)}", "auth")
            failure.advice, failure.transient = self.advice, _may_pass(error)
            raise failure from error

    def _library(self, name: str) -> ModuleType:
        try:
            return import_module(name)
        except ImportError:
            raise missing_extra(self.extra, f"Signing in to {self.cloud} without an API key") from None


class AwsCredentials(CloudCredentials):
    """Signs each request with Signature Version 4."""

    cloud, extra, package = "AWS", "bedrock", "botocore"
    advice = "Sign in as for the AWS command line, or set AWS_BEARER_TOKEN_BEDROCK."

    def __init__(self, region: str) -> None:
        super().__init__()
        self._region = region
        self._found: Any = None

    async def region(self) -> str:
        """Give the region that was named, or else the profile's. It is empty if there is neither."""
        self._region = self._region or await self._in_thread(
            lambda: self._session().get_config_variable("region") or ""
        )
        return self._region

    async def headers(self, url: str, body: bytes) -> Mapping[str, str]:
        return await self._in_thread(lambda: self._sign(url, body))

    def expire(self) -> bool:
        self._found = None
        return True

    def _session(self) -> Any:
        return self._library("botocore.session").Session()

    def _sign(self, url: str, body: bytes) -> dict[str, str]:
        found = self._found = self._found or self._session().get_credentials()
        if found is None:
            raise self._library("botocore.exceptions").NoCredentialsError()
        current = found.get_frozen_credentials()
        protect(current.secret_key)
        protect(current.token)
        request = self._library("botocore.awsrequest").AWSRequest("POST", url, data=body)
        self._library("botocore.auth").SigV4Auth(current, "bedrock", self._region).add_auth(request)
        return {name.lower(): value for name, value in request.headers.items()}


class GoogleCredentials(CloudCredentials):
    """Sends an OAuth token from Google's Application Default Credentials."""

    cloud, extra, package = "Google Cloud", "vertex", "google.auth"
    advice = "Run `gcloud auth application-default login`, or set GOOGLE_APPLICATION_CREDENTIALS."

    def __init__(self) -> None:
        super().__init__()
        self._found: Any = None
        self._project: str | None = None

    async def project(self) -> str:
        """Give the project that the credentials name, if they name one."""
        found = await self._in_thread(self._refreshed)
        return self._project or found.quota_project_id or ""

    async def headers(self, url: str, body: bytes) -> Mapping[str, str]:
        found = self._found
        if not (found and found.valid):
            found = await self._in_thread(self._refreshed)
        headers: dict[str, str] = {}
        found.apply(headers)
        return headers

    def expire(self) -> bool:
        self._found = None
        return True

    def _refreshed(self) -> Any:
        found = self._found
        if found is None:
            scopes = ["https://www.googleapis.com/auth/cloud-platform"]
            found, self._project = self._library("google.auth").default(scopes)
        if not found.valid:
            found.refresh(self._library("google.auth.transport.requests").Request())
        protect(found.token)
        self._found = found
        return found


class AzureCredentials(CloudCredentials):
    """Sends a Microsoft Entra token from Azure's `DefaultAzureCredential`."""

    cloud, extra, package = "Azure", "azure", "azure.identity"
    advice = "Run `az login`, or set AZURE_OPENAI_API_KEY."

    def __init__(self) -> None:
        super().__init__()
        self._chain: Any = None
        self._token, self._renew_at = "", 0.0

    async def headers(self, url: str, body: bytes) -> Mapping[str, str]:
        if time.time() >= self._renew_at:
            await self._in_thread(self._refresh)
        return {"authorization": f"Bearer {self._token}"}

    def expire(self) -> bool:
        self._chain, self._renew_at = None, 0.0  # The chain keeps its own copy of the token.
        return True

    def _refresh(self) -> None:
        if time.time() >= self._renew_at:
            chain = self._chain = self._chain or self._library("azure.identity").DefaultAzureCredential()
            given = chain.get_token("https://cognitiveservices.azure.com/.default")
            protect(given.token)
            self._token, self._renew_at = given.token, given.expires_on - _SECONDS_BEFORE_EXPIRY


def _may_pass(error: BaseException | None) -> bool:
    """Say whether the token's server was out of reach, as opposed to refusing."""
    while error is not None:
        if isinstance(error, ConnectionError | TimeoutError) or getattr(error, "retryable", False):
            return True
        error = error.__cause__ or error.__context__
    return False
