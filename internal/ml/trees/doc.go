// Package trees trains and runs ensembles of decision trees: gradient boosting as LightGBM and XGBoost do it, and
// scikit-learn's random forests and extra trees. docs/papers/trees.md has the settings and the formats.
//
// Features come as Dense and Sparse blocks that stand side by side. Bin turns them into Data, once. Folds and
// ablations are then views, which copy no features:
//
//	all, err := trees.Bin(ctx, params.MaxBin, embeddings, lemmas)
//	model, err := trees.Boost(ctx, all.SelectRows(learnt), labelsOfLearnt, params, trees.Run{})
//	scores, err := model.PredictBinned(ctx, all.SelectRows(heldOut))
//	scores, err = model.Predict(ctx, newEmbeddings, newLemmas)
//
// Forest grows a Model too. Store and Load keep one in a model file's tensors.
//
// A model depends on its data, settings and seed alone: not on the number of threads, nor on how often the run was
// stopped and resumed.
package trees
