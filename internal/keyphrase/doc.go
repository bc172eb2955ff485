// Package keyphrase is the job of finding, typing and linking the keyphrases of scientific text.
//
// A model fills a document's phrases and relations. [Filter] drops those that the caller does not want, and
// [Summarize] merges and ranks the rest. [Evaluate] compares them with people's as the scorer of SemEval-2017 Task 10
// (ScienceIE) does.
package keyphrase
