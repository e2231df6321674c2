"""Offers this process's metrics as the text that Prometheus scrapes. `runtime/metrics.py` counts them."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from fastapi import APIRouter, Request
from fastapi.responses import PlainTextResponse
from starlette.exceptions import HTTPException

from stoic.kernel.errors import missing_extra
from stoic.runtime import metrics
from stoic.server.backend import Serving
from stoic.server.principal import Forbidden

router = APIRouter(tags=["metrics"])


class Scraped:
    """Holds one server's metrics between scrapes."""

    def __init__(self) -> None:
        try:
            from opentelemetry.exporter.prometheus import PrometheusMetricReader
            from opentelemetry.sdk.metrics import MeterProvider
            from prometheus_client import CollectorRegistry
        except ImportError:
            raise missing_extra("otel", "Serving metrics") from None
        self._registry = CollectorRegistry()
        reader = PrometheusMetricReader(True, scope_info_enabled=False, registry=self._registry)
        self._instruments = metrics.Instruments(MeterProvider([reader], shutdown_on_exit=False))

    @contextmanager
    def counting(self) -> Iterator[None]:
        """Count what this process does, for as long as the block lasts."""
        metrics.servers.append(self._instruments)
        try:
            yield
        finally:
            metrics.servers.remove(self._instruments)

    def text(self) -> bytes:
        """Write the figures as they stand."""
        from prometheus_client import generate_latest

        return generate_latest(self._registry)


@router.get("/metrics", response_class=PlainTextResponse)
async def scrape(request: Request, backend: Serving) -> PlainTextResponse:
    """Give the metrics in Prometheus's text format. They span all tenants, so the admin must have none."""
    if not backend.principal.is_operator:
        raise Forbidden("Metrics are for an admin who has no tenant.")
    scraped: Scraped | None = request.app.state.metrics
    if scraped is None:
        raise HTTPException(404, "This server keeps no metrics. Set metrics = true in [server].")
    await backend.supervisor.admission.measure()
    text = await asyncio.to_thread(scraped.text)
    return PlainTextResponse(text, media_type="text/plain; version=0.0.4")
