// The real AG-UI client, driven a line of JSON at a time. Its argument is npm's node_modules folder.
import { createRequire } from "node:module";
import { createInterface } from "node:readline";

const { HttpAgent } = createRequire(`${process.argv[2]}/`)("@ag-ui/client");
const say = (value) => process.stdout.write(`${JSON.stringify(value)}\n`);

let agent;
let warnings = [];
console.warn = (...words) => warnings.push(words.join(" "));
console.error = () => {}; // The run's failure is reported below.

for await (const line of createInterface({ input: process.stdin })) {
  const { open, url, add = [], messages, keepsWaiting, ...parameters } = JSON.parse(line);
  if (open) agent = new HttpAgent(open);
  if (url) agent.url = url;
  if (messages) agent.setMessages(messages);
  if (keepsWaiting) agent.pendingInterrupts = [];
  agent.addMessages(add);
  const done = {};
  warnings = [];
  try {
    const { result } = await agent.runAgent(parameters, {
      onEvent: ({ event }) => void say({ event }),
      onRunFinishedEvent: ({ pendingToolCallIds }) => void (done.owed = pendingToolCallIds),
    });
    done.result = result;
  } catch (error) {
    done.error = String(error.message);
  }
  say({ ...done, messages: agent.messages, interrupts: agent.pendingInterrupts, warnings });
}
