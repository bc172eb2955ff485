// The texts that the user has put right, as the JSONL records that `salient train` reads.

import { byId, count, save } from "./dom.js";

/** @import {Job, Phrased, Stressed} from "./api.js" */

/** @param {Stressed | Phrased} record @returns {Stressed | Phrased} its marks as certainties */
function labelled(record) {
  const { text } = record;
  if ("words" in record) return { text, words: record.words.map((word) => ({ ...word, score: Number(word.emphasized) })) };
  return {
    text,
    phrases: record.phrases.map((phrase) => ({ ...phrase, score: 1 })),
    relations: record.relations.map((relation) => ({ ...relation, score: 1 })),
  };
}

/** One job's corrections. They outlast the page where the browser has room to store them. */
export class Corrections {
  /** @type {Corrections | undefined} the one that the footer shows */
  static #shown;

  #job;
  /** @type {Map<string, Stressed | Phrased>} by text */
  #kept = new Map();
  /** @type {Stressed | Phrased | undefined} */
  #current;
  #stored = true;

  /** @param {Job} job */
  constructor(job) {
    this.#job = job;
    this.#load();
    addEventListener("storage", () => this.#load()); // another tab has changed them
  }

  /** @param {Stressed | Phrased} record what the page shows now */
  offer(record) {
    this.#current = record.text.trim() ? labelled(record) : undefined;
    this.#draw();
  }

  /** Keeps what the page shows now, in place of any earlier marks on the same text. */
  keep() {
    if (this.#current) this.#kept.set(this.#current.text, this.#current);
    this.#store();
  }

  /** Forgets the marks that were kept for the text that the page shows now. */
  drop() {
    if (this.#current && this.#kept.delete(this.#current.text)) this.#store();
  }

  /** @param {string} text @returns {Stressed | Phrased | undefined} the marks that were kept for it */
  recall(text) {
    return this.#kept.get(text);
  }

  /** Takes over the footer. */
  show() {
    Corrections.#shown = this;
    const name = `${this.#job}-corrections.jsonl`;
    byId("corrections", HTMLElement).hidden = false;
    byId("corrections-command", HTMLElement).textContent = `salient train ${this.#job} --data ${name} --holdout 0 -o mine.safetensors`;
    byId("corrections-keep", HTMLElement).onclick = () => this.keep();
    byId("corrections-save", HTMLElement).onclick = () => {
      const lines = [...this.#kept.values()].map((record, i) => JSON.stringify({ id: String(i + 1), ...record }) + "\n");
      save(new Blob(lines, { type: "application/jsonl" }), name);
    };
    byId("corrections-clear", HTMLElement).onclick = () => {
      if (!confirm(`Forget ${count(this.#kept.size, "corrected text")}?`)) return;
      this.#kept.clear();
      this.#store();
    };
    this.#draw();
  }

  #load() {
    try {
      this.#kept = new Map(JSON.parse(localStorage.getItem(`salient-${this.#job}`) ?? "[]"));
    } catch {
      this.#stored = false;
    }
    this.#draw();
  }

  #store() {
    try {
      localStorage.setItem(`salient-${this.#job}`, JSON.stringify([...this.#kept]));
      this.#stored = true;
    } catch {
      this.#stored = false;
    }
    this.#draw();
  }

  #draw() {
    if (Corrections.#shown !== this) return;
    const { size } = this.#kept;
    const caveat = this.#stored ? "" : ", which this browser cannot store: download before you leave";
    byId("corrections-count", HTMLElement).textContent = size ? count(size, "corrected text") + caveat : "Your corrections";
    byId("corrections-save", HTMLButtonElement).disabled = !size;
    byId("corrections-clear", HTMLButtonElement).hidden = !size;
    const current = this.#current;
    byId("corrections-keep", HTMLButtonElement).disabled =
      !current || JSON.stringify(this.#kept.get(current.text)) === JSON.stringify(current);
  }
}
