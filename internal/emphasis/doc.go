// Package emphasis is the job of choosing the words to stress in a text.
//
// A model gives every word a score: the share of readers who would stress it. [Select] turns scores into a choice, and
// [Evaluate] compares them with people's by Match_m, the metric of SemEval-2020 Task 10.
package emphasis
