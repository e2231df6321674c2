"""A request and a reply in no vendor's format, and the checks that several vendors share."""

import base64
import hashlib
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from pydantic import BaseModel, TypeAdapter, ValidationError


class Refusal(Exception):
    def __init__(self, message, status=400, **fields):
        super().__init__(message)
        self.message, self.status, self.fields = message, status, fields


def refuse_if(condition, message, status=400, **fields):
    if condition:
        raise Refusal(message, status, **fields)


class Call(NamedTuple):
    id: str
    name: str
    arguments: dict


class Thought(NamedTuple):
    text: str = ""
    signature: str = ""


@dataclass
class Turn:
    role: str
    texts: list = field(default_factory=list)
    images: list = field(default_factory=list)
    files: list = field(default_factory=list)
    """The bytes of its PDFs and audio."""
    thoughts: list = field(default_factory=list)
    calls: list = field(default_factory=list)
    results: list = field(default_factory=list)
    """Pairs of a call's id and its result's text."""


@dataclass
class Reply:
    number: int
    text: str
    calls: list
    thought: Thought | None


@dataclass
class Request:
    vendor: str
    body: dict
    wire: str = ""
    model: str = ""
    stream: bool = False
    system: list = field(default_factory=list)
    turns: list = field(default_factory=list)
    tools: dict = field(default_factory=dict)
    """Each tool's schema, as the model sees it."""
    forced: bool = False
    effort: str = "on"
    """A level of thinking, "off", or "on" where no level was named."""
    shows_thoughts: bool = True
    signer: str = ""
    """Who signs the reply's reasoning, if anyone."""
    credential: str = ""
    reply: Reply | None = None

    def all(self, kind):
        return [each for turn in self.turns for each in getattr(turn, kind)]

    @property
    def current_turns(self):
        """The model's turns since the user last spoke."""
        spoke = [n for n, turn in enumerate(self.turns) if turn.role == "user" and not turn.results]
        return [turn for turn in self.turns[max(spoke, default=0) :] if turn.role == "assistant"]

    def prefix(self, length):
        """A digest of what stands before a turn, to which Claude binds its thinking."""
        turns = [(turn.role, turn.texts, turn.calls, turn.results) for turn in self.turns[:length]]
        return digest([self.system, self.tools, turns])


def digest(value):
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]


class Signature(NamedTuple):
    signer: str = ""
    reply: int = 0
    text: str = ""
    prefix: str = ""

    def sealed(self):
        return base64.b64encode(json.dumps(self).encode()).decode()

    @classmethod
    def opened(cls, sealed):
        try:
            return cls(*json.loads(base64.urlsafe_b64decode(sealed)))
        except (ValueError, TypeError):
            return cls()


adapter = cache(TypeAdapter)


def conform(shape, sent):
    """Refuses what an SDK's type rejects, changes, or drops as unknown."""
    try:
        _compare(sent, adapter(shape).validate_python(sent), "body")
    except ValidationError as error:
        raise Refusal(str(error)[:2000]) from None


def _compare(sent, kept, path):
    if isinstance(kept, BaseModel):
        kept = {info.alias or name: getattr(kept, name) for name, info in type(kept).model_fields.items()}
    if isinstance(sent, dict) and isinstance(kept, dict):
        for key, value in sent.items():
            refuse_if(key not in kept, f"{path}.{key}: Extra inputs are not permitted")
            _compare(value, kept[key], f"{path}.{key}")
    elif isinstance(sent, list) and isinstance(kept, list | Iterator):
        # pydantic checks an `Iterable` only as it is read.
        for index, pair in enumerate(zip(sent, kept, strict=True)):
            _compare(*pair, f"{path}.{index}")
    else:
        refuse_if(sent != kept, f"{path}: Input has the wrong type")


def without(mapping, *keys):
    return {key: value for key, value in mapping.items() if key not in keys}


def blocks_of(content, kind="text"):
    return [{"type": kind, "text": content}] if isinstance(content, str) else content or []


def image_bytes(encoded):
    """From base64 or a data URL."""
    data = base64.urlsafe_b64decode(re.sub(r"^data:image/\w+;base64,", "", encoded))
    refuse_if(not data.startswith(b"\x89PNG"), "Could not process image")
    return data


def file_bytes(encoded, start=b"%PDF-"):
    """From base64, or a PDF's data URL."""
    data = base64.urlsafe_b64decode(encoded.removeprefix("data:application/pdf;base64,"))
    refuse_if(not data.startswith(start), "The file is not valid.")
    return data


def objects_in(value):
    if isinstance(value, dict):
        yield value
    for each in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from objects_in(each)


def check_tools(request, plain_root):
    for name, schema in request.tools.items():
        refuse_if(not re.fullmatch(r"[\w-]{1,64}", name, re.ASCII), f"Invalid tool name '{name}'.")
        refuse_if(
            plain_root and (schema.get("type") != "object" or schema.keys() & {"anyOf", "oneOf", "allOf"}),
            f"The schema of '{name}' must have type 'object' and no oneOf, allOf or anyOf at the top level.",
        )
    refuse_if(
        request.forced and not request.tools, "'tool_choice' is only allowed when 'tools' are specified."
    )


def check_call_ids(request, pattern):
    ids = [call.id for call in request.all("calls")]
    refuse_if(len(set(ids)) < len(ids), "Tool call ids must be unique.")
    for id in ids:
        refuse_if(not re.fullmatch(pattern, id, re.ASCII), f"Tool call id was {id} but must match {pattern}.")


def check_pairs(request):
    """Each call has one result, before anything else is said."""
    waiting = []
    for turn in request.turns:
        for id, _ in turn.results:
            refuse_if(id not in waiting, f"No tool call found for the result with id {id}.")
            waiting.remove(id)
        refuse_if(waiting and not turn.results, f"No tool output found for the calls {waiting}.")
        waiting += [call.id for call in turn.calls]
    refuse_if(waiting, f"No tool output found for the calls {waiting}.")


def halves(text):
    return [half for half in (text[: len(text) // 2], text[len(text) // 2 :]) if half]


def sse(events, named=False):
    return "text/event-stream", [
        (f"event: {event['type']}\n" if named else "")
        + f"data: {event if isinstance(event, str) else json.dumps(event)}\n\n"
        for event in events
    ]


def whole(value):
    return "application/json", [json.dumps(value)]
