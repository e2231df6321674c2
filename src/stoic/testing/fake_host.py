"""A fake host runs a guest's code in plain pytest, with no WebAssembly."""

import sqlite3
import threading
from collections import deque
from collections.abc import Iterable, Mapping
from types import SimpleNamespace
from typing import Any, Self

from stoic._util.wording import unknown
from stoic.guest import CallFailed, HostUnavailable, wire
from stoic.kernel.errors import StoicError, UsageError

_HOST_CALLS = {"mcp_call": "mcp"}


class FakeHost:
    """Inside `with`, the functions of `stoic.guest` talk to this.

        with FakeHost(["http", "database"], http_fetch=lambda url, **_: "<h1>Hi</h1>") as host:
            scanner.main()
        assert host.logs == ["# Hi"]

    The database, the journal's inserts, the mailbox and the configuration work in memory. For any function,
    a keyword gives the answer: a value, or a function of the call's arguments.
    """

    def __init__(
        self,
        capabilities: Iterable[str] = (),
        *,
        config: Mapping[str, Any] | None = None,
        tasks: Iterable[Any] = (),
        **answers: Any,
    ) -> None:
        from stoic.sandbox.box import checked_capabilities
        from stoic.sandbox.capabilities import FUNCTIONS

        self._needed = {name: function.capability for name, function in FUNCTIONS.items()} | _HOST_CALLS
        for name in answers.keys() - self._needed.keys():
            raise UsageError(unknown("function", name, self._needed))
        self.logs: list[str] = []
        self.calls: list[tuple[str, dict[str, Any]]] = []
        """Each call that was granted is kept, as its name and its arguments."""
        self._granted, self._config, self._answers = checked_capabilities(capabilities), config or {}, answers
        self._tasks = deque(tasks)

    def __enter__(self) -> Self:
        self._database = sqlite3.connect(":memory:", isolation_level=None, cached_statements=0)
        self._outer = wire.bridge
        wire.bridge = SimpleNamespace(call=self._call, log=self.logs.append, fuel_remaining=lambda: None)
        return self

    def __exit__(self, *_: object) -> None:
        wire.bridge = self._outer
        self._database.close()

    def _call(self, name: str, text: str) -> str:
        if (capability := self._needed[name]) and capability not in self._granted:
            raise HostUnavailable(f"{name} needs the capability '{capability}', which was not granted.")
        arguments = wire.loads(text)
        self.calls.append((name, arguments))
        if name not in self._answers:
            return wire.dumps(self._built_in(name, arguments))
        answer = self._answers[name](**arguments) if callable(self._answers[name]) else self._answers[name]
        if name == "http_fetch":
            answer = {"body": answer, "url": arguments["url"], **getattr(answer, "__dict__", {})}
        return wire.dumps(answer)

    def _built_in(self, name: str, arguments: dict[str, Any]) -> Any:
        count = sum(called == name for called, _ in self.calls)
        match name:
            case "get_config":
                return self._config.get(arguments["key"])
            case "scrape_to_markdown":
                from stoic.tools.web.markdown import to_markdown

                return to_markdown(arguments["html"])
            case "db_query" | "db_exec":
                return self._sql(arguments["sql"], arguments["params"], writes=name == "db_exec")
            case "journal_insert" | "ws_connect":
                return count
            case "a2a_send":
                return f"task-{count}"
            case "a2a_recv" if self._tasks:
                return {"id": f"task-{count}", "sender": "test", "payload": self._tasks.popleft()}
            case "a2a_recv" | "ws_send" | "ws_recv" | "ws_close":
                return None
        raise CallFailed(f"This FakeHost has no answer for {name}. Give it one, as {name}=...")

    def _sql(self, sql: str, parameters: Any, *, writes: bool) -> Any:
        from stoic.sandbox.database import confine, rows_of

        try:
            confine(self._database, 64 * 2**20, writes, threading.Event())
            cursor = self._database.execute(sql, parameters)
            return max(cursor.rowcount, 0) if writes else rows_of(cursor)
        except (sqlite3.Error, StoicError) as error:
            raise CallFailed(str(error)) from None
        finally:
            self._database.set_authorizer(None)
