// The list of sessions, with its search and filters.

import { get, query } from "./api.js";
import { fill, h, showCurrent, sync } from "./dom.js";
import { count, dollars, statuses, tokensOf } from "./format.js";
import { poll } from "./polling.js";
import { link, listedLink, remember, route } from "./routes.js";
import { badge, button, empty, searchBox, select, when } from "./widgets.js";

const PAGE = 50;
export const keyOf = ({ tenant, id }) => JSON.stringify([tenant, id]);
export const isDream = ({ id, sender }) => !sender && /^dream-[0-9a-f]{16}$/.test(id);
export const tagsOf = ({ forked_from, parent }) => [forked_from && "fork", parent && "sub-agent"].map((tag) => tag && h("span.tag", tag));

/** A search, and a bar of a chart, take in sub-agents' sessions too. */
export const asQuery = ({ q, ...others }) => ({ ...others, search: q, nested: Boolean(q || others.had) });

export function sessionList(agents, signal) {
  let filters = {};
  /** The first page is polled. Older ones are read once, on request. */
  let [sessions, next, hasOlder] = [[], null, false];
  const [list, notice] = [h(".sessions"), h("div")];
  const controls = {
    q: searchBox("Search sessions", "", (q) => filter({ q })),
    status: select({ "aria-label": "Status", onchange: ({ target }) => filter({ status: target.value }) }, [["", "Any status"], ...statuses]),
    agent: select({ "aria-label": "Agent filter", onchange: ({ target }) => filter({ agent: target.value }) },
      [["", "Any agent"], ...agents.map((each) => each.name)]),
  };
  const more = button("Show older", async () => {
    const asked = filters;
    const page = await get(`sessions${query({ ...asQuery(asked), cursor: next, limit: PAGE })}`, signal);
    if (asked === filters) show([...sessions, ...page.sessions], page.next, true);
  }, ".quiet");
  more.hidden = true;

  async function load() {
    if (list.closest('[data-view="page"]')) return; // It is out of sight.
    const asked = filters;
    const page = await get(`sessions${query({ ...asQuery(asked), limit: PAGE })}`, signal);
    if (asked !== filters) return;
    if (!hasOlder || !page.next) return show(page.sessions, page.next, false);
    const oldest = page.sessions.at(-1)?.updated ?? Infinity;
    show([...page.sessions, ...sessions.filter((each) => each.updated <= oldest)], next, true);
  }

  function show(listed, cursor, isPaged) {
    const seen = new Set();
    [sessions, next, hasOlder] = [listed.filter((each) => !seen.has(keyOf(each)) && seen.add(keyOf(each))), cursor, isPaged];
    sync(list, sessions, keyOf, row, JSON.stringify);
    more.hidden = !next;
    const advice = Object.values(filters).some(Boolean)
      ? ["No session matches", "Search looks for the starts of words in goals, replies and calls, or for a whole id."]
      : ["No sessions yet", "Runs appear here, whether they start from this page, the API or a schedule."];
    fill(notice, !sessions.length && empty(...advice));
    mark();
  }

  function filter(changes) {
    [filters, hasOlder] = [{ ...filters, ...changes }, false];
    if (!route().parts[0]) remember(filters);
    refresh();
  }

  function mark() {
    const [view, id] = route().parts;
    for (const each of list.children) showCurrent(each, view === "sessions" && each.dataset.id === id);
  }

  function followAddress() {
    const { parts, fields } = route();
    mark();
    setTimeout(refresh); // By then the frame knows whether this is in sight.
    if (parts[0]) return;
    if (Object.keys(fields).length) for (const [name, control] of Object.entries(controls)) control.value = fields[name] ?? "";
    filter(Object.fromEntries(Object.entries(controls).map(([name, control]) => [name, control.value.trim()])));
  }

  fill(notice, h("p.note.working.loading", "Loading"));
  const refresh = poll(load, 2, signal, (error) => error.status && fill(notice, h("p.problem.loading", error.message)));
  addEventListener("hashchange", followAddress, { signal });
  followAddress();
  return h("aside", { "aria-label": "Sessions" },
    h(".filters", controls.q, h("a.button.primary", { href: link(["new"]) }, "New run"), h(".row", controls.status, controls.agent)),
    h(".scroll", notice, list, more));
}

function row(session) {
  const { id, title, agent, status, usage, updated, sender, tenant } = session;
  const cost = dollars(usage.usd) || (tokensOf(usage) > 0 && `${count(tokensOf(usage))} tokens`);
  return h("a", { href: listedLink(id, tenant), "data-id": id },
    h("span.title", title || id), when(updated * 1000),
    h("span.about", badge(status), tagsOf(session), " ", [agent, tenant, sender].filter(Boolean).join(" · ")), h("span.cost", cost));
}
