"""This program carries MCP between its stdio and the tool proxy, for agents that cannot use HTTP."""

import os
import sys
import threading
from http.client import HTTPConnection, HTTPException

_writing = threading.Lock()


def carry(port: int, message: bytes) -> None:
    connection = HTTPConnection("127.0.0.1", port)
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
            threading.Thread(target=carry, args=(int(sys.argv[1]), line), daemon=True).start()
