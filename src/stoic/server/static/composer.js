// The box under a transcript: it steers a run that is under way, and otherwise starts the next.

import { post, url } from "./api.js";
import { h } from "./dom.js";
import { draftOf } from "./drafts.js";
import { viewer } from "./viewer.js";
import { checkbox, form, KeySpent, toast } from "./widgets.js";

const URGENT = 10;

export function composer(session) {
  const { id, log } = session;
  const isConversation = session.info.sender && (session.info.channel || session.info.sender !== viewer.sender);
  // A new goal would decline the calls that wait, or speak in the name of a conversation's sender.
  const isSignal = () => ["running", "suspended"].includes(log.status) || Boolean(isConversation || session.info.pending.length);
  const unsent = draftOf(JSON.stringify([session.info.tenant, id]));
  const text = h("textarea", { name: "text", rows: 1, required: true, "aria-label": "Message", value: unsent.get("text") });
  text.oninput = () => unsent.set("text", text.value);
  const [send, urgent] = [h("button.primary"), checkbox("Urgent", "urgent")];
  urgent.title = "Cut the model's present reply short";

  /** What was last sent, if its reply was lost. */
  let lost = null;

  async function submit(fields, key) {
    if (log.isStopping) throw new Error("The run is stopping. Send this when it has stopped.");
    const [earlier, attempt] = [lost, JSON.stringify([isSignal(), fields])];
    lost = null;
    // The server would not know a goal again as a signal, and drops a signal whose key it has seen, whatever it says.
    if (earlier && earlier !== attempt) throw new KeySpent("What you sent before may have arrived, though its reply was lost.");
    await deliver(fields, key).catch((error) => {
      lost = error.status < 500 ? earlier : attempt;
      throw error;
    });
    node.reset();
    unsent.clear();
  }

  async function deliver(fields, key) {
    if (isSignal()) {
      await post(url`sessions/${id}/signal`, { kind: "message", payload: fields.text, priority: fields.urgent ? URGENT : 0, key });
      toast("The agent hears it before its next turn");
    } else {
      await post(url`agents/${session.info.agent}/runs`, { goal: fields.text, session: id }, key);
    }
  }

  const node = form(".composer", submit, h(".row", text, urgent, send));
  function update() {
    const [label, hint] = isSignal() ? ["Steer", "Tell the agent something"] : ["Send", "Give it the next goal"];
    if (send.textContent !== label) [send.textContent, text.placeholder] = [label, hint];
    urgent.hidden = log.status !== "running";
  }
  return { node, update };
}
