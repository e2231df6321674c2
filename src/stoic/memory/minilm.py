"""The local embedder, and the files that it and the local re-ranker are made of."""

import threading
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import onnxruntime  # type: ignore[import-untyped]
from huggingface_hub import hf_hub_download, try_to_load_from_cache
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

from stoic.kernel.errors import ProviderError

_REPO = "Xenova/all-MiniLM-L6-v2"
_MOST_TOKENS = 256
loading = threading.Lock()


def embed(texts: list[str]) -> list[NDArray[np.float32]]:
    with loading:
        encode, model = _load()
    vectors = []
    # One at a time: the int8 model scales by its whole input, so texts in a batch would sway each other.
    for text in texts:
        ids = np.array([encode(text[: _MOST_TOKENS * 16]).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        vectors.append(model.run(None, inputs)[0][0].mean(axis=0))
    return vectors


def model_file(repo: str, name: str) -> str:
    """The hub is asked only once, so that the model stays the one that made the stored vectors."""
    if isinstance(cached := try_to_load_from_cache(repo, name), str):
        return cached
    try:
        return hf_hub_download(repo, name)
    except Exception as error:
        reason = str(error.__cause__ or error).strip().partition("\n")[0].rstrip(".")
        raise ProviderError(
            f"Could not download {repo} from the Hugging Face hub: {reason}. Its first use needs the "
            "network. A Journal with embedder=None and no reranker needs no model.",
            "connection",
        ) from error


def encoder(repo: str) -> Callable[[Any], Any]:
    tokenizer = Tokenizer.from_file(model_file(repo, "tokenizer.json")).compile()
    truncation = Truncation(max_length=_MOST_TOKENS)
    return lambda text: tokenizer.encode(text, padding=None, truncation=truncation)


@cache
def _load() -> tuple[Callable[[Any], Any], Any]:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # More would spin between calls, and starve the event loop.
    path = model_file(_REPO, "onnx/model_quantized.onnx")
    return encoder(_REPO), onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
