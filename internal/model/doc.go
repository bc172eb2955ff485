// Package model is what all recipes have in common.
//
// A [File] has one or more [Part]s. For the recipes that train an encoder, a part is a [Network]: a [Backbone] with
// named [Head]s. A head owns its labels, its thresholds, its loss and its tensors, and belongs to the package of its
// job. [Network.Predict] serves any number of heads from one pass of the encoder, and [TrainNetwork] is the one way in
// which a network learns, from a list of corpora. docs/reference/model-file.md describes the file.
package model
