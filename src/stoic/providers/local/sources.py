"""What the text after "local:" means: a built-in model, a file, or a file on the Hugging Face hub."""

import os
import re
from pathlib import Path

from msgspec import Struct

from stoic.kernel.errors import UsageError


class BuiltIn(Struct, frozen=True, tag=True):
    """Weights on the hub that Stoic converts itself."""

    repo: str


class File(Struct, frozen=True, tag=True):
    path: str


class Hub(Struct, frozen=True, tag=True):
    """A GGUF on the hub, named by its file, by its quantisation, or as the repository's only one."""

    repo: str
    file: str = ""
    quantisation: str = ""


Source = BuiltIn | File | Hub

DEFAULT = BuiltIn("HuggingFaceTB/SmolLM2-1.7B-Instruct")
TINY = BuiltIn("HuggingFaceTB/SmolLM2-360M-Instruct")

_ON_HUB = re.compile(
    r"(?P<repo>\w[\w.-]*/\w[\w.-]*)(?<!\.gguf)(?:/(?P<file>.+\.gguf)|:(?P<quantisation>[\w.-]+))?",
    re.IGNORECASE,
)


def source_of(model: str) -> Source:
    if model in ("", "tiny"):
        return TINY if model else DEFAULT
    path = os.path.abspath(os.path.expanduser(model))
    if os.path.isfile(path):
        return File(path)
    if on_hub := _ON_HUB.fullmatch(model):
        return Hub(**on_hub.groupdict(""))
    if model.lower().endswith(".gguf") or len(Path(model).parts) > 1:
        return File(path)
    raise UsageError(
        f'There is no local model {model!r}. Use "local", "local:tiny", "local:path/to/model.gguf" '
        'or, from the Hugging Face hub, "local:owner/repo:Q4_K_M".'
    )
