// The server's routes and records. Every offset on this page counts code points, as the API's do by default.

import { capitalise } from "./dom.js";
import { answersFor, questionIn } from "./questions.js";
import { fetchSignedIn } from "./signin.js";

/** @typedef {"emphasis" | "keywords" | "keyphrases"} Job */
/** @typedef {{start: number, end: number}} Span */
/** @typedef {Span & {text: string, score: number, emphasized: boolean}} Word */
/** @typedef {{text: string, score: number, spans: Span[]}} Keyword */
/** @typedef {Span & {text: string, type: string, score: number, page?: number}} Phrase */
/** @typedef {{type: string, from: number, to: number, score: number}} Relation */
/** @typedef {{text: string, type: string, score: number, mentions: number[]}} Term */
/** @typedef {{text: string, id?: unknown, meta?: Record<string, unknown>}} Doc */
/** @typedef {Doc & {words: Word[]}} Stressed */
/** @typedef {Doc & {keywords: Keyword[]}} Tagged */
/** @typedef {Doc & {phrases: Phrase[], relations: Relation[]}} Phrased */
/** @typedef {Phrased & {summary: Term[], keywords?: Keyword[]}} Summarised */
/** @typedef {Stressed | Tagged | Phrased} Marked */
/** @typedef {Record<string, string | File>} Form options, as the fields of a form */
/** @typedef {{error: string, code?: string}} BadRecord */
/**
 * @typedef {object} Model
 * @property {string} name
 * @property {Job[]} jobs
 * @property {string[]} heads
 * @property {string[]} phrase_types
 * @property {string[]} relation_types
 * @property {number} threshold
 * @property {number} [download_bytes] what the server will fetch when the model is first used
 */
/** @typedef {{models: Model[], themes: string[], sizes: string[], presets: string[], max_body: number}} Info */

/** An answer that is no result. Status 0 means that no answer came. */
export class Refusal extends Error {
  /** @type {((retry: () => void) => HTMLElement) | undefined} makes the control in which the user can clear it up */
  control;

  /** @param {string} message @param {number} status @param {string} [code] the server's name for the error */
  constructor(message, status, code) {
    super(message);
    this.status = status;
    this.code = code;
  }
}

/** @param {object} outcome a refusal or a record @returns {boolean} whether the model does not know its language */
export function isOtherLanguage(outcome) {
  return "code" in outcome && outcome.code === "unsupported_language";
}

/** What the server says only to programs: the record's number, code points, and advice to set an option. */
const forPrograms = /^card 1: |^texts\.jsonl:1: |U\+\w+ |(?:; |, or )[^;]*the option [^;,]*/g;

/** @param {string} message of the server's @returns {string} what the page's user can make use of */
export function forPeople(message) {
  const lacksLetters = /the font lacks [^;]*; give a font for this script/.test(message);
  const advice = lacksLetters ? ". Choose a font for this script under “Author, colours and font”." : "";
  const plain = message.replace(forPrograms, "") + advice;
  return /^[a-z]+ /.test(plain) ? capitalise(plain) : plain; // a file's name keeps its case
}

/** @param {string} path @param {RequestInit} [init] @returns {Promise<Response>} */
async function send(path, init = {}) {
  const response = await fetchSignedIn(path, init).catch((error) => {
    if (init.signal?.aborted) throw error;
    throw new Refusal("The server does not answer. Is salient serve still running?", 0);
  });
  if (response.ok) return response;
  const body = await response.json().catch(() => ({}));
  throw new Refusal(body.error ?? `The server answered with status ${response.status}.`, response.status, body.code);
}

/** @returns {Promise<Info>} */
export async function getInfo() {
  return (await send("v1/info")).json();
}

/** @param {Job} job @param {object} request a record and options @param {AbortSignal} [signal] */
export function post(job, request, signal) {
  const headers = { "Content-Type": "application/json" };
  return send(`v1/${job}`, { method: "POST", headers, body: JSON.stringify(request), signal });
}

/**
 * Has the server write out a record with the marks that it already holds.
 * @param {Job} job @param {Marked} record @param {object} options @param {AbortSignal} [signal]
 */
export function render(job, record, options, signal) {
  return post(job, { ...record, ...options, marked: true }, signal);
}

/**
 * Does the same for any number of records, and takes a font for their cards.
 * @param {Job} job @param {Marked[]} records @param {Form} options @param {AbortSignal} [signal]
 */
export function renderAll(job, records, options, signal) {
  const body = new FormData();
  const lines = records.map((record) => JSON.stringify(record) + "\n");
  body.set("file", new File(lines, "texts.jsonl"));
  for (const [name, value] of Object.entries({ ...options, marked: "true" })) body.set(name, value);
  return send(`v1/${job}`, { method: "POST", body, signal });
}

/**
 * @param {Job} job @param {File} file @param {Record<string, string>} options of which the empty ones are left out
 * @param {number} limit in bytes. It is checked here because browsers hide an answer that comes in mid-upload.
 * @param {AbortSignal} signal
 */
export async function upload(job, file, options, limit, signal) {
  if (file.size > limit) {
    const megabytes = Math.floor(limit / 2 ** 20);
    throw new Refusal(
      `${file.name} is larger than the ${megabytes} MB that this server takes. Split it into parts.`,
      413,
    );
  }
  const body = new FormData();
  body.set("file", file);
  for (const [name, value] of Object.entries({ ...options, ...answersFor(file) })) {
    if (value) body.set(name, value);
  }
  return send(`v1/${job}`, { method: "POST", body, signal }).catch((error) => {
    throw error instanceof Refusal ? Object.assign(error, questionIn(error.message, file)) : error;
  });
}

/** @param {Response} response @returns {string} what the server warned of, if anything */
export function warnings(response) {
  return forPeople(decodeURIComponent(response.headers.get("Salient-Warning") ?? ""));
}

/** @param {Response} response @returns {string} the extension, with its dot, that the server gives the result */
export function extension(response) {
  return /(\.\w+)"?$/.exec(response.headers.get("Content-Disposition") ?? "")?.[1] ?? ".json";
}
