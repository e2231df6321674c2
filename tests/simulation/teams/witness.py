"""The agents' witness, which also keeps its own account of who speaks, and of whose each call is."""

import asyncio
from collections import Counter

from stoic.kernel import events as ev
from stoic.kernel.calls import EDITED
from stoic.runtime.stopping import SUB_AGENT
from tests.simulation.teams.later import LaterCalls
from tests.simulation.teams.queue import Goals
from tests.simulation.teams.rules import ASKED, DENIED, HANDOFFS, RETRIES, TRANSFER, only_goals
from tests.simulation.witness import ASKS, ROOT, Witness, current_session


class TeamWitness(Witness):
    def __init__(self, world):
        super().__init__(world)
        self.later, self.goals = LaterCalls(world), Goals(world)
        self._speakers = {}
        self._made = {}
        """For each call: its session, and the agent that made it."""
        self._overtaken = set()
        """A handoff has been made in their session since these calls were."""
        self._hidden, self._renamed = set(), set()
        """A filter has taken these calls from the model, and has given these ids to those that it kept."""
        self._closing = {}
        self._was_busy = set()
        """A stale lease held these sub-agents' sessions when their calls were closed."""
        self._retried, self._retries_left = Counter(), {}

    def _speaker(self, session):
        return self._speakers.get(session, ROOT if session == ROOT else "helper")

    def _chain(self, call_id):
        """The call, and each that it works for."""
        session, _ = self._made[call_id]
        return [call_id, *(self._chain(session.removeprefix(SUB_AGENT)) if session != ROOT else ())]

    def _gates(self, call_id):
        return [self._made[each][1] for each in self._chain(call_id)]

    def _verdict(self, call_id):
        name, gates = self.calls[call_id].name, self._gates(call_id)
        if any(name in DENIED[agent] for agent in gates):
            return "deny"
        return "ask" if any(name in ASKED[agent] for agent in gates) else "allow"

    def _logged(self, name, event, data):
        super()._logged(name, event, data)
        if not _is_of_the_team(name):
            return
        state = self.sessions[name].state
        self.later.logged(name, event, state)
        self.goals.logged(event)
        match event:
            case ev.Replied(message):
                self._made |= {call.id: (name, self._speaker(name)) for call in message.calls}
            case ev.Judged(call_id, "ask" | "deny" as verdict, "permission") if verdict != self._verdict(
                call_id
            ):
                self._fail(
                    "each agent's own gate", f"{self._gates(call_id)} have no rule to {verdict} {call_id}"
                )
            case ev.CallStarted(call_id):
                self._check_start(call_id)
            case ev.Retried(call_id):
                self._retried[call_id] += 1
            case ev.CallFinished(call_id, content, is_error):
                self._finished(name, call_id, content, is_error)
            case ev.HandedOff(messages=messages) if messages is not None:
                self._renamed |= {call.id for message in messages for call in message.calls}
            case ev.Cancelled(call_id):
                self._withdraw(call_id)
            case ev.Stopping("token_budget") if name != ROOT:  # The budget is that of a run above.
                for step in state.calls:
                    if step.pending:
                        self._withdraw(step.call.id)
            case ev.Told(about="signals") | ev.Delivered() | ev.RunStarted():
                self._closing.pop(name, None)
            case ev.RunEnded("completed") if name in self._closing:
                self._check_closing(name, state.run.text)

    def _withdraw(self, call_id):
        self.decisions.withdrawn |= {each for each in self._made if call_id in self._chain(each)}

    def _check_closing(self, session, answer):
        if answer not in self._closing[session]:
            self._fail("a tool ends the run", f"{session} answered {answer!r:.60}")

    def _check_start(self, call_id):
        call, verdict = self.calls[call_id], self._verdict(call_id)
        if verdict == "deny" or (verdict == "ask" and not call.approved):
            gates = self._gates(call_id)
            self._fail(
                "each agent's own gate", f"{call.name} {call_id} started, where {gates} would {verdict}"
            )

    def _finished(self, session, call_id, content, is_error):
        name, giver = self.calls[call_id].name, self._speaker(session)
        is_typed = self.sessions[session].state.run.started.is_typed  # No result of a tool fits the type.
        if name.startswith(TRANSFER) and is_error and call_id in self._overtaken:
            self.decisions.withdrawn.add(call_id)
        elif name.startswith(TRANSFER) and not is_error:
            if self._made[call_id][1] != giver:
                self._fail("the receiver speaks", f"{call_id} handed over a session that was {giver}'s")
            self._overtaken |= {id for id, (where, _) in self._made.items() if where == session}
            self._speakers[session] = receiver = name.removeprefix(TRANSFER)
            if keep := HANDOFFS[giver].get(receiver):
                self._note(f"filter {keep.__name__}")
            if keep is only_goals:
                self._hidden |= {id for id, (where, _) in self._made.items() if where == session}
        elif name == "close" and not (is_error or is_typed or call_id in self.later.of(session)):
            self._closing.setdefault(session, []).append(content.partition(f"\n{EDITED}")[0])

    def hooked(self, agent, call_id):
        if call_id in self._made and agent not in self._gates(call_id):
            self._fail("each agent's own gate", f"a hook of {agent} saw {call_id} of {self._gates(call_id)}")

    def _check_gate(self, ctx, call, amount):
        needs_a_person = call.name in ASKS or self._verdict(ctx.key) == "ask"
        if amount < 0 or (needs_a_person and amount not in call.approved):
            self._fail("the gate", f"{call.name}({amount}) ran, but the approvals are {call.approved}")

    def tool_started(self, process, ctx):
        """The tries of one start share a task."""
        if self.calls[ctx.key].name not in ("fetch", "scan"):
            return super().tool_started(process, ctx)
        if (task := asyncio.current_task()) not in self._retries_left:
            is_deposed = self._is_deposed(process, ctx.session)
            self._retries_left[task] = RETRIES - (0 if is_deposed else self._retried[ctx.key])
            return super().tool_started(process, ctx)
        self._note("tool retried", ctx.key)
        self._retries_left[task] -= 1
        if self._retries_left[task] < 0:
            self._fail("retries are bounded", f"{ctx.key} was tried again more than {RETRIES} times")
        return None

    def model_asked(self, process, model, request):
        super().model_asked(process, model, request)
        name = current_session.get()
        if not (request.tools and _is_of_the_team(name)) or self._is_deposed(process, name):
            return
        speaker = self._speaker(name)
        receivers = {
            each.name.removeprefix(TRANSFER) for each in request.tools if each.name.startswith(TRANSFER)
        }
        if not request.system.startswith(f"You are {speaker}.") or receivers != HANDOFFS[speaker].keys():
            self._fail(
                "the receiver speaks", f"{name} is {speaker}'s, but has {request.system!r}, {receivers}"
            )
        if seen := self._hidden.intersection(each.call_id for each in request.messages):
            self._fail("a filter holds", f"{speaker} was shown {sorted(seen)}")
        if name in self._closing:
            self._fail("a tool ends the run", f"the model of {name} was asked again")
        for call_id, text in self.later.requested(name, request.messages):
            self.result_shown(call_id, "the model")
            self._check_truth(call_id, text)

    def finish(self):
        super().finish()
        for name, session in self.sessions.items():
            is_waiting = session.state.last_run and session.state.run.status in (None, "suspended")
            if name.startswith(SUB_AGENT) and is_waiting and name not in self._was_busy:
                self._fail("nothing is left", f"{name} still waits, although its call is over")

    def committed(self, process):
        super().committed(process)
        for name, holder in self.holders.items():
            is_closed = self.calls[name.removeprefix(SUB_AGENT)].result if name in self.sessions else None
            if is_closed is not None and self._world.processes[holder].may_hold_a_stale_lease:
                self._was_busy.add(name)

    def _check_truth(self, call_id, text):
        if self.calls[call_id].name not in ("helper", "scout"):  # Their answer may be a tool's result.
            super()._check_truth(call_id, text)

    def _check_result(self, message):
        if not (message.call_id in self._renamed or self.later.is_receipt(current_session.get(), message)):
            super()._check_result(message)


def _is_of_the_team(session):
    """The others are thinks."""
    return session == ROOT or session.startswith(SUB_AGENT)
