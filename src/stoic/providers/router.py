"""A router is a provider made of providers."""

import time
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from stoic._util.aio import close_all
from stoic._util.wording import unknown
from stoic.kernel.errors import GarbledCall, ProviderError, UsageError
from stoic.kernel.exchange import Provider, Reply, Request, check_tools, form_for, window_of
from stoic.kernel.messages import File, ToolSpec
from stoic.kernel.stream import Discard, Emit, Error, StreamEvent
from stoic.providers.attachments import CannotTake
from stoic.providers.presets import as_provider
from stoic.providers.retry import BUSY, GaveWay

Models = Sequence[str | Provider]


class Router:
    """A router asks the models of its active profile in order, until one answers.

        router = Router({"hybrid": ["ollama:qwen3", "openai:gpt-6.1-terra"], "private": ["ollama:qwen3"]})
        router.profile = "private"

    A model that fails is passed over for `rest` seconds, unless all the others fail too.
    """

    def __init__(
        self, profiles: Models | Mapping[str, Models], *, profile: str | None = None, rest: float = 30
    ) -> None:
        listed = profiles if isinstance(profiles, Mapping) else {"default": profiles}
        if not listed or not all(isinstance(models, list | tuple) and models for models in listed.values()):
            raise UsageError("A Router takes a list of models, or a dict of such lists by profile.")
        named = {
            model: as_provider(model)
            for models in listed.values()
            for model in models
            if isinstance(model, str)
        }
        self._profiles = {
            name: [named[model] if isinstance(model, str) else as_provider(model) for model in models]
            for name, models in listed.items()
        }
        self._rest = rest
        self._resting_until: dict[int, float] = {}
        self.profile = next(iter(listed)) if profile is None else profile

    @property
    def profile(self) -> str:
        """The active profile can be changed, which holds from the next request on."""
        return self._profile

    @profile.setter
    def profile(self, name: str) -> None:
        if name not in self._profiles:
            raise UsageError(unknown("profile", name, self._profiles))
        self._profile = name

    @property
    def name(self) -> str:
        """The name is that of the active profile, as in "router:hybrid"."""
        return f"router:{self._profile}"

    @property
    def models(self) -> tuple[Provider, ...]:
        """The active profile's models are asked in this order."""
        return tuple(self._profiles[self._profile])

    async def complete(self, request: Request, emit: Emit) -> Reply:
        """Give the first model's reply that comes, or raise a `ProviderError` that tells of each failure."""
        now, has_streamed = time.monotonic(), False
        models = sorted(self.models, key=lambda model: self._resting_until.get(id(model), 0) > now)

        def relay(event: StreamEvent) -> None:
            nonlocal has_streamed
            has_streamed = has_streamed if isinstance(event, Error) else not isinstance(event, Discard)
            emit(event)

        failures: list[ProviderError] = []
        hurried = replace(request, has_fallback=True)
        asks = [*((model, hurried) for model in models[:-1]), (models[-1], request)]
        while asks:
            model, asked = asks.pop(0)
            if failures:
                emit(Error(f"{failures[-1]} Falling back to {model.name}."))
            try:
                reply = await model.complete(asked, relay)
            except ProviderError as error:
                if has_streamed:
                    relay(Discard())
                if isinstance(error, GarbledCall):
                    error.model = error.model or model.name
                if error.kind == "context_overflow" or isinstance(error, GarbledCall):
                    raise  # The run cures these, and sends nothing anywhere else.
                if error.kind != "invalid_request":
                    self._resting_until[id(model)] = time.monotonic() + self._rest
                failures.append(error)
                if isinstance(error, GaveWay):
                    asks.append((model, request))  # It is worth the wait if all the others are down.
                elif error.kind in BUSY and asked is not hurried:
                    break  # One long wait is enough.
            else:
                self._resting_until.pop(id(model), None)
                return replace(reply, model=reply.model or model.name)
        # An outage can pass, also if the only fallback is one that cannot take the goal's files.
        last = next((each for each in reversed(failures) if not isinstance(each, CannotTake)), failures[-1])
        raise ProviderError(" ".join(map(str, failures)), last.kind, status=last.status)

    async def form_of(self, file: File) -> str | File:
        """Give the file as the first model that can take it does, or raise `UsageError` if none can."""
        causes: list[str] = []
        for model in self.models:
            try:
                return await form_for(model, file)
            except UsageError as error:
                causes.append(str(error))
        raise UsageError(" ".join(dict.fromkeys(causes)))

    def check_tools(self, tools: Sequence[ToolSpec]) -> None:
        """Raise `UsageError` unless every model of the profile has these hosted tools. Any may be asked."""
        for model in self.models:
            check_tools(model, tools)

    async def window(self) -> int:
        """Give the smallest window of the profile's models, so that any of them can take over."""
        return min([await window_of(model) for model in self.models])

    async def aclose(self) -> None:
        """Close the connections of every profile's models."""
        for models in self._profiles.values():
            await close_all(*models)
