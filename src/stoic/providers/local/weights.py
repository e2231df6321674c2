"""This module finds a model's GGUF file, and downloads or converts it on first use.

A cached model needs no network, nor the libraries that fetch and convert it, which are slow to import.
"""

import os
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote

from filelock import FileLock

from stoic._util.folders import cache_folder
from stoic.kernel.errors import ProviderError
from stoic.providers.local.server import BuiltInModel, HubModel, ModelFile, ModelSource

_SHARD = re.compile(r"-\d{5}-of-(\d{5})\.gguf$")


def gguf_file(source: ModelSource) -> Path:
    if isinstance(source, ModelFile):
        return Path(source.path)
    folder = cache_folder() / "models"
    try:
        return _converted(source, folder) if isinstance(source, BuiltInModel) else _downloaded(source, folder)
    except OSError as error:
        raise ProviderError(
            f"Could not store {source.repo}: {error}. Free some space, or use another disk: HF_HOME moves "
            f"the download, and STOIC_CACHE moves {folder}."
        ) from error


def _converted(source: BuiltInModel, folder: Path) -> Path:
    def make(draft: Path) -> None:
        from stoic.providers.local.convert import INPUTS, convert

        print(f"Preparing {source.repo} in {folder}. This happens once.", file=sys.stderr)
        weights = _download(source.repo, INPUTS).parent
        try:
            convert(weights, draft)
        except (ValueError, KeyError) as error:
            raise ProviderError(
                f"Could not convert {source.repo}: {error}. Delete {weights.parents[1]} to download it again."
            ) from error

    target = folder / f"{source.repo.partition('/')[2]}-Q8_0.gguf"
    _make_once(target, make, is_made=target.exists)
    return target


def _downloaded(source: HubModel, folder: Path) -> Path:
    """The file stays in the hub's cache, which other programs share. Stoic keeps a note of where it is."""

    def make(draft: Path) -> None:
        draft.write_bytes(bytes(_download(source.repo, _gguf_names(source)).absolute()))

    def noted() -> Path:
        return Path(os.fsdecode(note.read_bytes()))

    note = folder / (quote(f"{source.repo}:{source.file or source.quantisation}", safe="") + ".path")
    _make_once(note, make, is_made=lambda: note.exists() and noted().exists())
    return noted()


def _make_once(target: Path, make: Callable[[Path], None], *, is_made: Callable[[], bool]) -> None:
    if is_made():
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    # The name is fixed, so that the next try overwrites whatever a power cut left.
    draft = target.with_name(f"{target.name}.part")
    with FileLock(f"{target}.lock"):
        if is_made():  # Another process made it while this one waited.
            return
        try:
            make(draft)
            with draft.open("r+b") as file:
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


def _download(repo: str, names: Sequence[str]) -> Path:
    """Fetch the files into one folder, and give the path of the first."""
    from huggingface_hub import hf_hub_download

    with _explained(repo):
        paths = [hf_hub_download(repo, name) for name in names]
    return Path(paths[0])


def _gguf_names(source: HubModel) -> list[str]:
    """Name the file that `source` means, or all its parts if it is split."""
    name = source.file or _choose(source)
    if not (shard := _SHARD.search(name)):
        return [name]
    return [f"{name[: shard.start()]}-{n:05}-of-{shard[1]}.gguf" for n in range(1, int(shard[1]) + 1)]


def _choose(source: HubModel) -> str:
    from huggingface_hub import list_repo_files

    with _explained(source.repo):
        models = sorted(filter(_starts_a_model, list_repo_files(source.repo)))
    if not models:
        raise ProviderError(f"{source.repo} has no GGUF file. Name a repository that has one.", "not_found")
    ending = re.compile(rf"(^|[-./]){re.escape(source.quantisation)}(-00001-of-\d+)?\.gguf$", re.IGNORECASE)
    matches = list(filter(ending.search, models)) if source.quantisation else models
    if len(matches) != 1:
        wanted = f"{source.quantisation} files" if source.quantisation else "GGUF files"
        raise ProviderError(
            f'{source.repo} has {len(matches)} {wanted}. Name one as "local:{source.repo}/FILE", '
            f"from: {', '.join(matches or models)}.",
            "not_found",
        )
    return matches[0]


def _starts_a_model(name: str) -> bool:
    is_later_shard = _SHARD.search(name) and "-00001-of-" not in name
    # An "mmproj" file is a model's image encoder.
    return name.lower().endswith(".gguf") and "mmproj" not in name.lower() and not is_later_shard


@contextmanager
def _explained(repo: str) -> Iterator[None]:
    """Turn the hub's errors into ones that say what to do."""
    from huggingface_hub import errors

    try:
        yield
    except errors.GatedRepoError as error:
        raise ProviderError(
            f"{repo} is gated. Accept its terms on the Hugging Face hub, and set HF_TOKEN.", "auth"
        ) from error
    except (errors.RepositoryNotFoundError, errors.HFValidationError) as error:
        raise ProviderError(
            f"The Hugging Face hub has no repository {repo}. Check the name, and set HF_TOKEN if it is "
            'private. For a file on this machine, start the path with "./".',
            "not_found",
        ) from error
    except errors.RemoteEntryNotFoundError as error:
        name = error.response.url.path.partition("/resolve/main/")[2]
        raise ProviderError(f"{repo} has no file {name}. Check the name.", "not_found") from error
    except Exception as error:
        if type(error) in (OSError, PermissionError) and getattr(error, "errno", None):
            raise  # The disk is at fault, not the network.
        reason = str(error.__cause__ or error).strip().partition("\n")[0].rstrip(".")
        raise ProviderError(
            f"Could not download {repo} from the Hugging Face hub: {reason}. The first use of a model needs "
            'the network. Without one, give a file as "local:path/to/model.gguf".',
            "connection",
        ) from error
