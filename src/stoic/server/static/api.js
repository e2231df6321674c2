// Calls the HTTP API. Every URL is relative, since the app may be mounted under a prefix.

import { token } from "./token.js";

/** Says "online", "offline", "unauthorized", and "changed" after a write. */
export const news = new EventTarget();
const tell = (name) => news.dispatchEvent(new Event(name));

/** With ?tenant= in the page's address, an admin who has no tenant works in that one. */
export const tenant = new URLSearchParams(location.search).get("tenant");

/** url`sessions/${id}` escapes each value. A browser would resolve the name . or .., even as %2E, so it gets the server's mark. */
export const url = (parts, ...values) => String.raw(parts, ...values.map(encodeURIComponent)).replace(/\/(?=\.\.?([/?]|$))/g, "/%1E");

export function query(fields) {
  const text = String(new URLSearchParams(Object.entries(fields).filter(([, value]) => value)));
  return text && `?${text}`;
}

/** A whole number that a double would round keeps its digits, since it may be an account or an amount. */
export function parse(text) {
  if (!/\d{16}/.test(text)) return JSON.parse(text);
  const isLong = (value, source) => Number.isInteger(value) && !Number.isSafeInteger(value) && source;
  return JSON.parse(text, (_, value, context) => (isLong(value, context?.source) ? JSON.rawJSON(context.source) : value));
}

export async function send(path, { headers, bearer = token(), ...options } = {}) {
  let response;
  if (tenant && !/[?&]tenant=/.test(path)) path += `${path.includes("?") ? "&" : "?"}${new URLSearchParams({ tenant })}`;
  try {
    response = await fetch(`v1/${path}`, { ...options, headers: { authorization: `Bearer ${bearer}`, ...headers } });
  } catch (error) {
    if (error.name === "AbortError") throw error;
    tell("offline");
    throw new Error("The server cannot be reached.");
  }
  tell("online");
  if (response.ok) return response;
  if (response.status === 401 && bearer === token()) tell("unauthorized");
  const refusal = await response.json().catch(() => null);
  const message = refusal?.error?.message ?? `The server answered ${response.status}.`;
  throw Object.assign(new Error(message), { status: response.status });
}

export async function get(path, signal) {
  return parse(await (await send(path, { signal })).text());
}

/** Read up to `most` pages of a list. The parameter `place` takes the last page's `next`. */
export async function getPages(path, fields, most, signal, place = "cursor") {
  const items = [];
  let next = null;
  for (let read = 0; read < most && (next || !read); read++) {
    const page = await get(path + query({ ...fields, [place]: next }), signal);
    items.push(...Object.values(page).find(Array.isArray));
    next = page.next;
  }
  return { items, hasMore: Boolean(next) };
}

export const announceChange = () => tell("changed");

/** A body that is text is JSON already. With a `key`, sending it again does nothing more. */
export async function post(path, body = {}, key = null) {
  const text = typeof body === "string" ? body : JSON.stringify(body);
  const headers = { "content-type": "application/json", ...(key && { "idempotency-key": key }) };
  const response = await send(path, { method: "POST", body: text, headers });
  announceChange();
  return response.json();
}

export async function remove(path) {
  const response = await send(path, { method: "DELETE" });
  announceChange();
  return response.status === 204 ? null : response.json();
}

/** It has the form of a session's id. Not `randomUUID`, which a page on plain HTTP lacks. */
export const newKey = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(16).padStart(16, "0");
