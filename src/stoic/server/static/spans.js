// Works out where each run's time went, from the times of its events.

import { textOf } from "./format.js";

/** Where spans overlap, the moment counts for the first of these. */
export const KINDS = { tool: "Tools", wait: "Waiting", timer: "Timers", compaction: "Compaction", model: "Model" };

export class Runs {
  all = [];
  /** The spans that have no end yet, by their call's id. */
  #open = new Map();
  /** When the model could last have been asked. Its request is not logged. */
  #ready = 0;

  get last() {
    return this.all.at(-1);
  }

  apply(event, log, call) {
    const { at, type } = event;
    if (type === "run_started") this.all.push({ goal: textOf(event.goal), start: at, queued: 0, spans: [], isGuest: log.isGuest });
    const run = this.last;
    if (!run) return;
    const add = (kind, name, start, end) => run.spans[run.spans.push({ kind, name, start, end, turn: log.turns }) - 1];
    const close = (id, end = at, fields = {}) => {
      Object.assign(this.#open.get(id) ?? {}, { end }, fields);
      this.#open.delete(id);
    };
    const speaker = log.isGuest ? "Guest code" : (event.model ?? log.model);

    if (type === "replied" && !log.isWorkflow && !event.author) add("model", speaker, this.#ready, at);
    if (type === "compacted") add("compaction", `Compaction (${event.method})`, this.#ready, at);
    if (call && ["call_started", "parked", "call_finished"].includes(type)) {
      close(call.id, at, type === "call_finished" && event.is_error ? { outcome: call.state } : {});
      if (type !== "call_finished") this.#open.set(call.id, Object.assign(add(type === "parked" ? "wait" : "tool", call.name, at), { call }));
    }
    if (type === "handed_off") add("handoff", `Handed to ${event.agent}`, at, at);
    if (type === "wait_started") this.#open.set(event.key, Object.assign(add(event.signal ? "wait" : "timer", event.key, at), { until: event.until }));
    if (type === "wait_ended") close(event.key);
    if (type === "woken") {
      const last = log.events.at(-2);
      // A run's time starts when a worker takes it up, and has its sandbox ready.
      if (last.type === "run_started") [run.queued, run.start] = [at - run.start, at];
      // What ran under the last writer was lost at some time after its last event.
      for (const [id, span] of this.#open) if (span.kind === "tool") close(id, last.at, { outcome: "cut short" });
      run.end = undefined;
    }
    if (type === "run_ended") {
      if (event.status !== "suspended") {
        // The log does not say whether a model had been asked, so only a guest's time is known.
        if (log.isGuest && event.status !== "completed") add("model", speaker, this.#ready, at).outcome = "failed";
        for (const id of this.#open.keys()) close(id);
        run.end = at;
      }
    }
    if (type === "run_started" && this.all.length > 1) this.all.at(-2).end ??= at;
    const isInsideReply = call?.within === "" || (type === "call_finished" && call?.receipt);
    if (/^(run_|woken|replied|compacted|told|detached|delivered|call_finished)/.test(type) && !isInsideReply) this.#ready = at;
  }

  /** A run's spans, with those that are under way ending now. */
  spansOf(run, { log, status }, now) {
    const spans = run.spans.map((span) => ({ ...span, end: Math.max(span.start, span.end ?? now) }));
    if (run === this.last && status === "running" && !log.isWorkflow && [...this.#open.values()].every((span) => span.call?.receipt)) {
      const name = run.isGuest ? "Guest code" : log.model;
      spans.push({ kind: "model", name, start: this.#ready, end: Math.max(now, this.#ready), turn: log.turns + 1 });
    }
    return spans.sort((one, other) => one.start - other.start);
  }
}

/** The milliseconds of each kind, and of "idle". They add up to the run's length. */
export function shares(spans, start, end) {
  const edges = spans.flatMap((span) => [[span.start, span.kind, 1], [span.end, span.kind, -1]]);
  const [depth, totals] = [{}, {}];
  let last = start;
  for (const [at, kind, step] of [...edges.sort((one, other) => one[0] - other[0]), [end]]) {
    const current = Object.keys(KINDS).find((each) => depth[each] > 0) ?? "idle";
    if (at > last) totals[current] = (totals[current] ?? 0) + at - last;
    depth[kind] = (depth[kind] ?? 0) + step;
    last = Math.max(last, at);
  }
  return totals;
}
