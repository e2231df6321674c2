// The log as it is stored, newest first.

import { contentOf } from "./content.js";
import { fill, h, sync } from "./dom.js";
import { excerpt, markFolds, patternOf, textIn } from "./find.js";
import { exact, moment, shorten, whole } from "./format.js";
import { remember } from "./routes.js";
import { button, fold, searchBox } from "./widgets.js";

const PAGE = 100;

export function rawEvents({ id, log }, fields) {
  let [wanted, size, drawnFor] = [fields.q ?? "", PAGE, ""];
  const [list, found] = [h(".items.dense"), h("p.muted", { role: "status" })];
  const more = button("Show older", () => {
    size += 5 * PAGE;
    update();
  });
  const search = searchBox("Find in the events", wanted, (text) => {
    [wanted, size] = [text, PAGE];
    remember({ q: text });
    update();
  });

  function download() {
    const href = URL.createObjectURL(new Blob(log.events.map((event) => `${JSON.stringify(event)}\n`)));
    h("a", { href, download: `${id}.jsonl` }).click();
    URL.revokeObjectURL(href);
  }

  /** What was said is found as it was written, and as JSON has it. */
  function matchIn(event, pattern = patternOf(wanted)) {
    return [textIn(event), JSON.stringify(event)].find((text) => pattern.test(text));
  }

  function draw(index) {
    const { type, at, ...rest } = log.events[index];
    const shown = wanted ? excerpt(matchIn(log.events[index]), patternOf(wanted)) : shorten(JSON.stringify(rest), 200);
    const summary = [h("span.muted.mono", `${index + 1}`), h("b.mono", type), h("span.preview.mono", shown),
      h("time.muted", { title: moment(at) }, new Date(at).toLocaleTimeString())];
    return fold(".call", summary, () => contentOf(exact(log.events[index])));
  }

  function update() {
    if (drawnFor === (drawnFor = `${log.events.length} ${size} ${wanted}`)) return;
    const pattern = patternOf(wanted);
    const indexes = [...log.events.keys()].filter((index) => !wanted || matchIn(log.events[index], pattern));
    sync(list, indexes.slice(-size).reverse(), (index) => index, draw, () => wanted);
    fill(found, `${wanted && `${whole(indexes.length)} of `}${whole(log.events.length)} events, newest first`);
    more.hidden = indexes.length <= size;
  }

  markFolds(list, () => wanted && patternOf(wanted));
  const node = h(".scroll", h(".column.wide.stack", h(".heading", found, button("Download", download)), list, more));
  return { node, update, tools: search };
}
