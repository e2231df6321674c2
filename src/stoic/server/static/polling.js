// Keeps a view fresh.

import { news } from "./api.js";
import { onAbort } from "./dom.js";

/** Calls that come while `work` is under way, or within `gap` ms after it, become one more call. */
export function coalesced(work, gap = 0) {
  let [isBusy, isWanted] = [false, false];
  return async () => {
    isWanted = true;
    if (isBusy) return;
    isBusy = true;
    try {
      while (isWanted) {
        isWanted = false;
        await work();
        await new Promise((resolve) => setTimeout(resolve, gap));
      }
    } finally {
      isBusy = false;
    }
  };
}

/** Run `work` now, after each write, and at an interval, which is longer in a hidden tab. */
export function poll(work, seconds, signal, failed) {
  const attempt = () => signal.aborted || work().catch((error) => signal.aborted || failed(error));
  const refresh = coalesced(attempt);
  let ticks = 0;
  const timer = setInterval(() => (!document.hidden || ++ticks % 5 === 0) && refresh(), seconds * 1000);
  onAbort(signal, () => clearInterval(timer));
  news.addEventListener("changed", refresh, { signal });
  document.addEventListener("visibilitychange", refresh, { signal });
  refresh();
  return refresh;
}
