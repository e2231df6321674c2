"""The commands that try rules on the calls in the logs, and that propose rules from them."""

import json
import re
import time
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Annotated, Any

import typer

from stoic._util.wording import shorten, unknown
from stoic.cli.options import (
    AgentOption,
    ConfigOption,
    JsonOption,
    Selection,
    StoreOption,
    TenantOption,
    as_duration,
    blocking,
)
from stoic.cli.terminal import command_for, counted, format_call, format_time, note, print_json, say
from stoic.governance.rules import STRICTNESS
from stoic.kernel.errors import UsageError

if TYPE_CHECKING:
    from stoic.backtest.cases import Logs, Scope
    from stoic.backtest.changes import Example, Group, Report
    from stoic.backtest.suggestions import Plan, Suggestion, Suggestions

commands = typer.Typer()
_rules = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Try rules on the logged calls.")
commands.add_typer(_rules, name="rules")

_MOST_REJECTED = 5

SinceOption = Annotated[
    str | None, typer.Option(help="Only calls since a day in UTC, as in 2026-12-01, or an age, as in 30d.")
]
SenderOption = Annotated[str | None, typer.Option(help="Only this sender's sessions.")]


def _rule_option(help: str) -> Any:
    return typer.Option(metavar="RULE", help=f"{help} It can be repeated.")


@_rules.command("test")
@blocking
async def try_on_the_past(
    session: Annotated[str | None, typer.Argument(help="A session's id. By default, all of them.")] = None,
    deny: Annotated[list[str] | None, _rule_option("Add a deny rule.")] = None,
    ask: Annotated[list[str] | None, _rule_option("Add an ask rule.")] = None,
    confirm: Annotated[list[str] | None, _rule_option("Add a confirm rule.")] = None,
    allow: Annotated[list[str] | None, _rule_option("Add an allow rule.")] = None,
    without: Annotated[list[str] | None, _rule_option("Leave out one of today's rules.")] = None,
    default: Annotated[str | None, typer.Option(help="Try this default: allow, ask or deny.")] = None,
    examples: Annotated[int, typer.Option(min=0, max=1000, help="Show this many calls for each rule.")] = 3,
    since: SinceOption = None,
    agent: AgentOption = None,
    tenant: TenantOption = None,
    sender: SenderOption = None,
    config: ConfigOption = None,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """Show what today's rules would change about the logged calls. Nothing runs, and nothing is written."""
    from stoic.backtest.changes import try_rules
    from stoic.backtest.verdicts import Amendment

    if default is not None and default not in STRICTNESS:
        raise UsageError(unknown("default", default, STRICTNESS))
    given: Any = {"deny": deny, "ask": ask, "confirm": confirm, "allow": allow}
    added = tuple((kind, rule) for kind, rules in given.items() for rule in rules or ())
    amendment = Amendment(added, tuple(each.strip() for each in without or ()), default)
    with _warnings_as_notes():
        logs, scope = _selected(Selection(agent, config, store, tenant), since, sender, session)
        if session:
            await logs.check_has(scope)
        report = await try_rules(logs, scope, amendment, examples)
    return print_json(report) if as_json else _print_report(report)


@_rules.command()
@blocking
async def suggest(
    least: Annotated[int, typer.Option("--min", min=1, help="A rule takes this many approvals.")] = 3,
    since: SinceOption = None,
    agent: AgentOption = None,
    tenant: TenantOption = None,
    sender: SenderOption = None,
    config: ConfigOption = None,
    store: StoreOption = None,
    as_json: JsonOption = False,
) -> None:
    """Propose narrow allow rules for what people always approved. None covers a call that was denied."""
    from stoic.backtest.suggestions import suggest_rules

    selection = Selection(agent, config, store, tenant)
    with _warnings_as_notes():
        found = await suggest_rules(*_selected(selection, since, sender), least)
    return print_json(found) if as_json else _print_suggestions(found, selection)


def _selected(
    selection: Selection, since: str | None, sender: str | None, session: str | None = None
) -> "tuple[Logs, Scope]":
    from stoic.backtest.cases import Logs, Scope
    from stoic.backtest.parties import parties_in, parties_of

    start, name = _as_time(since) if since is not None else 0, selection.agent
    if selection.config and not (name and ":" in name):
        selection.config.select(name)  # It refuses an unknown name.
        parties = parties_in(selection.config)
        # An agent that works for another is logged in that one's store.
        stores = Selection(None, selection.config_path, selection.store).stores()
    elif name:
        stores = selection.stores()
        parties = parties_of(selection.build_any(selection.source()))
        (name,) = parties
    else:
        raise UsageError("Say whose rules are meant: write a stoic.toml, or give --agent module:attribute.")
    return Logs(stores, parties), Scope(name, selection.tenant, sender, session, start)


def _as_time(text: str) -> float:
    try:
        if not re.match(r"\s*\d{4}-", text):
            return max(0, time.time() - as_duration(text).total_seconds())
        moment = datetime.fromisoformat(text.strip())
    except (ValueError, UsageError):
        raise UsageError(
            f"--since takes a day, as in 2026-12-01, or an age, as in 30d, not {text!r}."
        ) from None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


@contextmanager
def _warnings_as_notes() -> Iterator[None]:
    """A rule that looks mistyped is on no line of a program, so show only the warning's words, once."""
    with warnings.catch_warnings(record=True) as caught:
        try:
            yield
        finally:
            for text in dict.fromkeys(str(each.message) for each in caught):
                note(f"Warning: {text}", fg="yellow")


def _print_report(report: "Report") -> None:
    if not report.calls:
        return note("There are no such logged calls.")
    say(f"{counted(report.calls, 'logged call')}: {report.summary}.", bold=True)
    for change in report.changes:
        _print_groups(change.summary, change.groups)
    if report.unjudged:
        _print_groups(f"cannot judge {sum(each.calls for each in report.unjudged):,}", report.unjudged)
    if report.caveats:
        _print_groups("judged by the rules alone", report.caveats)
    say(f"\n{report.unchanged:,} would go as before.")
    if report.unreached:
        say(f"{report.unreached:,} more never came to the gate, as when their arguments were wrong.")
    for rule in report.idle_rules:
        say(f"The rule {rule} decides no call: it matches none, or another comes first.", fg="yellow")
    return None


def _print_groups(title: str, groups: "Sequence[Group]") -> None:
    say(f"\n{title[0].upper()}{title[1:]}", bold=True)
    for group in groups:
        say(f"{group.calls:>7,}  {shorten(group.by, 300)}")
        for example in group.examples:
            say(f"{'':9}  {_as_line(example)}", dim=True)
            if cause := example.reason.partition(", because of ")[2]:
                say(f"{'':11}  after {shorten(cause, 200).removesuffix('.')}", dim=True)


def _as_line(example: "Example") -> str:
    session = f"{example.session} (tenant {example.tenant})" if example.tenant else example.session
    return (
        f"{format_time(example.at)}  {session}  {shorten(format_call(example.tool, example.arguments), 120)}"
    )


def _print_suggestions(found: "Suggestions", selection: Selection) -> None:
    if not found.suggestions:
        asked = counted(found.approvals, "approved call")
        say(f"There is nothing to suggest. Today's rules ask about {asked}.")
    for agent in dict.fromkeys(each.agent for each in found.suggestions):
        own = [each for each in found.suggestions if each.agent == agent]
        if useful := [each for each in own if each.spares]:
            say(f"Add to the allow rules of {agent}:", bold=True)
            _print_rules(useful)
        if beaten := [each for each in own if not each.spares]:
            say(
                f"Ask beats allow, so these spare {agent} nothing until what still asks is narrowed:",
                bold=True,
            )
            _print_rules(beaten)
        for plan in (each for each in found.plans if each.agent == agent):
            _print_plan(plan, selection)
    if found.rejected:
        say("Not suggested, since each covers all or part of a call that was denied or edited:", bold=True)
        for each in found.rejected[:_MOST_REJECTED]:
            say(f"  {each.rule}")
            say(f"    {_as_line(each.covers)}", dim=True)
        if (more := len(found.rejected) - _MOST_REJECTED) > 0:
            say(f"  and {more:,} more, which --json lists")
    if found.unjudged:
        say(f"{counted(found.unjudged, 'approved call')} cannot be judged. `stoic rules test` says why.")


def _print_rules(suggestions: "Sequence[Suggestion]") -> None:
    """Each line can be pasted into a list in TOML or in Python."""
    for each in suggestions:
        remarks = [f"spares {each.spares:,} of {counted(each.approved, 'approval')}"]
        remarks += [f"{count:,} still held by: {by}" for by, count in each.held_by.items()]
        remarks += [f"any {', '.join(each.open)}"] if each.open else []
        say(f"  {json.dumps(each.rule, ensure_ascii=False)},  # {shorten('; '.join(remarks), 400)}")
    say("")


def _print_plan(plan: "Plan", selection: Selection) -> None:
    others = f" {counted(plan.stops, 'call')} that pass today would not." if plan.stops else ""
    say(
        f"Drop the ask rule{'s' * (len(plan.without) > 1)} {' and '.join(plan.without)}, "
        'set default = "ask", and allow as below. '
        f"That spares {counted(plan.spares, 'approval')}, and allows no call that was denied.{others} "
        "To try it:"
    )
    # A URL may hold a password.
    places = {
        "--config": selection.config_path,
        "--store": "URL" if "://" in (selection.store or "") else selection.store,
    }
    words = ["--agent", selection.agent if ":" in (selection.agent or "") else plan.agent, "--default", "ask"]
    words += [word for flag, value in places.items() if value for word in (flag, str(value))]
    words += [word for each in plan.without for word in ("--without", each)]
    words += [word for each in plan.allow for word in ("--allow", each)]
    say(f"  {command_for('rules', 'test', *map(str, words))}\n")
