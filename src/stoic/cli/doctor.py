"""`stoic doctor`."""

from collections.abc import AsyncIterator
from pathlib import Path
from typing import Annotated

import typer

from stoic.cli.finding import Place
from stoic.cli.options import AgentOption, ConfigOption, JsonOption, StoreOption, blocking
from stoic.cli.terminal import print_json, say
from stoic.kernel.errors import UsageError
from stoic.kernel.limits import Limits
from stoic.service.checkup import check_up
from stoic.service.findings import Finding
from stoic.service.supervisor import check_temporal

commands = typer.Typer()

_USD, _SECONDS = 0.25, 60
_MARKS = {"ok": ("ok", None), "no": ("no", "yellow"), "skip": ("skip", "yellow"), "fail": ("FAIL", "red")}


@commands.command()
@blocking
async def doctor(
    live: Annotated[
        str | None,
        typer.Option(
            metavar="MODEL",
            help="Spend a few cents on checking a vendor:model, a vendor, or an agent's model in stoic.toml.",
        ),
    ] = None,
    record: Annotated[
        Path | None, typer.Option(metavar="DIR", help="With --live, save the exchanges, without secrets.")
    ] = None,
    usd: Annotated[
        float | None, typer.Option(help=f"With --live, the most to spend. By default {_USD}.")
    ] = None,
    seconds: Annotated[
        float | None,
        typer.Option(help=f"With --live, how long a model may be silent. By default {_SECONDS}."),
    ] = None,
    agent: AgentOption = None,
    config: ConfigOption = None,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> int:
    """Check the configuration, keys, extras, the store and servers. Only --live calls a model."""
    place = Place(agent, config, store)
    if live is not None:
        Limits(usd=usd, seconds=seconds)  # It refuses what is no positive number.
        findings = _live(live, place, record, usd or _USD, seconds or _SECONDS)
    elif (record, usd, seconds) != (None, None, None):
        raise UsageError("--record, --usd and --seconds go with --live MODEL.")
    else:
        findings = _offline(place)
    seen = []
    async for finding in findings:
        seen.append(finding)
        if not as_json:
            mark, colour = _MARKS[finding.outcome]
            say(f"{mark:4}  {finding.subject}: {finding.detail}", fg=colour)
    if as_json:
        print_json(seen)
    return 0 if all(each.is_fine for each in seen) else 1


async def _offline(place: Place) -> AsyncIterator[Finding]:
    for finding in await check_up(place.config, place.agent, place.store, check_temporal):
        yield finding


def _live(name: str, place: Place, record: Path | None, usd: float, seconds: float) -> AsyncIterator[Finding]:
    # Here, so that other commands do not load pydantic.
    from stoic.service.live.choosing import model_to_check
    from stoic.service.live.exam import examine

    return examine(model_to_check(name, place.config, place.agent), usd=usd, seconds=seconds, record=record)
