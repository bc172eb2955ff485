// The server's routes and records. Every offset on this page counts code points, as the API's do by default.

import { capitalise } from "./dom.js";
import { encodingOf } from "./encoding.js";

/** @typedef {"emphasis" | "keyphrases"} Job */
/** @typedef {{start: number, end: number}} Span */
/** @typedef {Span & {text: string, score: number, emphasized: boolean}} Word */
/** @typedef {Span & {text: string, type: string, score: number, page?: number}} Phrase */
/** @typedef {{type: string, from: number, to: number, score: number}} Relation */
/** @typedef {{text: string, type: string, score: number, mentions: number[]}} Term */
/** @typedef {{text: string, words: Word[]}} Stressed */
/** @typedef {{text: string, phrases: Phrase[], relations: Relation[]}} Phrased */
/** @typedef {Phrased & {summary: Term[]}} Summarised */
/** @typedef {{name: string, jobs: Job[], phrase_types: string[], threshold: number}} Model */
/** @typedef {{models: Model[], themes: string[], sizes: string[], max_body: number}} Info */

/** An answer that is no result. Its message is fit to show; status 0 means that no answer came. */
export class Refusal extends Error {
  /** @param {string} message @param {number} status */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** The refusal of a file whose encoding must be chosen. */
export class EncodingRefusal extends Refusal {
  /** @param {File} file */
  constructor(file) {
    super(`${file.name} is not in ${encodingOf.get(file) ?? "UTF-8"}. Which encoding was it saved in?`, 400);
    this.file = file;
  }
}

let token = "";

/** @param {string} value the bearer token for all later requests */
export function useToken(value) {
  token = value;
}

/** @param {string} path @param {RequestInit} [init] @returns {Promise<Response>} */
async function send(path, init = {}) {
  const headers = new Headers(init.headers);
  if (token) headers.set("Authorization", `Bearer ${token}`);
  const response = await fetch(path, { ...init, headers }).catch((error) => {
    throw init.signal?.aborted ? error : new Refusal("The server does not answer. Is salient serve still running?", 0);
  });
  if (response.ok) return response;
  const body = await response.json().catch(() => ({}));
  throw new Refusal(body.error ?? `The server answered with status ${response.status}.`, response.status);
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
 * @param {Job} job @param {Stressed | Phrased} record @param {object} options @param {AbortSignal} [signal]
 */
export function render(job, record, options, signal) {
  return post(job, { ...record, ...options, marked: true }, signal);
}

/**
 * @param {Job} job @param {File} file @param {Record<string, string>} options
 * @param {number} limit in bytes. It is checked here because browsers hide an answer that comes in mid-upload.
 * @param {AbortSignal} signal
 */
export async function upload(job, file, options, limit, signal) {
  if (file.size > limit) {
    const megabytes = Math.ceil(file.size / 2 ** 20);
    throw new Refusal(`${file.name} is larger than this server takes. Start it with --max-body ${megabytes + 1}, or use the command line.`, 413);
  }
  const body = new FormData();
  body.set("file", file);
  const encoding = encodingOf.get(file);
  if (encoding) body.set("encoding", encoding);
  return send(`v1/${job}?${new URLSearchParams(options)}`, { method: "POST", body, signal }).catch((error) => {
    throw error instanceof Refusal && error.message.includes("--encoding") ? new EncodingRefusal(file) : error;
  });
}

/** What a warning says only to the command line: the card's number, code points and the options for fonts. */
const commandLineOnly = /^card 1: |U\+\w+ |; give a font[^;]*/g;

/** @param {Response} response @returns {string} what the server warned of, if anything */
export function warnings(response) {
  return capitalise(decodeURIComponent(response.headers.get("Salient-Warning") ?? "").replace(commandLineOnly, ""));
}

/** @param {Response} response @returns {string} the extension, with its dot, that the server gives the result */
export function extension(response) {
  return /(\.\w+)"?$/.exec(response.headers.get("Content-Disposition") ?? "")?.[1] ?? ".json";
}
