"""Writes a reply as the Vercel AI SDK's UI message stream, or as the message that such a stream builds.

Every call is marked `providerExecuted` unless the browser is to act on it now. That keeps `onToolCall` from
running a call before the gate has passed it, and `sendAutomaticallyWhen` from sending a result twice.
"""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any, assert_never

from msgspec import DecodeError, json

from stoic.kernel.hosted import Citation
from stoic.kernel.keys import digest_of
from stoic.kernel.messages import Content, parts_of
from stoic.server.chat.items import (
    Arguments,
    Call,
    End,
    Exchange,
    Handoff,
    Item,
    Outcome,
    Output,
    Reasoning,
    Retract,
    Settled,
    Step,
    StepEnd,
    Text,
    Wait,
)
from stoic.server.sse import Event

Part = dict[str, Any]

QUESTION = "question-"
"""A question is a call of the tool "question", whose id is this and then the wait's."""

_FINISH_REASONS = {
    "completed": "stop",
    "suspended": "tool-calls",
    "truncated": "length",
    "refused": "content-filter",
}


class Encoder:
    """Turns one reply's items into chunks. `parts` are those of the client's message that it continues."""

    def __init__(self, version: int = 6, parts: Iterable[Mapping[str, Any]] = ()) -> None:
        self._version = version
        self._calls: dict[str, Part] = {}
        """The client's message has these, by their ids, and in this state."""
        self._in_step: set[str] = set()
        """A client finds only its last step's calls when it is given their input again."""
        self._drafts: dict[str, str] = {}
        self._words: list[tuple[str, str]] = []
        """These are the kind and the id of each text and reasoning that has not ended."""
        self._count, self._has_output = 0, False
        for part in parts:
            if part.get("type") == "step-start":
                self._in_step = set()
            elif isinstance(id := part.get("toolCallId"), str):
                self._calls[id] = dict(part)
                self._in_step.add(id)

    def encode(self, item: Item) -> Iterator[Event]:
        """Yield the item's chunks."""
        match item:
            case Text(text):
                yield from self._say("text", text)
            case Reasoning(text):
                yield from self._say("reasoning", text)
            case Step():
                self._in_step = set()
                yield {"type": "start-step"}
            case StepEnd(position):
                yield from self._end_words()
                yield {"type": "finish-step"}
                yield {"type": "message-metadata", "messageMetadata": {"position": position}}
            case Arguments(id, name, text):
                if id not in self._drafts:
                    self._drafts[id] = name
                    yield _of_call("input-start", id, toolName=name)
                yield {"type": "tool-input-delta", "toolCallId": id, "inputTextDelta": text}
            case Call(id, name, arguments):
                self._drafts.pop(id, None)
                yield self._offer(id, name, arguments)
            case Outcome():
                yield from self._conclude(item)
            case Settled():
                yield from self._settle(item)
            case Retract():
                yield from self._retract()
            case Output(value, is_final):
                self._has_output = not is_final
                yield _output({"value": value, "isFinal": is_final})
            case Citation():
                yield _source(item)
            case Handoff(agent, giver):
                yield {"type": "data-handoff", "data": {"agent": agent, "giver": giver}}
            case End():
                yield from self._end(item)
            case _:
                assert_never(item)

    def _say(self, kind: str, text: str) -> Iterator[Event]:
        if not (self._words and self._words[-1][0] == kind):
            self._count += 1
            self._words.append((kind, f"{kind}-{self._count}"))
            yield {"type": f"{kind}-start", "id": self._words[-1][1]}
        yield {"type": f"{kind}-delta", "id": self._words[-1][1], "delta": text}

    def _end_words(self, **fields: Any) -> Iterator[Event]:
        """End them only with their step, since until then version 6 can still mark them as discarded."""
        words, self._words = self._words, []
        for kind, id in words:
            yield {"type": f"{kind}-end", "id": id, **fields}

    def _retract(self) -> Iterator[Event]:
        if self._version >= 7:
            self._words = []
            yield {"type": "reset-step"}
        else:  # It fails on a chunk that it does not know, and has none that removes a part.
            mark = {"stoic": {"discarded": True}}
            yield from self._end_words(providerMetadata=mark)
            for id, name in self._drafts.items():
                fields = {"toolName": name, "input": {}, "errorText": "This call was withdrawn."}
                yield _of_call("input-error", id, providerMetadata=mark, **fields)
            if self._has_output:
                yield _output({"value": None, "isFinal": False})
        self._drafts, self._has_output = {}, False

    def _offer(self, id: str, name: str, arguments: Any, *, for_client: bool = False) -> Event:
        fields = {"input": arguments, "providerExecuted": not for_client}
        self._calls[id] = {"type": f"tool-{name}", "state": "input-available", **fields}
        self._in_step.add(id)
        return _of_call("input-available", id, toolName=name, **fields)

    def _conclude(self, outcome: Outcome) -> Iterator[Event]:
        if (part := self._calls.get(id := outcome.call_id)) is None or _is_closed(part):
            return
        if outcome.status == "done":
            yield self._close("output-available", id, output=_as_value(outcome.text))
        elif outcome.status == "denied" and part.get("providerExecuted"):
            yield self._close("output-denied", id)
        else:
            yield self._close("output-error", id, errorText=outcome.text)

    def _close(self, state: str, id: str, **fields: Any) -> Event:
        self._calls[id] |= {"state": state, "providerExecuted": True}
        return _of_call(state, id, **fields)

    def _settle(self, settled: Settled) -> Iterator[Event]:
        """Close the part that a wait has of its own, since no `Outcome` will."""
        wait = settled.wait
        id, name, arguments = _shown(wait)
        if id == wait.call_id or wait.call_id not in self._calls or _is_closed(self._calls.get(id, {})):
            return
        if id not in self._calls:
            yield self._offer(id, name, arguments)
        if settled.verdict == "deny":
            yield from self._conclude(Outcome(id, "denied", "This call was denied."))
        else:
            yield self._close(
                "output-available", id, output=settled.answer if wait.kind == "question" else ""
            )

    def _end(self, end: End) -> Iterator[Event]:
        yield from self._end_words()
        waits = [each for each in end.waits if each.call_id in self._calls]
        for wait in waits:
            yield from self._ask(wait)
        asked = {_shown(each)[0] for each in waits if each.kind != "other"}
        for id, part in list(self._calls.items()):
            if part.get("state") == "approval-responded" and id in self._in_step - asked:
                # It has been heard, and now waits for something else. The client would send it for ever.
                yield self._offer(id, str(part.get("type")).removeprefix("tool-"), part.get("input"))
        status = "completed" if end.status == "suspended" and end.waits and not waits else end.status
        waiting = [{"toolCallId": _shown(each)[0], "kind": each.kind} for each in waits]
        metadata: Part = {"status": status, "waiting": waiting}
        if end.status != "cut_off":
            metadata["position"] = end.position
        if end.failure:
            yield {"type": "message-metadata", "messageMetadata": metadata}
            yield {"type": "error", "errorText": end.failure}
        else:
            reason = _FINISH_REASONS.get(status, "other")
            yield {"type": "finish", "finishReason": reason, "messageMetadata": metadata}

    def _ask(self, wait: Wait) -> Iterator[Event]:
        id, name, arguments = _shown(wait)
        part = self._calls.get(id)
        may_offer = part is None or id in self._in_step
        if wait.kind == "approval":
            if part and (part.get("state"), part.get("approval")) == ("approval-requested", {"id": wait.id}):
                return
            if may_offer:  # The user must see the arguments that the tool will get.
                yield self._offer(id, name, arguments)
            yield {"type": "tool-approval-request", "approvalId": wait.id, "toolCallId": id}
        elif wait.kind != "other" and may_offer and (part is None or part.get("providerExecuted")):
            yield self._offer(id, name, arguments, for_client=True)


def messages_of(exchanges: Iterable[Exchange]) -> Iterator[Part]:
    """Yield the `UIMessage`s of a thread's history."""
    for each in exchanges:
        if each.said:
            yield {"id": each.id, "role": "user", "parts": _user_parts(each.said)}
        if each.status != "queued":
            encoder = Encoder()
            yield _built(each.reply_id, (chunk for item in each.items for chunk in encoder.encode(item)))


def _built(id: str, chunks: Iterable[Event]) -> Part:
    """Do with the chunks what the client does."""
    parts: dict[object, Part] = {}
    metadata: Part = {}
    for number, chunk in enumerate(chunks):
        kind, call = chunk.pop("type"), chunk.get("toolCallId")
        metadata |= chunk.get("messageMetadata", {})
        match kind:
            case "start-step":
                parts[number] = {"type": "step-start"}
            case "text-delta" | "reasoning-delta":
                empty = {"type": kind.removesuffix("-delta"), "text": "", "state": "done"}
                parts.setdefault(chunk["id"], empty)["text"] += chunk["delta"]
            case "tool-input-available":
                parts[call] = {"type": f"tool-{chunk.pop('toolName')}", "state": "input-available", **chunk}
            case "tool-approval-request":
                parts[call] |= {"state": "approval-requested", "approval": {"id": chunk["approvalId"]}}
            case "tool-output-denied":
                parts[call] |= {"state": "output-denied", "approval": {"id": call, "approved": False}}
            case "tool-output-available" | "tool-output-error":
                parts[call] |= {"state": kind.removeprefix("tool-"), **chunk}
            case _ if kind.startswith(("data-", "source-")):
                parts[chunk.get("id", number)] = {"type": kind, **chunk}
    return {"id": id, "role": "assistant", "metadata": metadata, "parts": list(parts.values())}


def _user_parts(content: Content) -> list[Part]:
    return [
        {"type": "text", "text": part}
        if isinstance(part, str)
        else {"type": "file", "mediaType": part.media_type or "image/*", "url": part.as_url()}
        | ({"filename": part.name} if part.name else {})
        for part in parts_of(content)
    ]


def _shown(wait: Wait) -> tuple[str, str, Any]:
    """Give the id, the tool's name and the input of the part that stands for the wait."""
    if wait.kind == "question":
        form = {"schema": wait.schema} if wait.schema else {}
        return QUESTION + wait.id, "question", {"question": wait.question, **form}
    return wait.own_call_id, wait.name, wait.arguments


def _is_closed(part: Mapping[str, Any]) -> bool:
    """Say whether the part has an outcome from the server, and not only one that the client gave it."""
    return str(part.get("state")).startswith("output-") and bool(part.get("providerExecuted"))


def _of_call(kind: str, id: str, **fields: Any) -> Event:
    flag = {} if kind == "output-denied" else {"providerExecuted": True}
    return {"type": f"tool-{kind}", "toolCallId": id, **flag, **fields}


def _output(data: Part) -> Event:
    return {"type": "data-output", "id": "output", "data": data}


def _source(cited: Citation) -> Event:
    fields = {"sourceId": digest_of(cited), "providerMetadata": {"stoic": {"text": cited.text}}}
    if cited.url.startswith(("https://", "http://")):  # A page makes a link of it.
        return {"type": "source-url", "url": cited.url, "title": cited.title, **fields}
    return {"type": "source-document", "mediaType": "text/plain", "title": cited.title, **fields}


def _as_value(result: str) -> Any:
    """Give a tool's object or list as such, since the log has every result as text."""
    if result.startswith(("{", "[")):
        with suppress(DecodeError, RecursionError):
            return json.decode(result)
    return result
