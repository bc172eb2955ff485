// Changes to a text's phrases and relations. Each function returns a new record.

import { carrier, diff } from "./edits.js";
import { same, slicer } from "./spans.js";

/** @import {Phrase, Phrased, Relation, Span, Summarised} from "./api.js" */
/** @typedef {{type: string, from: Span, to: Span, score: number}} Link a relation that depends on no index */

/** @param {Span} span */
export function spanKey({ start, end }) {
  return `${start},${end}`;
}

/** @param {{from: Span, to: Span}} link @returns {string} the same in both directions, as a pair has one relation */
export function linkKey({ from, to }) {
  return [spanKey(from), spanKey(to)].sort().join(" ");
}

/** @param {Phrased} record @param {Relation} relation @returns {Link} */
export function linkOf({ phrases }, relation) {
  return { ...relation, from: phrases[relation.from], to: phrases[relation.to] };
}

/** @param {Phrased} record */
export function links(record) {
  return record.relations.map((relation) => linkOf(record, relation));
}

/** @template {Span} T @param {T[]} spans @returns {Map<string, T>} */
function bySpan(spans) {
  return new Map(spans.map((span) => [spanKey(span), span]));
}

/**
 * Of two marks in one place the later counts, and a link that has lost a phrase is dropped.
 * @param {string} text @param {Omit<Phrase, "text">[]} marks @param {Link[]} between @returns {Phrased}
 */
export function assemble(text, marks, between) {
  const slice = slicer(text);
  const phrases = [...bySpan(marks).values()]
    .sort((a, b) => a.start - b.start || a.end - b.end)
    .map(({ start, end, type, score, page }) => ({ text: slice(start, end), start, end, type, score, page }));
  const index = new Map(phrases.map((phrase, i) => [spanKey(phrase), i]));
  const distinct = new Map(between.map((link) => [linkKey(link), link]));
  const relations = [...distinct.values()].flatMap((link) => {
    const from = index.get(spanKey(link.from));
    const to = index.get(spanKey(link.to));
    return from === undefined || to === undefined ? [] : [{ ...link, from, to }];
  });
  return { text, phrases, relations };
}

/**
 * Carries kept marks over to the answer's wording. Only in words that are new does the model have a say.
 * @param {Phrased} kept @param {Phrased} answer @returns {Phrased}
 */
export function reworded(kept, answer) {
  if (kept.text === answer.text) return kept;
  const edits = diff(kept.text, answer.text);
  const carry = carrier(edits, answer.text);
  /** @param {Span} span */
  const isNew = (span) => edits.some(({ now }) => now.start <= span.start && span.end <= now.end);

  const phrases = kept.phrases.flatMap((phrase) => {
    const span = carry(phrase);
    return span ? [{ ...phrase, ...span }] : [];
  });
  const between = links(kept).flatMap((link) => {
    const from = carry(link.from);
    const to = carry(link.to);
    return from && to ? [{ ...link, from, to }] : [];
  });
  const newPhrases = answer.phrases.filter(isNew);
  const newLinks = links(answer).filter(({ from, to }) => isNew(from) || isNew(to));
  return assemble(answer.text, [...newPhrases, ...phrases], [...newLinks, ...between]);
}

/**
 * Shows labels through a threshold. Those that are the model's own come and go with it, and the user's always show.
 * @param {Phrased} labels @param {Phrased} usual the model's answer @param {Phrased} view its answer at the threshold
 * @param {Set<string>} dismissed the keys of the phrases and links that the user has removed @returns {Phrased}
 */
export function viewed(labels, usual, view, dismissed) {
  const inLabels = bySpan(labels.phrases);
  const inUsual = bySpan(usual.phrases);
  const inView = bySpan(view.phrases);
  const own = labels.phrases.flatMap((phrase) => {
    if (inUsual.get(spanKey(phrase))?.type !== phrase.type) return [{ ...phrase, score: 1 }];
    const seen = inView.get(spanKey(phrase));
    return seen ? [{ ...phrase, score: seen.score }] : [];
  });
  const scores = new Map(links(usual).map((link) => [link.type + linkKey(link), link.score]));
  const ownLinks = links(labels).map((link) => ({ ...link, score: scores.get(link.type + linkKey(link)) ?? 1 }));

  /** @param {Span} span */
  const isSuggested = (span) => [inLabels, inUsual, dismissed].every((keys) => !keys.has(spanKey(span)));
  const suggestedLinks = links(view).filter(
    (link) => [link.from, link.to].some(isSuggested) && !dismissed.has(linkKey(link)),
  );
  return assemble(labels.text, [...view.phrases.filter(isSuggested), ...own], [...suggestedLinks, ...ownLinks]);
}

/**
 * @template {Phrased} T
 * @param {T} record @param {number[] | undefined} pages the offsets at which they start @returns {T}
 */
export function paged(record, pages) {
  if (!pages) return record;
  /** @param {Phrase} phrase */
  const pageOf = ({ start }) => Math.max(1, pages.findLastIndex((offset) => offset <= start) + 1);
  return { ...record, phrases: record.phrases.map((phrase) => ({ ...phrase, page: pageOf(phrase) })) };
}

/**
 * @param {Phrase} phrase @param {Phrase[]} among
 * @param {Summarised[]} summaries know the plurals and abbreviations of the phrase's term
 * @returns {Span[]} all mentions of that term
 */
export function termMentions(phrase, among, summaries) {
  const variants = summaries.flatMap(({ phrases, summary }) => {
    const term = summary.find(({ mentions }) => mentions.some((i) => same(phrases[i], phrase)));
    return term?.mentions.map((i) => phrases[i]) ?? [];
  });
  const forms = new Set([phrase, ...variants].map(({ text }) => text.toLowerCase()));
  return [...bySpan(among.filter(({ text }) => forms.has(text.toLowerCase()))).values()];
}
