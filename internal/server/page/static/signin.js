// The server's token, and the form that asks for it whenever the server refuses the one that we have.

import { byId } from "./dom.js";
import { load, store } from "./storage.js";

let token = String(load("sessionStorage", "token") ?? "");
/** Whether the token was typed, and the server has not taken it yet. */
let untried = false;
/** @type {Promise<void> | undefined} */
let asking;

/** @returns {Promise<void>} settles when the user has typed a token */
function ask() {
  const form = byId("sign-in", HTMLFormElement);
  const input = byId("token", HTMLInputElement);
  byId("wrong-token", HTMLElement).hidden = !untried;
  form.hidden = false;
  input.focus();
  input.select();
  return new Promise((resolve) => {
    form.onsubmit = (event) => {
      event.preventDefault();
      token = input.value;
      untried = true;
      asking = undefined;
      store("sessionStorage", "token", token);
      form.hidden = true;
      resolve();
    };
  });
}

/**
 * Sends a request with the token, and sends it again after each sign-in until the server takes it.
 * @param {string} path @param {RequestInit} init @returns {Promise<Response>}
 */
export async function fetchSignedIn(path, init) {
  for (;;) {
    const sent = token;
    const headers = new Headers(init.headers);
    if (sent) headers.set("Authorization", `Bearer ${sent}`);
    const response = await fetch(path, { ...init, headers });
    if (response.status !== 401) {
      untried = false;
      return response;
    }
    if (sent === token) await (asking ??= ask());
  }
}
