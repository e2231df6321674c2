"""Tools that the model's vendor runs. Stoic only offers them, and logs what they did."""

from collections.abc import Awaitable, Callable, Iterable
from typing import Any, TypedDict, Unpack, cast

from msgspec.structs import replace

from stoic._util.wording import unknown
from stoic.kernel.errors import UsageError
from stoic.kernel.hosted import ARGUMENTS, CODE_EXECUTION, WEB_SEARCH
from stoic.tools.tool import SchemaInvoker, Tool, ToolError, ToolOptions


class HostedOptions(TypedDict, total=False):
    """Of a tool's options, only these mean anything for one that runs elsewhere."""

    needs: str | Iterable[str | tuple[str, str]] | None
    enabled: Callable[[Any], bool | Awaitable[bool]] | None


class _VendorsInvoker(SchemaInvoker):
    def schema(self) -> dict[str, Any]:
        return self._schema  # It is Stoic's own, and checking it would load jsonschema.


class _HostedTool(Tool):
    def __init__(self, name: str, description: str, own: dict[str, Any], options: HostedOptions) -> None:
        for option in options.keys() - HostedOptions.__annotations__.keys():
            raise UsageError(unknown(f"option of {name}", option, [*own, *HostedOptions.__annotations__]))

        def refuse(*_: object) -> None:
            raise ToolError(f"{name} runs at the model's vendor, so it cannot be called as a function.")

        schema = {"properties": {each: {"type": "string"} for each in ARGUMENTS[name]}}
        self._configure(_VendorsInvoker(name, description, schema, refuse), cast("ToolOptions", options))
        self.spec = replace(self.spec, hosted={key: value for key, value in own.items() if value is not None})


class WebSearch(_HostedTool):
    """`WebSearch` lets the model search the web through its vendor. Rules know it as `web_search`.

        Agent("anthropic:claude-sonnet-5-5", tools=[WebSearch(allowed_domains=["python.org"], max_uses=3)])

    `max_uses` bounds the searches of one request. An option that the vendor lacks is an error.
    """

    def __init__(
        self,
        *,
        allowed_domains: Iterable[str] | None = None,
        blocked_domains: Iterable[str] | None = None,
        max_uses: int | None = None,
        **options: Unpack[HostedOptions],
    ) -> None:
        own = {
            "allowed_domains": _domains("allowed_domains", allowed_domains),
            "blocked_domains": _domains("blocked_domains", blocked_domains) or None,
            "max_uses": max_uses,
        }
        if own["allowed_domains"] == []:  # A vendor would read it as no limit.
            raise UsageError("allowed_domains= is empty. Name a domain, or leave WebSearch out.")
        if own["allowed_domains"] and own["blocked_domains"]:
            raise UsageError("WebSearch takes allowed_domains= or blocked_domains=, not both.")
        if max_uses is not None and not (type(max_uses) is int and max_uses > 0):
            raise UsageError(f"max_uses= takes a whole number above zero, not {max_uses!r}.")
        super().__init__(WEB_SEARCH, "Search the web.", own, options)


class CodeExecution(_HostedTool):
    """`CodeExecution` lets the model run code in its vendor's sandbox. Rules know it as `code_execution`.

    Agent("openai:gpt-6.1-terra", tools=[CodeExecution()])
    """

    def __init__(self, **options: Unpack[HostedOptions]) -> None:
        super().__init__(CODE_EXECUTION, "Run code in a sandbox.", {}, options)


def _domains(option: str, given: Iterable[str] | None) -> list[str] | None:
    if given is None:
        return None
    listed = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    for each in listed:
        if not (isinstance(each, str) and len(each.split()) == 1) or "://" in each:
            raise UsageError(f'{option}= takes domains, as in ["python.org"], not {each!r}.')
    return [each.strip() for each in listed]
