"""Programs written against a release keep working: no line of api.txt may go.

After an addition, refresh it with: python -m tests.promises.test_public_api
"""

import importlib
import inspect
import typing
from pathlib import Path

import typer

from stoic.cli.app import app
from stoic.cli.watching import EXIT_CODES

SNAPSHOT = Path(__file__).with_name("api.txt")
PACKAGES = [
    "",
    ".providers",
    ".tools",
    ".governance",
    ".storage",
    ".memory",
    ".harness",
    ".acp",
    ".server",
    ".sandbox",
    ".guest",
    ".testing",
]


def describe_call(path, function):
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:
        return
    for position, each in enumerate(each for each in parameters if each.name not in ("self", "cls")):
        if typing.get_origin(each.annotation) is typing.Unpack:
            yield from (f"{path}({key}=)" for key in typing.get_args(each.annotation)[0].__annotations__)
        elif not each.name.startswith("_"):
            place = "" if each.kind in (each.KEYWORD_ONLY, each.VAR_KEYWORD) else f"{position}: "
            plain = isinstance(each.default, str | int | float | None)
            default = "" if each.default is each.empty else f"={each.default!r}" if plain else "=..."
            yield f"{path}({place}{each.name}{default})"


def describe(path, value):
    yield f"{path} async" if inspect.iscoroutinefunction(value) else path
    if inspect.isfunction(value) or inspect.isclass(value):
        yield from describe_call(path, value)
    if inspect.isclass(value):
        own = [base for base in value.__mro__ if base.__module__.startswith("stoic")]
        for name in {name for base in own for name in (*vars(base), *vars(base).get("__annotations__", ()))}:
            if not name.startswith("_"):
                yield from describe(f"{path}.{name}", getattr(value, name, None))


def describe_command(path, command):
    yield path
    yield from (f"{path} {name}" for parameter in command.params for name in parameter.opts)
    for name, child in getattr(command, "commands", {}).items():
        yield from describe_command(f"{path} {name}", child)


def surface():
    lines = {*describe_command("$ stoic", typer.main.get_command(app))}
    lines |= {f"$ exit code {code}: {status}" for status, code in EXIT_CODES.items()}
    for package in PACKAGES:
        module = importlib.import_module(f"stoic{package}")
        for name in module.__all__:
            lines.update(describe(f"{module.__name__}.{name}", getattr(module, name)))
    return lines


def test_nothing_public_is_gone():
    assert set(SNAPSHOT.read_text().splitlines()) - surface() == set()


def test_nothing_became_public_unnoticed():
    assert surface() - set(SNAPSHOT.read_text().splitlines()) == set()


if __name__ == "__main__":
    SNAPSHOT.write_text("".join(f"{line}\n" for line in sorted(surface())))
