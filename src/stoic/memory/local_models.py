"""The two MiniLM models that run in this process. Only their first use imports this module.

The embedder runs on onnxruntime. The re-ranker is a six-layer BERT that runs in numpy, from its safetensors.
"""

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

Array = NDArray[Any]

_RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
_LAYERS, _HEADS = 6, 12
_EMBEDDER = "Xenova/all-MiniLM-L6-v2"
_MOST_TOKENS = 256
_loading = threading.Lock()


def embed(texts: list[str]) -> list[NDArray[np.float32]]:
    """Return each text's vector, which is the mean of its first tokens' vectors."""
    with _loading:
        encode, model = _load_embedder()
    vectors = []
    # One at a time: the int8 model scales by its whole input, so texts in a batch would sway each other.
    for text in texts:
        ids = np.array([encode(text[: _MOST_TOKENS * 16]).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        vectors.append(model.run(None, inputs)[0][0].mean(axis=0))
    return vectors


def score(query: str, texts: list[str]) -> list[float]:
    """Return how well each text answers the query, as a logit."""
    with _loading:
        encode, model = _load_reranker()
    pairs = [encode((query, text[:4000])) for text in texts]
    return [model.score(pair.ids, pair.type_ids) for pair in pairs]


def _model_file(repo: str, name: str) -> str:
    """Return a file's path. The hub is asked only once, so the model stays the one that made the vectors."""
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


def _encoder(repo: str) -> Callable[[Any], Any]:
    tokenizer = Tokenizer.from_file(_model_file(repo, "tokenizer.json")).compile()
    truncation = Truncation(max_length=_MOST_TOKENS)
    return lambda text: tokenizer.encode(text, padding=None, truncation=truncation)


@cache
def _load_embedder() -> tuple[Callable[[Any], Any], Any]:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # More would spin between calls, and starve the event loop.
    path = _model_file(_EMBEDDER, "onnx/model_quantized.onnx")
    model = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    return _encoder(_EMBEDDER), model


@cache
def _load_reranker() -> tuple[Callable[[Any], Any], "_Bert"]:
    from safetensors.numpy import load_file

    return _encoder(_RERANKER), _Bert(load_file(_model_file(_RERANKER, "model.safetensors")))


class _Bert:
    def __init__(self, weights: dict[str, Array]) -> None:
        self._weights = {name.removeprefix("bert."): array for name, array in weights.items()}

    def score(self, ids: list[int], types: list[int]) -> float:
        tables = {"word": ids, "token_type": types, "position": range(len(ids))}
        x = np.sum(
            [self._weights[f"embeddings.{n}_embeddings.weight"][at] for n, at in tables.items()], axis=0
        )
        x = self._norm("embeddings", x)
        for number in range(_LAYERS):
            layer = f"encoder.layer.{number}"
            # Only the first token's output is read in the end.
            asking = x[:1] if number == _LAYERS - 1 else x
            attended = self._attend(f"{layer}.attention.self", asking, x)
            x = self._add(f"{layer}.attention.output", asking, attended)
            x = self._add(f"{layer}.output", x, _gelu(self._dense(f"{layer}.intermediate.dense", x)))
        return float(self._dense("classifier", np.tanh(self._dense("pooler.dense", x)))[0, 0])

    def _attend(self, name: str, asking: Array, x: Array) -> Array:
        query, key, value = (
            self._dense(f"{name}.{part}", rows).reshape(len(rows), _HEADS, -1).swapaxes(0, 1)
            for part, rows in (("query", asking), ("key", x), ("value", x))
        )
        logits = query @ key.swapaxes(1, 2) / query.shape[-1] ** 0.5
        shares = np.exp(logits - logits.max(axis=-1, keepdims=True))
        mixed: Array = shares / shares.sum(axis=-1, keepdims=True) @ value
        return mixed.swapaxes(0, 1).reshape(asking.shape)

    def _add(self, name: str, x: Array, update: Array) -> Array:
        return self._norm(name, x + self._dense(f"{name}.dense", update))

    def _dense(self, name: str, x: Array) -> Array:
        return np.asarray(x @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"])

    def _norm(self, name: str, x: Array) -> Array:
        x = (x - x.mean(axis=-1, keepdims=True)) / np.sqrt(x.var(axis=-1, keepdims=True) + 1e-12)
        return np.asarray(
            x * self._weights[f"{name}.LayerNorm.weight"] + self._weights[f"{name}.LayerNorm.bias"]
        )


def _gelu(x: Array) -> Array:
    # The usual approximation, since numpy has no erf.
    return np.asarray(0.5 * x * (1 + np.tanh(0.7978845608 * x * (1 + 0.044715 * x * x))))
