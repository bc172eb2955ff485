// The choice of model, and the way from a text in another language to the model that reads it.

import { Refusal } from "./api.js";
import { byId, el, fill } from "./dom.js";

/** @import {Info, Job, Model} from "./api.js" */

export const multilingual = "multilingual";

/** @param {Model} model @returns {string} what choosing it will cost, as an addition to its name */
function cost({ download_bytes: bytes }) {
  return bytes ? ` (downloads ${Math.round(bytes / 1e6)} MB once)` : "";
}

export class ModelChoice {
  #models;
  #select;

  /** @param {Job} job @param {Info} info */
  constructor(job, info) {
    this.#models = info.models.filter((model) => model.jobs.includes(job));
    this.#select = byId(`${job}-model`, HTMLSelectElement);
    this.#select.hidden = this.#models.length < 2;
    const options = this.#models.map((model) => new Option(model.name + cost(model), model.name));
    fill(this.#select, options);
  }

  /** @returns {Model} */
  get model() {
    return this.#models[this.#select.selectedIndex];
  }

  /** Says that the chosen model has answered, and so has nothing left to download. */
  markLoaded() {
    this.model.download_bytes = undefined;
    this.#select.selectedOptions[0].text = this.model.name;
  }

  /**
   * @param {string} subject of a sentence, with its verb: "This text is"
   * @returns {Refusal} says that the chosen model cannot read it, and offers the one that can
   */
  refusal(subject) {
    const refusal = new Refusal(`${subject} not in English, and ${this.model.name} knows only English.`, 422);
    const reader = this.#models.find((model) => model.name === multilingual);
    if (!reader) {
      refusal.message += ` Ask whoever runs this server to add the model ${multilingual}.`;
      return refusal;
    }
    refusal.control = (retry) => {
      const onclick = () => {
        this.#choose(reader);
        retry();
      };
      return el("button", { className: "primary", onclick }, `Use ${reader.name}${cost(reader)}`);
    };
    return refusal;
  }

  /** @param {Model} model is chosen as if from the menu */
  #choose(model) {
    this.#select.value = model.name;
    for (const type of ["input", "change"]) this.#select.dispatchEvent(new Event(type));
  }
}
