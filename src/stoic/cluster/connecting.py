"""Connects to Temporal as `[temporal]` says."""

import asyncio

from temporalio.api.workflowservice.v1 import DescribeNamespaceRequest
from temporalio.client import Client, TLSConfig
from temporalio.service import RPCError, RPCStatusCode

from stoic._util.wording import shorten
from stoic.kernel.errors import StoicError, UsageError
from stoic.service.config import Config, Temporal
from stoic.service.variables import secret_from

_CONNECT_SECONDS = 30
_REFUSALS = (RPCStatusCode.NOT_FOUND, RPCStatusCode.UNAUTHENTICATED, RPCStatusCode.PERMISSION_DENIED)


async def connect(config: Config) -> Client:
    temporal = config.temporal
    assert temporal
    if "://" in temporal.address:  # The SDK would ignore `tls`, and could send the key in the clear.
        raise UsageError("The address in [temporal] is host:port, with no scheme. For TLS, set tls = true.")
    key = secret_from(temporal.api_key_env) if temporal.api_key_env else None
    tls = _tls(config, temporal)
    try:
        async with asyncio.timeout(_CONNECT_SECONDS):
            client = await Client.connect(
                temporal.address, namespace=temporal.namespace, api_key=key, tls=tls
            )
            # Connecting checks neither the namespace nor the right to it.
            await client.workflow_service.describe_namespace(
                DescribeNamespaceRequest(namespace=temporal.namespace)
            )
    except TimeoutError:
        raise unreachable(temporal, f"no answer in {_CONNECT_SECONDS} seconds") from None
    except (RuntimeError, ValueError, RPCError) as error:
        if isinstance(error, RPCError) and error.status in _REFUSALS:
            cause = error.message.rstrip(".")
            raise UsageError(
                f"Temporal refuses the namespace {temporal.namespace!r}: {cause}. "
                "Check that it exists, and that the key or certificate may use it."
            ) from None
        raise unreachable(temporal, error) from None
    return client


def unreachable(temporal: Temporal, cause: object) -> StoicError:
    return StoicError(
        f"Cannot use Temporal at {temporal.address}: {shorten(str(cause), 300)}. "
        "Check that it runs, and [temporal]."
    )


def _tls(config: Config, temporal: Temporal) -> bool | TLSConfig:
    files = [temporal.tls_ca, temporal.tls_cert, temporal.tls_key]
    if not (any(files) or temporal.tls_server_name):
        return bool(temporal.api_key_env) if temporal.tls is None else temporal.tls
    if temporal.tls is False:
        raise UsageError("[temporal] has tls = false beside other tls_ keys. Remove one or the other.")
    if bool(temporal.tls_cert) != bool(temporal.tls_key):
        raise UsageError("[temporal] needs both tls_cert and tls_key, or neither.")
    try:
        ca, cert, key = (config.locate(file).read_bytes() if file else None for file in files)
    except OSError as error:
        raise UsageError(f"{error.filename} cannot be read: {error.strerror}.") from None
    return TLSConfig(
        server_root_ca_cert=ca, client_cert=cert, client_private_key=key, domain=temporal.tls_server_name
    )
