// Drives the `ai` package's own chat. Each line of input is a command, answered by a line with the chat's state.
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

const sdk = await import(process.argv[1]);
const pages = {};

class Chat extends sdk.AbstractChat {
  constructor({ messages, ...options }) {
    const state = {
      status: "ready",
      messages,
      pushMessage: (message) => (state.messages = [...state.messages, structuredClone(message)]),
      popMessage: () => (state.messages = state.messages.slice(0, -1)),
      replaceMessage: (index, message) => (state.messages = state.messages.with(index, structuredClone(message))),
      snapshot: structuredClone,
    };
    super({ ...options, state });
  }
}

async function open({ api, query, token, id, runsTools }) {
  const headers = { authorization: `Bearer ${token}` };
  const response = await fetch(`${api}/${encodeURIComponent(id)}`, { headers });
  const messages = response.ok ? (await response.json()).messages : [];
  if (messages.length) await sdk.validateUIMessages({ messages });
  const page = { ran: [], posts: 0 };
  const counted = (url, init) => ((page.posts += init.method === "POST"), fetch(url, init));
  page.chat = new Chat({
    id,
    messages,
    transport: new sdk.DefaultChatTransport({ api: api + query, headers, fetch: counted }),
    sendAutomaticallyWhen: (state) =>
      sdk.lastAssistantMessageIsCompleteWithToolCalls(state) ||
      sdk.lastAssistantMessageIsCompleteWithApprovalResponses(state),
    onToolCall({ toolCall: { toolName: tool, toolCallId, input } }) {
      if (tool !== "locate" || !runsTools) return;
      page.ran.push(input);
      page.chat.addToolOutput({ tool, toolCallId, output: { city: "Oslo" } });
    },
  });
  return page;
}

// The SDK starts its automatic requests a few ticks after the last has ended.
async function settled({ chat }, until) {
  const isDone = () => (until ? JSON.stringify(chat.messages).includes(until) : /ready|error/.test(chat.status));
  const deadline = Date.now() + 30_000;
  for (let calm = 0; calm < 3; calm = isDone() ? calm + 1 : 0) {
    if (Date.now() > deadline) throw new Error(`The chat is stuck at ${JSON.stringify(chat.messages)}`);
    await sleep(3);
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  const { name, method, argument, until } = JSON.parse(line);
  try {
    if (method === "open") pages[name] = await open(argument);
    else if (method) {
      const work = pages[name].chat[method](argument ?? undefined);
      if (!until) await work;
    }
    await settled(pages[name], until);
    const { chat, ran, posts } = pages[name];
    console.log(JSON.stringify({ messages: chat.messages, error: chat.error?.message ?? null, ran, posts }));
  } catch (error) {
    console.log(JSON.stringify({ fault: error.stack }));
  }
}
process.exit();
