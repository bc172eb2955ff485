// The keywords tab: the model's list, less those that the user has removed and with those added.

import { Activity } from "./activity.js";
import { all, byId, count, el, fill, meter, onSubmit, roving, scrollWithin, toast } from "./dom.js";
import { carrier, diff } from "./edits.js";
import { ExportAll } from "./exportall.js";
import { Exports } from "./exports.js";
import { Files } from "./files.js";
import { Source } from "./source.js";
import { inContext, mentions, overlap, slicer } from "./spans.js";

/** @import {Info, Keyword, Tagged} from "./api.js" */

/** @param {Keyword[]} keywords @param {string} text @returns {boolean} whether it is among them, in any case */
function has(keywords, text) {
  return keywords.some((keyword) => keyword.text.toLowerCase() === text.toLowerCase());
}

/** @param {Tagged} kept @param {string} text @returns {Keyword[]} in which a typo that was mended is mended too */
function reworded(kept, text) {
  if (kept.text === text) return kept.keywords;
  const carry = carrier(diff(kept.text, text), text);
  const slice = slicer(text);
  return kept.keywords.map((keyword) => {
    const spans = keyword.spans.flatMap((span) => carry(span) ?? []);
    const isRespelt = spans.length > 0 && !mentions(text, keyword.text).length;
    return { ...keyword, text: isRespelt ? slice(spans[0].start, spans[0].end) : keyword.text, spans };
  });
}

/** @param {Tagged} record @returns {(Node | string)[]} its text, with the first of any keywords that overlap marked */
function markUp({ text, keywords }) {
  const slice = slicer(text);
  const places = keywords.flatMap(({ spans }, index) => spans.map((span) => ({ ...span, index })));
  const nodes = [];
  let at = 0;
  for (const { start, end } of places.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    if (start < at) continue;
    const mark = el("mark", {}, slice(start, end));
    const covered = places.filter((place) => overlap(place, { start, end }));
    mark.dataset.keywords = covered.map(({ index }) => index).join(" ");
    nodes.push(slice(at, start), mark);
    at = end;
  }
  return text ? [...nodes, slice(at)] : [];
}

export class KeywordsTab {
  source;
  files;

  #activity = new Activity("keywords-notice", () => this.#draw({ text: "", keywords: [] }));
  #exports = new Exports("keywords");
  #slider = byId("keyword-top", HTMLInputElement);
  #list = byId("keyword-list", HTMLElement);
  #passage = byId("keyword-passage", HTMLElement);
  #redraw = roving(this.#list, "button");

  /** @type {{removed: Keyword[], added: Keyword[]} | undefined} none until it is known for the open text */
  #changes;
  /** @type {Keyword[]} */
  #answer = [];

  /** @param {Info} info */
  constructor(info) {
    this.source = new Source("keywords", info, (fresh, delay) => {
      if (fresh) this.#slider.value = this.#slider.defaultValue;
      this.#changes = undefined;
      this.#ask(delay);
    });
    this.files = new Files("keywords", info, this.source);
    new ExportAll("keywords", this.source, () => ({ top: this.#slider.valueAsNumber }));
    this.#slider.oninput = () => this.#recount(this.#slider.value);
    byId("keywords-reset", HTMLElement).onclick = () => this.#recount(this.#slider.defaultValue);
    onSubmit("keyword-add", () => this.#add(byId("keyword-add-text", HTMLInputElement)));
    this.#ask(0);
  }

  /** @param {string} top */
  #recount(top) {
    this.#slider.value = top;
    this.source.corrections.touch();
    this.#ask(60);
  }

  /** @param {number} delay in milliseconds */
  #ask(delay) {
    byId("keyword-top-value", HTMLOutputElement).value = this.#slider.value;
    byId("keywords-reset", HTMLButtonElement).disabled = this.#slider.value === this.#slider.defaultValue;
    this.#exports.offer(undefined);
    this.#activity.run(async (signal) => {
      /** @type {Tagged} */
      const { text, keywords } = await this.source.ask({ top: this.#slider.valueAsNumber }, signal);
      const kept = this.source.corrections.recall(this.source.text);
      const wanted = kept && "keywords" in kept ? reworded(kept, text) : keywords;
      this.#changes ??= {
        removed: keywords.filter((keyword) => !has(wanted, keyword.text)),
        added: wanted.filter((keyword) => !has(keywords, keyword.text)),
      };
      this.#answer = keywords;
      this.#show();
    }, delay);
  }

  #show() {
    const { removed = [], added = [] } = this.#changes ?? {};
    const left = this.#answer.filter(({ text }) => !has(removed, text) && !has(added, text));
    const record = { ...this.source.doc, keywords: [...added, ...left] };
    this.source.offer(record);
    this.#exports.offer(record.keywords.length ? record : undefined);
    this.#draw(record);
  }

  /** @param {Tagged} record */
  #draw(record) {
    fill(this.#passage, markUp(record));
    this.#redraw(() =>
      fill(
        this.#list,
        record.keywords.map((keyword, i) => this.#item(record.text, keyword, i)),
      ),
    );
    byId("keyword-count", HTMLElement).textContent = count(record.keywords.length, "keyword");
  }

  /** @param {string} text @param {Keyword} keyword @param {number} index */
  #item(text, keyword, index) {
    const marks = all(this.#passage, `[data-keywords~="${index}"]`);
    const light = () =>
      all(this.#passage, "mark").forEach((mark) => mark.classList.toggle("lit", marks.includes(mark)));
    let next = 0;
    const reveal = () => {
      if (!marks.length) return toast("It is not in the text itself");
      const seen = scrollWithin(byId("keyword-reader", HTMLElement), marks[next % marks.length]);
      if (!seen) toast(inContext(text, keyword.spans[next % keyword.spans.length]));
      next++;
    };
    const name = el("button", { className: "link", dir: "auto", onclick: reveal, onfocus: light }, keyword.text);
    const remove = el("button", { className: "quiet", ariaLabel: `Remove ${keyword.text}` }, "×");
    remove.onclick = () => this.#correct(keyword, "removed");
    return el("li", { onpointerenter: light }, name, meter(keyword.score), remove);
  }

  /** @param {HTMLInputElement} input */
  #add(input) {
    const text = input.value.trim();
    input.value = "";
    if (text) this.#correct({ text, score: 1, spans: mentions(this.source.text, text) }, "added");
  }

  /** @param {Keyword} keyword @param {"added" | "removed"} fate */
  #correct(keyword, fate) {
    if (!this.#changes) return;
    /** @param {Keyword[]} keywords */
    const others = (keywords) => keywords.filter(({ text }) => !has([keyword], text));
    this.#changes = { added: others(this.#changes.added), removed: others(this.#changes.removed) };
    this.#changes[fate].push(keyword);
    this.#show();
    this.source.corrections.keep();
  }
}
