"""This child process prepares one model and serves it with llama.cpp, for as long as its parent lives."""

import _thread
import json
import os
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, Request, build_opener

import msgspec
import xllamacpp  # type: ignore[import-untyped]

from stoic.kernel.errors import ProviderError
from stoic.providers.local.server import BuiltInModel, Server, StartFailure, WorkerConfig
from stoic.providers.local.weights import gguf_file

TOOLS_TEMPLATE = Path(__file__).with_name("chatml_tools.jinja")

_SECONDS_TO_TIDY_UP = 1
_PROMPT_CACHE_MIB = 1024
_LOG_ERRORS_ONLY = 1


def main() -> None:
    config = msgspec.json.decode(sys.stdin.buffer.readline(), type=WorkerConfig)
    parent = os.dup(1)
    os.dup2(2, 1)  # Nothing that a library prints may be taken for the answer.
    watcher = threading.Thread(target=_end_with_parent, daemon=True)
    watcher.start()
    try:
        file = gguf_file(config.source)
        llama = _load(file, config)
        answer: Server | StartFailure = _describe(llama.listening_address, config.key, file)
    except ProviderError as error:
        answer = StartFailure(str(error), error.kind)
    os.write(parent, msgspec.json.encode(answer) + b"\n")
    try:
        watcher.join()
    finally:
        os._exit(0)  # Dropping `llama` would wait for it to finish its reply.


def _end_with_parent() -> None:
    os.read(0, 1)
    _thread.interrupt_main()  # This lets a download or a conversion remove its half-written file.
    time.sleep(_SECONDS_TO_TIDY_UP)
    os._exit(0)


def _load(file: Path, config: WorkerConfig) -> Any:
    if not os.path.isfile(file):
        raise ProviderError(f"There is no model file at {file}. Check the path.", "not_found")
    params = xllamacpp.CommonParams()
    params.model.path = str(file)
    params.n_ctx = config.window
    params.cache_ram_mib = _PROMPT_CACHE_MIB
    params.hostnames = ["127.0.0.1"]
    params.api_keys = [config.key]
    params.ui = params.endpoint_slots = params.warmup = False
    params.verbosity = _LOG_ERRORS_ONLY
    if isinstance(config.source, BuiltInModel):
        params.chat_template = TOOLS_TEMPLATE.read_text()

    with tempfile.TemporaryFile("w+", errors="replace") as log:
        os.dup2(log.fileno(), 1)
        os.dup2(log.fileno(), 2)
        try:
            return xllamacpp.Server(params)
        except RuntimeError as error:
            log.seek(0)
            reason = log.readline().split(" E ", 1)[-1].strip() or error  # It follows the time and level.
            raise ProviderError(
                f"llama.cpp could not load {file} ({reason}). If the file is damaged, delete it and fetch "
                "it again. If memory is short, use a smaller model or a smaller window.",
                "invalid_request",
            ) from error


def _describe(url: str, key: str, file: Path) -> Server:
    request = Request(f"{url}/props", headers={"Authorization": f"Bearer {key}"})
    with build_opener(ProxyHandler({})).open(request) as response:
        properties = json.load(response)
    window = properties["default_generation_settings"]["n_ctx"]
    return Server(url, key, str(file), window, properties["chat_template_caps"]["supports_tools"])


if __name__ == "__main__":
    with suppress(KeyboardInterrupt, BrokenPipeError):
        main()
