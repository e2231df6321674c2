// Browses, adds to and deletes from an agent's memory.

import { get, post, query, remove, url } from "./api.js";
import { fill, h, sync } from "./dom.js";
import { shorten } from "./format.js";
import { poll } from "./polling.js";
import { remember, route, sessionLink } from "./routes.js";
import { noAgents } from "./start.js";
import { ask, button, empty, field, heading, searchBox, select, toast, when } from "./widgets.js";

const KINDS = ["fact", "preference", "note", "task", "lesson", "outcome", "summary"];
const [PAGE, MOST] = [50, 1000];

export function memory({ agents: all, signal }) {
  const agents = all.filter((each) => each.kind !== "workflow");
  if (!agents.length) return noAgents();
  const { agent = agents[0].name, q = "", sender = "", project = "" } = route().fields;
  let [filters, limit] = [{ agent, q, sender, project }, PAGE];
  const base = () => url`agents/${filters.agent}`;
  const [list, notice] = [h(".stack.tight"), h("div")];
  const more = button("Show more", () => filter({}, Math.min(limit * 3, MOST)));

  function show(entries, message) {
    sync(list, entries, (entry) => entry.id, draw, (entry) => entry.superseded_by);
    more.hidden = entries.length < limit || limit === MOST;
    fill(notice, !entries.length && message);
  }

  async function load() {
    const asked = filters;
    const { agent: _, ...search } = asked;
    const { entries } = await get(`${base()}/memory${query({ ...search, limit })}`, signal);
    const advice = Object.values(search).some(Boolean)
      ? ["No memory matches", "Try other words, or clear the sender and the project."]
      : [`${asked.agent} remembers nothing yet`, "It learns from its conversations when it dreams. You can also add a memory."];
    if (asked === filters) show(entries, empty(...advice));
  }

  function filter(changes, size = PAGE) {
    [filters, limit] = [{ ...filters, ...changes }, size];
    remember(filters);
    refresh();
  }

  function draw(entry) {
    const about = [entry.sender && `about ${entry.sender}`, entry.project && `in ${entry.project}`, `importance ${entry.importance.toFixed(1)}`];
    const erase = () =>
      ask("Delete this memory?", "Delete", () => remove(`${base()}/memory/${entry.id}`), h("p.prose", shorten(entry.text, 300)), ".danger");
    return h("article.card.stack.tight", h("p.prose", entry.text), entry.quote && h("blockquote.prose", entry.quote),
      h("footer.row", [entry.kind, entry.superseded_by && "superseded", ...entry.tags].map((tag) => tag && h("span.tag", tag)),
        about.map((fact) => fact && h("span", fact)), when(Date.parse(entry.at)),
        entry.session && h("a", { href: sessionLink(entry.session) }, "Source"), button("Delete…", erase, ".quiet.aside")));
  }

  const save = (fields) => post(`${base()}/memory`, { ...fields, sender: fields.sender || null, project: fields.project || null });
  const add = () =>
    ask(`Add to the memory of ${filters.agent}`, "Add", save, [
      field("Text", h("textarea", { name: "text", rows: 3, required: true })),
      h(".fields", field("Kind", select({ name: "kind" }, KINDS)),
        field("Sender", h("input", { name: "sender", placeholder: "Anyone", value: filters.sender })),
        field("Project", h("input", { name: "project", placeholder: "Any", value: filters.project }))),
    ]);
  const dream = () => post(`${base()}/dream`).then(() => toast(`${filters.agent} will dream shortly`));

  more.hidden = true;
  const refresh = poll(load, 15, signal, (error) => show([], empty("This memory cannot be shown", error.message)));
  return h(".scroll", h(".column.stack", heading("Memory", button("Dream now", dream), button("Add a memory", add, ".primary")),
    h(".fields", select({ "aria-label": "Agent", onchange: ({ target }) => filter({ agent: target.value }) }, agents.map((each) => each.name), agent),
      searchBox("Search memory", q, (q) => filter({ q })), searchBox("Sender", sender, (sender) => filter({ sender })),
      searchBox("Project", project, (project) => filter({ project }))),
    notice, list, more));
}
