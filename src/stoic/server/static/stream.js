// Reads a session's events. EventSource cannot send a token, so this reads server-sent events with fetch.

import { get, parse, send, url } from "./api.js";

const PAGE = 1000;

export async function catchUp(log, signal) {
  for (let size = PAGE; size === PAGE; ) {
    const { events } = await get(url`sessions/${log.session}/events?after=${log.events.length}&limit=${PAGE}`, signal);
    for (const event of events) log.apply(event);
    size = events.length;
  }
}

/** Until `signal` aborts. It throws if the session is gone or the token is refused. */
export async function follow(log, signal, changed) {
  for (let failures = 0; !signal.aborted; failures++) {
    // A browser has six connections to a server, so a hidden tab gives its own back.
    const hiding = new AbortController();
    document.addEventListener("visibilitychange", () => hiding.abort(), { signal: hiding.signal });
    try {
      if (!document.hidden) {
        const headers = { accept: "text/event-stream", "last-event-id": log.events.length };
        const either = AbortSignal.any([signal, hiding.signal]);
        const path = url`sessions/${log.session}/events?follow=true&charges=true`;
        const response = await send(path, { headers, signal: either });
        failures = 0;
        log.drafts.clear();
        for await (const frames of framesOf(response)) {
          for (const { event, data } of frames) event ? log.hear(event, parse(data)) : log.apply(parse(data));
          changed();
        }
      }
    } catch (error) {
      if (error.status === 401 || error.status === 404) throw error;
    }
    await pause(Math.min(500 * 2 ** failures, 10000), hiding.signal);
    hiding.abort();
  }
}

function pause(milliseconds, signal) {
  return new Promise((resolve) => {
    setTimeout(resolve, signal.aborted ? 0 : milliseconds);
    signal.onabort = resolve;
  });
}

async function* framesOf(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk; !(chunk = await reader.read()).done; ) {
    const blocks = (rest + chunk.value).split("\n\n");
    rest = blocks.pop();
    const fieldOf = (line) => [line.slice(0, line.indexOf(":")), line.slice(line.indexOf(":") + 2)];
    const frames = blocks.map((block) => Object.fromEntries(block.split("\n").map(fieldOf)));
    yield frames.filter((frame) => frame.data);
  }
}
