// Work that waits for the server, and what the user is told of it.

import { forPeople, Refusal } from "./api.js";
import { byId, el } from "./dom.js";

/** The milliseconds between requests to a server that is downloading a model. */
const pollPause = 2000;

/** @param {number} milliseconds */
function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/**
 * A strand of work in which only the latest request counts, and the notice that tells how it went. The notice's
 * parent is marked busy meanwhile.
 */
export class Activity {
  #notice;
  #failed;
  #controller = new AbortController();

  /** @param {string | HTMLElement} notice or its id @param {() => void} [failed] takes away the earlier result */
  constructor(notice, failed) {
    this.#notice = typeof notice === "string" ? byId(notice, HTMLElement) : notice;
    this.#failed = failed;
  }

  /**
   * Cancels earlier work, which also stops it on the server, and starts this.
   * @param {(signal: AbortSignal) => Promise<string | void>} work may return a message to show
   * @param {number} [delay] milliseconds in which later work may take its place unsent
   */
  async run(work, delay = 0) {
    this.#controller.abort();
    this.#controller = new AbortController();
    const { signal } = this.#controller;
    this.#busy(true);
    try {
      if (delay) await pause(delay);
      const message = await this.#outlastDownload(work, signal);
      if (!signal.aborted) this.say(message ?? "");
    } catch (error) {
      if (!signal.aborted) this.#fail(error, () => this.run(work));
    }
    if (!signal.aborted) this.#busy(false);
  }

  /** Cancels the work and hides the notice. */
  clear() {
    this.#controller.abort();
    this.#busy(false);
    this.say("");
  }

  /** @param {string} message none hides the notice */
  say(message) {
    this.#notice.classList.remove("error");
    this.#notice.replaceChildren(el("span", {}, message));
    this.#notice.hidden = !message;
  }

  /**
   * Repeats the work for as long as the server is downloading its model, and shows how far that has come.
   * @param {(signal: AbortSignal) => Promise<string | void>} work @param {AbortSignal} signal
   */
  async #outlastDownload(work, signal) {
    for (;;) {
      signal.throwIfAborted();
      try {
        return await work(signal);
      } catch (error) {
        if (signal.aborted || !(error instanceof Refusal && error.code === "model_downloading")) throw error;
        this.say(forPeople(error.message).replace(/; try again.*/, "…"));
      }
      await pause(pollPause);
    }
  }

  /** @param {unknown} error @param {() => void} retry */
  #fail(error, retry) {
    const message = error instanceof Error ? error.message : String(error);
    this.#failed?.();
    this.say(forPeople(message));
    this.#notice.classList.add("error");
    const mayPass = !(error instanceof Refusal) || error.status === 0 || error.status >= 500;
    if (mayPass) this.#notice.append(el("button", { onclick: retry }, "Try again"));
    if (error instanceof Refusal && error.control) this.#notice.append(error.control(retry));
  }

  /** @param {boolean} busy */
  #busy(busy) {
    this.#notice.parentElement?.setAttribute("aria-busy", String(busy));
  }
}
