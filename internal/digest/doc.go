// Package digest says what a corpus is about. From keyphrase results it finds the commonest terms of each type,
// the tree of their hyponyms, the processes that occur with each task, and how all of these change by year.
//
// A corpus may hold more distinct terms than fit in memory, so it is read three times, and each [Pass] narrows
// what the next must keep:
//
//   - [Sketch] counts hashes in a table of fixed size, to learn which terms may be common.
//   - [Census] counts those terms, and settles their names, their types and what the abbreviations mean.
//   - [Detail] counts the commonest of them in full, with years, examples, hyponyms and pairs.
//
// In each pass a [Plan] adds documents to [Counts], which may be split over any number of machines and merged in
// any order. [Make] runs the passes on one machine. Package render writes the resulting [Digest].
package digest
