// A chart of each request's tokens by slot, with compactions and cache hits.

import { get, url } from "./api.js";
import { fill, h } from "./dom.js";
import { count, percent, roundUp, whole } from "./format.js";
import { coalesced } from "./polling.js";
import { empty, report, stat, table } from "./widgets.js";

const MOST_BARS = 80;
const MOST_ROWS = 50;
const sum = (slots) => Object.values(slots).reduce((all, tokens) => all + tokens, 0);

export function context({ id, log, signal }) {
  const node = h(".scroll", { tabIndex: 0 });
  let drawnAt = -1;
  const refresh = coalesced(async () => {
    if (!node.isConnected || drawnAt === log.events.length) return;
    drawnAt = log.events.length;
    if (log.isGuest) return fill(node, empty("A guest has no context", "It is code, and sends no requests to a model."));
    await get(url`sessions/${id}/context`, signal).then((use) => {
      const hadFocus = document.activeElement.matches(".plot");
      fill(node, use.turns.length ? draw(use, log.usage) : empty("No request yet", "The chart starts with the model's first reply."));
      if (hadFocus) node.querySelector(".plot").focus();
    }, report);
  }, 2000);
  return { node, update: refresh };
}

function draw(use, usage) {
  const peak = use.turns.reduce((most, turn) => Math.max(most, sum(turn.slots)), 0);
  const rows = use.compactions.slice(-MOST_ROWS).map(({ turn, method, messages, before, after }) =>
    [`${whole(turn)}`, method, whole(messages), whole(before), whole(after), percent(before - after, before)]);
  return h(".column.wide.stack",
    h("dl.stats", stat("Next request", whole(use.tokens)), stat("Largest request", whole(peak)),
      stat("Cache hits", percent(usage.cached_tokens ?? 0, usage.input_tokens)),
      stat("Compactions", whole(use.compactions.length)), stat("Results cut", whole(use.cut_results))),
    h("h2", "Tokens in each request"), chart(use),
    h("p.muted", "The slots are estimates. The cached tokens are the provider's own count."),
    rows.length > 0 && [
      h("h2", use.compactions.length > MOST_ROWS ? `The last ${MOST_ROWS} compactions` : "Compactions"),
      table(["After turn", "Method", "Messages", "Before", "After", "Freed"], rows),
    ]);
}

/** In a long session a bar stands for several turns, and shows the largest. */
function barsOf({ turns, compactions }) {
  const step = Math.ceil(turns.length / MOST_BARS);
  const compacted = new Set(compactions.map(({ turn }) => Math.floor(turn / step)));
  const numbered = turns.map((turn, index) => ({ ...turn, number: index + 1, tokens: sum(turn.slots) }));
  return [...Map.groupBy(numbered, (_, index) => Math.floor(index / step))].map(([index, group]) => ({
    ...group.reduce((most, turn) => (turn.tokens > most.tokens ? turn : most)),
    isCompacted: compacted.has(index),
  }));
}

function chart(use) {
  const bars = barsOf(use);
  const highest = Math.max(4, ...bars.map((bar) => Math.max(bar.tokens, bar.cached_tokens)));
  const top = roundUp(highest);
  const height = (tokens) => `${(100 * tokens) / top}%`;
  const readout = h("ul.legend", { "aria-live": "polite" });
  const columns = bars.map((bar, index) =>
    h(`.bar${bar.isCompacted ? ".compacted" : ""}`, { onpointerenter: () => choose(index) },
      Object.entries(bar.slots).map(([slot, tokens]) => h(`.paint.slot-${slot}`, { style: { height: height(tokens) } })),
      bar.cached_tokens > 0 && h(".cached", { style: { height: height(bar.cached_tokens) } })));
  let chosen = 0;

  function choose(index) {
    if (!bars[index]) return;
    columns[chosen].classList.remove("chosen");
    columns[(chosen = index)].classList.add("chosen");
    const { number, slots, cached_tokens } = bars[index];
    fill(readout, h("li", h("b", `Turn ${whole(number)}`)),
      Object.entries(slots).map(([slot, tokens]) => h("li", h(`i.paint.slot-${slot}`), slot, h("b", whole(tokens)))),
      h("li", h("i.cached"), "cached", h("b", whole(cached_tokens))),
      use.compactions.length > 0 && h("li", h("i.compacted"), "compaction"));
  }

  choose(bars.length - 1);
  const onkeydown = ({ key }) => choose(chosen + ({ ArrowLeft: -1, ArrowRight: 1 }[key] ?? 0));
  return h("figure.card.stack",
    h(".chart", h(".scale", [4, 3, 2, 1, 0].map((quarter) => h("span", count((top * quarter) / 4)))),
      h(".plot", { tabIndex: 0, role: "group", "aria-label": "Tokens by turn. The arrow keys choose a turn.", onkeydown }, columns),
      h(".axis", h("span", "Turn 1"), use.turns.length > 1 && h("span", `Turn ${whole(use.turns.length)}`))),
    readout);
}
