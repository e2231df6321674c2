// Keeps the bearer token: for this tab, or for this browser if asked. It never stays in the address.

import { forgetDrafts } from "./drafts.js";

const KEY = `stoic.token:${location.pathname}`;

export const token = () => sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY);

export function keepToken(value, isLasting) {
  if (value !== token()) forgetDrafts();
  (isLasting ? localStorage : sessionStorage).setItem(KEY, value);
}

export function forgetToken() {
  forgetDrafts();
  sessionStorage.removeItem(KEY);
  localStorage.removeItem(KEY);
}

/** Say whether the address had one. */
export function takeTokenFromAddress() {
  if (!location.hash.startsWith("#token=")) return false;
  // Not a form's encoding: a plus in a token is a plus.
  const given = new URLSearchParams(location.hash.slice(1).replaceAll("+", "%2B")).get("token");
  history.replaceState(null, "", "#/");
  if (isToken(given)) keepToken(given, false);
  return true;
}

export const isToken = (text) => /^[!-~]+$/.test(text);
