// Lists, adds and deletes schedules.

import { get, post, remove, url } from "./api.js";
import { fill, h, sync } from "./dom.js";
import { duration, moment, shorten, whole } from "./format.js";
import { poll } from "./polling.js";
import { listedLink } from "./routes.js";
import { noAgents, withArguments } from "./start.js";
import { ask, button, empty, field, heading, select, when } from "./widgets.js";

const MOST = 500;
const JOBS = { guest: "Run the guest", dream: "Dream" };

export function schedules({ agents, signal }) {
  if (!agents.length) return noAgents();
  const [list, notice] = [h(".stack.tight"), h("div")];
  async function load() {
    const all = (await get("schedules", signal)).schedules;
    sync(list, all.slice(0, MOST), (each) => each.id, draw, (each) => each.next_at);
    fill(notice, !all.length && empty("Nothing is scheduled", "A schedule gives an agent a goal, once or by a cron expression. It survives a restart."),
      all.length > MOST && h("p.muted", `The next ${MOST} of ${whole(all.length)}.`));
  }
  poll(load, 5, signal, (error) => fill(notice, h("p.problem", error.message)));
  return h(".scroll", h(".column.stack", heading("Schedules", button("Add a schedule", () => add(agents), ".primary")), notice, list));
}

function draw({ id, agent, job, prompt, cron, every, timezone, session, sender, missed, is_configured, next_at, tenant }) {
  const what = JOBS[job] ?? prompt;
  const erase = () =>
    ask("Delete this schedule?", "Delete", () => remove(url`schedules/${id}`),
      [h("p.prose", shorten(what, 300)), is_configured && h("p.muted", "It is in stoic.toml, so it comes back at the next start.")], ".danger");
  return h("article.card.stack.tight",
    h("header.row", h("b", agent), cron ? [h("code", cron), h("span.muted", timezone)] : h("span.muted", every ? `every ${duration(every * 1000)}` : "once"),
      h("b.aside", when(next_at * 1000))),
    h("p.prose", shorten(what, 1000)),
    h("footer.row", tenant && h("span.tag", tenant), is_configured && h("span.tag", "stoic.toml"), h("span", `Next at ${moment(next_at * 1000)}`),
      h("span", missed === "skip" ? "Skipped if missed" : "Runs once if missed"), sender && h("span", `For ${sender}`),
      session && h("a", { href: listedLink(session, tenant) }, "Its session"), button("Delete…", erase, ".quiet.aside")));
}

function add(agents) {
  const timezone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  function save({ prompt, ...fields }) {
    const body = { ...fields, at: fields.at || null, cron: fields.cron.trim() || null };
    const isWorkflow = agents.some((each) => each.name === fields.agent && each.kind === "workflow");
    return post("schedules", isWorkflow ? withArguments(body, prompt) : { ...body, prompt });
  }
  ask("Add a schedule", "Add", save, [
    field("Agent", select({ name: "agent" }, agents.map((each) => each.name))),
    field("Goal", h("textarea", { name: "prompt", rows: 3 }), "A guest needs none. A workflow takes its arguments, as a JSON object."),
    h(".fields.pair", field("Cron expression", h("input.mono", { name: "cron", placeholder: "0 9 * * 1-5" })),
      field("Or once, at", h("input", { name: "at", type: "datetime-local" })),
      field("Time zone", h("input", { name: "timezone", value: timezone, required: true })),
      field("If the server was down", select({ name: "missed" }, [["once", "Run once, late"], ["skip", "Skip it"]]))),
  ]);
}
