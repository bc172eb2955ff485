// The way from one to the next of the texts that files held.

import { all, byId, count } from "./dom.js";

/** @import {Job} from "./api.js" */
/** @import {Origin} from "./source.js" */

export class Pager {
  #node;
  #open;
  /** @type {{file: string, origin: Origin}[]} */
  #entries = [];
  /** The entry that was opened last, or -1. */
  #at = -1;
  /** Whether that is still the open text. */
  #showing = false;

  /** @param {Job} job @param {(origin: Origin) => void} open */
  constructor(job, open) {
    this.#node = byId(`${job}-pager`, HTMLElement);
    this.#open = open;
    const [back, on] = all(this.#node, "button");
    back.onclick = () => this.turnTo(this.#at - Number(this.#showing));
    on.onclick = () => this.turnTo(this.#at + 1);
  }

  get length() {
    return this.#entries.length;
  }

  clear() {
    this.#entries = [];
    this.#at = -1;
    this.pointAt("");
  }

  /** @param {string} file its name @param {Origin[]} origins its texts */
  add(file, origins) {
    this.#entries = this.#entries.concat(origins.map((origin) => ({ file, origin })));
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
    label.textContent = this.#showing ? this.#entries[this.#at].file + place : `${count(this.length, "text")} from files`;
    for (const button of all(this.#node, "button")) button.hidden = !several && this.#showing;
    this.#node.hidden = !this.length;
  }
}
