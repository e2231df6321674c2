// Lists, adds and deletes schedules, and shows what came of their last times.

import { get, post, query, remove, url } from "./api.js";
import { fill, h, sync } from "./dom.js";
import { duration, moment, shorten, whole } from "./format.js";
import { poll } from "./polling.js";
import { inTenant, link, listedLink } from "./routes.js";
import { noAgents, withArguments } from "./start.js";
import { isAdmin } from "./viewer.js";
import { ask, button, empty, field, fold, heading, select, toast, when } from "./widgets.js";

const PAGE = 200;
const JOBS = { guest: "Run the guest", dream: "Dream" };
const OUTCOMES = { started: ["Fired", "good"], skipped: ["Skipped", "warn"], failed: ["Could not fire", "bad"] };

export function schedules({ agents, signal }) {
  if (!agents.length) return noAgents();
  const [live, ended, notice] = [section(false), section(true), h("div")];
  const title = h("h2", { hidden: true }, "Ended in the past 30 days");
  async function load() {
    const [now, past] = await Promise.all(["schedules", "schedules?ended=true"].map(async (path) => (await get(path, signal)).schedules));
    live.show(now);
    ended.show(past.reverse());
    title.hidden = !past.length;
    fill(notice, !now.length && empty("Nothing is scheduled", "A schedule gives an agent a goal, once or by a cron expression. It survives a restart."));
  }
  poll(load, 5, signal, (error) => fill(notice, h("p.problem", error.message)));
  return h(".scroll", h(".column.stack", heading("Schedules", isAdmin() && button("Add a schedule", () => add(agents), ".primary")),
    notice, live.nodes, title, ended.nodes));
}

function section(hasEnded) {
  let [all, size] = [[], PAGE];
  const [list, folds] = [h(".stack.tight"), {}];
  const more = button("", () => show(all, size + PAGE));
  function show(listed, count = size) {
    [all, size] = [listed, count];
    sync(list, all.slice(0, size), (each) => each.id, (each) => draw(each, hasEnded, (folds[each.id] ??= {})), JSON.stringify);
    fill(more, `Show more (${whole(all.length - size)} left)`).hidden = all.length <= size;
  }
  show([]);
  return { nodes: [list, more], show };
}

function draw(schedule, hasEnded, foldState) {
  const { id, agent, job, prompt, cron, every, timezone, session, sender, missed, is_configured, is_served, next_at, tenant } = schedule;
  const [what, isLive] = [JOBS[job] ?? prompt, is_served && !hasEnded];
  const [latest, ...earlier] = schedule.firings.map((each) => () => drawFiring(each, schedule));
  const erase = () =>
    ask("Delete this schedule?", "Delete", () => remove(url`schedules/${id}` + query({ ended: hasEnded })),
      [h("p.prose", shorten(what, 300)), is_configured && is_served && h("p.muted", "It is in stoic.toml, so it comes back at the next start.")], ".danger");
  return h("article.card.stack.tight",
    h("header.row", h("b", agent), cron ? [h("code", cron), h("span.muted", timezone)] : h("span.muted", every ? `every ${duration(every * 1000)}` : "once"),
      isLive ? h("b.aside", when(next_at * 1000)) : h(`span.aside.status.${hasEnded ? "plain" : "bad"}`, hasEnded ? "Ended" : "Will not run")),
    h("p.prose", shorten(what, 1000)),
    !is_served && !hasEnded && h("p.problem", `This server has no agent ${agent}. If it was renamed, add the schedule again, and delete this one.`),
    latest?.(), earlier.length > 0 && fold(".note", "Earlier times", () => earlier.map((each) => each()), foldState),
    h("footer.row", tenant && h("span.tag", tenant), is_configured && h("span.tag", "stoic.toml"),
      isLive && [h("span", `Next at ${moment(next_at * 1000, timezone)}`), h("span", missed === "skip" ? "Skipped if missed" : "Runs once if missed")],
      sender && h("span", `For ${sender}`), session && h("a", { href: listedLink(session, tenant) }, "Its session"),
      button("Delete…", erase, ".quiet.aside")));
}

function drawFiring({ at, outcome, session, error }, { agent, job, timezone, tenant }) {
  const [label, tone] = OUTCOMES[outcome];
  // A guest's session and a dream's are made later, by a worker, so each is the first after this time.
  const runs = { agent, since: at, sort: "created", ascending: true, model: job === "dream" && "dream" };
  const href = session ? listedLink(session, tenant) : inTenant(tenant, link(["list"], runs));
  return h("p.ruling", h(`span.status.${tone}`, label), ` ${moment(at * 1000, timezone)} `,
    outcome === "started" ? h("a", { href }, session ? "Its run" : "Its runs since") : error ?? "No server ran at that time.");
}

function add(agents) {
  const timezone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const [goal, label] = [h("textarea", { name: "prompt", rows: 3 }), h("span")];
  const task = field(label, goal);
  let kind;
  function choose(name) {
    kind = agents.find((each) => each.name === name).kind;
    task.hidden = goal.disabled = kind === "guest";
    fill(label, kind === "workflow" ? "Arguments, as a JSON object" : "Goal");
  }
  async function save({ prompt, ...fields }, key) {
    const body = { ...fields, at: fields.at || null, cron: fields.cron.trim() || null };
    const added = await post("schedules", kind === "workflow" ? withArguments(body, prompt) : { ...body, prompt }, key);
    toast(`Scheduled for ${moment(added.next_at * 1000, added.timezone)}`);
  }
  choose(agents[0].name);
  ask("Add a schedule", "Add", save, [
    field("Agent", select({ name: "agent", onchange: ({ target }) => choose(target.value) }, agents.map((each) => each.name))),
    task,
    h(".fields.pair", field("Cron expression", h("input.mono", { name: "cron", placeholder: "0 9 * * 1-5" })),
      field("Or once, at", h("input", { name: "at", type: "datetime-local" })),
      field("Time zone", h("input", { name: "timezone", value: timezone, required: true })),
      field("If the server was down", select({ name: "missed" }, [["once", "Run once, late"], ["skip", "Skip it"]]))),
  ]);
}
