// The small dialog in which a phrase is added, retyped, linked or removed.

import { all, byId, el, fill, meter } from "./dom.js";
import { badge, verb } from "./looks.js";

/**
 * @typedef {object} Choice
 * @property {string} text the words in question
 * @property {{type: string, score: number} | undefined} phrase if they are one already
 * @property {number} mentions how often their term stands in the text
 * @property {string[]} types
 * @property {string[]} relations
 * @property {(type: string | undefined, everywhere: boolean) => void} decide is given no type if the phrase is to go
 * @property {(relation: string) => void} link is called when the phrase is to be linked with another
 * @property {() => void} leave is called when the user backs out by keyboard
 */

const margin = 8;

/** @param {string[]} types those that exist @param {(type: string) => void} named */
function newTypeForm(types, named) {
  const input = el("input", {
    type: "text",
    placeholder: "New type",
    ariaLabel: "New type",
    required: true,
    pattern: ".*\\S.*",
  });
  const form = el("form", { className: "row" }, input, el("button", {}, "Set"));
  form.onsubmit = (event) => {
    event.preventDefault();
    const name = input.value.trim();
    named(types.find((type) => type.toLowerCase() === name.toLowerCase()) ?? name);
  };
  return form;
}

export class Editor {
  #node = byId("editor", HTMLElement);

  constructor() {
    document.addEventListener("pointerdown", ({ target }) => this.#closeUnlessInside(target));
    document.addEventListener("focusin", ({ target }) => this.#closeUnlessInside(target));
  }

  /** @param {DOMRect} box where the words are on the screen @param {Choice} choice */
  open(box, choice) {
    const { text, phrase, types, leave } = choice;
    const title = el("p", {}, el("b", {}, el("bdi", {}, text)), phrase ? meter(phrase.score) : "Add as");
    fill(this.#node, [title, ...this.#typeRows(choice), ...(phrase ? [this.#linkRow(choice)] : [])]);
    this.#node.onkeydown = (event) => {
      if (event.key !== "Escape") return;
      this.close();
      leave();
    };
    this.#place(box);
    all(this.#node, "button")[Math.max(0, types.indexOf(phrase?.type ?? ""))]?.focus({ preventScroll: true });
  }

  close() {
    this.#node.hidden = true;
  }

  /** @param {Choice} choice */
  #typeRows({ phrase, mentions, types, decide }) {
    const everywhere = el("input", { type: "checkbox", checked: true });
    /** @param {string | undefined} type */
    const pick = (type) => {
      this.close();
      getSelection()?.removeAllRanges();
      decide(type, everywhere.checked);
    };
    const buttons = types.map((type) => {
      return el("button", { ariaPressed: String(type === phrase?.type), onclick: () => pick(type) }, badge(type));
    });
    if (phrase) buttons.push(el("button", { className: "quiet remove", onclick: () => pick(undefined) }, "Remove"));
    const scope = el("label", { className: "tick", hidden: mentions < 2 }, everywhere, `All ${mentions} mentions`);
    return [
      el("div", { className: "row" }, ...buttons),
      el("div", { className: "row" }, newTypeForm(types, pick), scope),
    ];
  }

  /** @param {Choice} choice */
  #linkRow({ relations, link }) {
    const buttons = relations.map((relation) => {
      const onclick = () => {
        this.close();
        link(relation);
      };
      return el("button", { className: "quiet", onclick }, `${verb(relation)}…`);
    });
    return el("div", { className: "row links" }, el("span", { className: "hint" }, "It"), ...buttons);
  }

  /** @param {DOMRect} box */
  #place(box) {
    this.#node.hidden = false;
    const left = Math.max(
      margin,
      Math.min(box.left, document.documentElement.clientWidth - this.#node.offsetWidth - margin),
    );
    const fitsBelow = box.bottom + margin + this.#node.offsetHeight < innerHeight;
    const top = fitsBelow ? box.bottom + margin : box.top - margin - this.#node.offsetHeight;
    Object.assign(this.#node.style, { left: `${scrollX + left}px`, top: `${scrollY + top}px` });
  }

  /** @param {EventTarget | null} target */
  #closeUnlessInside(target) {
    if (!(target instanceof Node && this.#node.contains(target))) this.close();
  }
}
