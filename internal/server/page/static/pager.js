// The way from one to the next of the texts that files held.

import { all, byId, count } from "./dom.js";

/** @import {Job} from "./api.js" */
/** @import {Origin} from "./source.js" */

export class Pager {
  #node;
  #exports;
  #open;
  /** @type {{file: File, origin: Origin}[]} */
  #entries = [];
  /** The entry that was opened last, or -1. */
  #at = -1;
  /** Whether that is still the open text. */
  #showing = false;

  /** @param {Job} job @param {(origin: Origin) => void} open */
  constructor(job, open) {
    this.#node = byId(`${job}-pager`, HTMLElement);
    this.#exports = byId(`${job}-all`, HTMLElement);
    this.#open = open;
    const [previous, next] = all(this.#node, "button");
    previous.onclick = () => this.turnTo(this.#at - Number(this.#showing));
    next.onclick = () => this.turnTo(this.#at + 1);
  }

  get length() {
    return this.#entries.length;
  }

  get origins() {
    return this.#entries.map((entry) => entry.origin);
  }

  clear() {
    this.#entries = [];
    this.#at = -1;
    this.pointAt("");
  }

  /** @param {File} file @param {Origin[]} origins its texts, which take the place of any from an earlier reading */
  put(file, origins) {
    const last = this.#entries[this.#at];
    const others = this.#entries.filter((entry) => entry.file !== file);
    this.#entries = others.concat(origins.map((origin) => ({ file, origin })));
    this.#at = this.#entries.findIndex((entry) => entry.file === last?.file && entry.origin.id === last.origin.id);
    this.#showing &&= this.#at >= 0;
    this.#draw();
  }

  /** @param {number} index goes round at the ends */
  turnTo(index) {
    this.#at = (index + this.length) % this.length;
    this.#open(this.#entries[this.#at].origin);
  }

  /** @param {string} text the one that is open now */
  pointAt(text) {
    this.#showing = this.#entries[this.#at]?.origin.text === text;
    this.#draw();
  }

  /** @param {Origin} origin the open text after an edit */
  revise(origin) {
    if (this.#showing) this.#entries[this.#at].origin = origin;
  }

  #draw() {
    const several = this.length > 1;
    const place = several ? `, text ${this.#at + 1} of ${this.length}` : "";
    const [label] = all(this.#node, "span");
    const texts = count(this.length, "text");
    label.textContent = this.#showing ? this.#entries[this.#at].file.name + place : `${texts} from files`;
    for (const button of all(this.#node, "button")) button.hidden = !several && this.#showing;
    this.#node.hidden = !this.length;
    this.#exports.hidden = !several;
  }
}
