"""Reads what hosted tools did, and what an answer cites, from each wire's own parts of a reply."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from typing import Any

from msgspec import json
from msgspec.structs import replace

from stoic.kernel.hosted import CODE_EXECUTION, WEB_SEARCH, Citation, HostedCall
from stoic.kernel.messages import Message
from stoic.kernel.raw_tools import name_of
from stoic.providers.wires.reader import Json, call_from

_OUTPUTS = ("stdout", "stderr", "stdOut", "stdErr", "logs", "output", "error_code", "error_message", "text")
# These items of Responses ask the caller to act, so the vendor has not run them.
_FOR_THE_CALLER = ("function", "custom_tool", "computer", "local_shell", "apply_patch")


def of_anthropic(blocks: Iterable[Json], earlier: Sequence[Message]) -> list[HostedCall]:
    """Pair each use with its result, which after a pause is in the next reply."""
    calls: dict[str, HostedCall] = {}
    for block in blocks:
        if is_claudes_use(block):
            arguments = block["input"] if isinstance(block.get("input"), dict) else {}
            name = "mcp" if block["type"] == "mcp_tool_use" else name_of(block["name"])
            calls[block["id"]] = HostedCall(block["id"], name, arguments)
        elif id := block.get("tool_use_id"):
            content, name = block.get("content"), name_of(block["type"].removesuffix("_tool_result"))
            begun = (each for message in reversed(earlier) for each in message.hosted if each.id == id)
            call = calls.get(id) or next(begun, HostedCall(id, name, {}))
            failed = isinstance(content, dict) and (content.get("error_code") or content.get("return_code"))
            calls[id] = replace(call, result=_shown(content), is_error=bool(failed or block.get("is_error")))
    return list(calls.values())


def is_claudes_use(block: Json) -> bool:
    return block["type"] in ("server_tool_use", "mcp_tool_use")


def cited_by_anthropic(citation: Json) -> Citation:
    title = citation.get("title") or citation.get("document_title") or ""
    return Citation(
        citation.get("url") or citation.get("source") or "", title, citation.get("cited_text") or ""
    )


def of_responses(items: Iterable[Json]) -> Iterator[HostedCall]:
    for item in items:
        kind = item["type"].removesuffix("_call")
        if kind == item["type"] or kind in _FOR_THE_CALLER:
            continue
        action = dict(item.get("action") or {})
        found = (
            action.pop("sources", None) or item.get("outputs") or item.get("results") or item.get("output")
        )
        given = {key: item[key] for key in ("code", "queries", "name", "arguments") if item.get(key)}
        is_error = item.get("status") in ("failed", "incomplete") or bool(item.get("error"))
        result = _shown(found or item.get("error"))
        yield HostedCall(item.get("id") or "", name_of(kind), action | given, result, is_error)


def cited_by_openai(annotations: Iterable[Json] | None, text: str) -> Iterator[Citation]:
    """Read the annotations of a text, on Responses or on Chat Completions."""
    for each in annotations or ():
        source = each.get("url_citation") or each
        if str(each.get("type")).endswith("_citation"):
            span = text[source.get("start_index") or 0 : source.get("end_index") or 0]
            yield Citation(source.get("url") or "", source.get("title") or source.get("filename") or "", span)


def of_gemini(parts: Iterable[Json], grounding: Json, earlier: Sequence[Message]) -> list[HostedCall]:
    """A search may have parts of its own, or show only in the grounding of this reply or a later one."""
    calls: list[HostedCall] = []

    def finish(id: str, result: str, is_error: bool = False) -> None:
        for index, call in enumerate(calls):
            if call.result is None and call.id == id:
                calls[index] = replace(call, result=result, is_error=is_error)
                return

    for part in parts:
        match part:
            case {"executableCode": code}:
                calls.append(HostedCall(code.get("id") or "", CODE_EXECUTION, {"code": code.get("code")}))
            case {"codeExecutionResult": ran}:
                finish(ran.get("id") or "", ran.get("output") or "", ran.get("outcome") != "OUTCOME_OK")
            case {"toolCall": use}:
                name = name_of(use.get("toolType") or "unnamed")
                calls.append(HostedCall(use.get("id") or "", name, use.get("args") or {}))
            case {"toolResponse": response}:
                finish(response.get("id") or "", "")
    known = queries_in([*calls, *_since_the_last_answer(earlier)])
    if queries := [each for each in grounding.get("webSearchQueries") or () if each and each not in known]:
        sources = [_source(chunk) for chunk in grounding.get("groundingChunks") or ()]
        found = _shown([{"title": each.title, "url": each.url} for each in sources])
        calls.append(HostedCall("", WEB_SEARCH, {"queries": queries}, found))
    return calls


def queries_in(calls: Iterable[HostedCall]) -> set[str]:
    """Give the queries of Gemini's searches."""
    searches = (call for call in calls if call.name == WEB_SEARCH)
    return {query for call in searches for query in call.arguments.get("queries") or () if query}


def cited_by_gemini(grounding: Json, text: str) -> Iterator[Citation]:
    sources = [_source(chunk) for chunk in grounding.get("groundingChunks") or ()]
    if not grounding.get("groundingSupports"):  # A typed answer has sources, but no text that they support.
        yield from sources
    for support in grounding.get("groundingSupports") or ():
        segment = support.get("segment") or {}
        span = text.encode(errors="replace")[segment.get("startIndex") or 0 : segment.get("endIndex") or 0]
        said = segment.get("text") or span.decode(errors="ignore")  # The offsets count bytes.
        for index in support.get("groundingChunkIndices") or ():
            if index < len(sources):
                yield replace(sources[index], text=sources[index].text or said)


def of_bedrock(blocks: Iterable[Json]) -> list[HostedCall]:
    calls: dict[str, HostedCall] = {}
    for block in blocks:
        match block:
            case {"toolUse": {"type": "server_tool_use", "toolUseId": id} as use}:
                given = call_from("", "", use.get("input")).arguments
                calls[id] = HostedCall(id, name_of(use["name"]), given if isinstance(given, dict) else {})
            case {"toolResult": {"toolUseId": id} as result} if id in calls:
                content = [each.get("json", each) for each in result.get("content") or ()]
                failed = any(isinstance(each, dict) and each.get("isError") for each in content)
                is_error = failed or result.get("status") == "error"
                calls[id] = replace(calls[id], result=_shown(content), is_error=is_error)
    return list(calls.values())


def cited_by_bedrock(citation: Json, said: str) -> Citation:
    web = (citation.get("location") or {}).get("web") or {}
    quoted = "".join(each.get("text") or "" for each in citation.get("sourceContent") or ())
    url, title = web.get("url") or citation.get("source"), citation.get("title") or web.get("domain")
    return Citation(url or "", title or "", quoted or said)


def _source(chunk: Json) -> Citation:
    source: Json = next((each for each in chunk.values() if isinstance(each, dict)), {})
    return Citation(source.get("uri") or "", source.get("title") or "", source.get("text") or "")


def _since_the_last_answer(messages: Sequence[Message]) -> Iterator[HostedCall]:
    for message in takewhile(lambda each: each.role != "assistant" or each.calls, reversed(messages)):
        yield from message.hosted


def _shown(result: Any) -> str:
    """Write what a person can read of a result: a line for each page that was found, or what code printed."""
    match result:
        case None | str():
            return result or ""
        case list():
            return "\n".join(filter(None, map(_shown, result)))
        case {"url": str(url)}:
            return " ".join(filter(None, [result.get("title"), "" if url.startswith("data:") else url]))
        case dict() if result.keys() & set(_OUTPUTS):
            return "\n".join(str(result[key]) for key in _OUTPUTS if result.get(key))
    return json.encode(result).decode()
