// An agent's last dream: what it changed in the memory, or why it failed.

import { get, post, query, tenant, url } from "./api.js";
import { fill, h } from "./dom.js";
import { shorten, whole } from "./format.js";
import { coalesced } from "./polling.js";
import { sessionLink } from "./routes.js";
import { viewer } from "./viewer.js";
import { badge, when } from "./widgets.js";

const CHANGES = ["added", "changed", "removed"];
const MOST_CHANGES = 10;

/** `ended` is called when a dream has ended, since the memory may then be different. */
export function dreamPanel(agent, signal, ended) {
  const node = h("section.card.stack.tight", { "aria-label": "The last dream", role: "status", hidden: true });
  /** `before` is the dream that was the last when another was asked for. */
  let [last, before] = [null, undefined];
  const show = (...children) => (fill(node, children).hidden = false);

  async function latest() {
    const { sessions } = await get(`sessions${query({ agent, model: "dream", sort: "created", limit: 1000 })}`, signal);
    return sessions.find((each) => each.tenant === (tenant ?? viewer.tenant)) ?? null;
  }

  async function load() {
    if (signal.aborted) return;
    last = await latest();
    const isAwaited = before !== undefined && last?.id === before?.id;
    if (isAwaited || last?.status === "running") {
      show(h("p.note.working", isAwaited ? "The dream waits for a worker" : "Dreaming"));
      return refresh();
    }
    if (last) show(await outcomeOf(last, signal));
    ended();
  }

  const refresh = coalesced(() => load().catch((error) => signal.aborted || show(h("p.problem", error.message))), 1000);

  async function start() {
    before = await latest();
    await post(url`agents/${agent}/dream`);
    refresh();
  }

  refresh();
  return { node, start };
}

async function outcomeOf({ id, status, updated }, signal) {
  const [{ text, error }, { events }] = await Promise.all([get(url`sessions/${id}`, signal), get(url`sessions/${id}/events`, signal)]);
  const changes = events.filter(({ type, kind }) => type === "reported" && CHANGES.includes(kind));
  const isCutOff = status === "unfinished";
  return [
    h("header.row", h("b", "The last dream"), badge(isCutOff ? "error" : status), when(updated * 1000), h("a.aside", { href: sessionLink(id) }, "Its log")),
    error || isCutOff ? h("p.prose.problem", error || "A crash cut it off.") : h("p", text),
    changes.slice(0, MOST_CHANGES).map(({ kind, data }) => h("p", h("span.tag", kind), " ", shorten(data.title, 200))),
    changes.length > MOST_CHANGES && h("p.muted", `Its log has the changes after these ${whole(MOST_CHANGES)}.`),
  ];
}
