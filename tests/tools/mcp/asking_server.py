"""A stdio server that asks before it books: by a request of its own or, if `newest`, by its result."""

import json
import sys
from pathlib import Path

options = json.loads(sys.argv[1])
SEATS = {
    "type": "object",
    "properties": {
        "seats": {"type": "integer", "maximum": 9},
        "meal": {"enum": ["fish", "none"], "default": "none"},
    },
    "required": ["seats"],
}
NEWEST = {"resultType": "complete", "ttlMs": 0, "cacheScope": "private"} if options.get("newest") else {}
waiting = {}


def note(*entry):
    with Path(options["log"]).open("a") as file:
        print(json.dumps(entry), file=file)


def send(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def question(arguments, number):
    asked = {
        "message": f"Trip {arguments.get('to')}, leg {number}?",
        "requestedSchema": arguments.get("schema", SEATS),
    }
    return {"method": "elicitation/create", "params": asked}


def go_on(id, arguments, answers):
    if len(answers) == arguments.get("legs", 1) or any("content" not in each for each in answers):
        note("ended", answers)
        text = json.dumps([arguments.get("to"), *(each.get("content", each) for each in answers)])
        return send(id=id, result={"content": [{"type": "text", "text": text}], **NEWEST})
    if NEWEST:
        asking = {
            "inputRequests": {"q": question(arguments, len(answers))},
            "requestState": json.dumps(answers),
        }
        return send(id=id, result={"resultType": "input_required", **asking})
    waiting[f"q{id}-{len(answers)}"] = id, arguments, answers
    return send(id=f"q{id}-{len(answers)}", **question(arguments, len(answers)))


batch = []
for line in sys.stdin:
    message = json.loads(line)
    id, params = message.get("id"), message.get("params", {})
    match message.get("method"):
        case None:
            id, arguments, answers = waiting.pop(id)
            go_on(id, arguments, [*answers, message.get("result") or message["error"]])
        case "server/discover" if NEWEST:
            send(id=id, result={"supportedVersions": ["2026-07-28"], "capabilities": {"tools": {}}, **NEWEST})
        case "initialize":
            about = {
                "serverInfo": {"name": "asking", "version": "1"},
                "instructions": options.get("says", ""),
            }
            send(id=id, result={"protocolVersion": "2025-11-25", "capabilities": {"tools": {}}, **about})
        case "tools/list":
            book = {"name": "book", "inputSchema": {}, "annotations": {"idempotentHint": True}}
            send(id=id, result={"tools": [book], **NEWEST})
        case "tools/call" if "requestState" in params:
            go_on(
                id, params["arguments"], [*json.loads(params["requestState"]), params["inputResponses"]["q"]]
            )
        case "tools/call":
            note("call", params["arguments"].get("to"))
            batch.append((id, params["arguments"], []))
            if len(batch) >= params["arguments"].get("together", 1):
                while batch:
                    go_on(*batch.pop())
        case _ if id is not None:
            send(id=id, error={"code": -32601, "message": "Method not found"})
