"""A shop's tools, and short ways to give it a past and to judge that."""

from stoic import Agent, tool
from stoic.backtest.cases import Logs, Scope
from stoic.backtest.changes import try_rules
from stoic.backtest.parties import parties_of
from stoic.backtest.suggestions import suggest_rules
from stoic.backtest.verdicts import Amendment
from stoic.governance import Governance
from stoic.testing import ScriptedModel, call


def refund(order: str, usd: int = 50) -> str:
    """Refund an order."""
    return "Refunded."


@tool(needs="mail:send")
def send_email(to: str, body: str = "") -> str:
    """Send an email."""
    return "Sent."


@tool(needs="net:read")
def browse(url: str) -> str:
    """Read a page."""
    return "A page."


@tool(needs="shell:execute")
def shell(command: str) -> str:
    """Pretend to run a line."""
    return "Ran."


def write(path: str, text: str = "") -> str:
    """Pretend to write a file."""
    return "Written."


def label(name: str) -> str:
    """Add a label."""
    return "Added."


TOOLS = [refund, send_email, browse, shell, write, label]


def shop(store, *replies, tools=TOOLS, name="shop", hooks=(), on_suspend=None, handoffs=(), **rules):
    return Agent(
        ScriptedModel(*replies, then="Done."),
        name=name,
        tools=tools,
        store=store,
        hooks=hooks,
        handoffs=handoffs,
        on_suspend=on_suspend,
        governance=Governance(**rules) if rules else None,
    )


async def decided(store, name, approved=(), denied=(), **options):
    """Have a person approve the calls with these arguments, and deny those."""
    answers = iter([True] * len(approved) + [False] * len(denied))
    calls = [call(name, **arguments) for arguments in (*approved, *denied)]
    agent = shop(store, calls, default="ask", on_suspend=lambda pending: next(answers))
    assert (await agent.run("Go.", **options)).status == "completed"


def logs_of(agent):
    return Logs([agent.store], parties_of(agent))


async def tried(agent, scope=None, *, without=(), default=None, **added):
    rules = tuple((kind, rule) for kind, given in added.items() for rule in given)
    return await try_rules(logs_of(agent), scope or Scope(), Amendment(rules, tuple(without), default))


async def suggested(agent, scope=None, least=3):
    return await suggest_rules(logs_of(agent), scope or Scope(), least)


def counts(groups):
    return {each.by: each.calls for each in groups}


def changes(report):
    return {each.kind: counts(each.groups) for each in report.changes}
