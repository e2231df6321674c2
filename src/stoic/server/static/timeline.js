// Where a run's time went: in all, by name, and step by step.

import { labelOf as stateLabel } from "./calls.js";
import { fill, h, sync } from "./dom.js";
import { duration, moment, percent, shorten, whole } from "./format.js";
import { remember } from "./routes.js";
import { KINDS, shares } from "./spans.js";
import { button, empty, select, table } from "./widgets.js";

const PAGE = 100;

export function timeline(session, fields) {
  const { log } = session;
  let [chosen, size, drawnAt] = [fields.run, PAGE, -1];
  const [picker, overview, rows, totals] = [h("div"), h(".stack"), h(".waterfall"), h("div")];
  const more = button("", () => {
    size += 5 * PAGE;
    draw();
  });
  const column = h(".column.wide.stack", overview, h("h2", "By name"), totals, h("h2", "Step by step"), rows, more);

  function choose(event) {
    [chosen, size] = [event.target.value, PAGE];
    remember({ run: chosen });
    draw();
  }

  function draw() {
    const runs = log.runs.all;
    const run = runs[chosen - 1] ?? runs.at(-1);
    if (!run) return;
    const options = () => runs.map((each, index) => [`${index + 1}`, `Run ${index + 1}: ${shorten(each.goal, 40)}`]);
    const drawPicker = () => select({ "aria-label": "Run", onchange: choose }, options(), `${runs.indexOf(run) + 1}`);
    sync(picker, runs.length > 1 ? [runs] : [], () => runs.length, drawPicker);
    const hasNotBegun = run === runs.at(-1) && log.isQueued && session.status !== "running";
    const end = run.end ?? (hasNotBegun ? run.start : Math.max(Date.now(), log.events.at(-1).at));
    const [spans, length] = [log.runs.spansOf(run, session, end), Math.max(end - run.start, 1)];
    const names = { ...KINDS, idle: "Other", ...(run.isGuest && { model: "Guest code" }) };
    const parts = Object.entries(shares(spans, run.start, end)).sort((one, other) => other[1] - one[1]);
    fill(overview,
      h("h2", hasNotBegun ? "It has not begun" : `${duration(length)} ${run.end ? "in all" : "so far"}`),
      run.queued >= 500 && h("p.muted", `Before that, it waited ${duration(run.queued)} for a worker${run.isGuest ? " and its sandbox" : ""}.`),
      h(".shares", parts.map(([kind, time]) => h(`.paint.${kind}`, { style: { flexGrow: time } }))),
      h("ul.legend", parts.map(([kind, time]) =>
        h("li", h(`i.paint.${kind}`), names[kind], h("b", duration(time)), h("span.muted", percent(time, length))))));
    fill(totals, table(["Step", "Times", "In all", "Slowest"], byName(spans.filter((span) => span.kind !== "handoff")).slice(0, 8)));
    fill(rows, spans.slice(0, size).map((span) => row(span, run, length)));
    fill(more, `Show more (${whole(spans.length - size)} left)`).hidden = spans.length <= size;
  }

  const node = h(".scroll", { tabIndex: 0 }, log.runs.last ? column : empty("No run yet", "A run's steps are timed here."));
  const tick = () => {
    if (drawnAt !== log.events.length || !log.runs.last?.end) draw();
    drawnAt = log.events.length;
  };
  return { node, tools: picker, tick, update: () => drawnAt < 0 && tick() };
}

function labelOf({ kind, name, call }) {
  if (kind === "wait") return `${name} waits`;
  return call?.isBackground ? `${name}, in the background` : name;
}

function byName(spans) {
  const sums = [...Map.groupBy(spans, (span) => `${span.kind} ${span.name}`).values()].map((group) => {
    const times = group.map(({ start, end }) => end - start);
    return [group[0], times.length, times.reduce((sum, time) => sum + time), times.reduce((most, time) => Math.max(most, time))];
  });
  return sums.sort((one, other) => other[2] - one[2]).map(([span, times, all, slowest]) =>
    [[h(`i.paint.${span.kind}`), labelOf(span)], whole(times), duration(all), duration(slowest)]);
}

function row(span, { start: origin, isGuest }, length) {
  const share = (time) => `${(100 * time) / length}%`;
  const style = { left: `min(${share(span.start - origin)}, 100% - 3px)`, width: share(span.end - span.start) };
  const label = span.kind === "model" && !isGuest ? `Turn ${span.turn}` : labelOf(span);
  return h(`.span.of-${span.kind}`, { title: `${labelOf(span)}, from ${duration(span.start - origin)}` },
    h("span.name", label, span.outcome && h("span.problem", ` ${stateLabel(span.outcome)}`),
      span.until && h("small", ` until ${moment(span.until)}`)),
    h(".track", h(`.paint.${span.kind}`, { style })),
    h("span.muted", span.kind !== "handoff" && duration(span.end - span.start)));
}
