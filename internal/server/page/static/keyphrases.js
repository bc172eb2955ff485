// The keyphrases tab. A text's labels are the model's phrases until the user corrects them, and the threshold only
// chooses what is shown of them.

import { Activity } from "./activity.js";
import { render } from "./api.js";
import { byId, count, el, fill, onSubmit, toast } from "./dom.js";
import { Editor } from "./editor.js";
import { ExportAll } from "./exportall.js";
import { Exports } from "./exports.js";
import { Files } from "./files.js";
import { assemble, linkKey, linkOf, links, paged, reworded, spanKey, termMentions, viewed } from "./labels.js";
import { look, verb, verbs } from "./looks.js";
import { Passage } from "./passage.js";
import { Ranking } from "./ranking.js";
import { Source } from "./source.js";
import { mentions, overlap, same, slicer } from "./spans.js";

/** @import {Info, Phrase, Phrased, Relation, Span, Summarised} from "./api.js" */
/** @import {Link} from "./labels.js" */

/** @type {Summarised} */
const nothing = { text: "", phrases: [], relations: [], summary: [] };

export class KeyphrasesTab {
  source;
  files;

  #activity = new Activity("keyphrases-notice", () => this.#draw(nothing));
  #exports = new Exports("keyphrases");
  #slider = byId("threshold", HTMLInputElement);
  #editor = new Editor();
  #passage = new Passage((span, box) => this.#choose(span, box));
  #ranking = new Ranking(this.#passage, (relation) => this.#unlink(relation));

  /** The model's answer at its own threshold. */
  #usual = nothing;
  /** @type {Phrased} what is kept of the text, or would be */
  #labels = nothing;
  /** The labels as the threshold shows them. */
  #shown = nothing;
  /** @type {Set<string>} what the user has removed, so that a low threshold does not suggest it again */
  #dismissed = new Set();
  /** @type {number | undefined} the slider's value, once it has been moved */
  #threshold;
  /** @type {{type: string, from: Phrase} | undefined} a relation that waits for its second phrase */
  #linking;

  /** @param {Info} info */
  constructor(info) {
    this.source = new Source("keyphrases", info, (fresh, delay) => {
      if (fresh) this.#threshold = undefined;
      this.#dismissed.clear();
      this.#editor.close();
      this.#ask(delay);
    });
    // Only phrases tell where a file's pages start, so it is read with as many as the slider can show.
    this.files = new Files("keyphrases", info, this.source, () => ({ threshold: this.#slider.min }));
    new ExportAll("keyphrases", this.source, () => ({ threshold: this.#threshold }));
    this.#slider.oninput = () => {
      this.#threshold = this.#slider.valueAsNumber;
      this.#ask(60);
    };
    byId("keyphrases-reset", HTMLElement).onclick = () => {
      this.#threshold = undefined;
      this.#ask(0);
    };
    onSubmit("add", () => this.#add(byId("add-text", HTMLInputElement), byId("add-type", HTMLSelectElement).value));
    byId("link-cancel", HTMLElement).onclick = () => this.#awaitLink(undefined);
    addEventListener("keydown", ({ key }) => void (key === "Escape" && this.#awaitLink(undefined)));
    this.#ask(0);
  }

  /** @param {number} delay in milliseconds */
  #ask(delay) {
    const { source } = this;
    this.#drawControls();
    this.#awaitLink(undefined);
    this.#exports.offer(undefined);
    return this.#activity.run(async (signal) => {
      /** @type {Summarised} */
      const usual = await source.ask({}, signal);
      /** @type {Summarised} */
      const view = await source.ask({ threshold: this.#threshold }, signal);
      const kept = source.corrections.recall(source.text);
      const labels = kept && "phrases" in kept ? reworded(kept, usual) : usual;
      let shown = view;
      if (kept) {
        // The server merges and ranks the corrected phrases, as it does the model's.
        shown = await (await render("keyphrases", viewed(labels, usual, view, this.#dismissed), {}, signal)).json();
        signal.throwIfAborted();
      }
      this.#usual = usual;
      this.#offer(labels);
      this.#draw(shown);
      const keywords = usual.keywords?.length ? usual.keywords : undefined;
      const result = { ...paged(shown, source.pages), ...source.doc, keywords };
      this.#exports.offer(shown.phrases.length ? result : undefined);
    }, delay);
  }

  /** @param {Phrased} labels */
  #offer(labels) {
    this.#labels = paged(labels, this.source.pages);
    this.source.offer(this.#labels);
  }

  /** @returns {string[]} the model's types or those named, and then the user's own */
  #types() {
    const { options, models, corrections } = this.source;
    const named = options.labels?.split(",").map((name) => name.trim());
    const used = corrections.records.flatMap((record) => ("phrases" in record ? record.phrases : []));
    const own = [...used, ...this.#shown.phrases].map(({ type }) => type);
    return [...new Set([...(named ?? models.model.phrase_types), ...own])];
  }

  /** @param {Summarised} shown */
  #draw(shown) {
    this.#shown = shown;
    const labelled = new Set(this.#labels.phrases.map(spanKey));
    const { isKept } = this.source.corrections;
    /** @param {Span} span */
    const isFaint = (span) => isKept && !labelled.has(spanKey(span));
    this.#editor.close();
    this.#passage.show(shown, isFaint);
    this.#ranking.show(shown);

    const faint = shown.phrases.filter(isFaint).length;
    const unseen = labelled.size - (shown.phrases.length - faint);
    let hint = "These are the marks that you kept.";
    if (unseen) hint = `The threshold hides ${count(unseen, "kept phrase")}.`;
    if (faint) hint = "A faint phrase is kept only once you give it a type.";
    byId("kept-hint", HTMLElement).textContent = isKept && shown.text ? hint : "";

    const types = this.#types();
    const menu = byId("add-type", HTMLSelectElement);
    fill(
      byId("legend", HTMLElement),
      types.map((type) => el("mark", { className: `${look(type)} last` }, type)),
    );
    fill(
      menu,
      types.map((type) => new Option(type, type, false, type === menu.value)),
    );
  }

  #drawControls() {
    const { model } = this.source.models;
    const takesNames = model.heads.includes("names");
    byId("labels", HTMLInputElement).disabled = !takesNames;
    byId("naming", HTMLElement).hidden = !takesNames;

    const threshold = this.#threshold ?? model.threshold;
    const isUnknown = this.#threshold === undefined && this.source.options.labels; // named types have their own
    this.#slider.valueAsNumber = threshold;
    byId("threshold-value", HTMLOutputElement).value = isUnknown ? "auto" : threshold.toFixed(2);
    byId("keyphrases-reset", HTMLButtonElement).disabled = this.#threshold === undefined;
  }

  /** @param {Span} span a phrase that was pressed, or words that were selected @param {DOMRect} box */
  #choose(span, box) {
    const index = () => this.#shown.phrases.findIndex((phrase) => same(phrase, span));
    const leave = () => this.#passage.focus(index());
    const phrase = this.#shown.phrases.find((other) => same(other, span));
    if (this.#linking && phrase) {
      this.#link(this.#linking, phrase).then(leave);
      return;
    }
    const text = slicer(this.#shown.text)(span.start, span.end);
    const spans = phrase ? this.#mentionsOf(phrase) : [span, ...this.#unmarked(text, span)];
    this.#editor.open(box, {
      text,
      phrase,
      mentions: spans.length,
      types: this.#types(),
      relations: [...new Set([...verbs.keys(), ...this.source.models.model.relation_types])],
      decide: (type, everywhere) => this.#mark(everywhere ? spans : [span], type).then(leave),
      link: (type) => {
        this.#awaitLink(phrase && { type, from: phrase });
        leave();
      },
      leave,
    });
  }

  /** @param {Phrase} phrase @returns {Span[]} with those that the threshold hides */
  #mentionsOf(phrase) {
    return termMentions(phrase, [...this.#labels.phrases, ...this.#shown.phrases], [this.#usual, this.#shown]);
  }

  /** @param {string} words @param {Span} selected @returns {Span[]} their other mentions, outside of any phrase */
  #unmarked(words, selected) {
    const taken = [selected, ...this.#labels.phrases];
    return mentions(this.#shown.text, words).filter((span) => !taken.some((other) => overlap(span, other)));
  }

  /** @param {HTMLInputElement} input @param {string} type */
  #add(input, type) {
    const spans = mentions(this.#shown.text, input.value);
    toast(
      spans.length ? `Marked ${count(spans.length, "mention")}` : `“${input.value}” is not in the text as whole words`,
    );
    if (!spans.length) return;
    input.value = "";
    this.#mark(spans, type);
  }

  /** @param {Span[]} spans @param {string | undefined} type none removes them */
  #mark(spans, type) {
    const others = this.#labels.phrases.filter((phrase) => !spans.some((span) => same(span, phrase)));
    if (type) return this.#correct([...others, ...spans.map((span) => ({ ...span, type, score: 1 }))], []);
    for (const span of spans) this.#dismissed.add(spanKey(span));
    return this.#correct(others, []);
  }

  /** @param {{type: string, from: Phrase} | undefined} linking */
  #awaitLink(linking) {
    this.#linking = linking;
    byId("link-notice", HTMLElement).hidden = !linking;
    if (!linking) return;
    byId("link-message", HTMLElement).textContent =
      `“${linking.from.text}” ${verb(linking.type)} which phrase? Click it.`;
  }

  /** @param {{type: string, from: Phrase}} linking @param {Phrase} to */
  async #link({ type, from }, to) {
    if (same(from, to)) return this.#awaitLink(undefined);
    const link = { type, from, to, score: 1 };
    this.#dismissed.delete(linkKey(link));
    return this.#correct([...this.#labels.phrases, from, to], [link]);
  }

  /** @param {Relation} relation */
  #unlink(relation) {
    this.#dismissed.add(linkKey(linkOf(this.#shown, relation)));
    this.#correct(this.#labels.phrases, []);
  }

  /**
   * Keeps the correction before it asks the server anything, so that no failure can lose it.
   * @param {Omit<Phrase, "text">[]} phrases all of them @param {Link[]} added
   */
  #correct(phrases, added) {
    const between = [...links(this.#shown), ...links(this.#labels), ...added];
    this.#offer(
      assemble(
        this.#labels.text,
        phrases,
        between.filter((link) => !this.#dismissed.has(linkKey(link))),
      ),
    );
    this.source.corrections.keep();
    return this.#ask(0);
  }
}
