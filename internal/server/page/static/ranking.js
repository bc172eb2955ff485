// The ranked table and the list of relations. Both lead to their phrases in the passage.

import { byId, count, el, fill, meter, roving, toast } from "./dom.js";
import { arcLook, badge, verb } from "./looks.js";

/** @import {Relation, Summarised, Term} from "./api.js" */
/** @import {Passage} from "./passage.js" */

export class Ranking {
  #terms = byId("terms", HTMLElement);
  #relations = byId("relations", HTMLElement);
  #redrawTerms = roving(this.#terms, "button");
  #redrawRelations = roving(this.#relations, "button");
  #passage;
  #unlink;

  /** @param {Passage} passage @param {(relation: Relation) => void} unlink */
  constructor(passage, unlink) {
    this.#passage = passage;
    this.#unlink = unlink;
  }

  /** @param {Summarised} record */
  show(record) {
    this.#redrawTerms(() =>
      fill(
        this.#terms,
        record.summary.map((term) => this.#row(term)),
      ),
    );
    this.#redrawRelations(() =>
      fill(
        this.#relations,
        record.relations.map((relation) => this.#item(record, relation)),
      ),
    );
    byId("term-count", HTMLElement).textContent = count(record.summary.length, "phrase");
    byId("no-terms", HTMLElement).hidden = record.summary.length > 0 || !record.text.trim();
  }

  /** @param {Term} term */
  #row({ text, type, score, mentions }) {
    const name = el("button", { className: "link", dir: "auto", title: count(mentions.length, "mention") }, text);
    const cells = [name, badge(type), meter(score), String(mentions.length)];
    return this.#lead(el("tr", {}, ...cells.map((cell) => el("td", {}, cell))), mentions, "Mention");
  }

  /** @param {Summarised} record @param {Relation} relation */
  #item({ phrases }, relation) {
    const from = phrases[relation.from].text;
    const to = phrases[relation.to].text;
    const sentence = [
      el("bdi", {}, from),
      el("span", { className: "hint" }, ` ${verb(relation.type)} `),
      el("bdi", {}, to),
    ];
    const link = el("button", { className: "link", title: relation.type }, ...sentence);
    const remove = el("button", { className: "quiet", ariaLabel: `Remove the relation of ${from} and ${to}` }, "×");
    remove.onclick = (event) => {
      event.stopPropagation();
      this.#unlink(relation);
    };
    const item = el("li", { className: arcLook(relation.type) }, link, meter(relation.score), remove);
    return this.#lead(item, [relation.from, relation.to], "Phrase");
  }

  /**
   * Pointing at the node lights up its phrases, and each press goes on to the next of them.
   * @param {HTMLElement} node @param {number[]} phrases @param {string} noun
   */
  #lead(node, phrases, noun) {
    let next = 0;
    for (const event of ["pointerenter", "focusin"]) node.addEventListener(event, () => this.#passage.light(phrases));
    node.onpointerleave = () => this.#passage.light(node.contains(document.activeElement) ? phrases : []);
    node.onclick = () => {
      this.#passage.light(phrases);
      const unseen = this.#passage.reveal(phrases[next]);
      if (unseen || phrases.length > 1) toast(`${noun} ${next + 1} of ${phrases.length} ${unseen}`.trim());
      next = (next + 1) % phrases.length;
    };
    return node;
  }
}
