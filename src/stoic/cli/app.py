"""The `stoic` program: its commands, and the tracing that is set up before any of them runs."""

import os
import sys
from typing import Annotated, Any

import typer

from stoic.cli import control, evaluation, memory, project, run, serve, sessions, tokens, usage
from stoic.cli.terminal import note
from stoic.kernel.errors import missing_extra
from stoic.runtime import tracing

app = typer.Typer(
    no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(version("stoic"))
        raise typer.Exit


@app.callback()
def _stoic(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Run LLM agents that survive crashes."""
    _export_spans()


for _group in (project, run, serve, tokens, sessions, usage, control, memory, evaluation):
    app.add_typer(_group.commands)


def _export_spans() -> None:
    """Export spans if OpenTelemetry's standard variables ask for that.

    The variables may be meant for other programs, so one that cannot be obeyed stops no command.
    """
    names = _setting("TRACES_EXPORTER") or (_otlp_setting("ENDPOINT") and "otlp")
    if names in ("", "none") or _setting("SDK_DISABLED") == "true" or tracing.is_on():
        return
    try:
        from opentelemetry.sdk.resources import Resource
        from opentelemetry.sdk.trace import TracerProvider
        from opentelemetry.sdk.trace.export import BatchSpanProcessor
        from opentelemetry.trace import set_tracer_provider
    except ImportError:
        note(str(missing_extra("otel", "Exporting spans")))
        return
    # The A2A SDK's own spans quote errors, which may hold content.
    os.environ.setdefault("OTEL_INSTRUMENTATION_A2A_SDK_ENABLED", "false")
    is_named = _setting("SERVICE_NAME") or "service.name=" in _setting("RESOURCE_ATTRIBUTES")
    provider = TracerProvider(resource=Resource.create({} if is_named else {"service.name": "stoic"}))
    for name in names.split(","):
        if exporter := _exporter(name.strip()):
            provider.add_span_processor(BatchSpanProcessor(exporter))
    set_tracer_provider(provider)


def _exporter(name: str) -> Any:
    from importlib.metadata import entry_points

    if name == "otlp":
        name = "otlp_proto_grpc" if _otlp_setting("PROTOCOL") == "grpc" else "otlp_proto_http"
    for found in entry_points(group="opentelemetry_traces_exporter", name=name):
        # Standard output holds a command's result.
        return found.load()(**({"out": sys.stderr} if name == "console" else {}))
    note(f"The span exporter {name!r} is not installed. The 'otel' extra has console, and otlp over HTTP.")
    return None


def _otlp_setting(name: str) -> str:
    return _setting(f"EXPORTER_OTLP_TRACES_{name}") or _setting(f"EXPORTER_OTLP_{name}")


def _setting(name: str) -> str:
    return os.environ.get(f"OTEL_{name}", "").strip().lower()
