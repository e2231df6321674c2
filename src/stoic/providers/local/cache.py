"""Finds a model's GGUF file on disk, and makes it on first use. A cached model needs no network."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

from filelock import FileLock

from stoic.kernel.errors import ProviderError
from stoic.providers.cache_folder import cache_folder
from stoic.providers.local.sources import BuiltIn, File, Hub, Source


def gguf_file(source: Source) -> Path:
    if isinstance(source, File):
        return Path(source.path)
    folder = cache_folder() / "models"
    try:
        return _converted(source, folder) if isinstance(source, BuiltIn) else _downloaded(source, folder)
    except OSError as error:
        raise ProviderError(
            f"Could not store {source.repo}: {error}. Free some space, or use another disk: HF_HOME moves "
            f"the download, and STOIC_CACHE moves {folder}."
        ) from error


def _converted(source: BuiltIn, folder: Path) -> Path:
    def make(draft: Path) -> None:
        # These are slow to import, and only the first use needs them.
        from stoic.providers.local.convert import INPUTS, convert
        from stoic.providers.local.hub import download

        print(f"Preparing {source.repo} in {folder}. This happens once.", file=sys.stderr)
        weights = download(source.repo, INPUTS).parent
        try:
            convert(weights, draft)
        except (ValueError, KeyError) as error:
            raise ProviderError(
                f"Could not convert {source.repo}: {error}. Delete {weights.parents[1]} to download it again."
            ) from error

    target = folder / f"{source.repo.partition('/')[2]}-Q8_0.gguf"
    _make_once(target, make, is_made=target.exists)
    return target


def _downloaded(source: Hub, folder: Path) -> Path:
    """The file stays in the hub's cache, which other programs share. Stoic keeps a note of where it is."""

    def make(draft: Path) -> None:
        from stoic.providers.local.hub import download, gguf_names

        draft.write_bytes(bytes(download(source.repo, gguf_names(source)).absolute()))

    def noted() -> Path:
        return Path(os.fsdecode(note.read_bytes()))

    note = folder / (quote(f"{source.repo}:{source.file or source.quantisation}", safe="") + ".path")
    _make_once(note, make, is_made=lambda: note.exists() and noted().exists())
    return noted()


def _make_once(target: Path, make: Callable[[Path], None], *, is_made: Callable[[], bool]) -> None:
    if is_made():
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{target}.lock"):
        # Another process may have made it while this one waited.
        if not is_made():
            with _replacing(target) as draft:
                make(draft)


@contextmanager
def _replacing(target: Path) -> Iterator[Path]:
    # The name is fixed, so that the next try overwrites whatever a power cut left.
    draft = target.with_name(f"{target.name}.part")
    try:
        yield draft
        with draft.open("r+b") as file:
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
