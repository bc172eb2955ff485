// Package last is the system of "LAST at SemEval-2020 Task 10: Finding Tokens to Emphasise in Short Written Texts
// with Precomputed Embedding Models and LightGBM" (Bestgen, 2020).
//
// The base system is boosted trees on each token's [Embeddings] (section 3.1.2). The extended system is more trees, on
// the base system's prediction and the contextual features [LR] and [REP] (3.1.3). docs/papers/paper-map.md lists the
// choices that the paper leaves open.
//
// Features have a row for each token of each [Text], in order.
package last
