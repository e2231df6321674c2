"""The `stoic` program: its commands, and the telemetry that is set up before any of them runs."""

import os
import sys
from typing import Annotated, Any

import typer

from stoic.cli import (
    control,
    editor,
    evaluation,
    knowledge,
    memory,
    project,
    rules,
    run,
    serve,
    sessions,
    tokens,
    usage,
)
from stoic.cli.terminal import note
from stoic.kernel.errors import missing_extra
from stoic.runtime import metrics, tracing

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
    _export_metrics()


for _group in (
    project,
    run,
    serve,
    editor,
    tokens,
    sessions,
    usage,
    control,
    rules,
    memory,
    knowledge,
    evaluation,
):
    app.add_typer(_group.commands)


def _export_spans() -> None:
    """Export spans if OpenTelemetry's standard variables ask for that.

    The variables may be meant for other programs, so one that cannot be obeyed stops no command.
    """
    names = _setting("TRACES_EXPORTER") or (_otlp_setting("traces", "ENDPOINT") and "otlp")
    if names in ("", "none") or _setting("SDK_DISABLED") == "true" or tracing.is_on():
        return
    try:
        from opentelemetry.sdk.trace import TracerProvider
        from opentelemetry.sdk.trace.export import BatchSpanProcessor
        from opentelemetry.trace import set_tracer_provider
    except ImportError:
        note(str(missing_extra("otel", "Exporting spans")))
        return
    # The A2A SDK's own spans quote errors, which may hold content.
    os.environ.setdefault("OTEL_INSTRUMENTATION_A2A_SDK_ENABLED", "false")
    provider = TracerProvider(resource=_resource())
    for name in names.split(","):
        if exporter := _exporter("traces", name.strip()):
            provider.add_span_processor(BatchSpanProcessor(exporter))
    set_tracer_provider(provider)


def _export_metrics() -> None:
    """Push metrics if `OTEL_METRICS_EXPORTER` asks for that. A worker has no route to scrape."""
    names = _setting("METRICS_EXPORTER")
    if names in ("", "none") or _setting("SDK_DISABLED") == "true" or metrics.is_on():
        return
    try:
        from opentelemetry.metrics import set_meter_provider
        from opentelemetry.sdk.metrics import MeterProvider
        from opentelemetry.sdk.metrics.export import MetricReader, PeriodicExportingMetricReader
    except ImportError:
        note(str(missing_extra("otel", "Exporting metrics")))
        return
    exporters = [each for name in names.split(",") if (each := _exporter("metrics", name.strip()))]
    if any(isinstance(each, MetricReader) for each in exporters):
        note("Stoic opens no port for Prometheus. Set metrics = true in [server], and scrape /v1/metrics.")
    readers = [
        PeriodicExportingMetricReader(each) for each in exporters if not isinstance(each, MetricReader)
    ]
    set_meter_provider(MeterProvider(readers, _resource()))


def _resource() -> Any:
    from opentelemetry.sdk.resources import Resource

    is_named = _setting("SERVICE_NAME") or "service.name=" in _setting("RESOURCE_ATTRIBUTES")
    return Resource.create({} if is_named else {"service.name": "stoic"})


def _exporter(signal: str, name: str) -> Any:
    from importlib.metadata import entry_points

    if name == "otlp":
        name = "otlp_proto_grpc" if _otlp_setting(signal, "PROTOCOL") == "grpc" else "otlp_proto_http"
    for found in entry_points(group=f"opentelemetry_{signal}_exporter", name=name):
        # Standard output holds a command's result.
        return found.load()(**({"out": sys.stderr} if name == "console" else {}))
    what = "span" if signal == "traces" else "metric"
    note(f"The {what} exporter {name!r} is not installed. The 'otel' extra has console, and otlp over HTTP.")
    return None


def _otlp_setting(signal: str, name: str) -> str:
    return _setting(f"EXPORTER_OTLP_{signal.upper()}_{name}") or _setting(f"EXPORTER_OTLP_{name}")


def _setting(name: str) -> str:
    return os.environ.get(f"OTEL_{name}", "").strip().lower()
