"""The local re-ranker: a six-layer BERT that reads the query and an entry together, run in numpy."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from stoic.memory.minilm import encoder, loading, model_file

Array = NDArray[Any]

_REPO = "cross-encoder/ms-marco-MiniLM-L6-v2"
_LAYERS, _HEADS = 6, 12


def judge(query: str, texts: list[str]) -> list[float]:
    with loading:
        encode, model = _load()
    pairs = [encode((query, text[:4000])) for text in texts]
    return [model.score(pair.ids, pair.type_ids) for pair in pairs]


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


@cache
def _load() -> tuple[Callable[[Any], Any], _Bert]:
    return encoder(_REPO), _Bert(load_file(model_file(_REPO, "model.safetensors")))
