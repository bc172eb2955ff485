// What changed between two wordings of a text, and where its marks stand afterwards.

import { overlap, slicer, wholeWords } from "./spans.js";

/** @import {Span} from "./api.js" */
/** @typedef {{old: Span, now: Span}} Edit a stretch of the first wording, and what took its place */

/** After an edit, the wordings count as in step again where this many characters agree. */
const run = 6;
/** How far to look for that. Beyond it, all up to the wordings' common end is one edit. */
const reach = 600;

/**
 * @param {string[]} a @param {string[]} b @param {number} i @param {number} j where they part
 * @returns {[number, number]} the nearest places at which they agree again, or their ends
 */
function rejoin(a, b, i, j) {
  /** @param {number} x @param {number} y */
  const agree = (x, y) => x + run <= a.length && a[x] === b[y] && a.slice(x, x + run).every((c, k) => c === b[y + k]);
  for (let distance = 1; distance <= reach; distance++) {
    for (let removed = 0; removed <= distance; removed++) {
      const added = distance - removed;
      if (agree(i + removed, j + added)) return [i + removed, j + added];
    }
  }
  return [a.length, b.length];
}

/** @param {string} before @param {string} after @returns {Edit[]} in order */
export function diff(before, after) {
  const a = Array.from(before);
  const b = Array.from(after);
  let i = 0;
  while (i < a.length && a[i] === b[i]) i++;
  while (a.length > i && b.length > i && a.at(-1) === b.at(-1)) {
    a.pop();
    b.pop();
  }
  const edits = [];
  let j = i;
  while (i < a.length || j < b.length) {
    if (a[i] === b[j]) {
      i++;
      j++;
      continue;
    }
    const [x, y] = rejoin(a, b, i, j);
    edits.push({ old: { start: i, end: x }, now: { start: j, end: y } });
    [i, j] = [x, y];
  }
  return edits;
}

/** @param {Span[]} spans */
function total(spans) {
  return spans.reduce((sum, { start, end }) => sum + end - start, 0);
}

/**
 * Tells a text that was touched up from another text: at most a fifth of it is gone, and at most half as much is new.
 * @param {string} before @param {string} after
 */
export function isRewording(before, after) {
  const typo = 2; // characters, which even the shortest text may lose or gain
  const edits = diff(before, after);
  const { length } = Array.from(before);
  const removed = total(edits.map((edit) => edit.old));
  const added = total(edits.map((edit) => edit.now));
  return removed < length && removed <= Math.max(typo, length / 5) && added <= Math.max(typo, length / 2);
}

/** @param {Edit[]} edits @param {number} offset in the first wording @returns {number} its place in the second */
export function shifted(edits, offset) {
  const last = edits.findLast(({ old }) => old.end <= offset);
  return last ? offset + last.now.end - last.old.end : offset;
}

/**
 * A span follows an edit inside it, as when a typo is mended. One that is replaced or cut through is lost.
 * @param {Edit[]} edits @param {string} after the second wording @returns {(span: Span) => Span | undefined}
 */
export function carrier(edits, after) {
  const slice = slicer(after);
  return (span) => {
    /** @param {Span} old */
    const isInside = (old) => old.start >= span.start && old.end <= span.end && total([old]) < total([span]);
    if (edits.some(({ old }) => overlap(old, span) && !isInside(old))) return undefined;

    const start = shifted(edits, span.start);
    const end = shifted(
      edits.filter(({ old }) => old.start < span.end),
      span.end,
    );
    const touched = edits.some(({ old }) => old.start <= span.end && old.end >= span.start);
    return touched ? wholeWords(after, slice(0, start).length, slice(0, end).length) : { start, end };
  };
}
