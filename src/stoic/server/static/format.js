// Numbers, times and values, as people read them.

const STATUSES = {
  running: ["Running", "busy"],
  unfinished: ["Queued", "plain"],
  suspended: ["Waiting", "warn"],
  completed: ["Completed", "good"],
  error: ["Failed", "bad"],
  user_abort: ["Stopped", "plain"],
  max_turns: ["Out of turns", "bad"],
  token_budget: ["Out of tokens", "bad"],
  cost_budget: ["Over budget", "bad"],
  timeout: ["Timed out", "bad"],
  refused: ["Refused", "bad"],
  truncated: ["Truncated", "bad"],
  blocked: ["Blocked", "bad"],
  looping: ["Looping", "bad"],
};
const UNITS = [["day", 864e5], ["hour", 36e5], ["minute", 6e4]];
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });
const relative = new Intl.RelativeTimeFormat("en", { style: "narrow" });

export const statuses = Object.entries(STATUSES).map(([status, [label]]) => [status, label]);
export const statusOf = (status) => STATUSES[status] ?? { preparing: ["Preparing", "busy"] }[status] ?? [status, "plain"];
export const count = (number) => compact.format(number);
export const whole = (number) => number.toLocaleString("en");
export const plural = (number, noun, nouns = `${noun}s`) => `${whole(number)} ${number === 1 ? noun : nouns}`;
export const percent = (part, all) => `${all ? Math.round((100 * part) / all) : 0}%`;
export const tokensOf = (usage) => (usage.input_tokens ?? 0) + (usage.output_tokens ?? 0);
export const shorten = (text, most) => (text.length > most ? `${text.slice(0, most)}…` : text);

/** A date and a time, with the name of their zone, which is the browser's unless it is given. */
export function moment(milliseconds, timeZone) {
  const date = new Date(milliseconds);
  try {
    return timeZone ? `${date.toLocaleString(undefined, { timeZone })} ${timeZone}` : date.toLocaleString(undefined, { timeZoneName: "short" });
  } catch {
    return moment(milliseconds); // The server knows a zone that this browser does not.
  }
}

/** The top of a chart's scale, whose quarters are round numbers. */
export function roundUp(highest) {
  const unit = 10 ** Math.floor(Math.log10(highest / 4));
  return 4 * unit * Math.ceil(highest / 4 / unit);
}

export function dollars(usd) {
  if (usd == null) return "";
  return usd > 0 && usd < 0.0001 ? "<$0.0001" : `$${usd.toFixed(usd && usd < 0.1 ? 4 : 2)}`;
}

export function duration(milliseconds) {
  if (milliseconds < 1000) return `${Math.round(milliseconds)} ms`;
  if (milliseconds < 6e4) return `${(milliseconds / 1000).toFixed(1)} s`;
  const [seconds, minutes] = [Math.floor(milliseconds / 1000) % 60, Math.floor(milliseconds / 6e4)];
  return minutes < 60 ? `${minutes} min ${seconds} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export function ago(milliseconds) {
  const gap = milliseconds - Date.now();
  const [unit, size] = UNITS.find(([, size]) => Math.abs(gap) >= size) ?? [];
  if (unit) return relative.format(Math.round(gap / size), unit);
  return gap > 5000 ? "in under a minute" : "just now";
}

/** Text in which a character that hides text, or turns it round, is spelled out. */
export function spelled(text) {
  const spell = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  const unseen = /(?![ \n])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}]/gu;
  return text.replace(unseen, (found) => found.split("").map(spell).join(""));
}

export const exact = (value, indent = 2) => spelled(JSON.stringify(value, null, indent));
export const plain = (value) => (typeof value === "string" ? value : exact(value ?? null, 0));
export const textOf = (content = "") => [content].flat().filter((part) => typeof part === "string").join("\n");
