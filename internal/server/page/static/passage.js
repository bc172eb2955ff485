// The text with its phrases marked and its relations drawn.

import { all, byId, el, fill, roving, scrollWithin } from "./dom.js";
import { arcLook, look } from "./looks.js";
import { inContext, slicer, wholeWords } from "./spans.js";

/** @import {Phrased, Span} from "./api.js" */

/**
 * Marks nest as their phrases do. A phrase that runs out of another is made of several marks.
 * @param {Phrased} record @returns {{root: HTMLElement, marks: HTMLElement[][]}} the marks of each phrase
 */
function markUp({ text, phrases }) {
  const slice = slicer(text);
  const root = el("div");
  /** @type {HTMLElement[][]} */
  const marks = phrases.map(() => []);
  const ahead = [...phrases.keys()].sort((a, b) => phrases[b].start - phrases[a].start);
  const edges = [...new Set([0, ...phrases.flatMap((phrase) => [phrase.start, phrase.end])])].sort((a, b) => a - b);
  /** @type {number[]} the phrases whose marks are open, outermost first */
  const open = [];
  const innermost = () => marks[open.at(-1) ?? -1]?.at(-1) ?? root;

  edges.forEach((at, n) => {
    const ending = open.findIndex((i) => phrases[i].end === at);
    const opening = ending < 0 ? [] : open.splice(ending).filter((i) => phrases[i].end > at);
    while (ahead.length && phrases[ahead[ahead.length - 1]].start === at) opening.push(...ahead.splice(-1));
    for (const i of opening.sort((a, b) => phrases[b].end - phrases[a].end)) {
      const mark = el("mark", { className: look(phrases[i].type) });
      mark.dataset.phrase = String(i);
      mark.style.setProperty("--depth", String(open.length));
      innermost().append(mark);
      marks[i].push(mark);
      open.push(i);
    }
    innermost().append(slice(at, edges[n + 1]));
  });
  phrases.forEach(({ text: words, type, score }, i) => {
    Object.assign(marks[i][0], { role: "button", ariaLabel: `${words}, ${type}, score ${score.toFixed(2)}` });
    marks[i].at(-1)?.classList.add("last");
  });
  return { root, marks };
}

/**
 * @param {DOMRect} a @param {DOMRect} b @param {DOMRect} frame
 * @returns {string} an SVG path from a to b: over them if they share a line, and else across the gap between lines
 */
function arc(a, b, frame) {
  const drop = b.top - a.top;
  const level = Math.abs(drop) < a.height / 2;
  const [x1, x2] = [a, b].map((box) => box.left + box.width / 2 - frame.left);
  const y1 = (level || drop < 0 ? a.top : a.bottom) - frame.top;
  const y2 = (level || drop > 0 ? b.top : b.bottom) - frame.top;
  const lift = Math.min(17, 9 + Math.abs(x2 - x1) / 25);
  const [c1, c2] = level ? [y1 - lift, y2 - lift] : [y1 + Math.sign(drop) * lift, y2 - Math.sign(drop) * lift];
  return `M${x1} ${y1}C${x1} ${c1} ${x2} ${c2} ${x2} ${y2}`;
}

export class Passage {
  #node = byId("passage", HTMLElement);
  #arcs = byId("arcs", SVGSVGElement);
  #redraw = roving(this.#node, "[role=button]");
  /** @type {Phrased} */
  #record = { text: "", phrases: [], relations: [] };
  /** @type {HTMLElement[][]} */
  #marks = [];

  /** @param {(span: Span, box: DOMRect) => void} chosen is given a pressed phrase, or selected words */
  constructor(chosen) {
    /** @param {Event} event */
    const press = ({ target }) => {
      if (!(target instanceof HTMLElement) || !target.dataset.phrase) return;
      chosen(this.#record.phrases[Number(target.dataset.phrase)], target.getBoundingClientRect());
    };
    this.#node.onclick = (event) => void (this.#selection() || press(event));
    this.#node.onkeydown = (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      press(event);
    };

    // A selection by touch has no event for its end, so it counts once it has stood still with no button down.
    let timer = 0;
    let dragging = false;
    const offer = () => {
      const selection = dragging ? undefined : this.#selection();
      if (selection) chosen(selection.span, selection.box);
    };
    this.#node.onmousedown = () => void (dragging = true);
    document.addEventListener("mouseup", () => {
      if (dragging) setTimeout(offer);
      dragging = false;
    });
    document.addEventListener("selectionchange", () => {
      clearTimeout(timer);
      timer = setTimeout(offer, 500);
    });
    new ResizeObserver(() => this.#drawArcs()).observe(this.#node);
  }

  /** @param {Phrased} record @param {(span: Span) => boolean} isFaint */
  show(record, isFaint) {
    const { root, marks } = markUp(record);
    record.phrases.forEach((phrase, i) => marks[i].forEach((mark) => mark.classList.toggle("faint", isFaint(phrase))));
    this.#record = record;
    this.#marks = marks;
    this.#redraw(() => fill(this.#node, record.text ? [...root.childNodes] : []));
    this.#drawArcs();
  }

  /** @param {number[]} phrases indexes of those to light up, with the relations between them */
  light(phrases) {
    for (const mark of all(this.#node, ".lit")) mark.classList.remove("lit");
    for (const mark of phrases.flatMap((i) => this.#marks[i])) mark.classList.add("lit");
    this.#record.relations.forEach(({ from, to }, i) => {
      this.#arcs.children[i]?.classList.toggle("lit", phrases.includes(from) && phrases.includes(to));
    });
  }

  /**
   * @param {number} phrase the index of the one to bring into view
   * @returns {string} its surroundings, if it lies outside the window
   */
  reveal(phrase) {
    for (const mark of all(this.#node, ".current")) mark.classList.remove("current");
    this.#marks[phrase][0].classList.add("current");
    const seen = scrollWithin(byId("reader", HTMLElement), this.#marks[phrase][0]);
    return seen ? "" : inContext(this.#record.text, this.#record.phrases[phrase]);
  }

  /** @param {number} phrase an index; with none of that index, the focus goes where Tab would put it */
  focus(phrase) {
    (this.#marks[phrase]?.[0] ?? all(this.#node, "[tabindex='0']")[0])?.focus({ preventScroll: true });
  }

  #selection() {
    const selection = getSelection();
    const range = selection?.rangeCount ? selection.getRangeAt(0) : undefined;
    if (!range || range.collapsed || !this.#node.contains(range.commonAncestorContainer)) return undefined;
    const before = new Range();
    before.setStart(this.#node, 0);
    before.setEnd(range.startContainer, range.startOffset);
    const from = before.toString().length;
    const span = wholeWords(this.#record.text, from, from + range.toString().length);
    return span && { span, box: range.getBoundingClientRect() };
  }

  #drawArcs() {
    const frame = this.#arcs.getBoundingClientRect();
    const paths = this.#record.relations.map(({ type, from, to }) => {
      const path = document.createElementNS("http://www.w3.org/2000/svg", "path");
      const [first, second] = [Math.min(from, to), Math.max(from, to)].map((i) => [
        ...this.#marks[i][0].getClientRects(),
      ]);
      const [a, b] = [first.at(-1), second.at(0)];
      if (!a || !b) return path; // the tab is hidden
      path.setAttribute("d", from < to ? arc(a, b, frame) : arc(b, a, frame));
      path.classList.add(arcLook(type));
      path.classList.toggle("far", Math.abs(a.top - b.top) > 2.5 * a.height);
      return path;
    });
    fill(this.#arcs, paths);
  }
}
