// The buttons that save a result as a table or as JSON.

import { Activity } from "./activity.js";
import { extension, render } from "./api.js";
import { all, byId, save } from "./dom.js";

/** @import {Job, Marked} from "./api.js" */

export class Exports {
  #job;
  #buttons;
  #activity;

  /** @param {Job} job */
  constructor(job) {
    this.#job = job;
    this.#buttons = byId(`${job}-exports`, HTMLFieldSetElement);
    this.#activity = new Activity(`${job}-export-notice`);
  }

  /** @param {Marked | undefined} record none while the open text has no result */
  offer(record) {
    this.#buttons.disabled = !record;
    if (!record) return;
    for (const button of all(this.#buttons, "[data-save]")) {
      button.onclick = () => this.#activity.run(() => this.#save(record, button.dataset.save));
    }
  }

  /** @param {Marked} record @param {string | undefined} to a format */
  async #save(record, to) {
    const response = await render(this.#job, record, { to, bom: to === "csv" });
    save(await response.blob(), this.#job + extension(response));
  }
}
