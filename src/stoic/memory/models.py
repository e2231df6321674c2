"""The embedder and the re-ranker that a journal was given, behind checks of what they return."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from stoic._util.aio import call_off_loop
from stoic._util.wording import shorten
from stoic.kernel.errors import UsageError, missing_extra
from stoic.memory.index import CALLERS, Vector
from stoic.providers.presets import resolve
from stoic.providers.remote import RemoteModel

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

LOCAL_EMBEDDERS = {"local": "all-MiniLM-L6-v2", "multilingual": "paraphrase-multilingual-MiniLM-L12-v2"}
_BATCH = 64
_LONGEST_SENT = 6000
_LOCAL_MODULES = ("numpy", "onnxruntime", "tokenizers", "huggingface_hub", "safetensors")


class Embedder:
    """An embedder turns texts into vectors, with the local model, an endpoint or a user's function."""

    def __init__(self, source: object) -> None:
        self._function: Callable[[list[str]], Any]
        self.is_optional = source == "auto"
        """An optional embedder is the local one, and a search goes on by keywords if it cannot be used."""
        source = "local" if self.is_optional else source
        self._is_local = isinstance(source, str) and source in LOCAL_EMBEDDERS
        if isinstance(source, str) and ":" in source:
            source = resolve(source)
        if isinstance(source, str) and self._is_local:
            self.name, self._function = f"local:{LOCAL_EMBEDDERS[source]}", partial(_embed_locally, source)
        elif isinstance(source, RemoteModel) and source.wire.startswith(("openai", "ollama")):
            self.name, self._function = source.name, partial(_embed_remotely, source)
        elif callable(source):
            name = getattr(source, "name", None) or getattr(source, "__name__", type(source).__name__)
            self.name, self._function = f"function:{name}", source
        else:
            raise UsageError(
                'An embedder is "local", "multilingual", "auto", "openai:MODEL", '
                'OpenAI("MODEL", base_url=...), '
                f"a function from a list of texts to their vectors, or None, not {source!r}."
            )

    async def embed(self, texts: Sequence[str]) -> list[Vector]:
        """Return one vector for each text, in a space that is named after this embedder."""
        vectors: list[Vector] = []
        for start in range(0, len(texts), _BATCH):
            batch = list(texts[start : start + _BATCH])
            given = await call_off_loop(self._function, batch)
            rows = _unit_rows([each.vector for each in given] if self._is_local else given)
            if len(rows) != len(batch) or (vectors and len(rows[0]) != len(vectors[0].data)):
                raise UsageError(
                    f"The embedder {self.name} must give one vector of finite numbers for each text "
                    f"in a list, all of one length. For {len(batch)} it gave {shorten(repr(given), 80)}."
                )
            space = f"{self.name} ({len(rows[0]) // 4} dimensions)"
            details = [(each.words, each.signs) for each in given] if self._is_local else [()] * len(rows)
            vectors += [Vector(space, row, *more) for row, more in zip(rows, details, strict=True)]
        return vectors


class Reranker:
    """A re-ranker reads a query together with each of its best hits, and scores them again."""

    def __init__(self, source: object) -> None:
        if source != "local" and not callable(source):
            raise UsageError(
                f'A reranker is "local", a function that scores texts for a query, or None, not {source!r}.'
            )
        self._function: Callable[[str, list[str]], Any] = source if callable(source) else _score_locally

    async def score(self, query: str, texts: list[str]) -> list[float]:
        """Return one score for each text, where higher is a better answer to the query."""
        given = await call_off_loop(self._function, query, texts)
        try:
            scores = [float(each) for each in given]
        except (TypeError, ValueError):
            scores = []
        if len(scores) != len(texts) or not all(map(math.isfinite, scores)):
            raise UsageError(f"The reranker must give one finite number for each of the {len(texts)} texts.")
        return scores


def callers_vector(numbers: "ArrayLike") -> Vector:
    """Check an `embedding=` argument, and return it in the space of callers' vectors of its length."""
    rows = _unit_rows([numbers])
    if not rows or not any(rows[0]):
        raise UsageError(
            f"An embedding is a list of finite numbers, not all zero. This is {shorten(repr(numbers), 80)}."
        )
    return Vector(f"{CALLERS}{len(rows[0]) // 4}", rows[0])


def _require(feature: str, *modules: str) -> None:
    if not all(map(find_spec, modules)):
        raise missing_extra("embed", feature)


def _unit_rows(given: Any) -> list[bytes]:
    """Scale each row to a norm of one. Return no rows unless `given` is a table of finite numbers."""
    _require("A journal with vectors", "numpy")
    import numpy as np

    try:
        table = np.asarray(given, np.float64)
    except (TypeError, ValueError, OverflowError):
        return []
    if table.ndim != 2 or not table.size or not np.isfinite(table).all():
        return []
    norms = np.hypot.reduce(np.abs(table), axis=1, keepdims=True)
    return [row.tobytes() for row in (table / np.where(norms, norms, 1)).astype("<f4")]


def require_local_embedder(instead: str = "embedder=None") -> None:
    """Raise if the `embed` extra is missing, and suggest the setting `instead`."""
    feature = f"The local embedder ({instead} searches by keyword without it)"
    _require(feature, *_LOCAL_MODULES)


def has_local_embedder() -> bool:
    """Say whether the `embed` extra is installed."""
    return all(map(find_spec, _LOCAL_MODULES))


def _embed_locally(model: str, texts: list[str]) -> Any:
    require_local_embedder()
    from stoic.memory.local_models import embed

    return embed(texts, model)


async def _embed_remotely(model: RemoteModel, texts: list[str]) -> list[list[float]]:
    return await model.embed([text[:_LONGEST_SENT] for text in texts])


def _score_locally(query: str, texts: list[str]) -> list[float]:
    _require("The local reranker", *_LOCAL_MODULES)
    from stoic.memory.local_models import score

    return score(query, texts)
