// Runs, failures, waits and cost, day by day. Each bar and each total leads to its sessions.

import { get, query, tenant } from "./api.js";
import { fill, h, sync } from "./dom.js";
import { count, dollars, plural, roundUp, whole } from "./format.js";
import { poll } from "./polling.js";
import { inTenant, link, remember, route } from "./routes.js";
import { viewer } from "./viewer.js";
import { empty, heading, select, table } from "./widgets.js";

const COLOURS = 6;
const RANGES = ["7", "30", "90"];
const MEASURES = [
  { title: "Runs", name: "runs", had: "run", format: whole },
  { title: "Failures", name: "failures", had: "failure", format: whole },
  { title: "Waits for a person", name: "waits", had: "wait", format: whole },
  { title: "Cost", name: "usd", had: "cost", format: dollars },
];
const sum = (rows, name) => rows.reduce((all, row) => all + (row[name] ?? 0), 0);

export function overview({ signal }) {
  const groupings = ["agent", "model", ...(tenant || viewer.tenant ? [] : ["tenant"])];
  const { days, by } = route().fields;
  let filters = { days: RANGES.includes(days) ? days : "30", by: groupings.includes(by) ? by : "agent" };
  const [content, problem] = [h("div"), h("p.problem")];

  async function load() {
    const asked = filters;
    const days = Array.from({ length: asked.days }, (_, back) => new Date(Date.now() - back * 864e5).toISOString().slice(0, 10)).reverse();
    const fields = query({ by: asked.by, since: days[0], until: days.at(-1) });
    const [{ activity }, { usage }] = await Promise.all([get(`activity${fields}`, signal), get(`usage${fields}&by=day`, signal)]);
    const rows = [...activity, ...usage.map((row) => ({ day: row.day, group: row[asked.by], usd: row.usage.usd, unpriced: row.unpriced }))];
    fill(problem);
    if (asked === filters) sync(content, [{ rows, days, by: asked.by }], () => 0, draw, JSON.stringify);
  }

  function filter(changes) {
    remember((filters = { ...filters, ...changes }));
    refresh();
  }

  const picker = (label, name, options) =>
    select({ "aria-label": label, onchange: ({ target }) => filter({ [name]: target.value }) }, options, filters[name]);
  const refresh = poll(load, 15, signal, (error) => fill(problem, error.message));
  return h(".scroll", h(".column.wide.stack",
    heading("Overview", picker("Range", "days", RANGES.map((each) => [each, `The past ${each} days`])),
      picker("Group by", "by", groupings.map((each) => [each, `By ${each}`]))),
    problem, content));
}

function draw({ rows, days, by }) {
  if (!rows.length) return empty("Nothing has run in this time", "Runs, failures, waits and cost are charted here.");
  const groups = [...Map.groupBy(rows, (row) => row.group || null)]
    .sort(([, one], [, other]) => sum(other, "runs") - sum(one, "runs"))
    .map(([value, rows], index) => ({ value, rows, name: value ?? `No ${by}`, paint: `.paint.group-${Math.min(index, COLOURS)}` }));
  // The smallest groups share a colour, so they share a bar, which leads to the whole day.
  const rest = groups.slice(COLOURS);
  const charted = rest.length > 1 ? [...groups.slice(0, COLOURS), { ...rest[0], value: null, name: "Others", rows: rest.flatMap((each) => each.rows) }] : groups;

  function linkTo({ had }, { value }, first_day, last_day) {
    const fields = { had, first_day, last_day };
    return by === "tenant" ? inTenant(value, link(["list"], fields)) : link(["list"], { ...fields, [by]: value });
  }

  const totalsOf = (group) => MEASURES.map((measure) => {
    const total = sum(group.rows, measure.name);
    return total ? h("a", { href: linkTo(measure, group, days[0], days.at(-1)) }, measure.format(total)) : "–";
  });
  const unpriced = sum(rows, "unpriced");
  return h(".stack",
    h("ul.legend", charted.map(({ name, paint }) => h("li", h(`i${paint}`), name))),
    h(".charts", MEASURES.map((measure) => chart(measure, charted, days, linkTo))),
    table([by[0].toUpperCase() + by.slice(1), ...MEASURES.map((each) => each.title)],
      groups.map((group) => [[h(`i${group.paint}`), group.name], ...totalsOf(group)])),
    h("p.muted", "Days are in UTC. A run counts on the day that it started, and a sub-agent's under its own name. Cost includes deleted sessions.",
      unpriced > 0 && ` It lacks ${plural(unpriced, "model call")} whose price is unknown.`));
}

function chart(measure, groups, days, linkTo) {
  const { title, name, format } = measure;
  const stacks = days.map((day) => groups.map((group) => ({ group, day, value: sum(group.rows.filter((row) => row.day === day), name) })));
  const highest = Math.max(...stacks.map((stack) => sum(stack, "value")));
  const top = roundUp(name === "usd" ? highest || 1 : Math.max(highest, 4));
  const part = ({ group, day, value }) => {
    const label = `${title} of ${group.name} on ${day}: ${format(value)}`;
    const properties = { href: linkTo(measure, group, day, day), title: label, "aria-label": label, style: { height: `${(100 * value) / top}%` } };
    return value > 0 && h(`a${group.paint}`, properties);
  };
  return h("figure.card.stack", { "aria-label": title },
    h("figcaption.row", h("h2", title), h("b.aside", format(sum(stacks.flat(), "value")))),
    h(".chart", h(".scale", [top, top / 2, 0].map((value) => h("span", name === "usd" ? dollars(value) : count(value)))),
      h(".plot.low", stacks.map((stack) => h(".bar", stack.map(part)))),
      h(".axis", h("span", days[0]), h("span", days.at(-1)))));
}
