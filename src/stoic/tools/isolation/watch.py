"""Watches one isolated program from a thread, so that its bounds hold even while the event loop is busy.

The program waits at its start until the watch has checked its mounts and opened its way to the proxy. So if
Stoic dies first, it never runs.
"""

import asyncio
import logging
import os
import re
import select
import signal
import socket
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

from stoic.tools.isolation.listener import listen_inside
from stoic.tools.isolation.mounts import Mounts
from stoic.tools.isolation.policy import Isolation

READY = "ready"
_MILLISECONDS_BETWEEN_LOOKS = 50
_MILLISECONDS_TO_DIE = 10_000
_BYTES_A_FILE = 1024  # The kernel's own memory for a temporary file.

_logger = logging.getLogger("stoic")


class Watch:
    """A watch lets a program start, kills it if it passes a bound, and sees that all of it has ended."""

    def __init__(
        self, mounts: Mounts, bounds: Isolation, on_listening: Callable[[socket.socket], object] | None
    ) -> None:
        self._mounts, self._bounds, self._on_listening = mounts, bounds, on_listening
        self._loop = asyncio.get_running_loop()
        self._done = asyncio.Event()
        self._owned = ExitStack()
        self._owned.callback(mounts.close)
        self._reports, self.report_to = map(self._own, os.pipe())
        """bubblewrap writes the program's id to this descriptor, and the program then writes `READY`."""
        self._reported = ""
        self.wait_on, self._go = map(self._own, os.pipe())
        """The program runs once it has read a line from this descriptor."""
        self._stop, self._stopper = socket.socketpair()
        self._owned.enter_context(self._stop)
        self.has_started = False
        self.notes: list[str] = []
        threading.Thread(target=self._run, name="stoic-isolation", daemon=True).start()

    async def end(self) -> None:
        """Kill what is left, and wait until it has gone. The thread finishes even if this is cancelled."""
        with self._stopper, suppress(OSError):
            self._stopper.shutdown(socket.SHUT_WR)
        await self._done.wait()

    def _own(self, descriptor: int) -> int:
        self._owned.callback(os.close, descriptor)
        return descriptor

    def _run(self) -> None:
        try:
            with self._owned:
                if found := self._await_report(r'"child-pid": *(\d+)\D', [self._stop.fileno()]):
                    self._attend(int(found[1]))
        finally:
            for note in self.notes:
                _logger.warning("An isolated program: %r", note)
            with suppress(RuntimeError):  # The loop has closed.
                self._loop.call_soon_threadsafe(self._done.set)

    def _await_report(self, pattern: str, ends: list[int]) -> re.Match[str] | None:
        while not (found := re.search(pattern, self._reported)):
            if _readable([self._reports, *ends], None) != [self._reports]:
                return None
            self._reported += os.read(self._reports, 4096).decode()
        return found

    def _attend(self, pid: int) -> None:
        """`pid` is the first process of the program's namespace, and its death kills all the others."""
        try:
            process = self._own(os.pidfd_open(pid))
        except OSError:
            return
        root, ends = f"/proc/{pid}/root", [process, self._stop.fileno()]
        problem = None
        try:
            if self._on_listening:  # bubblewrap makes its mounts meanwhile.
                self._loop.call_soon_threadsafe(self._on_listening, listen_inside(pid))
            if not self._await_report(READY, ends):
                return
            if not (problem := self._mounts.misplaced(root)):
                self.has_started = True
                os.write(self._go, b"\n")
            while not problem and not _readable(ends, _MILLISECONDS_BETWEEN_LOOKS):
                problem = self._mounts.breach() or self._excess(root)
        except OSError as error:
            if not _readable([process], 1000):  # A program that is ending cannot be looked at.
                problem = f"it could not be watched ({error})"
        finally:
            with suppress(ProcessLookupError):
                signal.pidfd_send_signal(process, signal.SIGKILL)
            _readable([process], _MILLISECONDS_TO_DIE)
            self.notes += [f"It was stopped: {problem}."] if problem else []
            self.notes += self._mounts.restore() if self.has_started else []

    def _excess(self, root: str) -> str | None:
        """The kernel bounds only each process's memory, and does not count root's processes at all."""
        threads, sizes = 0, {}
        for name in filter(str.isdigit, os.listdir(f"{root}/proc")):
            if name != "1":
                folder = f"{root}/proc/{name}"
                status = _text(f"{folder}/status")
                threads += _sum(status, "Threads")
                if "RssAnon" not in status:  # Its first thread has ended, and others may run on.
                    with suppress(OSError):
                        folder = f"{folder}/task/{os.listdir(f'{folder}/task')[-1]}"
                        status = _text(f"{folder}/status")
                sizes[folder] = _sum(status, "RssAnon|RssShmem|VmSwap") << 10
                if threads > self._bounds.processes:
                    return f"it had over {self._bounds.processes} processes and threads"
        room = (self._bounds.memory_mb << 20) - sum(_used(f"{root}/{each}") for each in ("tmp", "dev"))
        # Forked processes share pages. Counting those once is slow, so it is done only when it matters.
        if sum(sizes.values()) > room and sum(_own_share(*each) for each in sizes.items()) > room:
            return f"it used over {self._bounds.memory_mb} MB of memory"
        return None


def _readable(descriptors: list[int], milliseconds: int | None) -> list[int]:
    poll = select.poll()
    for each in descriptors:
        poll.register(each, select.POLLIN)
    return [each for each, _ in poll.poll(milliseconds)]


def _own_share(folder: str, whole: int) -> int:
    shares = _text(f"{folder}/smaps_rollup")
    if "Pss_Anon" in shares:
        return _sum(shares, "Pss_Anon|Pss_Shmem|SwapPss") << 10
    return whole if "RssAnon" in _text(f"{folder}/status") else 0


def _used(folder: str) -> int:
    found = os.statvfs(folder)
    return (found.f_blocks - found.f_bfree) * found.f_frsize + (found.f_files - found.f_ffree) * _BYTES_A_FILE


def _sum(text: str, names: str) -> int:
    return sum(map(int, re.findall(rf"(?m)^(?:{names}):\s*(\d+)", text)))


def _text(file: str) -> str:
    try:
        return Path(file).read_bytes().decode(errors="replace")
    except OSError:  # The process has ended.
        return ""
