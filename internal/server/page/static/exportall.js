// The buttons that save the results of all the texts that files held, in one download.

import { Activity } from "./activity.js";
import { extension, isOtherLanguage, post, Refusal, renderAll, warnings } from "./api.js";
import { all, byId, count, save } from "./dom.js";
import { paged } from "./labels.js";

/** @import {BadRecord, Form, Job, Marked} from "./api.js" */
/** @import {Source} from "./source.js" */

export class ExportAll {
  #job;
  #source;
  #activity;

  /**
   * @param {Job} job @param {Source} source
   * @param {() => object} marking the options that the tab's slider sets
   * @param {() => Form} [drawing] those that shape a card
   */
  constructor(job, source, marking, drawing) {
    this.#job = job;
    this.#source = source;
    this.#activity = new Activity(`${job}-all-notice`);
    for (const button of all(byId(`${job}-all`, HTMLElement), "[data-save-all]")) {
      const to = button.dataset.saveAll ?? "json";
      const work = async (/** @type {AbortSignal} */ signal) => {
        const writing = to === "png" ? drawing?.() : { bom: String(to === "csv") };
        return this.#save(await this.#mark(marking(), signal), { to, ...writing }, signal);
      };
      button.onclick = () => this.#activity.run(work);
    }
  }

  /**
   * @param {object} options @param {AbortSignal} signal
   * @returns {Promise<Marked[]>} each text with the user's marks if it is kept, and else with the model's
   */
  async #mark(options, signal) {
    const { pager, corrections, models } = this.#source;
    const { origins } = pager;
    this.#activity.say(`Marking ${count(origins.length, "text")}…`);
    const texts = origins.map(({ id, text, meta }) => ({ id, text, meta }));
    const response = await post(this.#job, { texts, ...this.#source.options, ...options }, signal);
    /** @type {(Marked | BadRecord)[]} */
    const answers = await response.json();

    return answers.map((answer, i) => {
      const { text, pages } = origins[i];
      const marks = corrections.find(text) ?? answer;
      if (isOtherLanguage(marks)) throw models.refusal(`Text ${i + 1} is`);
      if ("error" in marks) throw new Refusal(`Text ${i + 1} has no result: ${marks.error}`, 400);
      return { ...("phrases" in marks ? paged(marks, pages) : marks), ...texts[i], pages: undefined };
    });
  }

  /** @param {Marked[]} texts @param {Form} options @param {AbortSignal} signal */
  async #save(texts, options, signal) {
    const response = await renderAll(this.#job, texts, options, signal);
    save(await response.blob(), `${this.#job}-all${extension(response)}`);
    return warnings(response);
  }
}
