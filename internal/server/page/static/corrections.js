// The texts that the user has put right, as the records that `salient train` reads.

import { load, store } from "./storage.js";

/** @import {Job, Marked} from "./api.js" */
/** @typedef {Marked & {pages?: number[]}} Kept pages are the offsets at which those of its file start */

/** @param {Kept} record @returns {Kept} its marks as certainties */
function labelled(record) {
  const { id, text, meta, pages } = record;
  /** @template T @param {T[]} marks */
  const certain = (marks) => marks.map((mark) => ({ ...mark, score: 1 }));
  if ("words" in record) {
    return { id, text, meta, words: record.words.map((word) => ({ ...word, score: Number(word.emphasized) })) };
  }
  if ("phrases" in record) {
    return { id, text, meta, pages, phrases: certain(record.phrases), relations: certain(record.relations) };
  }
  return { id, text, meta, keywords: certain(record.keywords) };
}

/**
 * One job's corrections. They outlast the page where the browser has room to store them.
 *
 * While a kept text is open and being reworded, its record follows each wording. The record that it started from is
 * held beside it, and comes back if the user turns out to be wiping the text away, key by key.
 */
export class Corrections {
  /** Called when there is something new for the footer to show. */
  onchange = () => {};
  /** Whether the browser has stored them all. */
  stored = true;
  /** @type {{message: string, action: string, records: Kept[]} | undefined} what was last lost, and can come back */
  undoable;

  #job;
  #replaced;
  /** @type {Map<string, Kept>} by text */
  #kept;
  /** @type {Kept | undefined} what the page shows now */
  #current;
  /** @type {{original: Kept, wording: string} | undefined} the open text's record, and the text that it has now */
  #open;
  #touched = false;

  /** @param {Job} job @param {() => void} replaced is called when the open text's marks may have changed under it */
  constructor(job, replaced) {
    this.#job = job;
    this.#replaced = replaced;
    this.#kept = new Map(load("localStorage", job));
    addEventListener("storage", ({ key }) => {
      if (key !== null && key !== `salient-${job}`) return;
      this.#kept = new Map(load("localStorage", job)); // another tab has changed them
      this.#reopen();
    });
  }

  get records() {
    return [...this.#kept.values()];
  }

  /** The record that the page shows now, unless it is waiting for one. */
  get current() {
    return this.#current;
  }

  /** Whether the open text is one of those kept. */
  get isKept() {
    return this.#open !== undefined;
  }

  /** @param {string} text @returns {Kept | undefined} the record of this very wording */
  find(text) {
    return this.#kept.get(text);
  }

  /** @param {string} text the open one @returns {Kept | undefined} its marks, perhaps on an earlier wording */
  recall(text) {
    const own = this.#kept.get(text);
    if (own && text !== this.#open?.wording) this.#open = { original: own, wording: text };
    return this.#open?.original;
  }

  /** Says that the user has changed something, so that a kept text takes the marks of the next offer. */
  touch() {
    this.#touched = true;
  }

  /** @param {Kept | undefined} record what the page shows now */
  offer(record) {
    this.#current = record?.text.trim() ? labelled(record) : undefined;
    if (this.#current && this.#open) {
      const { original, wording } = this.#open;
      if (this.#touched) this.keep();
      else if (wording !== this.#current.text) this.#reword(original, this.#current);
    }
    if (record) this.#touched = false;
    this.onchange();
  }

  /** Keeps what the page shows now, in place of any earlier marks on the text. */
  keep() {
    if (!this.#current) return;
    this.#put(this.#current);
    this.#open = { original: this.#current, wording: this.#current.text };
    this.#store();
  }

  /** Keeps a text that needed no correction. */
  approve() {
    this.keep();
    this.#replaced();
  }

  /** Takes the wording so far as meant. */
  settle() {
    if (this.#open) this.#open.original = this.#kept.get(this.#open.wording) ?? this.#open.original;
  }

  /** @param {boolean} wiped whether the open text was typed away by degrees, so that its last wording is a scrap */
  leave(wiped) {
    if (wiped && this.#open) {
      this.#put(this.#open.original);
      this.undoable = undefined;
      this.#store();
    }
    this.#open = undefined;
    this.#touched = false;
  }

  /** @param {Kept[]} records @param {string} [message] says what went, beside the offer to undo it */
  forget(records, message) {
    for (const { text } of records) this.#kept.delete(text);
    if (message) this.undoable = { message, action: "Undo", records };
    this.#store();
    this.#reopen();
  }

  /** Brings back what was last lost, unless its text has been corrected anew. */
  undo() {
    const lost = this.undoable?.records.filter(({ text }) => !this.#kept.has(text)) ?? [];
    for (const record of lost) this.#kept.set(record.text, record);
    this.undoable = undefined;
    this.#store();
    this.#reopen();
  }

  /** @param {Kept} original @param {Kept} record */
  #reword(original, record) {
    this.#put(record);
    this.#open = { original, wording: record.text };
    const message = "The kept text now has the new wording.";
    this.undoable =
      record.text === original.text ? undefined : { message, action: "Keep the old one too", records: [original] };
    this.#store();
  }

  /** @param {Kept} record takes the place of the open text's, in the same order */
  #put(record) {
    const records = this.records.map((old) => (old.text === this.#open?.wording ? record : old));
    this.#kept = new Map([...records, record].map((each) => [each.text, each]));
  }

  #reopen() {
    const original = this.#open && this.#kept.get(this.#open.wording);
    this.#open = original && { original, wording: original.text };
    this.#replaced();
    this.onchange();
  }

  #store() {
    this.stored = store("localStorage", this.#job, [...this.#kept]);
    this.onchange();
  }
}
