"""What mypy and pyright must infer of agents, and must refuse. This file is never run.

A line that they must refuse has a `type: ignore`, which both report if it is not needed.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, assert_type

from pydantic import BaseModel

from stoic import Agent, Done, Result, StreamEvent, TextDelta, ToolContext, tool
from stoic.testing import ScriptedModel
from stoic.tools import MCP, CodeExecution, LocalToolset, Tool, WebSearch, Workspace, ask_user, plan

model = "openai:gpt-6.1-terra"


class Trip(BaseModel):
    city: str


@dataclass
class Refusal:
    reason: str


class Bank:
    name = "First"


class Branch(Bank): ...


class Shop: ...


def add(x: int, y: int) -> int:
    return x + y


def look_up(city: str, days: float | None = None) -> dict[str, Any]:
    return {}


def book(trip: Trip) -> str:
    return trip.city


def travel(by: Literal["air", "rail"]) -> str:
    return by


def by_keyword(*, city: str) -> str:
    return city


async def charge(ctx: ToolContext[Bank], cents: int) -> str:
    return ctx.deps.name


@tool(idempotent=True)
async def balance(ctx: ToolContext[Bank]) -> int:
    return 0


def late_context(cents: int, ctx: ToolContext[Bank]) -> str:
    return ctx.deps.name


def any_context(ctx: ToolContext) -> str:
    return str(ctx.deps.name)


def no_context(ctx: ToolContext[None]) -> str:
    return ctx.key


def buy(ctx: ToolContext[Shop], item: str) -> str:
    return item


@tool
def sell(ctx: ToolContext[Shop], item: str) -> str:
    return item


def test_the_output_is_inferred() -> None:
    planner = Agent(model, tools=[Workspace("."), add], output=Trip)
    assert_type(planner, Agent[None, Trip])
    searcher = Agent(model, tools=[WebSearch(), CodeExecution(), add], output=Trip)
    assert_type(searcher, Agent[None, Trip])
    scripted = Agent(ScriptedModel(), output=list[Trip])
    assert_type(scripted, Agent[None, list[Trip]])
    either = Agent(model, tools=[tool(add)], output=Trip | Refusal)
    assert_type(either, Agent[None, Trip | Refusal])
    label = Agent(model, output=Literal["spam", "ham"])
    assert_type(label.run_sync("Go").output, Literal["spam", "ham"])
    loose = Agent(model, tools=[look_up], output=Trip | None)
    assert_type(loose.run_sync("Go").output, Trip | None)
    own_types = Agent(model, tools=[book, travel, by_keyword, add], output=Trip)
    assert_type(own_types.run_sync("Go").output, Trip)
    Agent[None, Trip](model, output=Refusal)  # type: ignore
    Agent(42)  # type: ignore
    Agent(model, nmae="planner")  # type: ignore


def test_the_deps_are_inferred() -> None:
    plain = Agent(model, tools=[charge], output=Trip)
    assert_type(plain, Agent[Bank, Trip])
    decorated = Agent(model, tools=[balance], output=Trip)
    assert_type(decorated, Agent[Bank, Trip])
    named = Agent[Bank, Trip](model, output=Trip)
    assert_type(named, Agent[Bank, Trip])
    with_loose_tool = Agent[Bank, Trip](model, tools=[look_up], output=Trip)
    assert_type(with_loose_tool, Agent[Bank, Trip])


async def test_every_result_has_the_output(agent: Agent[Bank, Trip]) -> None:
    assert_type(await agent.run("Go", deps=Branch()), Result[Trip])
    assert_type(await agent.wake("s", deps=Bank()), Result[Trip])
    assert_type(await agent.conversation("ann").complete("Hi", deps=Bank()), Result[Trip])
    assert_type(await agent.think(list[int], deps=Bank()).text("Count."), list[int])
    assert_type(await agent.think(Trip | Refusal).tool(charge).tool(book), Trip | Refusal)
    assert_type(await agent.think(), str)
    assert_type(agent.think(Literal["a"] | None).sync(), Literal["a"] | None)
    assert_type(await Agent(model).think(Trip).text("Where?"), Trip)
    assert_type(await Agent(model).think(), str)
    assert_type(await Agent(model).think(int, deps=Bank()), int)
    for stream in agent.stream("Go"), agent.wake_stream("s"), agent.conversation("ann").complete_stream("Hi"):
        async for event in stream:
            if isinstance(event, Done):
                assert_type(event.result.output, Trip)
            match event:
                case TextDelta(text):
                    assert_type(text, str)
                case Done(result=result):
                    assert_type(result.output, Trip)


async def test_a_handle_knows_the_output(agent: Agent[Bank, Trip]) -> None:
    for run in await agent.start("Go"), await agent.attach("s"), await agent.conversation("ann").start("Hi"):
        assert_type((await run.result()).output, Trip)
        async for event in run.events():
            if isinstance(event, Done):
                assert_type(event.result.output, Trip)


async def test_wrong_deps_are_refused(agent: Agent[Bank, Trip]) -> None:
    await agent.start("Go", deps=42)  # type: ignore
    await agent.resume("s", deps=42)  # type: ignore
    Agent[Bank, str]("local", deps_factory=lambda session: Bank())
    Agent[Bank, str]("local", deps_factory=lambda session: 42)  # type: ignore
    await agent.run("Go", deps=42)  # type: ignore
    agent.run_sync("Go", deps=Shop())  # type: ignore
    agent.stream("Go", deps=42)  # type: ignore
    await agent.wake("s", deps=42)  # type: ignore
    agent.wake_stream("s", deps=42)  # type: ignore
    await agent.fork("s", deps=42)  # type: ignore
    await agent.think(int, deps=42)  # type: ignore
    await agent.think(deps=42)  # type: ignore
    await agent.conversation("ann").complete("Hi", deps=42)  # type: ignore
    agent.conversation("ann").complete_stream("Hi", deps=42)  # type: ignore
    await Agent(model, tools=[add]).run("Go", deps=42)  # type: ignore
    await Agent(model, tools=[charge]).run("Go", deps=42)  # type: ignore


def test_tools_that_fit_are_accepted(server: MCP, other: Agent) -> list[Agent[Bank, Any]]:
    return [
        Agent(model, handoffs=[other, other.as_handoff()]),
        Agent[Bank, Any](model, tools=[add, charge, balance, any_context, no_context, late_context]),
        Agent[Branch, Any](model, tools=[charge, book, travel, server, plan, ask_user, other.as_tool()]),
        Agent[Bank, Any](
            model, tools=[partial(add, 1), lambda: 1, LocalToolset([by_keyword]), tool(book), other]
        ),
        Agent(model, tools=[charge, add], instructions=lambda bank: bank.name),
    ]


async def test_a_tool_with_the_wrong_context_is_refused(agent: Agent[Bank, Trip]) -> object:
    Agent[Bank, Trip](model, tools=[buy])  # type: ignore
    Agent[Bank, Trip](model, tools=[sell])  # type: ignore
    Agent[None, Trip](model, tools=[charge])  # type: ignore
    among_others = Agent[Bank, Trip](model, tools=[add, charge, buy])  # type: ignore
    alone: Agent[Bank, Trip] = Agent(model, tools=[buy])  # type: ignore
    annotated: Agent[Bank, Trip] = Agent(model, tools=[balance, sell, plan])  # type: ignore
    await agent.think(int).tool(buy)  # type: ignore
    await agent.think(int).define_tool(sell)  # type: ignore
    await Agent(model).think(int, deps=Shop()).tool(charge)  # type: ignore
    return among_others, alone, annotated


async def test_programs_of_the_first_release_still_check(
    bare: Agent, kind: type[Trip] | None, functions: list[Callable[..., Any]], anything: Any
) -> list[Agent]:
    await bare.run("Go", deps=Bank())
    assert_type((await bare.run("Go")).output, Any)
    await Agent(model, tools=[add, charge]).run("Go", deps=Bank())
    await Agent(model, tools=[late_context]).run("Go", deps=Bank())
    await Agent(model, tools=[any_context]).run("Go", deps=Bank())
    await Agent(model, tools=[tool(any_context)]).run("Go", deps=Bank())
    await Agent(model, tools=LocalToolset([charge])).run("Go", deps=Bank())
    await Agent(model, tools=[bare.as_tool()]).run("Go", deps=Bank())
    await Agent(model, tools=[Tool("t", "", {}, lambda ctx, _: ctx.deps.name)]).run("Go", deps=Bank())
    await Agent(model, instructions=lambda deps: deps.name).run("Go", deps=Bank())
    await Agent(model, instructions=lambda deps: f"You are {deps.name}.").run("Go", deps=Bank())
    await Agent(model, tools=[by_keyword, charge]).run("Go", deps=Bank())
    await Agent(model).think(int, deps=Bank()).tool(charge)
    assert_type(await Agent(model).think(int).tool(by_keyword), int)
    assert_type(await bare.think(int).tool(buy), int)
    await bare.think(int).tool(by_keyword)
    events: list[StreamEvent] = [event async for event in bare.stream("Go")]
    results: list[Result] = [event.result for event in events if isinstance(event, Done)]
    team: list[Agent] = [Agent(model, tools=[charge]), Agent(model, output=Trip), Agent(model, output=None)]
    pair = [Agent(model, tools=[charge]), Agent(model)]
    return [
        *team,
        *pair,
        Agent(model, output=kind, name=results[0].text),
        Agent(model, tools=functions),
        Agent(anything, tools=anything, output=anything),
    ]


class Subclass(Agent):
    def __init__(self, **options: Any) -> None:
        super().__init__(model, tools=[charge, add], **options)
