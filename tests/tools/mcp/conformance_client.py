"""What the conformance suite runs for each scenario. It hands the scenario to test_conformance.py's process.

Starting Python with the SDK 26 times would take a minute.
"""

import json
import os
import socket
import sys

port, url = sys.argv[1:]
context = json.loads(os.environ.get("MCP_CONFORMANCE_CONTEXT", "{}"))
with socket.create_connection(("127.0.0.1", int(port))) as connection:
    connection.sendall(json.dumps([os.environ["MCP_CONFORMANCE_SCENARIO"], url, context]).encode() + b"\n")
    sys.exit(connection.makefile().read() or None)
