// Sessions as a table, which can be sorted, narrowed to a range of dates, and acted on many at a time.

import { getPages } from "./api.js";
import { bulkActions } from "./bulk.js";
import { fill, h, sync } from "./dom.js";
import { count, dollars, moment, plural, statuses, tokensOf, whole } from "./format.js";
import { poll } from "./polling.js";
import { listedLink, remember, route } from "./routes.js";
import { asQuery, keyOf, tagsOf } from "./sessions.js";
import { badge, button, empty, field, heading, searchBox, select } from "./widgets.js";

const PAGE = 100;
const FILTERS = ["q", "status", "agent", "sender", "since", "until", "had", "first_day", "last_day", "model", "sort", "ascending"];
const HAD = { run: "a run", failure: "a failure", wait: "a wait", cost: "a run" };
/** Each has its title, the API's name for its order, and its cell. */
const COLUMNS = [
  ["Session", "title", (each) => [h("a", { href: listedLink(each.id, each.tenant) }, each.title || each.id), " ", tagsOf(each)]],
  ["Status", "status", (each) => badge(each.status)],
  ["Agent", "agent", (each) => each.agent],
  ["For", null, (each) => [each.tenant, each.sender].filter(Boolean).join(" · ")],
  ["Turns", "turns", (each) => whole(each.turns)],
  ["Tokens", null, (each) => count(tokensOf(each.usage))],
  ["Cost", "cost", (each) => dollars(each.usage.usd)],
  ["Updated", "updated", (each) => moment(each.updated * 1000)],
];

export function list({ agents, signal }) {
  let filters = Object.fromEntries(Object.entries(route().fields).filter(([name]) => FILTERS.includes(name)));
  let [sessions, pages, hasMore, shownFor] = [[], 1, false, null];
  const chosen = new Map();
  const [body, notice, chip, total] = [h("tbody"), h("div"), h("div"), h("span.muted", { role: "status" })];
  const all = h("input", { type: "checkbox", "aria-label": "Select all that are shown", onchange: () => choose(sessions, all.checked) });
  const everything = button("Select all that match", async () => {
    const asked = filters;
    const { items } = await read(1000, Infinity);
    if (asked === filters) choose(items, true);
  }, ".quiet");
  const more = button("Show more", () => {
    pages++;
    return reload();
  });
  const actions = bulkActions(agents, () => [...chosen.values()], (done) => {
    choose(done, false);
    reload();
  });
  const heads = COLUMNS.map(([title, sort]) => h("th", { scope: "col" }, sort ? button(title, () => sortBy(sort), ".sort") : title));

  const read = (limit, most) => getPages("sessions", { ...asQuery(filters), limit }, most, signal);

  async function load() {
    // Rows must not move while someone is picking among them.
    if (shownFor === filters && body.matches(":hover")) return;
    const asked = filters;
    const page = await read(PAGE, pages);
    if (asked !== filters) return;
    [sessions, hasMore, shownFor] = [page.items, page.hasMore, asked];
    for (const each of sessions) if (chosen.has(keyOf(each))) chosen.set(keyOf(each), each);
    fill(notice, !sessions.length && empty("No session matches", "Clear a filter, or widen the range of dates."));
    draw();
  }

  function reload() {
    shownFor = null;
    return refresh();
  }

  function filter(changes) {
    [filters, pages] = [{ ...filters, ...changes }, 1];
    chosen.clear(); // Or an action would reach sessions that are no longer shown.
    remember(filters);
    draw();
    refresh();
  }

  function sortBy(sort) {
    const isAgain = sort === (filters.sort ?? "updated");
    filter({ sort, ascending: isAgain ? !filters.ascending : ["title", "status", "agent"].includes(sort) });
  }

  function choose(some, isChosen) {
    for (const each of some) isChosen ? chosen.set(keyOf(each), each) : chosen.delete(keyOf(each));
    draw();
  }

  function row(session) {
    const box = h("input", { type: "checkbox", "aria-label": `Select ${session.title || session.id}`, onchange: () => choose([session], box.checked) });
    return h("tr", h("td", box), COLUMNS.map(([, , cell]) => h("td", cell(session))));
  }

  function draw() {
    sync(body, sessions, keyOf, row, JSON.stringify);
    body.querySelectorAll("input").forEach((box, index) => (box.checked = chosen.has(keyOf(sessions[index]))));
    all.checked = sessions.length > 0 && sessions.every((each) => chosen.has(keyOf(each)));
    const order = filters.ascending ? "ascending" : "descending";
    heads.forEach((head, index) => (head.ariaSort = COLUMNS[index][1] === (filters.sort ?? "updated") ? order : null));
    fill(total, `${plural(sessions.length, "session")}${hasMore ? " shown" : ""}`, chosen.size > 0 && `, ${whole(chosen.size)} selected`);
    more.hidden = everything.hidden = !hasMore;
    actions.update();
    const clear = () => filter({ had: "", first_day: "", last_day: "", model: "" });
    sync(chip, [describeRuns(filters)].filter(Boolean), String, (text) => h(".row", h("span", text), button("Clear", clear, ".quiet")));
  }

  /** `until` is the midnight after its day. */
  function dateBox(label, name, shift) {
    const dayOf = (seconds) => new Date((seconds - shift) * 1000).toLocaleDateString("sv");
    function onchange({ target: { value } }) {
      const time = new Date(`${value}T00:00`);
      filter({ [name]: value && Math.max(0, time.setDate(time.getDate() + shift) / 1000) });
    }
    return field(label, h("input", { type: "date", value: filters[name] && dayOf(filters[name]), onchange }));
  }

  const picker = (label, name, options) =>
    field(label, select({ onchange: ({ target }) => filter({ [name]: target.value }) }, [["", "Any"], ...options], filters[name]));
  const names = new Set([...agents.map((each) => each.name), filters.agent].filter(Boolean));
  const refresh = poll(load, 3, signal, (error) => fill(notice, h("p.problem", error.message)));
  draw();
  return h(".scroll", h(".column.full.stack", heading("All sessions"),
    h(".fields", field("Search", searchBox("Search sessions", filters.q, (q) => filter({ q }))),
      picker("Status", "status", statuses), picker("Agent", "agent", names), dateBox("Updated from", "since", 0), dateBox("To", "until", 1)),
    chip, h(".heading", h(".row", total, everything), actions.node),
    h(".table.listing", { tabIndex: 0 }, h("table", h("thead", h("tr", h("td", all), heads)), body)), notice, more));
}

function describeRuns({ had, first_day, last_day, model }) {
  const days = first_day && (first_day === last_day ? `on ${first_day} UTC` : `from ${first_day} to ${last_day} UTC`);
  return (had || days || model) && [`Only sessions with ${HAD[had] ?? HAD.run}`, model && `of the model ${model}`, days].filter(Boolean).join(" ");
}
