// The keyphrases tab: the model's phrases, with the user's corrections on top.

import { Activity } from "./activity.js";
import { extension, post, Refusal, render, upload, warnings } from "./api.js";
import { Corrections } from "./corrections.js";
import { all, byId, chooser, count, el, fill, save, toast } from "./dom.js";
import { Editor } from "./editor.js";
import { look } from "./looks.js";
import { Passage } from "./passage.js";
import { Ranking } from "./ranking.js";
import { Source } from "./source.js";
import { carry, mentions, same, slicer } from "./spans.js";

/** @import {Info, Phrased, Relation, Span, Summarised} from "./api.js" */
/** @typedef {Span & {type: string | undefined}} Fix a phrase that was added or retyped; or removed, if it has no type */

/** @type {Summarised} */
const nothing = { text: "", phrases: [], relations: [], summary: [] };

/** @param {Phrased} record @param {Relation} relation @returns {string} its name, whatever its phrases' indexes */
function linkName({ phrases }, { from, to }) {
  return [phrases[from].start, phrases[from].end, phrases[to].start, phrases[to].end].join();
}

/** @param {Phrased} answer @param {Fix[]} fixes @param {Set<string>} cuts names of removed relations @returns {Phrased} */
function corrected(answer, fixes, cuts) {
  const slice = slicer(answer.text);
  const kept = answer.phrases.filter((phrase) => !fixes.some((fix) => same(fix, phrase)));
  const made = fixes.flatMap(({ start, end, type }) => (type ? [{ text: slice(start, end), start, end, type, score: 1 }] : []));
  const phrases = [...kept, ...made].sort((a, b) => a.start - b.start || a.end - b.end);
  const places = new Map(phrases.map(({ start, end }, i) => [`${start},${end}`, i]));
  const relations = answer.relations.flatMap((relation) => {
    const [from, to] = [relation.from, relation.to].map((i) => places.get(`${answer.phrases[i].start},${answer.phrases[i].end}`));
    return from === undefined || to === undefined || cuts.has(linkName(answer, relation)) ? [] : [{ ...relation, from, to }];
  });
  return { text: answer.text, phrases, relations };
}

/** @param {Phrased} answer @param {Phrased} kept @returns {[Fix[], Set<string>]} the fixes and cuts that make the one into the other */
function differences(answer, kept) {
  const removed = answer.phrases.filter((phrase) => !kept.phrases.some((other) => same(phrase, other)));
  const made = kept.phrases.filter((phrase) => !answer.phrases.some((other) => same(phrase, other) && phrase.type === other.type));
  const links = new Set(kept.relations.map((relation) => linkName(kept, relation)));
  return [
    [...removed.map(({ start, end }) => ({ start, end, type: undefined })), ...made.map(({ start, end, type }) => ({ start, end, type }))],
    new Set(answer.relations.map((relation) => linkName(answer, relation)).filter((name) => !links.has(name))),
  ];
}

export class KeyphrasesTab {
  corrections = new Corrections("keyphrases");
  #activity = new Activity("keyphrases-notice");
  #saving = new Activity("keyphrases-notice");
  #reading = new Activity("paper-notice");
  #slider = byId("threshold", HTMLInputElement);
  #editor = new Editor();
  #passage = new Passage((span, box) => this.#edit(span, box));
  #ranking = new Ranking(this.#passage, (relation) => this.#unlink(relation));
  #source;
  #maxBody;

  /** The model's answer. */
  #answer = nothing;
  /** The answer with the corrections. */
  #shown = nothing;
  /** @type {Fix[]} in the text of the answer */
  #fixes = [];
  /** @type {Set<string>} */
  #cuts = new Set();
  /** @type {number | undefined} the slider's value, once it has been moved */
  #threshold;
  /** @type {File | undefined} the text's file until the text is edited; only a file has page numbers */
  #file;
  /** Whether the next answer starts anew, as after another example, file or model is chosen. */
  #fresh = true;

  /** @param {Info} info */
  constructor(info) {
    this.#maxBody = info.max_body;
    this.#source = new Source("keyphrases", info, (fresh) => {
      this.#reading.clear();
      this.#file = undefined;
      if (fresh) this.#reset();
      else this.#ask(200);
    });
    this.#slider.oninput = () => {
      this.#threshold = this.#slider.valueAsNumber;
      this.#drawControls();
      this.#ask(this.#file ? 250 : 60);
    };
    byId("keyphrases-reset", HTMLElement).onclick = () => {
      if (this.#fixes.length || this.#cuts.size) this.corrections.drop();
      this.#reset();
    };
    byId("add", HTMLFormElement).onsubmit = (event) => {
      event.preventDefault();
      this.#add(byId("add-text", HTMLInputElement), byId("add-type", HTMLSelectElement).value);
    };
    for (const button of all(byId("exports", HTMLElement), "button")) {
      button.onclick = () => this.#saving.run(() => this.#export(button.dataset.save));
    }
    chooser("paper", (file) => this.open(file));
    this.#reset();
  }

  /** @param {File} file a PDF, or any other that the server reads */
  open(file) {
    this.#activity.clear();
    this.#reading.run(async (signal) => {
      this.#reading.say(`Reading ${file.name}…`);
      const { answer, remark } = await this.#read(file, undefined, signal);
      [this.#file, this.#source.text] = [file, answer.text];
      this.#forget();
      this.#activity.run((latest) => this.#take(answer, latest));
      return remark;
    });
  }

  /** @param {File} file @param {number | undefined} threshold @param {AbortSignal} signal */
  async #read(file, threshold, signal) {
    const options = { model: this.#source.model.name, ...(threshold && { threshold: String(threshold) }) };
    const response = await upload("keyphrases", file, options, this.#maxBody, signal);
    /** @type {(Summarised | {error: string})[]} */
    const records = await response.json();
    const answer = records.find((record) => "text" in record);
    if (!answer) throw new Refusal(`${file.name} holds no text. ${warnings(response)}`, 400);
    const others = records.length > 1 ? `, the first of its ${count(records.length, "record")}` : "";
    return { answer, remark: `Showing ${file.name}${others}. ${warnings(response)}` };
  }

  #forget() {
    [this.#fixes, this.#threshold, this.#fresh] = [[], undefined, true];
    this.#cuts.clear();
    const types = this.#source.model.phrase_types;
    fill(byId("legend", HTMLElement), types.map((type) => el("mark", { className: `${look(type)} last` }, type)));
    fill(byId("add-type", HTMLElement), types.map((type) => new Option(type)));
    this.#drawControls();
  }

  #reset() {
    this.#forget();
    this.#ask(0);
  }

  /** @param {number} delay in milliseconds */
  #ask(delay) {
    this.#activity.run(async (signal) => {
      if (this.#file) return this.#take((await this.#read(this.#file, this.#threshold, signal)).answer, signal);
      const request = { text: this.#source.text, model: this.#source.model.name, threshold: this.#threshold };
      return this.#take(await (await post("keyphrases", request, signal)).json(), signal);
    }, delay);
  }

  /** @param {Summarised} answer @param {AbortSignal} signal */
  async #take(answer, signal) {
    if (this.#fresh || answer.text !== this.#answer.text) {
      const kept = this.corrections.recall(answer.text);
      [this.#fixes, this.#cuts] =
        kept && "phrases" in kept ? differences(answer, kept) : [carry(this.#fixes, this.#answer.text, answer.text), new Set()];
    }
    [this.#answer, this.#fresh] = [answer, false];
    await this.#draw(signal);
  }

  /** @param {AbortSignal} signal */
  async #draw(signal) {
    let shown = this.#answer;
    if (this.#fixes.length || this.#cuts.size) {
      // The server merges and ranks the corrected phrases, as it does the model's.
      shown = await (await render("keyphrases", corrected(shown, this.#fixes, this.#cuts), {}, signal)).json();
    }
    this.#shown = shown;
    this.#editor.close();
    this.#passage.show(shown);
    this.#ranking.show(shown);
    this.#drawControls();
    this.corrections.offer(shown);
  }

  #drawControls() {
    const threshold = this.#threshold ?? this.#source.model.threshold;
    this.#slider.valueAsNumber = threshold;
    byId("threshold-value", HTMLOutputElement).value = threshold.toFixed(2);
    byId("keyphrases-reset", HTMLButtonElement).disabled = this.#threshold === undefined && !this.#fixes.length && !this.#cuts.size;
    byId("exports", HTMLFieldSetElement).disabled = !this.#shown.phrases.length;
  }

  /** @param {Span} span @param {DOMRect} box */
  #edit(span, box) {
    const index = () => this.#shown.phrases.findIndex((phrase) => same(phrase, span));
    const leave = () => this.#passage.focus(index());
    this.#editor.open(box, {
      text: slicer(this.#shown.text)(span.start, span.end),
      phrase: this.#shown.phrases[index()],
      types: this.#source.model.phrase_types,
      decide: (type) => this.#correct([{ start: span.start, end: span.end, type }]).then(leave),
      leave,
    });
  }

  /** @param {HTMLInputElement} input @param {string} type */
  #add(input, type) {
    const spans = mentions(this.#shown.text, input.value);
    toast(spans.length ? `Marked ${count(spans.length, "mention")}` : `“${input.value}” is not in the text as whole words`);
    if (!spans.length) return;
    input.value = "";
    this.#correct(spans.map((span) => ({ ...span, type })));
  }

  /** @param {Relation} relation */
  #unlink(relation) {
    this.#cuts.add(linkName(this.#shown, relation));
    this.#correct([]);
  }

  /** @param {Fix[]} fixes */
  #correct(fixes) {
    this.#fixes = [...this.#fixes.filter((old) => !fixes.some((fix) => same(fix, old))), ...fixes];
    return this.#activity.run(async (signal) => {
      await this.#draw(signal);
      this.corrections.keep();
    });
  }

  /** @param {string | undefined} to a format */
  async #export(to) {
    const response = await render("keyphrases", this.#shown, { to, bom: to === "csv" });
    save(await response.blob(), `keyphrases${extension(response)}`);
  }
}
