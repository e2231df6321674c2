"""An MCP server for jobs.py, with one tool and one resource, whose listing no SDK's version can change."""

import json
import sys

RESULTS = {
    "initialize": {
        "protocolVersion": "2025-06-18",
        "capabilities": {"tools": {}, "resources": {}},
        "serverInfo": {"name": "notes", "version": "1"},
    },
    "tools/list": {"tools": [{"name": "note", "inputSchema": {"type": "object"}}]},
    "resources/list": {"resources": [{"uri": "note://1", "name": "First"}]},
}

if __name__ == "__main__":
    for request in map(json.loads, sys.stdin):
        if "id" in request:
            result = RESULTS.get(request["method"])
            reply = {"result": result} if result else {"error": {"code": -32601, "message": "Unknown."}}
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}), flush=True)
