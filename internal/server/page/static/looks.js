// How phrase types are told apart: by hue, by underline and by shape, so that none depends on colour alone.

import { el } from "./dom.js";

// The built-in types come first, so that they look the same as in the HTML export.
const types = ["Task", "Process", "Material"];

/**
 * The numbers of lines and shapes share no factor, so twenty types differ in one of them.
 * @param {string} type @returns {string} CSS classes
 */
export function look(type) {
  if (!types.includes(type)) types.push(type);
  const n = types.indexOf(type);
  return `hue-${n % 6} line-${n % 4} shape-${n % 5}`;
}

/** @param {string} type @returns {HTMLElement} its shape and its name */
export function badge(type) {
  return el("span", { className: `badge ${look(type)}` }, type);
}

/** @param {string} type of a relation @returns {string} the CSS class of its arc */
export function arcLook(type) {
  return type === "Synonym-of" ? "undirected" : "directed";
}

/** The built-in types of relation, and the words that stand between their two phrases. */
export const verbs = new Map([
  ["Synonym-of", "is the same as"],
  ["Hyponym-of", "is a kind of"],
]);

/** @param {string} type of a relation */
export function verb(type) {
  return verbs.get(type) ?? type;
}
