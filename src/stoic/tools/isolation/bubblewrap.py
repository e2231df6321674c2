"""Turns a command line into one that runs under bubblewrap, for the shell, MCP servers and ACP agents."""

import asyncio
import os
import re
import resource
import shlex
import socket
from collections.abc import AsyncIterator, Collection, Iterable, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path

from stoic._util.secrets import is_secret
from stoic.kernel.errors import UsageError
from stoic.tools.executor import Launch, ShellCommand
from stoic.tools.isolation.git_settings import git_configuration, ignored_everywhere
from stoic.tools.isolation.guards import Guards, real
from stoic.tools.isolation.mounts import HOME, Mounts
from stoic.tools.isolation.policy import Confinement, Isolation
from stoic.tools.isolation.proxy import Proxy, proxy_variables
from stoic.tools.isolation.seccomp import compiled_filter
from stoic.tools.isolation.system import NAMESPACES, find_bubblewrap
from stoic.tools.isolation.watch import READY, Watch

_PASSED_ON = re.compile(r"LANG|LANGUAGE|LC_[A-Z]+|TZ|TERM|NO_COLOR|USER|LOGNAME")
# These could make bubblewrap itself load what a command has written, so they are set only inside.
_LOADS_CODE = re.compile(r"LD_\w+|GCONV_PATH|LOCPATH|BASH_ENV|ENV")
_SYSTEM_PATH = ("/usr/local/bin", "/usr/bin", "/bin")


@dataclass
class Isolated:
    """Start `command` once, with exactly `env`. It needs to inherit no descriptors."""

    command: list[str]
    env: dict[str, str]
    notes: list[str] = field(default_factory=list)
    """Once the program has ended, these say why it was stopped and what it was refused."""


@asynccontextmanager
async def isolated(
    argv: Sequence[str],
    confinement: Confinement,
    folder: Path,
    *,
    writable: bool = True,
    hidden: Iterable[Path] = (),
    env: Mapping[str, str] | None = None,
    lent_ports: Collection[int] | None = None,
) -> AsyncIterator[Isolated]:
    """Prepare to run a program in a folder. Leaving the context kills all that is left of it.

    Through the proxy it also reaches whichever of Stoic's own loopback ports are in `lent_ports` at the time.
    """
    folder, bounds = real(folder), confinement.isolation
    guards = Guards(folder, confinement, writable=writable)
    run = Isolated([], _environment(confinement, guards) | dict(env or {}))
    inside = [
        word
        for name in [*run.env]
        if _LOADS_CODE.fullmatch(name)
        for word in ("--setenv", name, run.env.pop(name))
    ]
    proxy = Proxy(confinement.hosts, folder, shlex.join(argv), () if lent_ports is None else lent_ports)
    async with AsyncExitStack() as stack:
        serving: list[tuple[asyncio.Task[None], socket.socket]] = []

        def serve(listening: socket.socket) -> None:
            serving.append((task := asyncio.create_task(proxy.serve(listening)), listening))
            task.add_done_callback(lambda _: listening.close())
            if is_over:
                task.cancel()

        def in_memory(data: bytes) -> int:
            stack.callback(os.close, descriptor := os.memfd_create("stoic"))
            os.write(descriptor, data)
            return descriptor

        is_over = False
        try:
            mounts = Mounts(guards, confinement, hidden)
            has_proxy = confinement.hosts.endpoints or lent_ports is not None
            watch = Watch(mounts, bounds, serve if has_proxy else None)
        except OSError as error:
            raise UsageError(f"The isolation could not be set up, so nothing was run: {error}") from None
        try:
            descriptors = {
                "3>": watch.report_to,
                "4>": watch.report_to,
                "5<": watch.wait_on,
                "6<": in_memory(compiled_filter(unix_sockets=bounds.unix_sockets)),
                "7<": in_memory(git_configuration(folder)),
                "8<": in_memory(
                    ignored_everywhere(folder, guards.is_writable) + mounts.ignored_by_git(folder)
                ),
            }
            opened = " ".join(f"{to}/proc/{os.getpid()}/fd/{each}" for to, each in descriptors.items())
            run.command = [
                # When the machine runs short of memory, the kernel should pick this before Stoic.
                *("/bin/sh", "-c", f'echo 1000 >/proc/self/oom_score_adj; exec "$@" {opened}', "sh"),
                *(find_bubblewrap(), *NAMESPACES, "--info-fd", "3", "--seccomp", "6", *mounts.options()),
                *("--file", "7", f"{HOME}/.gitconfig", "--file", "8", f"{HOME}/.config/git/ignore"),
                *(*inside, "--chdir", str(folder), "/bin/sh", "-c", _prologue(bounds), "sh", *argv),
            ]
            yield run
        finally:
            is_over = True
            for task, _ in serving:
                task.cancel()
            await watch.end()
            await asyncio.gather(*(task for task, _ in serving), return_exceptions=True)
            run.notes += [*proxy.refusals, *watch.notes]
            if not watch.has_started and not watch.notes:
                run.notes.append("It did not start, since its isolation was not set up.")


def _prologue(bounds: Isolation) -> str:
    """Write the script that sets the kernel's limits inside, and then waits for the watch."""
    memory = _within(resource.RLIMIT_DATA, bounds.memory_mb << 20) >> 10
    processes = _within(resource.RLIMIT_NPROC, bounds.processes + 1)  # One is bubblewrap's own.
    either = f"{{ ulimit -u {processes} || ulimit -p {processes}; }} 2>&-"  # dash has its own letter.
    limits = f"ulimit -c 0 && ulimit -d {memory} && {either}"
    return f'{limits} && echo {READY} >&4 && read -r _ <&5 && exec "$@" 4>&- 5<&-'


def _within(limit: int, wanted: int) -> int:
    hard = resource.getrlimit(limit)[1]
    return wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)


def _environment(confinement: Confinement, guards: Guards) -> dict[str, str]:
    """Pass on only variables that are known to be harmless, since a secret can have any name."""
    passed = {name: os.environ[name] for name in os.environ if _PASSED_ON.fullmatch(name)}
    inherited = (each for each in os.get_exec_path() if guards.is_visible(each))
    path = dict.fromkeys([*map(str, confinement.programs), *inherited, *_SYSTEM_PATH])
    return {
        **{name: value for name, value in passed.items() if not is_secret(value)},
        "PATH": os.pathsep.join(path),
        "HOME": HOME,
        "TMPDIR": "/tmp",
        "TAR_OPTIONS": "--no-same-owner",  # As root, tar would try to give files away, and fail.
        **(proxy_variables(confinement.hosts) if confinement.hosts.endpoints else {}),
        **confinement.isolation.env,
    }


class IsolatedExecutor:
    """This executor runs a workspace's commands under bubblewrap."""

    hides_files = True

    def __init__(self, confinement: Confinement) -> None:
        self._confinement = confinement
        hosts = sorted({each.pattern.split("/")[2] for each in confinement.hosts.endpoints})
        self.description = (
            "It is isolated: only the workspace keeps what is written, and each command has its own /tmp and "
            f"localhost. {'It can reach only ' + ', '.join(hosts) if hosts else 'It has no network'}."
        )
        """The model is told this, so that it does not have to find out."""

    @asynccontextmanager
    async def launch(self, command: ShellCommand) -> AsyncIterator[Launch]:
        argv = ["/bin/sh", "-c", command.line]
        async with isolated(argv, self._confinement, command.folder, hidden=command.hidden) as run:
            yield Launch(run.command, run.env, notes=run.notes)
