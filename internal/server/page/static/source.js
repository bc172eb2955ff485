// The panel in which a job's text is typed, with its examples and its choice of model.

import { byId, el, fill } from "./dom.js";

/** @import {Info, Job, Model} from "./api.js" */

/** @type {Record<Job, Record<string, string>>} */
const examples = {
  emphasis: {
    Poster: "Small steps lead to remarkable places",
    Advert: "Our new café opens tonight, and the first coffee is free",
    Slide: "We doubled our profit without raising a single price",
    Voice: "Your parcel arrives today, so please keep your phone nearby.",
  },
  keyphrases: {
    Materials:
      "We deposited zinc oxide films by atomic layer deposition (ALD) on silicon wafers. X-ray diffraction (XRD) " +
      "showed that annealing in oxygen enlarges the grains and removes defects. Coating the films with noble metals " +
      "such as gold and platinum doubled their response to hydrogen, which makes zinc oxide a good candidate for " +
      "gas sensing at room temperature.",
    Computing:
      "Named entity recognition (NER) is usually solved with sequence models such as conditional random fields and " +
      "recurrent neural networks. We study domain adaptation from news articles to clinical notes, and find that " +
      "self-training on unlabelled text halves the number of errors.",
    Physics:
      "We model turbulent flow in a fusion plasma by large eddy simulation (LES). The Navier–Stokes equations are " +
      "solved with a finite volume method on an adaptive mesh. Heavy impurities, such as tungsten, gather near the " +
      "core and raise the loss of energy by radiation.",
  },
};

export class Source {
  #area;
  #select;
  #models;

  /** @param {Job} job @param {Info} info @param {(fresh: boolean) => void} changed fresh: not a mere edit */
  constructor(job, info, changed) {
    this.#area = byId(`${job}-text`, HTMLTextAreaElement);
    this.#area.value ||= Object.values(examples[job])[0];
    this.#area.oninput = () => changed(false);

    this.#models = info.models.filter((model) => model.jobs.includes(job));
    this.#select = byId(`${job}-model`, HTMLSelectElement);
    fill(this.#select, this.#models.map((model) => new Option(model.name)));
    this.#select.hidden = this.#models.length < 2;
    this.#select.onchange = () => changed(true);

    const buttons = Object.entries(examples[job]).map(([name, text]) => {
      const onclick = () => {
        this.text = text;
        changed(true);
      };
      return el("button", { onclick }, name);
    });
    fill(byId(`${job}-examples`, HTMLElement), [el("span", { className: "hint" }, "Try"), ...buttons]);
  }

  get text() {
    return this.#area.value;
  }

  set text(text) {
    this.#area.value = text;
  }

  /** @returns {Model} */
  get model() {
    return this.#models[this.#select.selectedIndex];
  }
}
