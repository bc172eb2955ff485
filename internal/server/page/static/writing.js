// What a text's script means for the page: which way it runs, which glyphs it takes, and where its words end.

import { all } from "./dom.js";

const rightToLeft = /[\p{sc=Hebrew}\p{sc=Arabic}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/u;

/** A character class of the scripts that put no spaces between words. */
export const unspaced = String.raw`[\p{scx=Han}\p{scx=Kana}\p{scx=Hira}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Mymr}]`;

/** How many characters of a text are enough to tell its script. */
const sampleLength = 2000;

/**
 * The browser's own `dir="auto"` goes by the first letter, and so turns a Hebrew text round if it begins with "DNA".
 * @param {string} text @returns {"ltr" | "rtl"} the way in which most of its letters run
 */
export function directionOf(text) {
  const letters = text.slice(0, sampleLength).match(/\p{L}/gu) ?? [];
  return letters.filter((letter) => rightToLeft.test(letter)).length > letters.length / 2 ? "rtl" : "ltr";
}

/** @param {string} text @returns {string} its language if that decides the shapes of Han characters, or else "" */
function hanLanguageOf(text) {
  const sample = text.slice(0, sampleLength);
  if (/[\p{sc=Hiragana}\p{sc=Katakana}]/u.test(sample)) return "ja";
  if (/\p{sc=Hangul}/u.test(sample)) return "ko";
  return /\p{sc=Han}/u.test(sample) ? "zh" : "";
}

/**
 * Sets up the parts of a tab that show the user's text. They are those with the attribute `lang`, and those of them
 * that also have `dir` show it whole.
 * @param {HTMLElement} tab @param {string} text
 */
export function setWriting(tab, text) {
  for (const node of all(tab, "[lang]")) node.lang = hanLanguageOf(text);
  for (const node of all(tab, "[lang][dir]")) node.dir = directionOf(text);
}
