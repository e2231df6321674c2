// The controls with which someone approves, denies or answers a call.

import { h } from "./dom.js";
import { exact } from "./format.js";
import { isUser } from "./viewer.js";
import { ask, button, field, form, select } from "./widgets.js";

export const DECIDER = "stoic.decider";

const by = () => localStorage.getItem(DECIDER) || "the dashboard";

/** `settle(choice, body)` posts the decision. `draft` keeps what is typed, by the field's name. */
export function choicesFor(call, settle, draft) {
  const approve = () => settle("approve", { by: by() });
  const answer = (value) => settle("answer", { value, by: by() });
  const deny = button("Deny…", () =>
    ask(`Deny ${call.name}`, "Deny", ({ reason }) => settle("deny", { reason, by: by() }),
      [h("pre", { tabIndex: 0 }, exact(call.arguments)), field("Reason", h("textarea", { name: "reason", rows: 3 }), "The model is told this. It may be empty.")],
      ".danger"));
  const kept = (control) => Object.assign(control, { value: draft.get(control.name), oninput: () => draft.set(control.name, control.value) });
  const text = (label, placeholder = label) => kept(h("textarea", { name: "value", rows: 2, required: true, "aria-label": label, placeholder }));
  const answered = (read, controls, verb, ...others) =>
    form(".stack", (fields) => answer(read(fields)), controls, h(".row", h("button.primary", verb), others));

  if (call.kind === "outcome") {
    return answered(({ value }) => value, text("Its result", "Its result, if it took effect"),
      "It took effect", button("It did not: run it again", approve), deny);
  }
  if (call.kind !== "question") {
    return h(".row", button("Approve", approve, ".primary"), !isUser() && button("Edit…", () => edit(call, settle)), deny);
  }
  if (call.schema) return answered(filledIn, fieldsOf(call.schema, kept), "Answer", deny);
  if (call.name === "ask" && Object.keys(call.arguments).join() === "question") {
    const no = () => settle("deny", { by: by() });
    return answered(({ value }) => valueOf(value), text("Your answer"), "Answer", button("Yes", approve), button("No", no));
  }
  return answered(({ value }) => value, text("Your answer"), "Answer", deny);
}

function edit(call, settle) {
  function submit({ edited }) {
    if (!JSON.stringify(JSON.parse(edited)).startsWith("{")) throw new Error("The arguments must be a JSON object.");
    // As it was typed, so that no number is rounded on the way.
    return settle("approve", `{"by":${JSON.stringify(by())},"arguments":${edited}}`);
  }
  ask(`Edit ${call.name}`, "Approve as edited", submit,
    field("Arguments", h("textarea.mono", { name: "edited", rows: 12, spellcheck: false, value: exact(call.arguments) }), "They pass the gate again."));
}

/** The server gives each answer its field's type. */
function fieldsOf({ properties = {}, required = [] }, kept) {
  return Object.entries(properties).map(([name, { title = name, description, type, enum: values, default: usual }]) => {
    const options = type === "boolean" ? ["yes", "no"] : values?.map(String);
    const common = { name, required: required.includes(name) && usual == null };
    const control = options ? select(common, ["", ...options]) : h("input", { ...common, placeholder: usual });
    return field(title, kept(control), description);
  });
}

const filledIn = (fields) => Object.fromEntries(Object.entries(fields).filter(([, value]) => value));

/** A workflow's code would take the text "no" for a yes, so it gets a value. */
function valueOf(text) {
  if (/^\s*(y|yes|true|n|no|false)\s*$/i.test(text)) return /^\s*[yt]/i.test(text);
  try {
    return /^\s*["[{]/.test(text) ? JSON.parse(text) : text;
  } catch {
    return text;
  }
}
