// Positions in a text. Spans count code points and JavaScript's strings count UTF-16 units, so a text is only ever
// sliced as an array of its code points.

/** @import {Span} from "./api.js" */

/** @param {string} text @returns {(start: number, end?: number) => string} slices the text by code points */
export function slicer(text) {
  const points = Array.from(text);
  return (start, end) => points.slice(start, end).join("");
}

/** @param {Span} a @param {Span} b */
export function same(a, b) {
  return a.start === b.start && a.end === b.end;
}

/**
 * Carries spans across an edit of their text. Those that the edit touched are dropped.
 * @template {Span} T
 * @param {T[]} spans @param {string} before @param {string} after @returns {T[]}
 */
export function carry(spans, before, after) {
  const [a, b] = [Array.from(before), Array.from(after)];
  const shorter = Math.min(a.length, b.length);
  let [head, tail] = [0, 0];
  while (head < shorter && a[head] === b[head]) head++;
  while (tail < shorter && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  const shift = b.length - a.length;
  return spans.flatMap((span) => {
    if (span.end <= head) return [span];
    return span.start >= a.length - tail ? [{ ...span, start: span.start + shift, end: span.end + shift }] : [];
  });
}

/**
 * Widens a range to whole words, and takes the spaces off its ends.
 * @param {string} text @param {number} from @param {number} to both in UTF-16 units @returns {Span | undefined}
 */
export function wholeWords(text, from, to) {
  const chosen = text.slice(from, to);
  if (!chosen.trim()) return undefined;
  const words = new Intl.Segmenter("en", { granularity: "word" }).segment(text);
  const first = words.containing(to - chosen.trimStart().length);
  const last = words.containing(from + chosen.trimEnd().length - 1);
  if (!first || !last) return undefined;
  /** @param {number} units */
  const points = (units) => Array.from(text.slice(0, units)).length;
  return { start: points(first.index), end: points(last.index + last.segment.length) };
}

/** @param {string} text @param {string} phrase @returns {Span[]} its mentions as whole words, in any case */
export function mentions(text, phrase) {
  const words = phrase.trim().replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/\s+/g, "\\s+");
  const pattern = new RegExp(`(?<![\\p{L}\\p{N}])${words}(?![\\p{L}\\p{N}\\p{M}])`, "giu");
  return [...text.matchAll(pattern)].flatMap((match) => wholeWords(text, match.index, match.index + match[0].length) ?? []);
}
