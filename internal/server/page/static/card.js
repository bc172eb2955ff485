// The live card, and the buttons that take the stressed text elsewhere. The server draws and writes all of them,
// so they are what the command line would give.

import { Activity } from "./activity.js";
import { extension, render, renderAll, warnings } from "./api.js";
import { all, byId, radios, save, toast } from "./dom.js";
import { remember } from "./storage.js";

/** @import {Form, Info, Stressed} from "./api.js" */

/** The options that set a colour. Each has a picker of that id, and a box that is ticked if it counts. */
const colours = ["background", "text-color", "color"];

/** @returns {Record<string, string>} */
function ownColours() {
  const ticked = colours.filter((name) => byId(`own-${name}`, HTMLInputElement).checked);
  return Object.fromEntries(ticked.map((name) => [name, byId(name, HTMLInputElement).value]));
}

/** @returns {Form} */
function ownFont() {
  const font = byId("font", HTMLInputElement).files?.[0];
  return font ? { font } : {};
}

export class Card {
  /** Gives the options that say how a card is drawn. */
  look;

  #activity = new Activity("card-notice", () => this.#hide());
  #taking = new Activity("take-notice");
  #image = byId("card", HTMLImageElement);
  #actions = byId("card-actions", HTMLFieldSetElement);
  #pictures = byId("card-pictures", HTMLFieldSetElement);
  #author = byId("author", HTMLInputElement);
  #snippet = byId("snippet", HTMLElement);
  /** @type {Stressed | undefined} none while the open text has no result */
  #record;

  /** @param {Info} info */
  constructor(info) {
    const theme = radios(byId("themes", HTMLElement), info.themes);
    const size = radios(byId("sizes", HTMLElement), info.sizes);
    this.look = () => ({ theme: theme(), size: size(), ...ownColours(), ...ownFont() });
    for (const name of colours) {
      byId(name, HTMLElement).oninput = () => void (byId(`own-${name}`, HTMLInputElement).checked = true);
    }
    for (const id of ["themes", "sizes", "colours", "author"]) {
      remember(id === "author" ? "sessionStorage" : "localStorage", id);
    }
    for (const id of ["themes", "sizes", "colours", "author", "font"]) {
      byId(id, HTMLElement).addEventListener("input", () => this.#record && this.show(this.#record));
    }
    byId("card-more", HTMLDetailsElement).open = Object.keys(ownColours()).length > 0 || this.#author.value !== "";

    for (const button of all(this.#actions, "button")) {
      const { save: picture, copy: markup = "" } = button.dataset;
      button.onclick = () => {
        const record = this.#record;
        if (!record) return;
        this.#taking.run(() => (picture ? this.#save(record, picture) : this.#copy(record, markup, button.innerText)));
      };
    }
  }

  /** Lets nothing be taken until the next record is shown. */
  wait() {
    this.#record = undefined;
    this.#actions.disabled = true;
    this.#snippet.hidden = true;
    this.#taking.say("");
  }

  forgetAuthor() {
    this.#author.value = "";
    this.#author.dispatchEvent(new Event("input"));
  }

  /** @param {Stressed} record */
  show(record) {
    this.wait();
    if (!record.text.trim()) {
      this.#hide();
      this.#activity.clear();
      return;
    }
    this.#record = record;
    this.#actions.disabled = false;
    this.#activity.run(async (signal) => {
      const response = await this.#draw(record, "svg", signal);
      const picture = await response.blob();
      signal.throwIfAborted();
      const stressed = record.words.filter((word) => word.emphasized).map((word) => word.text);
      URL.revokeObjectURL(this.#image.src);
      this.#image.src = URL.createObjectURL(picture);
      this.#image.alt = `A card of the text that stresses: ${stressed.join(", ") || "nothing"}`;
      this.#image.hidden = false;
      this.#pictures.disabled = false;
      return warnings(response);
    }, 40);
  }

  #hide() {
    this.#image.hidden = true;
    this.#pictures.disabled = true;
  }

  /** @param {Stressed} record @param {string} to a format @param {AbortSignal} [signal] */
  #draw(record, to, signal) {
    const attribution = this.#author.value.trim();
    const meta = attribution ? { attribution } : record.meta;
    return renderAll("emphasis", [{ ...record, id: undefined, meta }], { to, ...this.look() }, signal);
  }

  /** @param {Stressed} record @param {string} to a format */
  async #save(record, to) {
    const response = await this.#draw(record, to);
    save(await response.blob(), `card${extension(response)}`);
    const warning = warnings(response);
    return warning === byId("card-notice", HTMLElement).textContent ? "" : warning;
  }

  /** @param {Stressed} record @param {string} to a format @param {string} label */
  async #copy(record, to, label) {
    const markup = (await (await render("emphasis", record, { to })).text()).trimEnd();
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
  }
}
