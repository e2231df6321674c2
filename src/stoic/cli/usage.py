"""The command that reports what model calls have cost."""

from collections.abc import Sequence
from typing import Annotated

import typer

from stoic.cli.options import (
    AgentOption,
    ConfigOption,
    JsonOption,
    Selection,
    StoreOption,
    TenantOption,
    blocking,
)
from stoic.cli.terminal import counted, note, print_json, print_listing
from stoic.storage.spending import Report, UsageRow

commands = typer.Typer()

_DAY = "YYYY-MM-DD"
_COLUMNS = ("CALLS", "INPUT", "CACHED", "OUTPUT", "USD")


@commands.command()
@blocking
async def usage(
    by: Annotated[
        list[str] | None,
        typer.Option(help="Group by agent (the default), model, tenant, sender or day. It can be repeated."),
    ] = None,
    since: Annotated[str | None, typer.Option(metavar=_DAY, help="The first day, in UTC.")] = None,
    until: Annotated[str | None, typer.Option(metavar=_DAY, help="The last day, in UTC.")] = None,
    agent: AgentOption = None,
    model: Annotated[str | None, typer.Option(help="Only the calls of this model.")] = None,
    sender: Annotated[str | None, typer.Option(help="Only the calls made for this sender.")] = None,
    tenant: TenantOption = None,
    config: ConfigOption = None,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """Report tokens and dollars. Each model call counts once."""
    selection = Selection(agent, config, store, tenant)
    agent = selection.agent_filter().get("agent")
    groups = [name.strip().lower() for each in by or ["agent"] for name in each.split(",")]
    report, found = Report(groups, since, until), []
    for each in selection.stores():
        found += await each.usage(groups, since=since, until=until, agent=agent, model=model, sender=sender)
    rows = report.merge(found)
    if as_json:
        return print_json(rows)
    _print(report.groups, rows)
    return None


def _print(groups: Sequence[str], rows: Sequence[UsageRow]) -> None:
    lines = [[*(getattr(row, name) or "-" for name in groups), *_cells(row)] for row in rows]
    for total in Report([]).merge(rows) if len(rows) > 1 else ():
        lines.append(["total", *[""] * (len(groups) - 1), *_cells(total)])
    print_listing((*map(str.upper, groups), *_COLUMNS), lines, empty="There are no such model calls.")
    if unpriced := sum(row.unpriced for row in rows):
        note(f"The dollars leave out {counted(unpriced, 'call')} whose price is unknown.")


def _cells(row: UsageRow) -> list[str]:
    used = row.usage
    counts = row.calls, used.input_tokens, used.cached_tokens, used.output_tokens + used.hidden_tokens
    return [*(f"{count:,}" for count in counts), "?" if used.usd is None else f"{used.usd:,.4f}"]
