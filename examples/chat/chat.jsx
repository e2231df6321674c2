import { useChat } from "@ai-sdk/react";
import { DefaultChatTransport, getToolName, isToolUIPart } from "ai";
import { useEffect } from "react";
import { createRoot } from "react-dom/client";

const api = "api/v1/agents/shop/chat";
const id = (localStorage.chat ??= crypto.randomUUID());
const headers = { authorization: `Bearer ${(localStorage.secret ??= crypto.randomUUID())}` };
const transport = new DefaultChatTransport({
  api: `${api}?version=7`,
  headers,
  // The server has the user's earlier messages, whose files would soon make every request too large.
  prepareSendMessagesRequest: ({ id, messages, trigger, messageId }) => ({
    body: {
      id,
      trigger,
      messageId,
      messages: messages.filter((each) => each.role === "assistant" || each === messages.at(-1)),
    },
  }),
});

const browserTools = { time_zone: () => Intl.DateTimeFormat().resolvedOptions().timeZone };

// The server marks a call providerExecuted once it has heard the browser's result.
const isUnsent = (part) =>
  isToolUIPart(part) &&
  (part.state === "approval-responded" || (part.state.startsWith("output-") && !part.providerExecuted));

async function loadHistory() {
  const response = await fetch(`${api}/${id}`, { headers });
  if (response.status === 404) return [];
  if (!response.ok) throw new Error(`The chat could not be loaded (${response.status}).`);
  return (await response.json()).messages;
}

// The SDK gives the body of a refusal as the error's message.
function reasonOf({ message }) {
  try {
    return JSON.parse(message).error.message;
  } catch {
    return message;
  }
}

function Chat({ history }) {
  const chat = useChat({
    id,
    transport,
    messages: history,
    resume: true,
    sendAutomaticallyWhen: ({ messages }) => messages.some((each) => each.parts.some(isUnsent)),
    onToolCall({ toolCall: { toolName: tool, toolCallId, input } }) {
      if (Object.hasOwn(browserTools, tool)) {
        chat.addToolOutput({ tool, toolCallId, output: browserTools[tool](input) });
      }
    },
  });
  const { messages, status, error } = chat;
  const isIdle = status === "ready" || status === "error";

  // A reply can go on without this page: after a lost connection, or when a manager decides.
  const mayGoOn = messages.some(
    ({ metadata }) => /running|cut_off/.test(metadata?.status) || metadata?.waiting?.some(isForOthers),
  );
  useEffect(() => {
    if (!(isIdle && mayGoOn)) return;
    let isCurrent = true;
    const timer = setInterval(async () => {
      const latest = await loadHistory().catch(() => null);
      if (!(latest && isCurrent)) return;
      chat.setMessages(latest);
      chat.resumeStream();
    }, 2000);
    return () => {
      isCurrent = false;
      clearInterval(timer);
    };
  }, [isIdle, mayGoOn]);

  useEffect(() => {
    scrollTo(0, document.body.scrollHeight);
  }, [messages]);

  function send(event) {
    event.preventDefault();
    const { text, files } = event.target.elements;
    const attached = new DataTransfer(); // Resetting the form empties its own list.
    for (const file of files.files) attached.items.add(file);
    chat.sendMessage({ text: text.value, files: attached.files });
    event.target.reset();
  }

  function startOver() {
    delete localStorage.chat;
    location.reload();
  }

  return (
    <main>
      <header>
        <h1>The shop's assistant</h1>
        <button disabled={!(isIdle && messages.length)} onClick={() => chat.regenerate()}>
          Regenerate
        </button>
        <button onClick={startOver}>New chat</button>
      </header>
      <div role="log">
        {messages.map((message) => (
          <article key={message.id} className={message.role}>
            {message.parts.map((part, index) => (
              <Part key={index} part={part} message={message} chat={chat} />
            ))}
          </article>
        ))}
        {error && <p role="alert">{reasonOf(error)}</p>}
      </div>
      <form onSubmit={send}>
        <input name="text" aria-label="Message" placeholder="Cancel order 7" autoComplete="off" required />
        <input name="files" aria-label="Attachments" type="file" multiple />
        <button disabled={!isIdle}>Send</button>
      </form>
    </main>
  );
}

function Part({ part, message, chat }) {
  if (isToolUIPart(part)) return <Call part={part} message={message} chat={chat} />;
  switch (part.type) {
    case "text":
      return <p>{part.text}</p>;
    case "reasoning":
      return (
        <details>
          <summary>Reasoning</summary>
          <p>{part.text}</p>
        </details>
      );
    case "file":
      return <small>{part.filename ?? part.mediaType}</small>;
    case "source-url":
      return <a href={part.url}>{part.title || part.url}</a>;
    case "data-handoff":
      return <small>You are now talking to {part.data.agent}.</small>;
  }
}

const isForOthers = (wait) => wait.kind === "other";

function Call({ part, message, chat }) {
  const { toolCallId, state, input } = part;
  const tool = getToolName(part);
  const decide = (approved) => chat.addToolApprovalResponse({ id: part.approval.id, approved });
  const waits = message.metadata?.waiting?.some((each) => each.toolCallId === toolCallId && isForOthers(each));
  const progress = {
    "output-available": typeof part.output === "string" ? part.output : JSON.stringify(part.output),
    "output-error": part.errorText,
    "output-denied": "Declined",
  };

  function answer(event) {
    event.preventDefault();
    chat.addToolOutput({ tool, toolCallId, output: event.target.elements.answer.value });
  }

  return (
    <div className="call">
      <code>{tool === "question" ? input.question : `${tool} ${JSON.stringify(input ?? {})}`}</code>
      {state === "approval-requested" ? (
        <>
          <button onClick={() => decide(true)}>Confirm</button>
          <button onClick={() => decide(false)}>Decline</button>
        </>
      ) : tool === "question" && state === "input-available" ? (
        <form onSubmit={answer}>
          <input name="answer" aria-label="Answer" required />
          <button>Answer</button>
        </form>
      ) : (
        <span>{progress[state] ?? (waits ? "Waiting for a manager" : "Working…")}</span>
      )}
    </div>
  );
}

const root = createRoot(document.getElementById("root"));
loadHistory().then(
  (history) => root.render(<Chat history={history} />),
  (error) => root.render(<p role="alert">{error.message}</p>),
);
