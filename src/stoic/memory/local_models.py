"""The MiniLM models that run in this process. Only their first use imports this module.

The English embedder runs on onnxruntime. The multilingual one and the re-ranker are BERTs that run in numpy,
from their safetensors.
"""

import threading
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import onnxruntime  # type: ignore[import-untyped]
from huggingface_hub import hf_hub_download, try_to_load_from_cache
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

from stoic._util.words import STOPWORDS, is_spaced_word, words_in
from stoic.kernel.errors import ProviderError

Array = NDArray[Any]

_RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
_EMBEDDER = "Xenova/all-MiniLM-L6-v2"
_MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_HEADS = 12
_MOST_TOKENS = 256
_loading = threading.Lock()


class Embedding(NamedTuple):
    """A text's vector is the mean of its tokens'. Its words' come from the same pass."""

    vector: Array
    words: list[str]
    signs: bytes


def embed(texts: list[str], model: str = "local") -> list[Embedding]:
    """Embed the first tokens of each text, with the model "local" or "multilingual"."""
    with _loading:
        tokenizer, run = _load_embedder() if model == "local" else _load_multilingual()
    embeddings = []
    # One at a time: the int8 model scales by its whole input, so texts in a batch would sway each other.
    for text in texts:
        ids = _encode(tokenizer, text[: _MOST_TOKENS * 16]).ids
        tokens = run(ids)
        words = _places_of_words([tokenizer.id_to_token(each) for each in ids], marks_starts=model != "local")
        signs = np.packbits([tokens[places].sum(axis=0) > 0 for places in words.values()]) if words else b""
        embeddings.append(Embedding(tokens.mean(axis=0), list(words), bytes(signs)))
    return embeddings


def score(query: str, texts: list[str]) -> list[float]:
    """Return how well each text answers the query, as a logit."""
    with _loading:
        tokenizer, model = _load_bert(_RERANKER)
    pairs = [_encode(tokenizer, (query, text[:4000])) for text in texts]
    return [model.score(pair.ids, pair.type_ids) for pair in pairs]


def _places_of_words(tokens: list[str], *, marks_starts: bool) -> dict[str, list[int]]:
    """Say which tokens make up each word that is no stopword. In an unspaced script, each token is one."""
    joined: list[tuple[str, list[int]]] = []
    for place, token in enumerate(tokens[1:-1], 1):
        piece = token.lstrip("#▁")
        goes_on = not token.startswith("▁") if marks_starts else token.startswith("##")
        if joined and goes_on and is_spaced_word(joined[-1][0] + piece):
            text, places = joined.pop()
            joined.append((text + piece, [*places, place]))
        else:
            joined.append((piece, [place]))
    words: dict[str, list[int]] = {}
    for text, places in joined:
        if (word := "".join(words_in(text))) and word not in STOPWORDS:
            words.setdefault(word, []).extend(places)
    return words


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
            "network. With embedder=None and no reranker, a search needs no model.",
            "connection",
        ) from error


def _tokenizer(repo: str) -> Any:
    return Tokenizer.from_file(_model_file(repo, "tokenizer.json")).compile()


def _encode(tokenizer: Any, text: str | tuple[str, str]) -> Any:
    return tokenizer.encode(text, padding=None, truncation=Truncation(max_length=_MOST_TOKENS))


@cache
def _load_embedder() -> tuple[Any, Callable[[list[int]], Array]]:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # More would spin between calls, and starve the event loop.
    path = _model_file(_EMBEDDER, "onnx/model_quantized.onnx")
    model = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])

    def run(tokens: list[int]) -> Any:
        ids = np.array([tokens], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return model.run(None, inputs)[0][0]

    return _tokenizer(_EMBEDDER), run


def _load_multilingual() -> tuple[Any, Callable[[list[int]], Array]]:
    tokenizer, model = _load_bert(_MULTILINGUAL)
    return tokenizer, lambda ids: model.encode(ids, [0] * len(ids))


@cache
def _load_bert(repo: str) -> tuple[Any, "_Bert"]:
    from safetensors.numpy import load_file

    return _tokenizer(repo), _Bert(load_file(_model_file(repo, "model.safetensors")))


class _Bert:
    def __init__(self, weights: dict[str, Array]) -> None:
        self._weights = {name.removeprefix("bert."): array for name, array in weights.items()}
        self._layers = sum(name.endswith("attention.self.query.weight") for name in weights)

    def score(self, ids: list[int], types: list[int]) -> float:
        first = self.encode(ids, types, wanted=1)
        return float(self._dense("classifier", np.tanh(self._dense("pooler.dense", first)))[0, 0])

    def encode(self, ids: list[int], types: list[int], wanted: int | None = None) -> Array:
        """Return the last layer's vectors of the first `wanted` tokens, or of all."""
        tables = {"word": ids, "token_type": types, "position": range(len(ids))}
        x = np.sum(
            [self._weights[f"embeddings.{n}_embeddings.weight"][at] for n, at in tables.items()], axis=0
        )
        x = self._norm("embeddings", x)
        for number in range(self._layers):
            layer = f"encoder.layer.{number}"
            asking = x[:wanted] if number == self._layers - 1 else x
            attended = self._attend(f"{layer}.attention.self", asking, x)
            x = self._add(f"{layer}.attention.output", asking, attended)
            x = self._add(f"{layer}.output", x, _gelu(self._dense(f"{layer}.intermediate.dense", x)))
        return np.asarray(x)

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
