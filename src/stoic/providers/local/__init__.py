"""`Local` runs a model on this machine, with nothing to set up."""

from msgspec.structs import replace

from stoic.kernel.errors import UsageError
from stoic.kernel.exchange import Reply, Request
from stoic.kernel.messages import File
from stoic.kernel.stream import Emit
from stoic.kernel.usage import Usage
from stoic.providers.attachments import Attachments, Intake, as_taken
from stoic.providers.hosted import OpenAI
from stoic.providers.local.server import TINY, BuiltInModel, source_of
from stoic.providers.recovery import without_vision

_DEFAULT_SETTINGS = {"temperature": 0, "max_tokens": 1024}
# A small model that is allowed to go on keeps calling, with other arguments each time.
_MOST_CALLS, _MOST_CALLS_OF_TINY = 6, 1


class Local:
    """Run one model with llama.cpp. It is downloaded and started on first use.

    Local()                                     # SmolLM2 1.7B
    Local("tiny")                               # SmolLM2 360M
    Local("models/my.gguf", window=32_000)      # or "owner/repo:Q4_K_M", from the Hugging Face hub
    """

    def __init__(self, model: str = "", *, window: int = 8192) -> None:
        if not (isinstance(window, int) and window >= 256):
            raise UsageError(f"A local model's window is 256 tokens or more, not {window!r}.")
        self.name = f"local:{model}" if model else "local"
        self._source = source_of(model)
        self._window = window
        self._clients: dict[str, OpenAI] = {}

    def __repr__(self) -> str:
        return f"<Local {self.name}>"

    async def window(self) -> int:
        """Give the number of tokens that the model can see at once."""
        return self._window

    async def form_of(self, file: File) -> str | File:
        """Give a document's text, or raise `UsageError` for audio and for a document that has none."""
        return await as_taken(self.name, Intake(), file)

    async def complete(self, request: Request, emit: Emit) -> Reply:
        """Answer the request, and start the model's server first if it is not running."""
        from stoic.providers.local.guided import GuidedTurn
        from stoic.providers.local.server import serve

        request = await Attachments.of(self.name, Intake, request).fit(request, emit)
        request = without_vision(self.name, request, emit)  # No model's image encoder is loaded.
        server = await serve(self._source, self._window)
        if server.key not in self._clients:
            self._clients = {server.key: OpenAI("local", base_url=f"{server.url}/v1", api_key=server.key)}
            self._clients[server.key].name = self.name
        client = self._clients[server.key]
        is_built_in = isinstance(self._source, BuiltInModel)
        if server.has_tools and not is_built_in:
            reply = await client.complete(replace(request, needs_cost=False), emit)
        else:
            defaults = _DEFAULT_SETTINGS if is_built_in else {}
            request = replace(request, settings={**defaults, **request.settings})
            most_calls = _MOST_CALLS_OF_TINY if self._source == TINY else _MOST_CALLS
            reply = await GuidedTurn(client, request, emit, most_calls=most_calls).reply()
        return replace(reply, usage=replace(reply.usage or Usage(), usd=0.0))

    async def aclose(self) -> None:
        """Close the connections. The server stays up for other agents, and ends with this process."""
        for client in self._clients.values():
            await client.aclose()
