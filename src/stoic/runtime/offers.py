"""The gate's verdict on hosted tools. Their calls never reach Stoic, so they are judged as they are offered.

All that is known then is a tool's name. Whatever would have to see a call raises `UsageError`.
"""

from collections.abc import Mapping
from typing import Any, Self

from stoic._util.wording import describe
from stoic.governance.governance import Policy
from stoic.governance.rules import Ruling, Subject, strictest
from stoic.kernel import raw_tools
from stoic.kernel.errors import Blocked, UsageError
from stoic.kernel.exchange import Request, check_tools
from stoic.kernel.hosted import ARGUMENTS
from stoic.kernel.messages import encodable
from stoic.kernel.stream import ToolCall
from stoic.runtime.causes import earlier_than
from stoic.runtime.gate import call_hook, cannot_hold
from stoic.runtime.run import RunContext
from stoic.tools import Tool


class Offers:
    """Decides, before each turn, which of a run's hosted tools its model is offered."""

    def __init__(self, run: RunContext) -> None:
        self._run = run
        self._by_hooks: dict[str, str] = {}
        """Hooks are asked once about a tool. This has their reason to block it, which may be empty."""

    async def withhold(self) -> dict[str, str]:
        """Take the denied ones out of the run's tools, and give the reason for each by its name."""
        run, config = self._run, self._run.config
        hosted = [tool for tool in run.tools.values() if tool.spec.hosted is not None]
        settings = config.settings_as_logged(run.state.run)
        raw = raw_tools.raw_tools(settings) if settings else []
        if not (config.model and (hosted or raw)):
            return {}
        denials = await self._denials({**dict.fromkeys(raw), **{(tool.name,): tool for tool in hosted}})
        denied = {tool.name for tool in hosted if (tool.name,) in denials}
        run.tools = {name: tool for name, tool in run.tools.items() if name not in denied}
        check_tools(config.model, [tool.spec for tool in run.tools.values()])
        return {names[0]: why for names, why in denials.items()}

    async def screened(self, request: Request) -> Request:
        """Give the request without the denied tools in its settings, to which a hook may have added."""
        if raw_tools.SETTINGS.isdisjoint(request.settings):
            return request
        denied = await self._denials(dict.fromkeys(raw_tools.raw_tools(request.settings)))
        return request.replace(settings=raw_tools.keeping(request.settings, lambda each: each not in denied))

    async def _denials(self, offers: Mapping[raw_tools.Names, Tool | None]) -> dict[raw_tools.Names, str]:
        """Give the reason for each of these tools that is denied."""
        run = self._run
        denials = {names: why for names, tool in offers.items() if (why := await self._denial(names, tool))}
        if not run.config.gate.causes:
            return denials
        left = {names: _subject(names, tool, {}) for names, tool in offers.items() if names not in denials}
        own = [
            _subject((name,), tool, {}) for name, tool in run.tools.items() if tool.spec.hosted is not None
        ]
        # Nothing comes between the calls of one reply, so each tool on offer counts as called.
        beside = [*left.values(), *(each for each in own if (each.call.name,) not in offers)]
        earlier = await earlier_than(run, beside=beside)
        for names, subject in left.items():
            subject.earlier = earlier
            # Nobody can be asked about such a call, so a rule that asks withholds the tool too.
            if ruling := strictest(*(rule.judge(subject) for rule in run.config.gate.after_rules)):
                denials[names] = encodable(ruling.reason)
        return denials

    async def _denial(self, names: raw_tools.Names, tool: Tool | None = None) -> str:
        """Give the reason why the tool is denied, which is empty if it is allowed."""
        gate, name = self._run.config.gate, names[0]
        for _, rules in gate.rules:
            if what := Policy(rules).needs_calls(names, ARGUMENTS.get(name)):
                raise cannot_hold(what, name)
        if name not in self._by_hooks:
            self._by_hooks[name] = await self._hooks_denial(name)
        arguments = _Unknown(name)
        ruling = Ruling("deny", self._by_hooks[name])
        if not ruling.reason:
            subject = _subject(names, tool, arguments)
            subject.earlier = lambda cause, target: None
            ruling = await gate.judge(subject, None, is_approved=False)
        if arguments.is_read or arguments.is_listed:
            raise cannot_hold("A rule or a veto that reads the call's arguments", name)
        if ruling.verdict == "ask":
            raise UsageError(
                f"{name} runs at the model's vendor, so it cannot wait for approval, but {ruling.reason} "
                "Allow it or deny it."
            )
        return encodable(ruling.reason) if ruling.verdict == "deny" else ""

    async def _hooks_denial(self, name: str) -> str:
        for hook in self._run.config.gate.before_tool:
            arguments, reason = _Unknown(name), ""
            call = ToolCall("", name, arguments)
            try:
                outcome = await call_hook(hook, self._run.hook_context(), call)
                if outcome is False:
                    raise Blocked
            except Blocked as blocked:
                outcome, reason = None, str(blocked) or "a hook blocked it."
            except Exception as error:
                outcome, reason = None, f"a hook failed: {describe(error)}"
            # One that only lists the arguments is most likely logging them.
            if arguments.is_read or not any(outcome is each for each in (None, True, call, arguments)):
                raise cannot_hold("A before_tool hook that reads or changes the call's arguments", name)
            if reason:
                return reason
        return ""


def _subject(names: raw_tools.Names, tool: Tool | None, arguments: dict[str, Any]) -> Subject:
    needs, alias = tool.needs if tool else None, "".join(names[1:])
    return Subject(ToolCall("", names[0], {}), arguments, {}, needs, alias=alias)


class _Unknown(dict[str, Any]):
    """This stands for the arguments of calls that are yet to be made, and notices who depends on them."""

    def __init__(self, tool: str) -> None:
        self._names = ARGUMENTS.get(tool)
        super().__init__(dict.fromkeys(self._names or ["arguments"], ""))
        self.is_read = self.is_listed = False

    def _note(self, key: object) -> None:
        self.is_read |= self._names is None or key in self._names

    def __getitem__(self, key: str) -> Any:
        self._note(key)
        return super().__getitem__(key)

    def __setitem__(self, key: str, value: Any) -> None:
        self.is_read = True

    def __contains__(self, key: object) -> bool:
        self._note(key)
        return super().__contains__(key)

    def get(self, key: str, default: Any = None, /) -> Any:
        self._note(key)
        return super().get(key, default)

    def _listed(self) -> Mapping[str, Any]:
        self.is_listed = True
        return {}

    def __iter__(self) -> Any:
        return iter(self._listed())

    def __repr__(self) -> str:
        return repr(self._listed())

    def keys(self) -> Any:
        return self._listed().keys()

    def values(self) -> Any:
        return self._listed().values()

    def items(self) -> Any:
        return self._listed().items()

    def __deepcopy__(self, memo: object) -> Self:
        return self
