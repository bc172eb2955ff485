// The live card, and the buttons that take the stressed text elsewhere. The server draws and writes all of them,
// so they are what the command line would give.

import { Activity } from "./activity.js";
import { extension, render, warnings } from "./api.js";
import { all, byId, radios, save, toast } from "./dom.js";

/** @import {Info, Stressed} from "./api.js" */

export class Card {
  #activity = new Activity("card-notice");
  #taking = new Activity("card-notice");
  #image = byId("card", HTMLImageElement);
  #actions = byId("card-actions", HTMLFieldSetElement);
  #snippet = byId("snippet", HTMLElement);
  #look;
  #warning = "";
  /** @type {Stressed} */
  #record = { text: "", words: [] };

  /** @param {Info} info */
  constructor(info) {
    const [themes, sizes] = [byId("themes", HTMLElement), byId("sizes", HTMLElement)];
    const [theme, size] = [radios(themes, info.themes), radios(sizes, info.sizes)];
    this.#look = () => ({ theme: theme(), size: size() });
    themes.onchange = sizes.onchange = () => this.show(this.#record);
    for (const button of all(this.#actions, "button")) {
      const { save: picture, copy: markup = "" } = button.dataset;
      button.onclick = () => this.#taking.run(() => (picture ? this.#save(picture) : this.#copy(markup, button.innerText)));
    }
  }

  /** @param {Stressed} record */
  show(record) {
    this.#record = record;
    this.#snippet.hidden = true;
    this.#actions.disabled = !record.text.trim();
    if (this.#actions.disabled) {
      this.#image.hidden = true;
      this.#activity.clear();
      return;
    }
    this.#activity.run(async (signal) => {
      const response = await render("emphasis", record, { to: "svg", ...this.#look() }, signal);
      const picture = await response.blob();
      const stressed = record.words.filter((word) => word.emphasized).map((word) => word.text);
      URL.revokeObjectURL(this.#image.src);
      this.#image.src = URL.createObjectURL(picture);
      this.#image.alt = `A card of the text that stresses: ${stressed.join(", ") || "nothing"}`;
      this.#image.hidden = false;
      return (this.#warning = warnings(response));
    }, 40);
  }

  /** @param {string} to a format */
  async #save(to) {
    const response = await render("emphasis", this.#record, { to, ...this.#look() });
    save(await response.blob(), `card${extension(response)}`);
    return warnings(response);
  }

  /** @param {string} to a format @param {string} label */
  async #copy(to, label) {
    const markup = (await (await render("emphasis", this.#record, { to })).text()).trimEnd();
    this.#snippet.textContent = markup;
    try {
      await navigator.clipboard.writeText(markup);
      toast(`${label} copied`);
    } catch {
      // There is no clipboard without HTTPS or localhost, and the user may have forbidden it.
      this.#snippet.hidden = false;
      getSelection()?.selectAllChildren(this.#snippet);
      toast(`${label} selected: copy it with Ctrl+C or ⌘C`);
    }
    return this.#warning;
  }
}
