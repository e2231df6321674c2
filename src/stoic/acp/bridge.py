"""This program carries MCP between its stdio and the tool proxy, for agents that cannot use HTTP.

Its arguments are the tool proxy's port and, for an isolated agent, that of the proxy which leads out to it.
"""

import os
import sys
import threading
from http.client import HTTPConnection, HTTPException

_writing = threading.Lock()


def carry(message: bytes, port: int, through: int | None = None) -> None:
    connection = HTTPConnection("127.0.0.1", through or port)
    if through:
        connection.set_tunnel("127.0.0.1", port)
    try:
        connection.request("POST", "/mcp", message, {"Authorization": os.environ["STOIC_PASS"]})
        response = connection.getresponse()
        answer = response.read().strip()
        if response.status not in (200, 202, 400):
            raise HTTPException
        with _writing:
            sys.stdout.buffer.write(answer and answer + b"\n")
            sys.stdout.buffer.flush()
    except (OSError, HTTPException):
        os._exit(1)  # Or the agent would wait for an answer.
    finally:
        connection.close()


if __name__ == "__main__":
    for line in sys.stdin.buffer:
        if line.strip():
            threading.Thread(target=carry, args=(line, *map(int, sys.argv[1:])), daemon=True).start()
