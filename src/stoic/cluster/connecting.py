"""Connects to Temporal as `[temporal]` says."""

from temporalio.api.workflowservice.v1 import DescribeNamespaceRequest
from temporalio.client import Client, TLSConfig
from temporalio.service import RPCError, RPCStatusCode

from stoic.kernel.errors import StoicError, UsageError
from stoic.kernel.secrets import redact
from stoic.kernel.wording import shorten
from stoic.service.config import Config
from stoic.service.models import secret_from


async def connect(config: Config) -> Client:
    temporal = config.temporal
    assert temporal
    key = secret_from(temporal.api_key_env) if temporal.api_key_env else None
    try:
        client = await Client.connect(
            temporal.address, namespace=temporal.namespace, api_key=key, tls=_tls(config)
        )
    except (RuntimeError, ValueError) as error:
        if isinstance(error, UsageError):
            raise
        cause = shorten(redact(str(error)), 300)
        raise StoicError(
            f"Cannot reach Temporal at {temporal.address}: {cause}. Check that it runs, and [temporal]."
        ) from None
    try:
        await client.workflow_service.describe_namespace(
            DescribeNamespaceRequest(namespace=temporal.namespace)
        )
    except RPCError as error:
        if error.status in (RPCStatusCode.NOT_FOUND, RPCStatusCode.UNAUTHENTICATED):
            raise UsageError(
                f"Temporal refuses the namespace {temporal.namespace!r}: {redact(error.message)}"
            ) from None
    return client


def _tls(config: Config) -> bool | TLSConfig:
    temporal = config.temporal
    assert temporal
    files = [temporal.tls_ca, temporal.tls_cert, temporal.tls_key]
    if not (any(files) or temporal.tls_server_name):
        return bool(temporal.api_key_env) if temporal.tls is None else temporal.tls
    try:
        ca, cert, key = (config.locate(file).read_bytes() if file else None for file in files)
    except OSError as error:
        raise UsageError(f"{error.filename} cannot be read: {error.strerror}.") from None
    return TLSConfig(
        server_root_ca_cert=ca, client_cert=cert, client_private_key=key, domain=temporal.tls_server_name
    )
