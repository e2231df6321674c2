"""The table `[server.quotas]` of `stoic.toml`: the budgets and rates of tenants and senders."""

from collections.abc import Mapping
from typing import Any

from msgspec import Struct, field

from stoic.config.values import fill, within
from stoic.kernel.errors import UsageError
from stoic.kernel.messages import as_name, as_sender
from stoic.runtime.quotas import Allowance, Quotas


class _Quotas(Struct):
    tenant: dict[str, Any] = {}
    sender: dict[str, Any] = {}
    tenants: dict[str, dict[str, Any]] = {}
    senders: dict[str, dict[str, Any]] = {}


class _OfOneTenant(Allowance, frozen=True):
    sender: dict[str, Any] = field(default_factory=dict)
    senders: dict[str, dict[str, Any]] = field(default_factory=dict)


def read_quotas(table: Mapping[str, Any]) -> Quotas:
    """Check `[server.quotas]`, or what `create_app` was given as `quotas`."""
    with within("quotas"):
        if not isinstance(table, Mapping):
            raise UsageError('They are a dict, such as {"sender": {"usd_per_day": 2}}.')
        given = fill(_Quotas, table)
        return Quotas(
            tenant=_allowance("tenant", given.tenant),
            sender=_allowance("sender", given.sender),
            tenants={name: _of_one_tenant(name, each) for name, each in given.tenants.items()},
            senders=_of_senders(given.senders),
        )


def _of_one_tenant(name: str, table: Mapping[str, Any]) -> Quotas:
    with within(f"tenant {as_name('A tenant', name)!r}"):
        given = fill(_OfOneTenant, table)
        return Quotas(
            tenant=Allowance(given.usd_per_day, given.usd_per_month, given.requests_per_minute),
            sender=_allowance("sender", given.sender),
            senders=_of_senders(given.senders),
        )


def _of_senders(tables: Mapping[str, Mapping[str, Any]]) -> dict[str, Allowance]:
    return {as_sender(name): _allowance(f"sender {name!r}", each) for name, each in tables.items()}


def _allowance(place: str, table: Mapping[str, Any]) -> Allowance:
    with within(place):
        return fill(Allowance, table)
