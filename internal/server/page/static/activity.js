import { forPeople, Refusal } from "./api.js";
import { byId, el } from "./dom.js";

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
    const { signal } = (this.#controller = new AbortController());
    this.#busy(true);
    try {
      if (delay) await new Promise((resolve) => setTimeout(resolve, delay));
      signal.throwIfAborted();
      const message = await work(signal);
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
