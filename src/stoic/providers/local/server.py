"""This module reads a local model's name, and starts its server once for all threads and event loops.

The server is a child process, `worker.py`. So a download can be cancelled, llama.cpp's log stays off the
terminal, and a model that crashes or runs out of memory does not take the agent with it.
"""

import asyncio
import atexit
import os
import re
import subprocess
import sys
import threading
from concurrent.futures import Future
from importlib.util import find_spec
from pathlib import Path

import msgspec
from msgspec import Struct

from stoic._util.secrets import protect
from stoic.kernel.errors import ErrorKind, ProviderError, UsageError, missing_extra


class BuiltInModel(Struct, frozen=True, tag=True):
    """Stoic converts these weights from the Hugging Face hub itself."""

    repo: str


class ModelFile(Struct, frozen=True, tag=True):
    path: str


class HubModel(Struct, frozen=True, tag=True):
    """A GGUF on the hub is named by its file, by its quantisation, or as the repository's only one."""

    repo: str
    file: str = ""
    quantisation: str = ""


ModelSource = BuiltInModel | ModelFile | HubModel

DEFAULT = BuiltInModel("HuggingFaceTB/SmolLM2-1.7B-Instruct")
TINY = BuiltInModel("HuggingFaceTB/SmolLM2-360M-Instruct")

_ON_HUB = re.compile(
    r"(?P<repo>\w[\w.-]*/\w[\w.-]*)(?<!\.gguf)(?:/(?P<file>.+\.gguf)|:(?P<quantisation>[\w.-]+))?",
    re.IGNORECASE,
)


def source_of(model: str) -> ModelSource:
    """Read the text after "local:" as a built-in model, a file, or a file on the hub."""
    if model in ("", "tiny"):
        return TINY if model else DEFAULT
    path = os.path.abspath(os.path.expanduser(model))
    if os.path.isfile(path):
        return ModelFile(path)
    if on_hub := _ON_HUB.fullmatch(model):
        return HubModel(**on_hub.groupdict(""))
    if model.lower().endswith(".gguf") or len(Path(model).parts) > 1:
        return ModelFile(path)
    raise UsageError(
        f'There is no local model {model!r}. Use "local", "local:tiny", "local:path/to/model.gguf" '
        'or, from the Hugging Face hub, "local:owner/repo:Q4_K_M".'
    )


_EXTRA = ("xllamacpp", "gguf", "huggingface_hub", "filelock")

# Threads that spin while they wait make llama.cpp dozens of times slower once another program wants a core.
_WORKER_DEFAULTS = {"OMP_WAIT_POLICY": "passive", "HF_HUB_VERBOSITY": "error"}


class WorkerConfig(Struct):
    """A worker reads this from its input, which unlike a command line is hidden from other users."""

    source: ModelSource
    window: int
    key: str


class Server(Struct, frozen=True, tag=True):
    """A worker answers with this once it serves."""

    url: str
    key: str
    file: str
    window: int
    has_tools: bool
    """This is true if the chat template shows tools to the model."""


class StartFailure(Struct, tag=True):
    message: str
    kind: ErrorKind


class _Worker:
    def __init__(self, source: ModelSource, window: int) -> None:
        if not all(map(find_spec, _EXTRA)):
            raise missing_extra("local", "The local model")
        config = WorkerConfig(source, window, os.urandom(32).hex())
        protect(config.key)
        self.waiting = 0
        self.ready: Future[Server] = Future()
        self.ready.set_running_or_notify_cancel()  # Now one waiter's cancellation does not reach the others.
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "stoic.providers.local.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**_WORKER_DEFAULTS, **os.environ, "PYTHONPATH": os.pathsep.join(sys.path)},
            start_new_session=True,  # Ctrl-C is for the program, which may go on to use the model.
            bufsize=0,
        )
        assert self.process.stdin and self.process.stdout
        self._input, self._output = self.process.stdin, self.process.stdout
        self._input.write(msgspec.json.encode(config) + b"\n")
        threading.Thread(target=self._watch, name="stoic-local-model", daemon=True).start()

    @property
    def is_usable(self) -> bool:
        return not self._input.closed and self.process.poll() is None

    def stop(self) -> None:
        """A worker ends when its input closes, which also happens if this process is killed."""
        self._input.close()

    def _watch(self) -> None:
        with self._output:
            line = self._output.readline()
        answer = msgspec.json.decode(line, type=Server | StartFailure) if line else self._crash()
        if isinstance(answer, Server):
            self.ready.set_result(answer)
        else:
            self.stop()
            self.ready.set_exception(ProviderError(answer.message, answer.kind))
        self.process.wait()
        self.stop()

    def _crash(self) -> StartFailure:
        return StartFailure(
            f"The local model's server ended with code {self.process.wait()} while starting. "
            "If memory is short, use a smaller model or a smaller window.",
            "server_error",
        )


_workers: dict[tuple[ModelSource, int], _Worker] = {}
_lock = threading.Lock()


async def serve(source: ModelSource, window: int) -> Server:
    """Give the server for this model and window. One that has failed or died is started again."""
    with _lock:
        worker = _workers.get((source, window))
        if worker is None or not worker.is_usable:
            worker = _workers[source, window] = _Worker(source, window)
        worker.waiting += 1
    try:
        return await asyncio.wrap_future(worker.ready)
    finally:
        with _lock:
            worker.waiting -= 1
            if not worker.waiting and not worker.ready.done():
                worker.stop()


@atexit.register
def _stop_all() -> None:
    for worker in _workers.values():
        worker.stop()
        if worker.ready.done():  # Otherwise it has a half-written file to remove first.
            worker.process.kill()
            worker.process.wait()
