// The browser's storage, which the user may have blocked or filled.

import { all, byId } from "./dom.js";

/** @typedef {"localStorage" | "sessionStorage"} Area the second lasts until the browser's tab is closed */

/** @param {Area} area @param {string} key @returns {any} the stored value, or null */
export function load(area, key) {
  try {
    return JSON.parse(window[area].getItem(`salient-${key}`) ?? "null");
  } catch {
    return null;
  }
}

/** @param {Area} area @param {string} key @param {unknown} value @returns {boolean} whether it was stored */
export function store(area, key, value) {
  try {
    window[area].setItem(`salient-${key}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/** @typedef {HTMLInputElement | HTMLSelectElement} Control */

/** @param {Control} control @returns {control is HTMLInputElement & {type: "radio" | "checkbox"}} */
function isTicked(control) {
  return control.type === "radio" || control.type === "checkbox";
}

/** @param {Control} control @param {string | boolean | undefined} state is passed over if it is no longer on offer */
function restore(control, state) {
  if (state === true && isTicked(control)) control.checked = true;
  if (typeof state !== "string") return;
  const offered = control instanceof HTMLInputElement || [...control.options].some(({ value }) => value === state);
  if (offered) control.value = state;
}

/**
 * Makes a control, or all those in a group, survive a reload.
 * @param {Area} area @param {string} id
 */
export function remember(area, id) {
  const root = byId(id, HTMLElement);
  const controls = [root, ...all(root, "input, select")].filter(
    (node) => node instanceof HTMLInputElement || node instanceof HTMLSelectElement,
  );
  const states = load(area, id) ?? {};
  for (const control of controls) restore(control, states[control.id || control.value]);
  root.addEventListener("input", () => {
    const entries = controls.map((control) => [
      control.id || control.value,
      isTicked(control) ? control.checked : control.value,
    ]);
    store(area, id, Object.fromEntries(entries));
  });
}
