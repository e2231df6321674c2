// Browses, adds to and deletes from an agent's memory, and forgets a sender.

import { get, getPages, post, query, remove, tenant, url } from "./api.js";
import { fill, h, sync } from "./dom.js";
import { dreamPanel } from "./dream.js";
import { plural, shorten } from "./format.js";
import { poll } from "./polling.js";
import { remember, route, sessionLink } from "./routes.js";
import { noAgents } from "./start.js";
import { isAdmin, viewer } from "./viewer.js";
import { ask, button, empty, field, heading, searchBox, select, toast, when } from "./widgets.js";

const KINDS = ["fact", "preference", "note", "task", "lesson", "outcome", "summary"];
const [FIRST, PAGE] = [50, 1000];

export function memory({ agents: all, signal }) {
  const agents = all.filter((each) => each.kind !== "workflow");
  if (!agents.length) return noAgents();
  const { agent = agents[0].name, q = "", sender = "", project = "" } = route().fields;
  let [filters, size, dream] = [{ agent, q, sender, project }, FIRST, null];
  const base = () => url`agents/${filters.agent}`;
  const [list, notice, dreams, total] = [h(".stack.tight"), h("div"), h("div"), h("p.muted", { role: "status" })];
  const more = button("Show more", () => filter({}, size < PAGE ? Math.min(size * 5, PAGE) : size + PAGE));
  const dreamNow = button("Dream now", () => dream.start());

  function show(entries, hasMore, message) {
    // A score changes with the time, and is not shown.
    sync(list, entries, (entry) => entry.id, draw, (entry) => JSON.stringify({ ...entry, score: 0 }));
    more.hidden = !hasMore;
    fill(total, entries.length > 0 && `${plural(entries.length, "memory", "memories")}${hasMore ? " shown. There are more." : ""}`);
    fill(notice, !entries.length && message);
  }

  async function load() {
    const asked = filters;
    const { agent: _, ...search } = asked;
    const fields = { ...search, exact: true, limit: Math.min(size, PAGE) };
    const { items, hasMore } = await getPages(`${base()}/memory`, fields, size / PAGE, signal, "offset");
    const advice = Object.values(search).some(Boolean)
      ? ["No memory matches", "Try other words. A sender or a project must be given in full."]
      : [`${asked.agent} remembers nothing yet`, "It learns from its conversations when it dreams. You can also add a memory."];
    if (asked === filters) show(items, hasMore, empty(...advice));
  }

  function filter(changes, count = FIRST) {
    [filters, size] = [{ ...filters, ...changes }, count];
    remember(filters);
    if (changes.agent) watchDreams();
    refresh();
  }

  function watchDreams() {
    const mayDream = isAdmin() && agents.some(({ name, kind }) => name === filters.agent && kind === "agent");
    dream = mayDream && dreamPanel(filters.agent, signal, refresh);
    dreamNow.hidden = !mayDream;
    fill(dreams, dream.node);
  }

  function draw(entry) {
    const about = [entry.sender && `about ${entry.sender}`, entry.project && `in ${entry.project}`, `importance ${entry.importance.toFixed(1)}`];
    const path = `${base()}/memory/${entry.id}`;
    const erase = () => ask("Delete this memory?", "Delete", () => remove(path), h("p.prose", shorten(entry.text, 300)), ".danger");
    return h("article.card.stack.tight", h("p.prose", entry.text), entry.quote && h("blockquote.prose", entry.quote),
      h("footer.row", [entry.kind, entry.superseded_by && "superseded", ...entry.tags].map((tag) => tag && h("span.tag", tag)),
        about.map((fact) => fact && h("span", fact)), when(Date.parse(entry.at)),
        entry.session && h("a", { href: sessionLink(entry.session) }, "Source"), button("Delete…", erase, ".quiet.aside")));
  }

  async function save(fields) {
    await post(`${base()}/memory`, { ...fields, sender: fields.sender || null, project: fields.project || null });
    toast(`Added to the memory of ${filters.agent}`);
  }

  const add = () =>
    ask(`Add to the memory of ${filters.agent}`, "Add", save, [
      field("Text", h("textarea", { name: "text", rows: 3, required: true })),
      h(".fields", field("Kind", select({ name: "kind" }, KINDS)), isAdmin() && [
        field("Sender", h("input", { name: "sender", placeholder: "Anyone", value: filters.sender })),
        field("Project", h("input", { name: "project", placeholder: "Any", value: filters.project })),
      ]),
    ]);

  more.hidden = true;
  const refresh = poll(load, 15, signal, (error) => show([], false, empty("This memory cannot be shown", error.message)));
  watchDreams();
  const forgetting = button(isAdmin() ? "Forget this sender…" : "Forget me…", () => forget(all, isAdmin() ? filters.sender : viewer.sender));
  return h(".scroll", h(".column.stack", heading("Memory", dreamNow, forgetting, button("Add a memory", add, ".primary")),
    h(".fields", select({ "aria-label": "Agent", onchange: ({ target }) => filter({ agent: target.value }) }, agents.map((each) => each.name), agent),
      searchBox("Search memory", q, (q) => filter({ q })), isAdmin() && searchBox("Sender", sender, (sender) => filter({ sender })),
      searchBox("Project", project, (project) => filter({ project }))),
    dreams, total, notice, list, more));
}

function forget(agents, sender) {
  // Such an admin sees every tenant's sessions, but a sender's name means one person only within a tenant.
  const isAboveTenants = isAdmin() && !tenant && !viewer.tenant;
  async function submit(fields) {
    const [who, within] = [fields.sender.trim(), fields.tenant?.trim()];
    let deleted = 0;
    for (const { name } of agents) deleted += (await remove(url`agents/${name}/senders/${who}` + query({ tenant: within }))).sessions;
    const { sessions } = isAboveTenants ? await get(`sessions${query({ sender: who, limit: 1000 })}`) : { sessions: [] };
    const others = [...new Set(sessions.map((each) => each.tenant ?? "no tenant"))].join(", ");
    const done = `Forgot ${who}${within ? ` of ${within}` : ""}, and deleted ${plural(deleted, "session")}`;
    toast(others ? `${done}. A sender of that name still has sessions in ${others}.` : done, others ? "warn" : "good");
  }
  ask("Forget a sender?", "Forget", submit, [
    field("Sender", h("input", { name: "sender", value: sender, required: true, readOnly: !isAdmin() })),
    isAboveTenants && field("Tenant", h("input", { name: "tenant", placeholder: "None" }), "A tenant's sender is forgotten only if you name it."),
    h("p", `Their sessions, memories and schedules are deleted for good, in every project of ${agents.map((each) => each.name).join(", ")}.`),
  ], ".danger");
}
