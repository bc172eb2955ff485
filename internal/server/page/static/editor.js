// The small dialog in which a phrase is added, retyped or removed.

import { all, byId, el, fill, meter } from "./dom.js";
import { badge } from "./looks.js";

/**
 * @typedef {object} Choice
 * @property {string} text the words in question
 * @property {{type: string, score: number} | undefined} phrase if they are one already
 * @property {string[]} types
 * @property {(type: string | undefined) => void} decide is given no type if the phrase is to go
 * @property {() => void} leave is called when the user backs out by keyboard
 */

const margin = 8;

export class Editor {
  #node = byId("editor", HTMLElement);

  constructor() {
    document.addEventListener("pointerdown", ({ target }) => this.#closeUnlessInside(target));
    document.addEventListener("focusin", ({ target }) => this.#closeUnlessInside(target));
  }

  /** @param {DOMRect} box where the words are on the screen @param {Choice} choice */
  open(box, { text, phrase, types, decide, leave }) {
    const type = phrase?.type;
    /** @param {string | undefined} value */
    const pick = (value) => () => {
      this.close();
      getSelection()?.removeAllRanges();
      decide(value);
    };
    const buttons = types.map((value) => el("button", { ariaPressed: String(value === type), onclick: pick(value) }, badge(value)));
    if (type) buttons.push(el("button", { className: "quiet remove", onclick: pick(undefined) }, "Remove"));
    const title = el("p", {}, el("b", {}, text), phrase ? meter(phrase.score) : "Add as");
    fill(this.#node, [title, el("div", { className: "row" }, ...buttons)]);
    this.#node.onkeydown = (event) => {
      if (event.key !== "Escape") return;
      this.close();
      leave();
    };

    this.#node.hidden = false;
    const left = Math.max(margin, Math.min(box.left, document.documentElement.clientWidth - this.#node.offsetWidth - margin));
    const fitsBelow = box.bottom + margin + this.#node.offsetHeight < innerHeight;
    const top = fitsBelow ? box.bottom + margin : box.top - margin - this.#node.offsetHeight;
    Object.assign(this.#node.style, { left: `${scrollX + left}px`, top: `${scrollY + top}px` });
    all(this.#node, "button")[Math.max(0, types.indexOf(type ?? ""))]?.focus({ preventScroll: true });
  }

  close() {
    this.#node.hidden = true;
  }

  /** @param {EventTarget | null} target */
  #closeUnlessInside(target) {
    if (!(target instanceof Node && this.#node.contains(target))) this.close();
  }
}
