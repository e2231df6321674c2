// Reads a session's events. EventSource cannot send a token, so this reads server-sent events with fetch.

import { get, newKey, parse, send, url } from "./api.js";

const PAGE = 1000;

// A browser has six connections to a server, for all its windows. Those that were last used stream, and the others poll.
const [STREAMERS, MOST_STREAMS, WINDOW] = ["stoic.streamers", 3, newKey()];
const streamers = () => localStorage.getItem(STREAMERS)?.split(" ") ?? [];
const modeOf = () => (document.hidden ? "rest" : streamers().includes(WINDOW) ? "stream" : "poll");

function claimStream() {
  if (!document.hidden) localStorage.setItem(STREAMERS, [...new Set([WINDOW, ...streamers()])].slice(0, MOST_STREAMS).join(" "));
}

export async function catchUp(log, signal) {
  for (let size = PAGE; size === PAGE; ) {
    const { events } = await get(url`sessions/${log.session}/events?after=${log.events.length}&limit=${PAGE}`, signal);
    for (const event of events) log.apply(event);
    size = events.length;
  }
}

/** Until `signal` aborts. It throws if the session is gone or the token is refused. */
export async function follow(log, signal, changed) {
  claimStream();
  for (const name of ["focus", "visibilitychange"]) addEventListener(name, claimStream, { signal });
  for (let failures = 0; !signal.aborted; failures++) {
    const [mode, round] = [modeOf(), new AbortController()];
    const either = AbortSignal.any([signal, round.signal]);
    for (const name of ["focus", "visibilitychange", "storage"]) addEventListener(name, () => modeOf() === mode || round.abort(), { signal: either });
    try {
      log.drafts.clear();
      if (mode === "poll") {
        await catchUp(log, either);
        failures = 1;
        changed();
      } else if (mode === "stream") {
        const headers = { accept: "text/event-stream", "last-event-id": log.events.length };
        const response = await send(url`sessions/${log.session}/events?follow=true&charges=true`, { headers, signal: either });
        failures = 0;
        for await (const frames of framesOf(response)) {
          for (const { event, data } of frames) event ? log.hear(event, parse(data)) : log.apply(parse(data));
          changed();
        }
      }
    } catch (error) {
      if (error.status === 401 || error.status === 404) throw error;
    }
    await pause(Math.min(500 * 2 ** failures, 10000), either);
    round.abort();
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
