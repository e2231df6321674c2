"""A second, closer look at a search's best hits."""

import math
from collections.abc import Callable, Sequence
from typing import Any

from stoic._util.aio import call_off_loop
from stoic.kernel.errors import UsageError
from stoic.memory.embedding import require
from stoic.memory.entries import Entry
from stoic.memory.ranking import blend


class Reranker:
    def __init__(self, source: object) -> None:
        if source != "local" and not callable(source):
            raise UsageError(
                f'A reranker is "local", a function that scores texts for a query, or None, not {source!r}.'
            )
        self._judge: Callable[[str, list[str]], Any] = source if callable(source) else _judge_locally

    async def rerank(self, query: str, entries: Sequence[Entry]) -> list[Entry]:
        given = await call_off_loop(self._judge, query, [each.text for each in entries])
        try:
            scores = [float(each) for each in given]
        except (TypeError, ValueError):
            scores = []
        if len(scores) != len(entries) or not all(map(math.isfinite, scores)):
            raise UsageError(
                f"The reranker must give one finite number for each of the {len(entries)} texts."
            )
        return blend(entries, scores)


def _judge_locally(query: str, texts: list[str]) -> list[float]:
    require("The local reranker", "numpy", "onnxruntime", "tokenizers", "huggingface_hub", "safetensors")
    from stoic.memory.cross_encoder import judge

    return judge(query, texts)
