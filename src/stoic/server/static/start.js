// The form that starts a run.

import { post, url } from "./api.js";
import { h } from "./dom.js";
import { draftOf } from "./drafts.js";
import { shorten } from "./format.js";
import { go, route, sessionLink } from "./routes.js";
import { empty, field, fold, form, heading } from "./widgets.js";

const LAST_AGENT = "stoic.agent";
const LIMITS = [["turns", "Turns", 1], ["tokens", "Tokens", 1], ["usd", "Dollars", "any"], ["seconds", "Seconds", "any"]];
const unsent = draftOf("new");

export function noAgents() {
  return empty("No agent is configured", "Add one to stoic.toml, and restart the server.", h("pre", '[[agents]]\nname = "helper"\nmodel = "local"'));
}

/** A request's body with a workflow's arguments as they were typed, so that no number is rounded on the way. */
export function withArguments(fields, typed) {
  const text = typed.trim() || "{}";
  if (!JSON.stringify(JSON.parse(text)).startsWith("{")) throw new Error("The arguments must be a JSON object.");
  return `{"arguments":${text}${Object.keys(fields).length ? "," : ""}${JSON.stringify(fields).slice(1)}`;
}

export function start({ agents }) {
  if (!agents.length) return noAgents();
  const named = (name) => agents.find((each) => each.name === name);
  let agent = named(route().fields.agent ?? localStorage.getItem(LAST_AGENT)) ?? agents[0];
  const goal = h("textarea", { name: "goal", rows: 5, required: true, placeholder: "What should it do?", value: unsent.get("goal") });
  goal.oninput = () => unsent.set("goal", goal.value);
  const task = h("fieldset.stack", field("Goal", goal), fold(".note", "Criteria and limits", options));

  const given = h("textarea.mono", { name: "given", rows: 5, spellcheck: false });
  const call = h("fieldset.stack", field("Arguments", given, "A JSON object."));

  function choose(chosen) {
    agent = chosen;
    task.hidden = task.disabled = agent.kind !== "agent";
    call.hidden = call.disabled = agent.kind !== "workflow";
    given.placeholder = `{${(agent.parameters?.required ?? []).map((name) => `"${name}": …`).join(", ")}}`;
  }

  async function submit(fields, key) {
    const limits = Object.fromEntries(LIMITS.filter(([name]) => fields[name]).map(([name]) => [name, Number(fields[name])]));
    const criteria = (fields.criteria ?? "").split("\n").filter((line) => line.trim());
    const body = agent.kind === "workflow" ? withArguments({}, fields.given) : { goal: fields.goal, criteria, limits };
    const { session } = await post(url`agents/${agent.name}/runs`, body, key);
    localStorage.setItem(LAST_AGENT, agent.name);
    unsent.clear();
    go(sessionLink(session));
  }

  choose(agent);
  const cards = agents.map((each) =>
    h("label.card.agent", h("input", { type: "radio", name: "agent", checked: each === agent, onchange: () => choose(each) }),
      h("b", each.name), h("small", each.model ?? (each.kind === "guest" ? "sandboxed guest" : each.kind)), each.description && h("span", each.description),
      h("small.mono", shorten((each.tools ?? each.capabilities ?? Object.keys(each.parameters?.properties ?? {})).join(", "), 120))));
  return h(".scroll", h(".column.stack", heading("Start a run"),
    form(".stack", submit, h(".agents", { role: "radiogroup", "aria-label": "Agent" }, cards), task, call,
      h(".row", h("button.primary", "Start"), h("small.keys", "or ", h("kbd", "Ctrl"), " ", h("kbd", "Enter"))))));
}

function options() {
  return [
    field("Criteria", h("textarea", { name: "criteria", rows: 2 }), "What a good result must meet, one to a line."),
    h(".fields", LIMITS.map(([name, label, step]) => field(label, h("input", { name, type: "number", min: 0, step })))),
    h("small", "A limit can only be tighter than the agent's own."),
  ];
}
