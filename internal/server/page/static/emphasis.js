// The emphasis tab: the model's pick, with the user's overrides on top.

import { Activity } from "./activity.js";
import { post } from "./api.js";
import { captions } from "./captions.js";
import { Card } from "./card.js";
import { Corrections } from "./corrections.js";
import { all, byId, el, fill, meter, roving } from "./dom.js";
import { Source } from "./source.js";
import { carry, same, slicer } from "./spans.js";

/** @import {Info, Span, Stressed, Word} from "./api.js" */
/** @typedef {Span & {emphasized: boolean}} Override */

/** @param {Stressed} answer @param {Stressed} kept @returns {Override[]} what makes the answer into the kept record */
function differences(answer, kept) {
  const stressed = new Set(answer.words.filter((word) => word.emphasized).map((word) => word.start));
  return kept.words.filter((word) => word.emphasized !== stressed.has(word.start)).map(({ start, end, emphasized }) => ({ start, end, emphasized }));
}

export class EmphasisTab {
  corrections = new Corrections("emphasis");
  #activity = new Activity("emphasis-notice");
  #slider = byId("top", HTMLInputElement);
  #words = byId("words", HTMLElement);
  #redraw = roving(this.#words, "button");
  #source;
  #card;

  /** @type {Stressed} the model's answer */
  #answer = { text: "", words: [] };
  /** @type {Override[]} in the text of the answer */
  #overrides = [];
  /** @type {number | undefined} the slider's number, once it has been moved */
  #top;
  /** Whether the next answer starts anew, as after another example or model is chosen. */
  #fresh = true;

  /** @param {Info} info */
  constructor(info) {
    this.#source = new Source("emphasis", info, (fresh) => (fresh ? this.#reset() : this.#ask()));
    this.#card = new Card(info);
    this.open = captions(info, this.#source);
    this.#slider.oninput = () => {
      this.#top = this.#slider.valueAsNumber;
      this.#ask();
    };
    byId("emphasis-reset", HTMLElement).onclick = () => {
      if (this.#overrides.length) this.corrections.drop();
      this.#reset();
    };
    this.#ask();
  }

  #reset() {
    this.#overrides = [];
    this.#top = undefined;
    this.#fresh = true;
    this.#ask();
  }

  #ask() {
    const { text, model } = this.#source;
    this.#activity.run(async (signal) => {
      const response = await post("emphasis", { text, model: model.name, top: this.#top || undefined }, signal);
      /** @type {Stressed} */
      const answer = await response.json();
      if (this.#top === 0) answer.words.forEach((word) => (word.emphasized = false));
      const kept = this.#fresh || answer.text !== this.#answer.text ? this.corrections.recall(answer.text) : undefined;
      const overrides = kept && "words" in kept ? differences(answer, kept) : carry(this.#overrides, this.#answer.text, answer.text);
      this.#overrides = overrides.filter((override) => answer.words.some((word) => same(override, word)));
      [this.#answer, this.#fresh] = [answer, false];
      this.#draw();
    });
  }

  /** @param {number} index of a word @param {boolean} emphasized */
  #override(index, emphasized) {
    const word = this.#answer.words[index];
    this.#overrides = this.#overrides.filter((override) => !same(override, word));
    if (emphasized !== word.emphasized) this.#overrides.push({ start: word.start, end: word.end, emphasized });
    this.#draw();
    all(this.#words, "button")[index].focus();
    if (this.#overrides.length || this.#top !== undefined) this.corrections.keep();
    else this.corrections.drop();
  }

  #draw() {
    const { text } = this.#answer;
    const words = this.#answer.words.map((word) => ({ ...word, ...this.#overrides.find((override) => same(override, word)) }));
    this.#redraw(() => fill(this.#words, this.#line({ text, words })));

    const top = Math.min(this.#top ?? this.#answer.words.filter((word) => word.emphasized).length, words.length);
    Object.assign(this.#slider, { max: words.length, value: top, disabled: !words.length });
    byId("top-value", HTMLOutputElement).value = `${words.filter((word) => word.emphasized).length} of ${words.length}`;
    byId("emphasis-reset", HTMLButtonElement).disabled = this.#top === undefined && !this.#overrides.length;

    this.#card.show({ text, words });
    this.corrections.offer({ text, words });
  }

  /** @param {Stressed} record @returns {(Node | string)[]} the text, with a button for each word */
  #line({ text, words }) {
    const slice = slicer(text);
    const line = words.flatMap((word, i) => {
      const gap = slice(word.end, words[i + 1]?.start);
      const punctuation = /^\p{P}{0,3}/u.exec(gap)?.[0] ?? ""; // a line may break after a button, but should not before this
      return [el("span", { className: "unbroken" }, this.#button(word, i), punctuation), gap.slice(punctuation.length)];
    });
    return [slice(0, words[0]?.start), ...line];
  }

  /** @param {Word} word @param {number} index */
  #button(word, index) {
    const overridden = this.#overrides.some((override) => same(override, word));
    const properties = {
      className: overridden ? "word overridden" : "word",
      ariaPressed: String(word.emphasized),
      ariaLabel: `${word.text}, weight ${word.score.toFixed(2)}${overridden ? ", your choice" : ""}`,
      onclick: () => this.#override(index, !word.emphasized),
    };
    return el("button", properties, meter(word.score), el("span", { className: "letters" }, word.text));
  }
}
