"""Programs written against a release keep working: no line of api.txt may go.

After an addition, refresh it with: python -m tests.promises.test_public_api
"""

import importlib
import inspect
import typing
from pathlib import Path

import msgspec
import typer

from stoic.agent.conversation import Conversation
from stoic.agent.think import Think
from stoic.cli.app import app
from stoic.cli.watching import EXIT_CODES
from stoic.runtime.stream import Stream
from stoic.server import create_app
from tests.support.agents import scripted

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
TABLES = ["config", "endpoints", "entries", "mcp", "memories", "models", "peers", "rules"]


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
        for name in {name for base in own for name in (*vars(base), *inspect.get_annotations(base))}:
            if not name.startswith("_"):
                yield from describe(f"{path}.{name}", getattr(value, name, None))


def describe_command(path, command):
    yield path
    yield from (f"{path} {name}" for parameter in command.params for name in parameter.opts)
    for name, child in getattr(command, "commands", {}).items():
        yield from describe_command(f"{path} {name}", child)


def fields(schema, schemas):
    """The names in a JSON Schema, at any depth."""
    if "$ref" in schema:
        schema = schemas[schema["$ref"].rpartition("/")[2]]
    for name, inner in schema.get("properties", {}).items():
        yield name
        yield from (f"{name}.{each}" for each in fields(inner, schemas))
    for inner in [*schema.get("anyOf", ()), *filter(None, [schema.get("items")])]:
        yield from fields(inner, schemas)


def describe_routes():
    api = create_app([scripted()], token="t").openapi()
    for path, methods in api["paths"].items():
        for method, operation in methods.items():
            yield (route := f"{method.upper()} {path}")
            yield from (f"{route} {each['in']} {each['name']}" for each in operation.get("parameters", ()))
            answers = [each for status, each in operation["responses"].items() if status < "300"]
            for way, bodies in {"takes": [operation.get("requestBody", {})], "gives": answers}.items():
                for body in bodies:
                    schema = body.get("content", {}).get("application/json", {}).get("schema", {})
                    yield from (f"{route} {way} {x}" for x in fields(schema, api["components"]["schemas"]))


def describe_configuration():
    for module in TABLES:
        for table in vars(importlib.import_module(f"stoic.service.{module}")).values():
            if isinstance(table, type(msgspec.Struct)) and table.__module__ == f"stoic.service.{module}":
                name = table.__name__.strip("_").lower()
                yield from (f"stoic.toml {module} {name}: {key}" for key in table.__struct_encode_fields__)


def surface():
    lines = {*describe_command("$ stoic", typer.main.get_command(app))}
    lines |= {*describe_routes(), *describe_configuration()}
    lines |= {f"$ exit code {code}: {status}" for status, code in EXIT_CODES.items()}
    for given in (Conversation, Stream, Think):  # Users get these from methods, and never make one.
        described = describe(given.__name__, given)
        lines.update(line for line in described if line.startswith(f"{given.__name__}."))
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
