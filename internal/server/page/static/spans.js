// Positions in a text. Spans count code points and JavaScript's strings count UTF-16 units, so a text is only ever
// sliced as an array of its code points.

import { unspaced } from "./writing.js";

/** @import {Span} from "./api.js" */

const startsUnspaced = new RegExp(`^${unspaced}`, "u");

/** A character of a word, in a script that puts spaces between its words. */
const spacedLetter = String.raw`(?!${unspaced})[\p{L}\p{N}\p{M}]`;
/** Any place but the inside of such a word. */
const boundary = `(?!(?<=${spacedLetter})${spacedLetter})`;

/** @param {string} text @returns {(start: number, end?: number) => string} slices the text by code points */
export function slicer(text) {
  const points = Array.from(text);
  return (start, end) => points.slice(start, end).join("");
}

/** @param {Span} a @param {Span} b */
export function same(a, b) {
  return a.start === b.start && a.end === b.end;
}

/** @param {Span} a @param {Span} b */
export function overlap(a, b) {
  return a.start < b.end && b.start < a.end;
}

/** @param {string} text @param {Span} span @returns {string} the span with a few words on each side */
export function inContext(text, { start, end }) {
  const reach = 30;
  return `…${slicer(text)(Math.max(0, start - reach), end + reach).trim()}…`;
}

/**
 * In a script without spaces only the user can say where a word ends, so a character stands for itself.
 * @param {string} text @param {number} index in UTF-16 units @returns {Intl.SegmentData | undefined} the word there
 */
function wordAt(text, index) {
  /** @param {"grapheme" | "word"} granularity */
  const containing = (granularity) => new Intl.Segmenter("en", { granularity }).segment(text).containing(index);
  const character = containing("grapheme");
  return startsUnspaced.test(character?.segment ?? "") ? character : containing("word");
}

/**
 * Widens a range to whole words, and takes the spaces off its ends.
 * @param {string} text @param {number} from @param {number} to both in UTF-16 units @returns {Span | undefined}
 */
export function wholeWords(text, from, to) {
  const chosen = text.slice(from, to);
  if (!chosen.trim()) return undefined;
  const first = wordAt(text, to - chosen.trimStart().length);
  const last = wordAt(text, from + chosen.trimEnd().length - 1);
  if (!first || !last) return undefined;
  /** @param {number} units */
  const points = (units) => Array.from(text.slice(0, units)).length;
  return { start: points(first.index), end: points(last.index + last.segment.length) };
}

/** @param {string} text @param {string} phrase @returns {Span[]} its mentions as whole words, in any case */
export function mentions(text, phrase) {
  const escaped = phrase.trim().replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
  const pattern = new RegExp(boundary + escaped.replace(/\s+/g, "\\s+") + boundary, "giu");
  return [...text.matchAll(pattern)].flatMap(
    ({ 0: found, index }) => wholeWords(text, index, index + found.length) ?? [],
  );
}
