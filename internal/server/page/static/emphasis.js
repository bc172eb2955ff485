// The emphasis tab: the model's pick, with the user's overrides on top.

import { Activity } from "./activity.js";
import { Card } from "./card.js";
import { all, byId, capitalise, el, fill, meter, roving } from "./dom.js";
import { carrier, diff } from "./edits.js";
import { ExportAll } from "./exportall.js";
import { Files } from "./files.js";
import { Source } from "./source.js";
import { overlap, slicer } from "./spans.js";
import { remember } from "./storage.js";
import { directionOf } from "./writing.js";

/** @import {Info, Stressed, Word} from "./api.js" */

/**
 * @param {Stressed} answer @param {Stressed} kept perhaps in an earlier wording, whose new words are left to the model
 * @returns {Map<number, boolean>} the overrides that make the answer into the kept record
 */
function differences(answer, kept) {
  const carry = carrier(diff(kept.text, answer.text), answer.text);
  const choices = kept.words.flatMap((word) => {
    const span = carry(word);
    return span ? [{ ...word, ...span }] : [];
  });
  const overrides = new Map();
  let next = 0;
  for (const word of answer.words) {
    while (next < choices.length && choices[next].end <= word.start) next++;
    const choice = choices.at(next);
    if (!choice || !overlap(choice, word)) continue;
    if (choice.emphasized !== word.emphasized) overrides.set(word.start, choice.emphasized);
  }
  return overrides;
}

/** @param {File} file @returns {Record<string, string>} the options for short-form captions, if it is to become such */
function shortForm(file) {
  const preset = byId("preset", HTMLSelectElement).value;
  if (!preset || !/\.(srt|vtt|ass|ssa|sbv|json3?)(\.gz)?$/i.test(file.name)) return {};
  const position = byId("position", HTMLSelectElement).value;
  return { to: "ass", preset, position, karaoke: String(byId("karaoke", HTMLInputElement).checked) };
}

export class EmphasisTab {
  source;
  files;

  #activity = new Activity("emphasis-notice", () => this.#clear());
  #slider = byId("top", HTMLInputElement);
  #words = byId("words", HTMLElement);
  #redraw = roving(this.#words, "button");
  #card;

  /** @type {Stressed} the model's answer */
  #answer = { text: "", words: [] };
  /** @type {Map<number, boolean> | undefined} by the word's start; none until they are known for the open text */
  #overrides;
  /** @type {number | undefined} the slider's number, once it has been moved */
  #top;
  /** Whether nothing but the present overrides made the text a kept one, so that it goes if they are taken back. */
  #keptByClicks = false;

  /** @param {Info} info */
  constructor(info) {
    this.#card = new Card(info);
    this.source = new Source("emphasis", info, (fresh) => {
      if (fresh) {
        this.#top = undefined;
        this.#card.forgetAuthor();
      }
      this.#overrides = undefined;
      this.#keptByClicks = false;
      this.#ask();
    });
    this.files = new Files("emphasis", info, this.source, shortForm);
    new ExportAll("emphasis", this.source, () => ({ top: this.#top || undefined }), this.#card.look);
    byId("preset", HTMLElement).append(...info.presets.map((preset) => new Option(capitalise(preset), preset)));
    remember("sessionStorage", "short-form");
    byId("short-form", HTMLDetailsElement).open = byId("preset", HTMLSelectElement).value !== "";

    this.#slider.oninput = () => this.#recount(this.#slider.valueAsNumber);
    byId("emphasis-reset", HTMLElement).onclick = () => this.#recount(undefined);
    this.#ask();
  }

  /** @param {number | undefined} top */
  #recount(top) {
    this.#top = top;
    this.source.corrections.touch();
    this.#ask();
  }

  #ask() {
    this.#card.wait();
    this.#activity.run(async (signal) => {
      /** @type {Stressed} */
      const { text, words } = await this.source.ask({ top: this.#top || undefined }, signal);
      this.#answer = { text, words: this.#top === 0 ? words.map((word) => ({ ...word, emphasized: false })) : words };
      const kept = this.source.corrections.recall(this.source.text);
      this.#overrides ??= kept && "words" in kept ? differences(this.#answer, kept) : new Map();
      this.#draw();
    });
  }

  /** @param {number} index of a word @param {boolean} emphasized */
  #override(index, emphasized) {
    if (!this.#overrides) return;
    const word = this.#answer.words[index];
    if (emphasized === word.emphasized) this.#overrides.delete(word.start);
    else this.#overrides.set(word.start, emphasized);
    this.#draw();
    all(this.#words, "button")[index].focus();

    const { corrections } = this.source;
    this.#keptByClicks ||= !corrections.isKept;
    const isTakenBack = this.#keptByClicks && !this.#overrides.size && this.#top === undefined;
    if (isTakenBack && corrections.current) corrections.forget([corrections.current]);
    else corrections.keep();
  }

  #draw() {
    const words = this.#answer.words.map((word) => ({
      ...word,
      emphasized: this.#overrides?.get(word.start) ?? word.emphasized,
    }));
    const record = { ...this.source.doc, text: this.#answer.text, words };
    this.source.offer(record);
    this.#redraw(() => fill(this.#words, this.#line(record)));
    this.#card.show(record);

    const top = Math.min(this.#top ?? this.#answer.words.filter((word) => word.emphasized).length, words.length);
    Object.assign(this.#slider, { max: words.length, value: top, disabled: !words.length });
    byId("top-value", HTMLOutputElement).value = `${words.filter((word) => word.emphasized).length} of ${words.length}`;
    byId("emphasis-reset", HTMLButtonElement).disabled = this.#top === undefined;
  }

  #clear() {
    this.#words.replaceChildren();
    this.#card.show({ text: "", words: [] });
    byId("top-value", HTMLOutputElement).value = "";
  }

  /** @param {Stressed} record @returns {(Node | string)[]} the text, with a button for each word */
  #line({ text, words }) {
    const slice = slicer(text);
    const line = words.flatMap((word, i) => {
      const gap = slice(word.end, words[i + 1]?.start);
      // A line may break after a button, but should not before its punctuation.
      const punctuation = /^\p{P}{0,3}/u.exec(gap)?.[0] ?? "";
      const direction = /\p{L}/u.test(word.text) ? directionOf(word.text) : "";
      const button = el("span", { className: direction }, this.#button(word, i));
      return [el("span", { className: "unbroken" }, button, punctuation), gap.slice(punctuation.length)];
    });
    return text ? [slice(0, words[0]?.start), ...line] : [];
  }

  /** @param {Word} word @param {number} index */
  #button(word, index) {
    const overridden = this.#overrides?.has(word.start);
    const properties = {
      className: overridden ? "word overridden" : "word",
      ariaPressed: String(word.emphasized),
      ariaLabel: `${word.text}, weight ${word.score.toFixed(2)}${overridden ? ", your choice" : ""}`,
      onclick: () => this.#override(index, !word.emphasized),
    };
    return el("button", properties, meter(word.score), el("span", { className: "letters", dir: "auto" }, word.text));
  }
}
