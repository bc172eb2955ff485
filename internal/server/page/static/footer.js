// The footer, in which the shown tab's corrections are listed, forgotten and downloaded.

import { byId, count, el, fill, roving, save } from "./dom.js";
import { multilingual } from "./models.js";

/** @import {Job} from "./api.js" */
/** @import {Corrections, Kept} from "./corrections.js" */
/** @import {Source} from "./source.js" */

const excerptLength = 90;

/** @param {Kept} record @returns {string} its title, or the start of its text */
function excerpt({ text, meta }) {
  const characters = Array.from(String(meta?.title || text).slice(0, 4 * excerptLength));
  return characters.slice(0, excerptLength).join("") + (characters.length > excerptLength ? "…" : "");
}

/** @param {Corrections} corrections @param {Kept} record */
function forget(corrections, record) {
  corrections.forget([record], `Forgot “${excerpt(record)}”.`);
}

/** @param {Kept} record @param {number} index @returns {string} its line of JSONL */
function line(record, index) {
  return JSON.stringify({ ...record, id: record.id ?? String(index + 1), pages: undefined }) + "\n";
}

/** @param {Job} job @param {string} file of corrections @param {Record<string, string>} options the tab's */
function trainingCommand(job, file, { model, style }) {
  const words = ["salient train", job, "--data", file];
  if (model === multilingual) words.push("--encoder", multilingual);
  if (style) words.push("--style", style);
  return [...words, "--holdout 0 -o mine.safetensors"].join(" ");
}

export class Footer {
  #list = byId("kept", HTMLElement);
  #redraw = roving(this.#list, "button");
  /** @type {Source | undefined} */
  #source;

  /** @param {Job} job @param {Source} source */
  show(job, source) {
    if (this.#source) this.#source.corrections.onchange = () => {};
    this.#source = source;
    const { corrections } = source;
    const name = `${job}-corrections.jsonl`;
    byId("corrections", HTMLElement).hidden = false;
    byId("corrections-keep", HTMLElement).onclick = () => {
      if (!corrections.isKept) corrections.approve();
      else if (corrections.current) forget(corrections, corrections.current);
    };
    byId("corrections-save", HTMLElement).onclick = () => {
      save(new Blob(corrections.records.map(line), { type: "application/jsonl" }), name);
    };
    byId("corrections-clear", HTMLElement).onclick = () => {
      const texts = count(corrections.records.length, "corrected text");
      if (confirm(`Forget ${texts}?`)) corrections.forget(corrections.records, `Forgot ${texts}.`);
    };
    byId("undo", HTMLElement).onclick = () => corrections.undo();
    corrections.onchange = () => {
      byId("corrections-command", HTMLElement).textContent = trainingCommand(job, name, source.options);
      this.#draw(source);
    };
    corrections.onchange();
  }

  /** @param {Source} source */
  #draw(source) {
    const { records, stored, current, isKept, undoable } = source.corrections;
    const caveat = stored ? "" : ", which this browser cannot store: download before you leave";
    const heading = records.length ? count(records.length, "corrected text") + caveat : "Your corrections";
    byId("corrections-count", HTMLElement).textContent = heading;
    byId("corrections-save", HTMLButtonElement).disabled = !records.length;
    for (const id of ["kept-list", "serve-command"]) byId(id, HTMLElement).hidden = !records.length;

    const keep = byId("corrections-keep", HTMLButtonElement);
    keep.disabled = !current;
    keep.textContent = isKept ? "Forget this text" : "Keep this text";

    byId("undo-notice", HTMLElement).hidden = !undoable;
    byId("undo-message", HTMLElement).textContent = undoable?.message ?? "";
    byId("undo", HTMLElement).textContent = undoable?.action ?? "";
    this.#redraw(() =>
      fill(
        this.#list,
        records.map((record) => this.#item(source, record)),
      ),
    );
  }

  /** @param {Source} source @param {Kept} record */
  #item(source, record) {
    const name = excerpt(record);
    const open = el("button", { className: "link", dir: "auto" }, name);
    open.onclick = () => {
      source.open(record);
      scrollTo({ top: 0 });
    };
    const remove = el("button", { className: "quiet", ariaLabel: `Forget ${name}` }, "×");
    remove.onclick = () => forget(source.corrections, record);
    return el("li", { ariaCurrent: String(record.text === source.text) }, open, remove);
  }
}
