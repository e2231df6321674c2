"""Opens a listening socket inside an isolated program's network, for the proxy outside to serve.

Only a process with one thread may enter a user namespace. So this file is also a small program, which Stoic
starts once and which ends with Stoic. It forks for each request, and imports nothing of Stoic.
"""

import os
import signal
import socket
import sys
import threading
from contextlib import suppress

PORT = 43128
_GET_OWNER = 0xB701  # NS_GET_USERNS
_FREE_BIND = 15  # IP_FREEBIND

_lock = threading.Lock()
_helper: tuple[int, int] | None = None
"""This holds the program's id, and the descriptor of the socket that it takes requests from."""


def listen_inside(pid: int) -> socket.socket:
    """Give a socket that listens on the loopback address of that process's network."""
    ours, theirs = socket.socketpair()
    with ours:
        with theirs, open(f"/proc/{pid}/ns/net", "rb") as network:
            _request([network.fileno(), theirs.fileno()])
        ours.settimeout(30)
        said, found, _, _ = socket.recv_fds(ours, 1000, 1, socket.MSG_CMSG_CLOEXEC)
    if not found:
        raise OSError(said.decode() or "the proxy's socket could not be opened")
    os.set_inheritable(found[0], False)
    return socket.socket(fileno=found[0])


def _request(descriptors: list[int]) -> None:
    global _helper
    with _lock:
        if _helper:
            with suppress(ConnectionError):
                return _send(_helper[1], descriptors)
            with suppress(ChildProcessError):
                os.waitpid(_helper[0], 0)
            os.close(_helper[1])
            _helper = None
        ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with ours, theirs:
            as_input = [(os.POSIX_SPAWN_DUP2, theirs.fileno(), 0), (os.POSIX_SPAWN_CLOSE, 1)]
            command = [sys.executable, "-I", "-S", __file__]
            env = {name: os.environ[name] for name in ("LD_LIBRARY_PATH",) if name in os.environ}
            _helper = (
                os.posix_spawn(command[0], command, env, file_actions=as_input, setsid=True),
                ours.detach(),
            )
        return _send(_helper[1], descriptors)


def _send(channel: int, descriptors: list[int]) -> None:
    with socket.socket(fileno=os.dup(channel)) as requests:
        socket.send_fds(requests, [b"."], descriptors)


def _serve() -> None:
    import ctypes
    import fcntl

    setns = ctypes.CDLL(None, use_errno=True).setns
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    with socket.socket(fileno=0) as requests:
        while descriptors := socket.recv_fds(requests, 1, 2)[1]:
            network, reply = descriptors
            if os.fork() == 0:
                try:
                    if setns(fcntl.ioctl(network, _GET_OWNER), 0) or setns(network, 0):
                        raise OSError(os.strerror(ctypes.get_errno()))
                    listening = socket.socket()
                    listening.setsockopt(socket.IPPROTO_IP, _FREE_BIND, 1)  # The loopback may not be up yet.
                    listening.bind(("127.0.0.1", PORT))
                    listening.listen()
                    socket.send_fds(socket.socket(fileno=reply), [b"."], [listening.fileno()])
                except OSError as error:
                    os.write(reply, str(error).encode())
                return
            os.close(network)
            os.close(reply)


if __name__ == "__main__":
    _serve()
