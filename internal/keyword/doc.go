// Package keyword is the job of saying what a document is about, in a short ranked list.
//
// Every short run of words is a candidate, and its variants are one term. The [Head] scores each mention in its
// context, and a term takes the score of its best. A [Selection] then takes the best terms that do not repeat each
// other.
// [Evaluate] compares such lists with people's, as the published figures do.
package keyword
