// Package emphasis is the job of choosing the words to stress in a text.
//
// A model gives every word a score: the share of readers who would stress it. A network does so with a [Head] that has
// an output for each style, and its other heads tag the words that belong together. [Marker] turns scores and tags into
// picks: by the rules of the style, or by the scores alone if the user names a count. [Evaluate] compares scores with
// people's, and a [Benchmark] sums that up as its corpus is scored.
package emphasis
