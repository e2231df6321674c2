// The form that starts a run.

import { post, url } from "./api.js";
import { h } from "./dom.js";
import { shorten } from "./format.js";
import { go, route, sessionLink } from "./routes.js";
import { empty, field, fold, form, heading } from "./widgets.js";

const LAST_AGENT = "stoic.agent";
const LIMITS = [["turns", "Turns", 1], ["tokens", "Tokens", 1], ["usd", "Dollars", "any"], ["seconds", "Seconds", "any"]];
let unsent = "";

export function noAgents() {
  return empty("No agent is configured", "Add one to stoic.toml, and restart the server.", h("pre", '[[agents]]\nname = "helper"\nmodel = "local"'));
}

export function start({ agents }) {
  if (!agents.length) return noAgents();
  const named = (name) => agents.find((each) => each.name === name);
  let agent = named(route().fields.agent ?? localStorage.getItem(LAST_AGENT)) ?? agents[0];
  const goal = h("textarea", { name: "goal", rows: 5, required: true, placeholder: "What should it do?", value: unsent });
  goal.oninput = () => (unsent = goal.value);
  const task = h("fieldset.stack", field("Goal", goal), fold(".note", "Criteria and limits", options));

  function choose(chosen) {
    agent = chosen;
    task.hidden = task.disabled = agent.kind === "guest";
  }

  async function submit(fields) {
    const limits = Object.fromEntries(LIMITS.filter(([name]) => fields[name]).map(([name]) => [name, Number(fields[name])]));
    const criteria = (fields.criteria ?? "").split("\n").filter((line) => line.trim());
    const { session } = await post(url`agents/${agent.name}/runs`, { goal: fields.goal, criteria, limits });
    localStorage.setItem(LAST_AGENT, agent.name);
    unsent = "";
    go(sessionLink(session));
  }

  choose(agent);
  const cards = agents.map((each) =>
    h("label.card.agent", h("input", { type: "radio", name: "agent", checked: each === agent, onchange: () => choose(each) }),
      h("b", each.name), h("small", each.model ?? "sandboxed guest"), each.description && h("span", each.description),
      h("small.mono", shorten((each.tools ?? each.capabilities).join(", "), 120))));
  return h(".scroll", h(".column.stack", heading("Start a run"),
    form(".stack", submit, h(".agents", { role: "radiogroup", "aria-label": "Agent" }, cards), task,
      h(".row", h("button.primary", "Start"), h("small.keys", "or ", h("kbd", "Ctrl"), " ", h("kbd", "Enter"))))));
}

function options() {
  return [
    field("Criteria", h("textarea", { name: "criteria", rows: 2 }), "What a good result must meet, one to a line."),
    h(".fields", LIMITS.map(([name, label, step]) => field(label, h("input", { name, type: "number", min: 0, step })))),
    h("small", "A limit can only be tighter than the agent's own."),
  ];
}
