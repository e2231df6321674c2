"""The providers that users build: one for each API, and one for each cloud."""

import os
import re
from collections.abc import Collection, Mapping
from contextlib import suppress
from importlib.util import find_spec
from typing import Any, TypedDict, Unpack
from urllib.parse import quote, urlsplit

from msgspec import json
from msgspec.structs import replace

from stoic.kernel.errors import UsageError
from stoic.kernel.exchange import Reply, Request
from stoic.kernel.limits import UNKNOWN_WINDOW
from stoic.kernel.stream import Emit
from stoic.providers.auth import (
    AwsCredentials,
    AzureCredentials,
    CloudCredentials,
    Credentials,
    GoogleCredentials,
)
from stoic.providers.failures import Failure
from stoic.providers.prices import Price
from stoic.providers.recovery import without_vision
from stoic.providers.remote import RemoteModel
from stoic.providers.vendors import Vendor, WireName
from stoic.providers.wires.wire import images_in


class Options(TypedDict, total=False):
    """Every hosted provider takes these options."""

    base_url: str | None
    api_key: str | None
    retries: int
    stream: bool
    idle_timeout: float
    headers: Mapping[str, str] | None
    window: int | None
    price: Price | None
    vendor: str | None
    takes: Collection[str] | None


class OpenAI(RemoteModel):
    """`OpenAI` calls a model through Chat Completions.

    One of OpenAI's that needs Responses is reached there instead.

    OpenAI("llama-3.3-70b", base_url="http://localhost:8000/v1")
    """

    _home = "openai"

    def _first_wire(self) -> WireName:
        is_known = self._vendor.chooses_wire and self._vendor.prices
        return "openai-responses" if is_known and self._family.needs_responses else "openai-chat"


class OpenAIResponses(RemoteModel):
    """`OpenAIResponses` calls a model through Responses, which keeps its reasoning between calls.

    OpenAIResponses("gpt-6.1-terra")
    """

    _home = "openai-responses"


class Anthropic(RemoteModel):
    """`Anthropic` calls a model through Messages. Its `base_url` has no /v1.

    Anthropic("claude-sonnet-5-5")
    """

    _home, _key_header = "anthropic", "x-api-key"


class Gemini(RemoteModel):
    """`Gemini` calls a model through Gemini's own API. Its `base_url` has no path.

    Gemini("gemini-3.8-flash")
    """

    _home, _key_header = "google", "x-goog-api-key"


class Ollama(RemoteModel):
    """`Ollama` calls a model on an Ollama server. Its window is `window`, or the run's `context` limit.

    Ollama("qwen3:8b", window=64_000)
    """

    _home = "ollama"
    _can_see: bool | None = None

    async def complete(self, request: Request, emit: Emit) -> Reply:
        """Ask the model, with its window set to the one that the run uses."""
        if not self._can_see and images_in(request.messages):
            # It is asked once if it has vision, and each time if not, since the name may be pulled anew.
            capabilities = (await self._show()).get("capabilities")
            self._can_see = "vision" in capabilities if capabilities else self._can_see
            if self._can_see is False:
                request = without_vision(self.name, request, emit)
        return await super().complete(replace(request, window=request.window or self._window), emit)

    async def window(self) -> int | None:
        """Give the window that was asked for, or the one that the model was trained with if that is less."""
        shown = await self._show()
        facts = shown.get("model_info") or {}
        trained = [size for key, size in facts.items() if key.endswith(".context_length")]
        self.is_window_known = bool(self._window or shown)  # A server that has the model is set to it.
        return min([self._window or UNKNOWN_WINDOW, *trained])

    async def _show(self) -> dict[str, Any]:
        """Give what the server says of the model, which is nothing if the request fails."""
        shown: dict[str, Any] = {}

        def take(payload: Any) -> bool:
            shown.update({} if "error" in payload else payload)
            return True

        from stoic.providers.http import recorded  # Here, so that importing Stoic does not load aiohttp.

        token = recorded.set(None)  # This is no exchange with the model.
        try:
            with suppress(Failure):
                endpoint = await self._connected()
                await endpoint.post("/api/show", json.encode({"model": self.model}), take)
        finally:
            recorded.reset(token)
        return shown

    def _checked_url(self, url: str, vendor: Vendor) -> str:
        if "://" not in url:  # OLLAMA_HOST is usually a bare host, with or without a port.
            host, slash, path = url.partition("/")
            host += "" if re.search(r":\d+$", host) else ":11434"
            url = f"http://{'127.0.0.1' if host.startswith(':') else ''}{host}{slash}{path}"
        url = super()._checked_url(url, vendor).removesuffix("/v1")
        return url.replace("0.0.0.0", "127.0.0.1", 1) if urlsplit(url).hostname == "0.0.0.0" else url


class _CloudModel(RemoteModel):
    """The model runs in a cloud. With no API key, it signs in as the cloud's own tools do."""

    def _cloud_credentials(self) -> CloudCredentials:
        raise NotImplementedError

    def _has_key(self) -> bool:
        return bool(self._found_key()[1] or self._headers.keys() & {"authorization", self._key_header})

    def _credentials(self) -> Credentials:
        return super()._credentials() if self._has_key() else self._cloud_credentials()

    def _stranger(self, home: Vendor) -> Vendor:
        return home  # A private endpoint or a gateway serves the same models.

    def check_access(self) -> str:
        """Say how it will sign in, or raise if the extra for that is missing. Nothing is sent."""
        if self._has_key():
            return super().check_access()
        credentials = self._cloud_credentials()
        credentials.check_installed()
        return f"it signs in with the credentials of {credentials.cloud}"

    def _how_to_give_key(self) -> str:
        return super()._how_to_give_key() if self._has_key() else self._cloud_credentials().advice


class Azure(_CloudModel, OpenAI):
    """`Azure` calls a deployment of Azure OpenAI. `base_url` is the resource's endpoint.

    Azure("my-deployment", base_url="https://my-resource.openai.azure.com")
    """

    _home, _key_header = "azure", "api-key"

    def _cloud_credentials(self) -> CloudCredentials:
        return AzureCredentials()

    def _checked_url(self, url: str, vendor: Vendor) -> str:
        if not url:
            raise UsageError(
                "Azure needs the resource's endpoint, as in https://NAME.openai.azure.com. "
                "Set AZURE_OPENAI_ENDPOINT, or pass base_url=."
            )
        # The portal shows the endpoint with several paths, and all lead to the same resource.
        return re.sub(r"/openai(/.*|\?.*)?$", "", super()._checked_url(url, vendor)) + "/openai/v1"


class Bedrock(_CloudModel):
    """`Bedrock` calls a model on Amazon Bedrock, by its id, its inference profile or its ARN.

    `api_key` is a bearer token.

    Bedrock("global.anthropic.claude-sonnet-5-5", region="eu-west-1")
    """

    _home = "bedrock"

    def __init__(self, model: str, *, region: str | None = None, **options: Unpack[Options]) -> None:
        super().__init__(model, **options)
        self._has_own_url = bool(options.get("base_url")) or self.base_url != self._vendor.base_url
        in_url = self._has_own_url and re.search(r"bedrock-runtime[\w-]*\.([\w-]+)\.", self.base_url)
        in_name = re.match(r"arn:[\w-]+:bedrock:([\w-]+):", model) or in_url
        self._use(region or (in_name[1] if in_name else _variable("AWS_REGION", "AWS_DEFAULT_REGION")))
        if not find_spec("botocore"):  # A key alone needs no extra, but reading the binary stream does.
            self._target = replace(self._target, stream=False)

    def _use(self, region: str) -> None:
        self._region = _checked_region(region)
        if region and not self._has_own_url:
            suffix = ".cn" if region.startswith("cn-") else ""
            self.base_url = f"https://bedrock-runtime.{region}.amazonaws.com{suffix}"

    def _cloud_credentials(self) -> CloudCredentials:
        return AwsCredentials(self._region)

    async def _full_url(self, credentials: Credentials) -> str:
        is_signed = isinstance(credentials, AwsCredentials)
        if self._region or (self._has_own_url and not is_signed):
            return self.base_url
        if isinstance(credentials, AwsCredentials):
            self._use(await credentials.region())
        elif find_spec("botocore"):
            self._use(await AwsCredentials("").region())
        if not self._region:  # A guess would send the conversation to a country that nobody chose.
            raise UsageError(f"{self.name} needs a region. Set AWS_REGION, or pass region=.")
        return self.base_url


class Vertex(_CloudModel):
    """`Vertex` calls Gemini or Claude on Google Cloud's Vertex AI. Its `base_url` has no path.

    Vertex("gemini-3.8-flash", project="my-project", region="europe-west4")
    """

    _home, _key_header = "vertex", "x-goog-api-key"

    def __init__(
        self, model: str, *, project: str | None = None, region: str | None = None, **options: Unpack[Options]
    ) -> None:
        super().__init__(model, **options)
        self._project = project or _variable("GOOGLE_CLOUD_PROJECT", "ANTHROPIC_VERTEX_PROJECT_ID")
        region = region or _variable("GOOGLE_CLOUD_LOCATION", "CLOUD_ML_REGION") or "global"
        self._region = _checked_region(region)
        if self.base_url == self._vendor.base_url and region != "global":
            host = f"aiplatform.{region}.rep" if region in ("us", "eu") else f"{region}-aiplatform"
            self.base_url = f"https://{host}.googleapis.com"

    def _first_wire(self) -> WireName:
        return "anthropic" if self._family.is_claude else "gemini"

    def _own_headers(self) -> dict[str, str]:
        return {}

    def _cloud_credentials(self) -> CloudCredentials:
        return GoogleCredentials()

    async def _full_url(self, credentials: Credentials) -> str:
        url = f"{self.base_url}/{'v1' if self._family.is_claude else 'v1beta1'}"
        project = self._project
        if isinstance(credentials, GoogleCredentials) and not (
            project := project or await credentials.project()
        ):
            raise UsageError(f"{self.name} needs a project. Set GOOGLE_CLOUD_PROJECT, or pass project=.")
        # An API key alone implies its project.
        return f"{url}/projects/{quote(project, safe=':')}/locations/{self._region}" if project else url


def _variable(*names: str) -> str:
    return next(filter(None, (os.environ.get(name, "").strip() for name in names)), "")


def _checked_region(region: str) -> str:
    if not re.fullmatch(r"[a-z0-9-]*", region):  # It becomes part of the host that gets the credentials.
        raise UsageError(f"The region {region!r} is not one. Write it as in us-east-1 or europe-west4.")
    return region
