"""Passes a run from one agent to another.

A `transfer_to_NAME` call that succeeds makes NAME the state's `receiver`. The rest of its turn is still the
giver's. Then `HandedOff` logs all that the receiver starts from, and the run goes on in a context that is
made of the receiver's parts. If the run is stopped in between, that event precedes the session's next goal.
"""

from collections.abc import Callable
from copy import deepcopy

from msgspec.structs import replace

from stoic._util.aio import resolved
from stoic._util.wording import describe
from stoic.agent.internals import AgentLike, internals
from stoic.agent.team import tools_within_reach
from stoic.agent.transfers import HistoryFilter, as_handoffs, team_of
from stoic.governance.guardrails import Guardrails
from stoic.kernel import events as ev
from stoic.kernel.background import delivered_call
from stoic.kernel.errors import Blocked, PartFailed, UsageError
from stoic.kernel.history_import import import_history
from stoic.kernel.messages import Message, is_blank, without_reasoning
from stoic.kernel.state import State
from stoic.kernel.stream import Speaker
from stoic.runtime.config import new_call_id
from stoic.runtime.files import SessionFiles, are_same
from stoic.runtime.gate import Gate
from stoic.runtime.log import read_state
from stoic.runtime.run import Goal, RunContext
from stoic.tools import Tool

Objections = list[tuple[Message, str]]
"""Each is a message that a guardrail blocked, with the reason."""


def member(first: AgentLike, name: str, session: str) -> AgentLike:
    """Give the agent that the log of a session of `first` knows by this name, or raise `UsageError`."""
    if name in ("", first.name):
        return first
    if found := team_of(first).get(name):
        return found
    raise UsageError(
        f"Session {session!r} was handed to the agent {name!r}, which the handoffs of {first.name!r} no "
        "longer reach. Put an agent of that name back, or start another session."
    )


def gate_of(first: AgentLike, agent: AgentLike) -> Gate:
    """Give an agent's gate in a session of `first`."""
    team = team_of(first).values() if first.handoffs else ()
    others = (each for each in team if each.name != agent.name and internals(each).gate.after_rules)
    givers = (each for each in others if agent.name in team_of(each))
    return internals(agent).gate.handed_by(internals(each).gate for each in givers)


async def guardrails_of(first: AgentLike, session: str) -> Guardrails:
    """Give the guardrails of the agent that now speaks in a session of `first`."""
    state = await read_state(first.store, session) if first.handoffs else State()
    return internals(member(first, state.next_agent, session)).guardrails


def goal_for(agent: AgentLike, started: ev.RunStarted, instructions: str) -> Goal:
    """Give what the agent is told before it works on a run."""
    own = internals(agent)
    goal = Goal(started, instructions)
    if own.initial_memory:
        goal.knowledge["initial_memory"] = "\n- ".join(["What you already know:", *own.initial_memory])
    return goal


class Handoffs:
    """This is the `Team` of the runs that one agent is given."""

    def __init__(self, first: AgentLike, context: Callable[[AgentLike, RunContext], RunContext]) -> None:
        """`context` makes a context of an agent's parts, for the same run as the one that it is given."""
        self._first, self._context = first, context

    def tools(self) -> list[Tool]:
        return tools_within_reach(self._first)

    async def context_of(self, run: RunContext, agent: str) -> RunContext:
        other = self._context(member(self._first, agent, run.session), run)
        for plugin in other.plugins:
            await plugin.prepare(other, None)
        return other

    async def switch(self, run: RunContext) -> None:
        started = run.state.run.started
        receiver = member(self._first, run.state.receiver, run.session)
        # The plugins say anew whether the answer is typed, and what is recalled.
        fresh = replace(started, tries=started.tries if started.kind == "think" else 0, recalled="")
        successor = self._context(receiver, run)
        goal = goal_for(receiver, fresh, await internals(receiver).instructions_for(successor.config.deps))
        for plugin in successor.plugins:
            await plugin.prepare(successor, goal)
        if await self.take_over(successor, goal):
            run.successor = successor
            for plugin in successor.plugins:
                await plugin.start(successor)
            await run.writer.flush()
            run.emit(Speaker(receiver.name, run.agent))

    async def take_over(self, run: RunContext, goal: Goal) -> bool:
        state, writer = run.state, run.writer
        giver, receiver = (member(self._first, name, run.session) for name in (state.agent, state.receiver))
        messages, blocked = await handed_history(giver, receiver, state, writer.files)
        if blocked and (spent := run.meter.budget.refused):  # That says nothing of the messages.
            if not state.running:
                raise Blocked(blocked[0][1])
            writer.record(ev.Stopping(spent))
            return False
        kept = {key: text for key, text in state.knowledge.items() if key == "history"}
        event = ev.HandedOff(receiver.name, giver.name, goal.instructions, kept | goal.knowledge, messages)
        if not state.running:
            writer.record(event)
            return True
        objection = next((reason for message, reason in blocked if are_same(message, state.run.goal)), "")
        writer.record(replace(event, tries=goal.started.tries, context=receiver.limits.context))
        if objection:
            writer.record(ev.Stopping("blocked", objection))
        if goal.started.recalled:
            writer.record(ev.Told(goal.started.recalled, "handoff"))
        # A provider would take a reply at the end for the start of its own.
        if not state.messages or state.messages[-1].role == "assistant":
            writer.record(ev.Told(f"{giver.name} has handed this conversation to you. Go on.", "handoff"))
        return True


async def handed_history(
    giver: AgentLike, receiver: AgentLike, state: State, files: SessionFiles
) -> tuple[tuple[Message, ...] | None, Objections]:
    """Give what the receiver sees, or None if that is everything, and what its guardrails blocked."""
    handoff = next((each for each in as_handoffs(giver.handoffs) if each.agent.name == receiver.name), None)
    if handoff is None:  # Its filter is not known, so the receiver might see too much.
        raise UsageError(
            f"{giver.name} has handed a session to {receiver.name}, but no longer has that handoff."
        )
    entries = state.history.entries
    # No model has heard these results yet, so the fold puts them after whatever is handed over.
    news = {id(each.message) for each in entries if each.handle in state.just_delivered}
    handed = [each for each in state.messages if id(each) not in news]
    messages = whole = await files.load(tuple(map(without_reasoning, handed)))
    if handoff.filter:
        # Nor has any heard these signals, which a filter might take for old messages.
        told = {id(each.message): each.message for each in entries if each.handle in state.just_told}
        heard = tuple(loaded for each, loaded in zip(handed, whole, strict=True) if id(each) not in told)
        if (kept := await _filtered(heard, handoff.filter, receiver.name)) != heard:
            messages = (*kept, *told.values())
    guardrails = internals(receiver).guardrails
    blocked: Objections = []
    if not guardrails.checks_input_as(internals(giver).guardrails):
        messages, blocked = await _screened(messages, guardrails)
    return None if messages == whole else messages, blocked


async def _filtered(whole: tuple[Message, ...], keep: HistoryFilter, receiver: str) -> tuple[Message, ...]:
    # A result that came late has the user's role. A filter that leaves out results must know it for one.
    shown = [
        replace(each, role="tool", call_id=id) if (id := delivered_call(each)) else each for each in whole
    ]
    try:
        kept = await resolved(keep(deepcopy(shown)))  # The history holds their calls' arguments.
    except Exception as error:
        raise PartFailed(f"The filter of the handoff to {receiver} failed: {describe(error)}") from error
    if not (isinstance(kept, list | tuple) and all(isinstance(each, Message) for each in kept)):
        raise UsageError(
            f"The filter of the handoff to {receiver} gave {kept!r:.80}, not a list of Messages."
        )
    if list(kept) == shown:
        return whole
    spoken = [replace(each, role="user", call_id="") for each in kept]
    restored = [late if delivered_call(late) else each for each, late in zip(kept, spoken, strict=True)]
    return import_history(restored, new_call_id)[1]


async def _screened(
    messages: tuple[Message, ...], guardrails: Guardrails
) -> tuple[tuple[Message, ...], Objections]:
    """Pass what the user wrote through input guardrails, and leave out what they block."""
    screened, blocked = [], []
    for message in messages:
        if message.role == "user":
            try:
                content = await guardrails.check_content(message.content)
            except Blocked as reason:
                content = ""
                blocked.append((message, str(reason)))
            message = replace(message, content="(Removed.)" if is_blank(content) else content)
        screened.append(message)
    return tuple(screened), blocked
