// Package digest says what a corpus is about. The model's phrases and keywords choose the terms, and each term is then
// counted wherever its words stand. From those counts come the hyponym tree, the pairs, the trends and the map.
//
// A corpus may hold more distinct terms than fit in memory, so it is read several times, and each [Pass] narrows
// what the next must keep:
//
//   - [Identify] keeps a small key of each record, to find the duplicates.
//   - [Sketch] counts hashes in a table of fixed size, to learn which terms are chosen often.
//   - [Census] counts those terms, and settles their names, their types and what the abbreviations mean.
//   - [Rank] looks for them in every paper, to learn which are common enough for the pairs and the map.
//   - [Detail] counts them in full, with years, examples, hyponyms and pairs.
//
// In each pass a [Plan] adds records to [Counts], which may be split over any number of machines and merged in any
// order. [Prepare] and [Plan.Run] make the passes on one machine. Package render writes the resulting [Digest].
package digest
