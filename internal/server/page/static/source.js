// The panel in which a job's text is typed or opened, with its examples and its choice of model.

import { isOtherLanguage, post } from "./api.js";
import { Corrections } from "./corrections.js";
import { all, byId, el, fill } from "./dom.js";
import { diff, isRewording, shifted } from "./edits.js";
import { examples } from "./examples.js";
import { ModelChoice } from "./models.js";
import { Pager } from "./pager.js";
import { load, remember, store } from "./storage.js";
import { setWriting } from "./writing.js";

/** @import {Doc, Info, Job, Marked} from "./api.js" */
/** @typedef {Doc & {pages?: number[]}} Origin a text, with what its file knew of it */

const typingPause = 200; // milliseconds

export class Source {
  corrections;
  models;
  pager;

  #job;
  #changed;
  #area;
  /** @type {HTMLInputElement | undefined} only for the job in which a title counts */
  #title;
  /** Whether the title was typed ahead of its text, and so must outlast the old text. */
  #titleIsAhead = false;
  /** The open text. It is not read from the text area, which changes the ends of a file's lines. */
  #text = "";
  /** @type {Origin} the open text as it was before the present spell of typing */
  #origin = { text: "" };
  /** @type {Map<string, unknown>} the model's answers for the open text, by their options */
  #answers = new Map();

  /**
   * @param {Job} job @param {Info} info
   * @param {(fresh: boolean, delay: number) => void} changed fresh: it is another text, and not a mere edit
   */
  constructor(job, info, changed) {
    this.#job = job;
    this.#changed = changed;
    this.corrections = new Corrections(job, () => changed(false, 0));
    this.pager = new Pager(job, (origin) => this.open(origin));

    this.#area = byId(`${job}-text`, HTMLTextAreaElement);
    this.#area.oninput = () => this.#typed();
    this.#area.onchange = () => {
      this.#origin = this.#reworded();
      this.#titleIsAhead = false;
      this.corrections.settle();
    };
    if (job === "keywords") {
      this.#title = byId("keywords-title", HTMLInputElement);
      this.#title.oninput = () => this.#retitled();
    }

    this.models = new ModelChoice(job, info);
    for (const control of this.#controls()) {
      remember("sessionStorage", control.id);
      control.onchange = () => changed(false, 0);
    }

    const buttons = Object.entries(examples[job]).map(([name, text]) => {
      return el("button", { onclick: () => this.open({ text }) }, name);
    });
    fill(byId(`${job}-examples`, HTMLElement), [el("span", { className: "hint" }, "Try"), ...buttons]);
    this.#take(load("sessionStorage", `${job}-text`) ?? { text: Object.values(examples[job])[0] });
    setWriting(byId(job, HTMLElement), this.#text);
  }

  get text() {
    return this.#text;
  }

  /** @returns {Doc} */
  get doc() {
    return { id: this.#origin.id, text: this.#text, meta: this.#origin.meta };
  }

  /** The offsets at which the pages of the text's file start, if it has any. */
  get pages() {
    return this.#reworded().pages;
  }

  /** @returns {Record<string, string>} the model, and those of its options that the user has set */
  get options() {
    const set = this.#controls().filter((control) => !control.disabled && control.value.trim());
    return Object.fromEntries(set.map((control) => [control.name, control.value.replace(/[\s,]+$/, "")]));
  }

  /** @param {Origin} origin another text */
  open(origin) {
    this.corrections.leave(false);
    this.#take(origin.id === undefined ? (this.corrections.find(origin.text) ?? origin) : origin);
    this.pager.pointAt(origin.text);
    this.#announce(true, 0);
  }

  /**
   * @param {object} more options @param {AbortSignal} signal
   * @returns {Promise<any>} the model's answer for the open text
   */
  async ask(more, signal) {
    const options = { ...this.options, ...more };
    const key = JSON.stringify(options);
    const answer = this.#answers.get(key) ?? (await this.#request(options, signal));
    signal.throwIfAborted();
    this.#answers.set(key, answer);
    return answer;
  }

  /** @param {Marked} marks of the open text, as the page shows them now */
  offer(marks) {
    this.#freeze(false);
    this.corrections.offer({ ...marks, ...this.doc, pages: this.pages });
  }

  /** @param {object} options @param {AbortSignal} signal */
  async #request(options, signal) {
    const response = await post(this.#job, { ...this.doc, ...options }, signal).catch((error) => {
      throw isOtherLanguage(error) ? this.models.refusal("This text is") : error;
    });
    const answer = await response.json();
    signal.throwIfAborted();
    this.models.markLoaded();
    return answer;
  }

  #controls() {
    const named = all(byId(`${this.#job}-source`, HTMLElement), "[name]");
    return named.filter((node) => node instanceof HTMLInputElement || node instanceof HTMLSelectElement);
  }

  /** @param {Origin} origin */
  #take({ id, text, meta, pages }) {
    this.#origin = { id, text, meta, pages };
    this.#text = text;
    if (this.#area.value !== text) this.#area.value = text;
    if (this.#title) this.#title.value = String(meta?.title ?? "");
  }

  /** @returns {Origin} */
  #reworded() {
    const { text, pages } = this.#origin;
    const edits = pages ? diff(text, this.#text) : [];
    return { ...this.doc, pages: pages?.map((offset) => shifted(edits, offset)) };
  }

  #typed() {
    const previous = this.#text;
    const text = this.#area.value;
    const fresh = !isRewording(this.#origin.text, text);
    this.#text = text;
    if (fresh) {
      const title = this.#titleIsAhead && this.#title?.value;
      const byDegrees = isRewording(previous, text) || (text.length > 1 && previous.startsWith(text));
      this.corrections.leave(byDegrees && previous !== this.#origin.text);
      this.#take(this.corrections.find(text) ?? { text, meta: title ? { title } : undefined });
      this.pager.pointAt(text);
    } else {
      this.pager.revise(this.#reworded());
    }
    this.#announce(fresh, typingPause);
  }

  #retitled() {
    this.#origin.meta = { ...this.#origin.meta, title: this.#title?.value || undefined };
    this.#titleIsAhead = true;
    this.corrections.touch();
    this.#announce(false, typingPause);
  }

  /** @param {boolean} fresh @param {number} delay */
  #announce(fresh, delay) {
    this.#answers.clear();
    this.#freeze(true);
    setWriting(byId(this.#job, HTMLElement), this.#text);
    this.corrections.offer(undefined);
    store("sessionStorage", `${this.#job}-text`, this.#reworded());
    this.#changed(fresh, delay);
  }

  /** @param {boolean} frozen whether the results on show are an earlier text's, and must not be worked on */
  #freeze(frozen) {
    for (const result of all(byId(this.#job, HTMLElement), ".result")) result.inert = frozen;
  }
}
