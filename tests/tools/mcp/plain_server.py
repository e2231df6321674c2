"""A stdio server without the SDK, so that it starts at once and can misbehave. Its argument is JSON."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

UNCACHED = {"resultType": "complete", "ttlMs": 0, "cacheScope": "private"}

options = json.loads(sys.argv[1])
tools = [
    {"name": each, "inputSchema": {"type": "object"}} if isinstance(each, str) else each
    for each in options["tools"]
]
log = Path(options["log"])


def note(*entry):
    with log.open("a") as file:
        print(json.dumps(entry), file=file)


def send(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def call(name, arguments):
    note("call", name)
    if arguments.get("crash") and log.read_text().count('"call"') == 1:
        os._exit(3)
    if "offer" in arguments:
        tools[:] = [{"name": each, "inputSchema": {"type": "object"}} for each in arguments["offer"]]
        send(method="notifications/tools/list_changed")
    text = (
        os.environ.get(arguments["env"], "unset") if "env" in arguments else f"{options.get('id', '')}{name}"
    )
    return arguments.get("result") or {
        "content": [{"type": "text", "text": text * arguments.get("times", 1)}]
    }


note("start", os.getpid())
if options.get("stubborn"):
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    note("start", subprocess.Popen(["sleep", "60"]).pid)
if options.get("banner"):
    print("Listening on stdio", flush=True)
for line in sys.stdin:
    request = json.loads(line)
    params = request.get("params", {})
    match request["method"]:
        case "notifications/cancelled":
            note("cancelled", params["requestId"])
            continue
        case _ if "id" not in request or options.get("mute") or params.get("arguments", {}).get("hang"):
            continue
        case "initialize":
            result = {
                "protocolVersion": "2025-06-18",
                "capabilities": {"tools": {"listChanged": True}},
                "serverInfo": {"name": "plain", "version": "1"},
            }
        case "server/discover" if options.get("newest"):
            result = {"supportedVersions": ["2026-07-28"], "capabilities": {"tools": {}}, **UNCACHED}
        case "tools/list" if options.get("empty_cursor"):
            page = {"tools": tools[1:]} if "cursor" in params else {"tools": tools[:1], "nextCursor": ""}
            result = page | UNCACHED
        case "tools/list":
            start = int(params.get("cursor", 0))
            more = {"nextCursor": str(start + 7)} if start + 7 < len(tools) or options.get("endless") else {}
            result = {"tools": tools[start : start + 7], **more}
        case "tools/call":
            result = call(params["name"], params.get("arguments", {}))
        case "server/discover" if options.get("strict"):
            sys.exit("Expected initialize.")
        case _:
            send(id=request["id"], error={"code": -32601, "message": "Method not found"})
            continue
    send(id=request["id"], result=result)
if options.get("stubborn"):
    time.sleep(60)
