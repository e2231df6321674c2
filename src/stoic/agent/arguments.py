"""Declares and checks what users pass to an agent and its runs, so that a mistake fails where it was made."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from importlib import import_module
from typing import TYPE_CHECKING, Any, Generic, Literal, TypedDict

from msgspec import json
from typing_extensions import TypeVar

from stoic._util.secrets import protect_settings
from stoic._util.wording import unknown
from stoic.kernel.errors import UsageError
from stoic.kernel.exchange import Provider
from stoic.kernel.limits import Limits
from stoic.kernel.messages import File, Message, encodable
from stoic.providers import presets
from stoic.tools import LocalToolset, Tool, Toolset
from stoic.tools.toolset import OffersTool, registered

if TYPE_CHECKING:
    from stoic.memory import DreamStore

T = TypeVar("T")
Deps = TypeVar("Deps", default=Any, covariant=True)
"""It is covariant so that a list of agents with different deps is still a list of agents."""
Answer = TypeVar("Answer", default=Any, covariant=True)
ToolLike = Tool | Toolset | OffersTool | Callable[..., Any]
PathLike = str | os.PathLike[str]
Prompt = str | File | Sequence[str | File]


class RunOptions(TypedDict, Generic[Deps], total=False):
    """`run`, `stream` and `think` take these keyword arguments."""

    session: str | None
    """The run continues this session, or creates it. By default it makes a new one."""
    deps: Deps | None
    """Tools find this in `ctx.deps`. It is not logged, so give it to `wake` too, or use `deps_factory`."""
    criteria: Sequence[str] | None
    """The model is told that a good answer meets these."""
    history: Iterable[Message | Mapping[str, Any]] | None
    """A new session starts from these messages: a `result.messages`, or Chat Completions dicts."""
    project: PathLike | None
    """A project is a folder, or a name in the data folder's `projects/`. The session keeps it."""
    require_tool: bool
    """If so, the model must call a tool on its first turn."""
    model: str | Provider | None
    """The run uses this model in place of the agent's model."""
    settings: Mapping[str, Any] | None
    """Each one overrides the agent's setting of that name. A key in one is not logged."""
    limits: Limits | None
    """Each one that is set overrides the agent's."""
    pending: Literal["keep", "decline"] | None
    """With "keep", the calls that wait for a person go on waiting. By default the goal declines them."""
    tenant: str | None
    """The session, and all that the run remembers and spends, is this tenant's. Give it to `wake` again."""
    sender: str | None
    """A new session is this sender's, and one that exists must be."""
    metadata: Mapping[str, Any] | None
    """The session's listing keeps these JSON values, which tools find in `ctx.metadata`."""
    client_tools: Sequence[Tool | Mapping[str, Any]] | None
    """The caller runs these itself. Each is a `ClientTool`, or a dict: name, description, parameters."""
    output_schema: Mapping[str, Any] | None
    """An agent with no `output=` ends this run in a JSON value that fits this JSON Schema."""
    replaces: int
    """A chat's edit sets this: the run takes the place of all from the `RunStarted` at this position on."""


def check_options(options: RunOptions) -> None:
    """Refuse an option that a run does not take, or a value of `pending` that it does not know."""
    for option in options.keys() - RunOptions.__annotations__.keys():
        raise TypeError(unknown("option", option, RunOptions.__annotations__))
    if (pending := options.get("pending")) not in (None, "keep", "decline"):
        raise UsageError(f'pending= takes "keep" or "decline", not {pending!r:.80}.')


class FixedToolset(LocalToolset):
    """Only its agent holds this toolset, so nobody adds to it later."""


def as_provider(model: str | Provider) -> Provider:
    """Give the provider for a model's name, which may also name an ACP agent."""
    if isinstance(model, str) and model.startswith("acp:"):
        provider: Provider = import_module("stoic.acp").ACP(model.removeprefix("acp:"))
        return provider
    return presets.as_provider(model)


def as_toolsets(tools: Iterable[ToolLike] | Toolset) -> list[Toolset]:
    """Gather the loose tools into one toolset, which comes first."""
    if isinstance(tools, Toolset):
        return [tools]
    if isinstance(tools, str) or not isinstance(tools, Iterable):
        raise UsageError("tools= takes a list, as in tools=[add].")
    local = FixedToolset()
    toolsets: list[Toolset] = [local]
    for each in tools:
        if isinstance(each, Toolset):
            toolsets.append(each)
        else:
            local.register(each)
    return toolsets


def local_tools(toolsets: Iterable[Toolset]) -> list[Tool]:
    """List the tools that are known without asking a server."""
    return [tool for each in toolsets if isinstance(each, LocalToolset) for tool in registered(each).values()]


def of_type(argument: str, kind: type[T], value: T | None) -> T | None:
    """Give the value back if it is None or of the type, and otherwise raise `UsageError`."""
    if value is not None and not isinstance(value, kind):
        raise UsageError(f"{argument}= takes a {kind.__name__}, not {value!r}.")
    return value


def as_memory(memory: "DreamStore") -> "DreamStore":
    from stoic.memory import DreamStore

    if not isinstance(memory, DreamStore):
        raise UsageError(f"memory= takes a Journal or another DreamStore, not {memory!r}.")
    return memory


def as_limits(limits: Limits | None) -> Limits:
    return of_type("limits", Limits, limits) or Limits()


def as_settings(settings: Mapping[str, Any] | None) -> dict[str, Any]:
    """Copy the settings in the form in which the log will give them back."""
    try:
        copied: dict[str, Any] = json.decode(json.encode(dict(settings or {})), type=dict)
    except (TypeError, ValueError) as error:
        raise UsageError(f"settings= takes a dict of JSON values: {error}") from error
    protect_settings(copied)
    return copied


def as_texts(argument: str, texts: str | Iterable[str] | None) -> tuple[str, ...]:
    """Take one string or several, and leave out the blank ones."""
    listed = [texts] if isinstance(texts, str) else list(texts or ())
    if not all(isinstance(text, str) for text in listed):
        raise UsageError(f"{argument}= takes a list of strings, not {texts!r}.")
    return tuple(encodable(text) for text in listed if text.strip())
