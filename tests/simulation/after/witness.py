"""Checks rules with `after` from what the tools and the model saw. It reads none of Stoic's traces."""

import re

from stoic.kernel import events as ev
from tests.simulation.teams.witness import TeamWitness
from tests.simulation.witness import current_session

HOLDS, HAS_A_CAUSE = "after holds", "after has a cause"


def rules_of(agent):
    if agent == "helper":
        return {"deny": ["confirm after look"]}
    deny, ask = ["migrate(amount>2) after look(amount>4)|scan:*"], ["pay after look and quiz"]
    return {} if agent == "aide" else {"deny": deny, "ask": ask}


def _verdict(name, amount, gates, causes):
    """This says the same as `rules_of`. Each cause is a tool's name with an amount."""
    tools, looks = {tool for tool, _ in causes}, [each for tool, each in causes if tool == "look"]
    if name == "migrate" and amount > 2 and ("scan" in tools or any(each > 4 for each in looks)):
        return "deny"
    if name == "confirm" and looks and {"helper", "aide"} & set(gates):  # The helper hands over to the aide.
        return "deny"
    return "ask" if name == "pay" and looks and "quiz" in tools else "allow"


class AfterWitness(TeamWitness):
    def __init__(self, world):
        super().__init__(world)
        self.written = set()
        """The model has written these calls, whether or not they reached a log."""
        self._amounts, self._ran, self._turns = {}, {}, {}
        self._before_request, self._before_call = {}, {}
        """These causes had run when the model was last asked, and when it was asked for each call."""
        self._let_through, self._by_after, self._writer = [], {}, None

    @property
    def has_read(self):
        return any(tool in ("look", "scan") and self.calls[id].result for id, (tool, _) in self._ran.items())

    def model_asked(self, process, model, request):
        super().model_asked(process, model, request)
        if not self._is_deposed(process, session := current_session.get()):
            self._before_request[process.name, session] = set(self._ran.values())

    def committed(self, process):
        self._writer = process.name
        super().committed(process)

    def _logged(self, name, event, data):
        match event:
            case ev.Replied(message):
                for call in message.calls:
                    amount = call.arguments.get("amount") if isinstance(call.arguments, dict) else None
                    self._amounts[call.id], self._turns[call.id] = amount, message.calls
                    self._before_call[call.id] = self._before_request.get((self._writer, name), set())
            case ev.Judged(call_id, verdict, _, reason) if " after " in reason:
                self._note(f"{verdict} after", call_id)
                self._check_cause(call_id, verdict, reason)
                self._by_after[call_id] = verdict
        super()._logged(name, event, data)
        self._by_after.clear()

    def _verdict(self, call_id):
        return self._by_after.get(call_id) or super()._verdict(call_id)

    def _check_cause(self, call_id, verdict, reason):
        named = re.findall(r"the call of (\w+) \((call_\w+)", reason)
        # A crash may have kept the call that is named out of its own session's log.
        causes = {(tool, self._amounts[id]) for tool, id in named if self.calls[id].name == tool} | {
            each for each in self.written for tool, id in named if each[0] == tool and id not in self._amounts
        }
        causes = {(tool, amount if isinstance(amount, int) else 99) for tool, amount in causes}
        name, amount = self.calls[call_id].name, self._amounts[call_id]
        if _verdict(name, amount, self._gates(call_id), causes) != verdict:
            self._fail(HAS_A_CAUSE, f"{name}({amount}) {call_id} got {verdict}: {reason}")

    def tool_started(self, process, ctx):
        super().tool_started(process, ctx)
        name = self.calls[ctx.key].name
        self._ran[ctx.key] = name, self._amounts[ctx.key]
        if process.has_rules:
            self._let_through.append(ctx.key)
            self._check_let_through(ctx.key, self._before_call[ctx.key])

    def _check_let_through(self, call_id, causes):
        call, amount = self.calls[call_id], self._amounts[call_id]
        verdict = _verdict(call.name, amount, self._gates(call_id), causes)
        if verdict == "deny" or (verdict == "ask" and not call.approved):
            self._fail(HOLDS, f"{call.name}({amount}) {call_id} ran after {sorted(causes)}")

    def finish(self):
        super().finish()
        for call_id in self._let_through:
            beside = [each.id for each in self._turns[call_id] if each.id in self._ran and each.id != call_id]
            self._check_let_through(call_id, self._before_call[call_id] | set(map(self._ran.get, beside)))
