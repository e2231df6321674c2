"""Programs written against a release keep working: no line of api.txt may go.

After an addition, refresh it with: python -m tests.promises.test_public_api
"""

import importlib
import inspect
import re
import tempfile
import typing
from pathlib import Path
from unittest import mock

import typer

from stoic import Agent, UsageError
from stoic.cli import main
from stoic.server import create_app
from stoic.testing import ScriptedModel

SNAPSHOT = Path(__file__).with_name("api.txt")
MANUAL = Path(__file__).parents[2] / "docs"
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
    ".server.chat",
    ".sandbox",
    ".guest",
    ".testing",
]
AGENT = '[[agents]]\nmodel = "local"\n'
# Each table of stoic.toml, in a file that has KEY at that place.
TABLES = {
    "": "KEY",
    "server.": "[server]\nKEY",
    "temporal.": "[temporal]\nKEY",
    "agents.": AGENT + "KEY",
    "agents.model.": "[[agents]]\nmodel = { KEY }",
    "agents.model.price.": '[[agents]]\nmodel = { name = "openai:m", price = { KEY } }',
    "agents.model (a router).": '[[agents]]\nmodel = { profile = "a", KEY }',
    "agents.model (an ACP agent).": '[[agents]]\nmodel = { name = "acp:gemini", KEY }',
    "agents.schedules.": AGENT + "schedules = [{ KEY }]",
    "agents.endpoints.": AGENT + "endpoints = [{ KEY }]",
    "agents.mcp.NAME.": AGENT + "mcp.a = { KEY }",
    "agents.peers.NAME.": AGENT + "peers.a = { KEY }",
    "agents.memory.": AGENT + "memory = { KEY }",
    "agents.memory.embedder.": AGENT + "memory.embedder = { KEY }",
    "agents.governance.": AGENT + "governance = { KEY }",
    "agents.governance.permissions.": AGENT + "governance.permissions = { KEY }",
    "agents.governance.constraints.NAME.": AGENT + "governance.constraints.a.b = { KEY }",
}


def scripted():
    return Agent(ScriptedModel(), store=":memory:")


def describe_call(path, function):
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:
        return
    for position, each in enumerate(each for each in parameters if each.name not in ("self", "cls")):
        if typing.get_origin(each.annotation) is typing.Unpack:
            (options,) = typing.get_args(each.annotation)
            yield from (f"{path}({key}=)" for key in (typing.get_origin(options) or options).__annotations__)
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


def refusal_of(text):
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "stoic.toml")).write_text(text)
        try:
            create_app(file, token="t")
        except UsageError as error:
            return str(error)
    raise AssertionError(f"This was accepted: {text}")


def describe_configuration():
    """A table's keys are those that Stoic offers in place of an unknown one."""
    for place, file in TABLES.items():
        keys = refusal_of(file.replace("KEY", "zzzz = 1")).partition("Choose from: ")[2]
        assert keys, place
        yield from (f"stoic.toml {place}{key}" for key in keys.removesuffix(".").split(", "))
    # A guest takes any key for its own use, so Stoic's are those that refuse a date.
    for key in set(re.findall(r"(?m)^stoic.toml (?:guest )?agents\.(\w+)$", SNAPSHOT.read_text())):
        guest = "" if key == "guest" else 'guest = "missing.py"'
        if f"'{key}': Expected" in refusal_of(f"[[agents]]\n{guest}\n{key} = 1979-05-27"):
            yield f"stoic.toml guest agents.{key}"


def describe_commands():
    with mock.patch.object(typer.Typer, "__call__", autospec=True) as run:
        main()
    yield from describe_command("$ stoic", typer.main.get_command(run.call_args.args[0]))
    codes = re.findall(r"\| (\d+) \| `(\w+)`", (MANUAL / "command-line.md").read_text())
    yield from (f"$ exit code {code}: {status}" for code, status in codes)


def surface():
    lines = {*describe_commands(), *describe_routes(), *describe_configuration()}
    agent = scripted()
    # Users get these from methods, and never make one.
    given = {"Conversation": agent.conversation("a"), "Stream": agent.stream("a"), "Think": agent.think()}
    for name, value in given.items():
        lines.update(line for line in describe(name, type(value)) if line.startswith(f"{name}."))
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
