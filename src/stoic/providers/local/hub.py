"""Downloads from the Hugging Face hub."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from huggingface_hub import errors, hf_hub_download, list_repo_files

from stoic.kernel.errors import ProviderError
from stoic.providers.local.sources import Hub

_SHARD = re.compile(r"-\d{5}-of-(\d{5})\.gguf$")


def download(repo: str, names: Sequence[str]) -> Path:
    """Fetch the files into one folder, and give the path of the first."""
    with _explained(repo):
        paths = [hf_hub_download(repo, name) for name in names]
    return Path(paths[0])


def gguf_names(source: Hub) -> list[str]:
    """The file that `source` means, or all its parts if it is split."""
    name = source.file or _choose(source)
    if not (shard := _SHARD.search(name)):
        return [name]
    return [f"{name[: shard.start()]}-{n:05}-of-{shard[1]}.gguf" for n in range(1, int(shard[1]) + 1)]


def _choose(source: Hub) -> str:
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
            raise  # The disk's fault, not the network's.
        reason = str(error.__cause__ or error).strip().partition("\n")[0].rstrip(".")
        raise ProviderError(
            f"Could not download {repo} from the Hugging Face hub: {reason}. The first use of a model needs "
            'the network. Without one, give a file as "local:path/to/model.gguf".',
            "connection",
        ) from error
