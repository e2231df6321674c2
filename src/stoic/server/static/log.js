// Folds a session's events into what the views show. It draws nothing. The log leaves defaults out.

import { heldBy } from "./files.js";
import { moment, plain, textOf, whole } from "./format.js";
import { Runs } from "./spans.js";

const USAGE = ["input_tokens", "output_tokens", "cached_tokens", "usd"];
/** The runtime says this in the result of each call that may or may not have taken effect. */
const UNKNOWN = "Its outcome is unknown: it may have taken effect, or still be running.";
const TOLD = { repeats: "Warned of repeated calls", skill: "Loaded a skill", result: "Asked for a typed answer" };

export class Log {
  events = [];
  /** The transcript. An item's `version` grows when it changes. */
  items = [];
  calls = new Map();
  /** The replies under way, by the sub-agent that they come from, or "". */
  drafts = new Map();
  runs = new Runs();
  usage = {};
  turns = 0;
  model = "";
  /** The agent that the session has been handed to, if it has been. */
  agent = "";
  status = "unfinished";
  isGuest = false;
  isWorkflow = false;
  /** Whether the run has been logged for a worker, and none has begun it. */
  isQueued = false;
  isStopping = false;
  /** Grows with each event that may change the status, or the calls that wait. */
  milestones = 0;

  /** The messages that the model has yet to be shown, which a stop withdraws. */
  #untold = [];
  #signalKeys = new Set();
  #background = new Set();
  #keys = 0;

  /** With `isPartial`, it lacks the first events, and so cannot number its turns. */
  constructor(session, isPartial = false) {
    Object.assign(this, { session, isPartial });
  }

  apply(event) {
    this.events.push(event);
    heldBy(this.session, event.goal ?? event.content ?? event.message?.content);
    const call = this.calls.get(event.call_id ?? event.letter?.call_id?.split(".")[0]);
    if (call) call.version++;
    this.isQueued = event.type === "run_started" && Boolean(event.key);
    this.#take(event, call ?? {});
    this.runs.apply(event, this, call);
    if (/^(run_|woken|parked|received|heard)/.test(event.type)) this.milestones++;
  }

  /** What is streamed and never logged. */
  hear(name, { origin = "", text, message, call_id }) {
    const draft = this.drafts.get(origin) ?? { origin, text: "", thinking: "", notice: "" };
    if (name === "discard") return this.drafts.set(origin, { ...draft, text: "", thinking: "" });
    if (name === "tool_progress") {
      const call = this.calls.get(call_id);
      return call && Object.assign(call, { progress: message, version: call.version + 1 });
    }
    if (this.isGuest) return; // Its lines are logged too.
    if (name === "text_delta") draft.text += text;
    if (name === "thinking_delta") draft.thinking += text;
    if (name === "notice") draft.notice = message;
    this.drafts.set(origin, draft);
  }

  #take(event, call) {
    switch (event.type) {
      case "imported":
        return this.#note(`Imported ${whole(event.messages.length)} messages`, event.messages);
      case "instructed": {
        const text = [event.instructions, ...Object.values(event.knowledge ?? {})].filter(Boolean).join("\n\n");
        return text && this.#note("Instructions", text);
      }
      case "handed_off": {
        this.agent = event.agent;
        this.#add("handoff", { giver: event.giver, agent: event.agent, detail: event.messages });
        return this.#take({ ...event, type: "instructed" }, call);
      }
      case "equipped":
        if (this.model && this.model !== event.model) this.#note(`The model is now ${event.model}`);
        for (const [name, reason] of Object.entries(event.withheld ?? {})) this.#note(`${name} is denied, so it is not offered`, reason);
        for (const tool of event.tools ?? []) if (tool.background) this.#background.add(tool.name);
        return (this.model = event.model);
      case "run_started":
        [this.status, this.isGuest] = ["running", event.provider === "sandbox"];
        this.isWorkflow = event.kind === "workflow";
        if (event.recalled) this.#note("Recalled from memory", event.recalled);
        return this.#add("goal", { content: event.goal, criteria: event.criteria ?? [], isGuest: this.isGuest, isWorkflow: this.isWorkflow });
      case "woken":
        this.drafts.clear();
        if (this.items.at(-1)?.status === "suspended") this.items.pop();
        return (this.status = "running");
      case "replied":
        return this.#reply(event);
      case "step_called":
        return this.#call(event.call);
      case "wait_started": {
        const until = event.until ? ` until ${moment(event.until)}` : "";
        return this.#note(event.signal ? `Waits for the signal ${event.signal}${until}` : `Sleeps${until}`);
      }
      case "wait_ended":
        return this.#note(event.signal ? `Took the signal ${event.signal.kind}` : `The time of ${event.key} came`);
      case "patched":
        return this.#note(`Takes the new path of ${event.name}`);
      case "relayed":
        return this.#call(event.call, event.within ?? "");
      case "reported":
        if (event.kind === "log") return this.#add("line", { text: plain(event.data) });
        return this.#note([event.kind, event.data?.title, event.data?.status].filter(Boolean).map(plain).join(" · "), event.data);
      case "forked":
        // Its open calls stayed with the original.
        for (const each of this.calls.values()) if (each.receipt && !each.result) Object.assign(each, { state: "unknown", version: each.version + 1 });
        return this.#add("fork", { session: event.session });
      case "judged":
        if (event.arguments) call.arguments = event.arguments;
        return call.verdicts?.push(event);
      case "amended": {
        const { type, at, ...parts } = event;
        return Object.keys(parts).length && this.#note("A hook changed the request", parts);
      }
      case "retried":
        return this.#note(`${call.name} failed, and is tried again`, event.reason);
      case "reconciled":
        return call.findings?.push(event);
      case "parked":
        return Object.assign(call, { state: event.is_running ? "running" : "waiting", pending: event.pending });
      case "spent":
        this.#spend(event.usage, call.usage);
        return (call.usage = event.usage);
      case "charged":
        this.#spend(event.usage);
        return (call.usage = sum(call.usage, event.usage));
      case "call_started":
        return Object.assign(call, { state: "running", started: event.at });
      case "detached":
        return (call.receipt = event.receipt);
      case "cancelled":
        return (call.isCancelled = true);
      case "call_finished":
        for (const origin of this.drafts.keys()) if (origin) this.drafts.delete(origin);
        return Object.assign(call, { state: outcomeOf(call, event), result: event });
      case "pinned":
        return event.text && this.#note(`Pinned: ${event.key}`, event.text);
      case "compacted":
        this.#spend(event.usage);
        return this.#note(`Compacted ${whole(event.count)} messages (${event.method}) at ${whole(event.tokens)} tokens`, event.summary);
      case "received":
      case "heard":
        return this.#letter(event.letter, call);
      case "told":
        if (event.about === "signals") return (this.#untold = []);
        return this.#note(TOLD[event.about] ?? "Told the model", event.text);
      case "run_ended":
        this.drafts.clear();
        [this.status, this.isStopping] = [event.status, false];
        return this.#add("end", { status: event.status, error: event.error, wakeAt: event.wake_at, took: event.at - this.runs.last?.start });
    }
  }

  #reply({ message, usage, model, author }) {
    this.drafts.clear();
    if (author !== "tool") this.turns++;
    if (author === "hook") this.#note("A hook answered in the model's place");
    this.#spend(usage);
    if (this.isWorkflow) return message.content && this.#add("result", { content: message.content });
    for (const ran of message.hosted ?? []) {
      if (ran.result !== undefined) this.#note(`The vendor ran ${ran.name}${ran.is_error ? ", which failed" : ""}`, `${JSON.stringify(ran.arguments)}\n${ran.result}`);
    }
    if (message.content || message.thinking) {
      const chosen = model === this.model ? undefined : model;
      this.#add("reply", { content: message.content, thinking: message.thinking, usage, model: chosen, agent: this.agent, turn: !this.isPartial && this.turns });
    }
    if (message.citations) this.#add("sources", { detail: message.citations });
    for (const call of message.calls ?? []) this.#call(call);
  }

  #call(call, within) {
    const facts = { asked: call.arguments, within, isBackground: this.#background.has(call.name) };
    this.calls.set(call.id, this.#add("call", { ...call, ...facts, state: "queued", verdicts: [], decisions: [], findings: [] }));
  }

  #letter(letter, call) {
    if (letter.type === "signal") return this.#signal(letter);
    if (letter.type === "goal") return this.#note("A goal waits for its turn");
    if (letter.error) return this.#note("A queued goal could not start", letter.error);
    if (letter.run) return this.#note(`Asked to stop the run ${letter.run}`);
    if (letter.type === "interrupt") return letter.replaces ? this.#note("A new goal replaces this run") : this.#stop();
    if (call.decisions) return this.#decide(call, letter);
    this.#note(`${letter.by ?? "Someone"} chose to ${letter.verdict} a sub-agent's call`, letter.value);
  }

  /** Of two that came at once, both are logged, and only the first counts. */
  #decide(call, decision) {
    const { call_id, number = 0, verdict, value, by } = decision;
    const isSettled = call.decisions.some((each) => each.call_id === call_id && (each.number ?? 0) === number);
    if (isSettled) return this.#note(`${by ?? "Someone"} chose to ${verdict} ${call.name}, but was not first`);
    if (verdict === "approve" && value) Object.assign(call, { arguments: value, isEdited: true });
    call.decisions.push(decision);
  }

  #signal({ kind, payload, key }) {
    if (this.#signalKeys.has(key)) return;
    if (key) this.#signalKeys.add(key);
    if (kind === "interrupt") return this.#stop();
    const item = this.#add("signal", { name: kind, payload });
    if (kind === "message" && !this.isWorkflow) this.#untold.push(item);
  }

  #stop() {
    for (const item of this.#untold.splice(0)) Object.assign(item, { isWithdrawn: true, version: item.version + 1 });
    this.isStopping = ["running", "suspended"].includes(this.status);
    this.#note("Asked to stop");
  }

  #note(title, detail) {
    this.#add("note", { title, detail });
  }

  #add(kind, fields) {
    const item = { ...fields, kind, key: this.#keys++, version: 0, at: this.events.at(-1).at };
    this.items.push(item);
    return item;
  }

  #spend(usage = {}, counted = {}) {
    for (const name of USAGE) {
      if (usage[name] != null) this.usage[name] = (this.usage[name] ?? 0) + usage[name] - (counted[name] ?? 0);
    }
  }
}

function sum(before = {}, more = {}) {
  const known = USAGE.filter((name) => (before[name] ?? more[name]) != null);
  return Object.fromEntries(known.map((name) => [name, (before[name] ?? 0) + (more[name] ?? 0)]));
}

function outcomeOf({ state, started, verdicts = [], decisions = [], findings = [] }, result) {
  if (!result.is_error) return "done";
  if (findings.at(-1)?.outcome === "unknown" || textOf(result.content).includes(UNKNOWN)) return "unknown";
  if ([verdicts.at(-1), decisions.at(-1)].some((each) => each?.verdict === "deny")) return "denied";
  return state === "waiting" && !started && !decisions.length ? "dropped" : "failed";
}
