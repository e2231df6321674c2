"""The system calls that an isolated program is refused, as a filter for the kernel.

Namespaces leave these open: a socket's file in a folder that is mounted, the sockets of a virtual machine's
host, the user's key rings, and memory that no process is charged for.
"""

import errno
import os
import socket
import struct
from collections.abc import Sequence
from functools import cache

# A machine's mark in an audit record, and its column of `_NUMBERS`.
_MACHINES = {"x86_64": (0xC000003E, 0), "aarch64": (0xC00000B7, 1)}
_NUMBERS = {
    "socket": (41, 198),
    "socketpair": (53, 199),
    "io_uring_setup": (425, 425),
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    "memfd_create": (319, 279),
    "memfd_secret": (447, 447),
    "shmget": (29, 194),
    "msgget": (68, 186),
    "semget": (64, 190),
}
_FIRST_OF_X32 = 0x40000000

_LOAD, _AND, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x54, 0x15, 0x35, 0x06
# Where the kernel puts these in `seccomp_data`.
_CALL, _MACHINE, _FIRST_ARGUMENT, _SECOND_ARGUMENT = 0, 4, 16, 24
_ALLOW, _FAIL = 0x7FFF0000, 0x00050000


def is_supported() -> bool:
    """Tell whether there is a filter for this kind of machine."""
    return os.uname().machine in _MACHINES


@cache
def compiled_filter(*, unix_sockets: bool) -> bytes:
    """Give the filter as classic BPF. A call that programs can do without seems not to exist."""
    machine, column = _MACHINES[os.uname().machine]
    numbers = {name: each[column] for name, each in _NUMBERS.items()}
    absent = _step(_RETURN, _FAIL | errno.ENOSYS)
    families = [socket.AF_INET, socket.AF_INET6, socket.AF_NETLINK] + [socket.AF_UNIX] * unix_sockets
    # A pair of datagram sockets could send to any socket's file.
    kinds = [socket.SOCK_STREAM, socket.SOCK_SEQPACKET] + [socket.SOCK_DGRAM] * unix_sockets
    steps = [
        _step(_LOAD, _MACHINE),
        _step(_IF_EQUAL, machine, then_skip=1),
        absent,
        _step(_LOAD, _CALL),
        _step(_IF_AT_LEAST, _FIRST_OF_X32, else_skip=1),
        absent,
        *_when(numbers.pop("socket"), [_step(_LOAD, _FIRST_ARGUMENT), *_only(families)]),
        *_when(numbers.pop("socketpair"), [_step(_LOAD, _SECOND_ARGUMENT), _step(_AND, 0xF), *_only(kinds)]),
        *(step for number in numbers.values() for step in _when(number, [absent])),
        _step(_RETURN, _ALLOW),
    ]
    return b"".join(steps)


def _step(operation: int, value: int, *, then_skip: int = 0, else_skip: int = 0) -> bytes:
    return struct.pack("HBBI", operation, then_skip, else_skip, value)


def _when(value: int, steps: list[bytes]) -> list[bytes]:
    return [_step(_IF_EQUAL, value, else_skip=len(steps)), *steps]


def _only(values: Sequence[int]) -> list[bytes]:
    allowing = (step for value in values for step in _when(value, [_step(_RETURN, _ALLOW)]))
    return [*allowing, _step(_RETURN, _FAIL | errno.EACCES)]
