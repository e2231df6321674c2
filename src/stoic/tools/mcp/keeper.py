"""A program that runs a stdio server and ends it, with all that it started, once its client has gone.

The client may be killed with no chance to clean up, and many servers ignore the end of their input. The
keeper leads a process group of its own. It shares the server's input but never reads it.
"""

import os
import select
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress

_GRACE_SECONDS = 0.8


def keep(command: list[str]) -> None:
    client = os.getppid()
    try:
        server = subprocess.Popen(command)
    except OSError as error:
        sys.exit(f"{command[0]} cannot be run: {error.strerror}.")
    os.close(1)  # So that the client sees the server's output end.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    threading.Thread(target=_stop_when_left, args=(server, client), daemon=True).start()
    code = server.wait()
    with suppress(OSError):
        os.write(2, f"It exited with code {code}.\n".encode())
    os.killpg(0, signal.SIGKILL)


def _stop_when_left(server: "subprocess.Popen[bytes]", client: int) -> None:
    hangup = select.poll()
    hangup.register(0, select.POLLHUP)
    # A fork of the client can hold the pipe open after the client has died.
    while not hangup.poll(500) and os.getppid() == client:
        pass
    time.sleep(_GRACE_SECONDS)
    os.killpg(0, signal.SIGTERM)
    time.sleep(_GRACE_SECONDS)
    server.kill()


if __name__ == "__main__":
    keep(sys.argv[1:])
