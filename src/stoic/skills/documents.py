"""Finds and reads the text files that people keep for an agent."""

from pathlib import Path

from stoic.kernel.errors import UsageError


def read_text(file: Path, *, megabytes: int = 1) -> str:
    try:
        if file.stat().st_size > megabytes << 20:
            raise UsageError(f"It is larger than the limit of {megabytes} MB. Split it.")
        if not file.is_file():
            raise UsageError("It is not a plain file.")
        text = file.read_text("utf-8-sig")
    except OSError as error:
        raise UsageError(f"It cannot be read: {error.strerror}.") from None
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise UsageError("It is not UTF-8 text. Save it as UTF-8.")
    return text


def visible(folder: Path) -> list[Path]:
    """What a folder holds, if there is one, without its hidden files."""
    return sorted(e for e in folder.iterdir() if not e.name.startswith(".")) if folder.is_dir() else []


def named(name: str, entries: list[Path]) -> Path | None:
    """In any case, so that a folder from macOS or Windows means the same on Linux."""
    return next((each for each in entries if each.name.lower() == name.lower()), None)
