// Files that are dropped or chosen. One that the server gives back marked is saved, and the texts of any other
// are opened in the page.

import { Activity } from "./activity.js";
import { extension, isOtherLanguage, Refusal, upload, warnings } from "./api.js";
import { byId, count, el, save } from "./dom.js";

/** @import {BadRecord, Doc, Info, Job, Phrase} from "./api.js" */
/** @import {Origin, Source} from "./source.js" */

const previewBytes = 2000;

/** @param {Doc & {phrases?: Phrase[]}} record @returns {Origin} in which a page starts at its first phrase */
function originOf({ id, text, meta, phrases = [] }) {
  const pages = [];
  for (const { start, page = 0 } of phrases) {
    while (pages.length < page) pages.push(start);
  }
  return { id, text, meta, pages: pages.length ? pages : undefined };
}

export class Files {
  #job;
  #source;
  #limit;
  #options;
  #report;
  /** The files are sent one after another, also if more are dropped meanwhile. */
  #queue = Promise.resolve();
  #waiting = 0;

  /**
   * @param {Job} job @param {Info} info @param {Source} source
   * @param {(file: File) => Record<string, string>} [options] beside the source's own
   */
  constructor(job, info, source, options) {
    this.#job = job;
    this.#source = source;
    this.#limit = info.max_body;
    this.#options = options;
    this.#report = byId(`${job}-files`, HTMLElement);

    const input = byId(`${job}-file`, HTMLInputElement);
    byId(`${job}-choose`, HTMLElement).onclick = () => input.click();
    input.onchange = () => {
      this.open([...(input.files ?? [])]);
      input.value = ""; // so that the same file can be chosen again
    };
  }

  /** @param {File[]} files */
  open(files) {
    if (!this.#waiting) this.#report.replaceChildren();
    const drop = { over: this.#source.text, hasTexts: false };
    for (const file of files) {
      const notice = el("div", { className: "notice", role: "status" });
      this.#report.append(el("div", { className: "stack" }, notice));
      const activity = new Activity(notice);
      activity.say(`Reading ${file.name}…`);
      this.#waiting++;
      this.#queue = this.#queue.then(async () => {
        await activity.run((signal) => this.#read(file, drop, notice, signal));
        this.#waiting--;
      });
    }
    this.#report.scrollIntoView({ block: "nearest" });
  }

  /**
   * @param {File} file @param {{over: string, hasTexts: boolean}} drop the text that it fell on, and how it has fared
   * @param {HTMLElement} notice @param {AbortSignal} signal @returns {Promise<string>} what there is to say of it
   */
  async #read(file, drop, notice, signal) {
    const options = { ...this.#source.options, ...this.#options?.(file) };
    const { pager, models } = this.#source;
    const response = await upload(this.#job, file, options, this.#limit, signal).catch((error) => {
      throw isOtherLanguage(error) ? models.refusal(`${file.name} is`) : error;
    });
    if (response.headers.has("Content-Disposition")) return this.#save(file, response, notice);

    /** @type {(Doc | BadRecord)[]} */
    const records = await response.json();
    const origins = records.filter((record) => "text" in record).map(originOf);
    if (origins.length) {
      if (!drop.hasTexts) pager.clear();
      pager.put(file, origins);
      if (!drop.hasTexts && this.#source.text === drop.over) pager.turnTo(0); // what was typed meanwhile stays
      drop.hasTexts = true;
    }
    const unread = records.filter(isOtherLanguage).length;
    if (unread) throw models.refusal(`${count(unread, "text")} of ${file.name} ${unread === 1 ? "is" : "are"}`);
    if (!origins.length) throw new Refusal(`${file.name} holds no text. ${warnings(response)}`, 400);
    return warnings(response);
  }

  /** @param {File} file @param {Response} response @param {HTMLElement} notice */
  async #save(file, response, notice) {
    const marked = await response.blob();
    const name = `${file.name.replace(/\.\w+(\.gz)?$/, "")}.marked${extension(response)}`;
    save(marked, name);
    const start = await marked.slice(0, previewBytes).text();
    const isReadable = !start.includes("\0"); // as a deck or UTF-16 is not
    if (isReadable) notice.after(el("pre", { tabIndex: 0, ariaLabel: `The start of ${name}` }, start));
    return `Saved as ${name}. ${warnings(response)}`;
  }
}
