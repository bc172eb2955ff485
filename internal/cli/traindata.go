package cli

import (
	"cmp"
	"context"

	"github.com/salient/salient"
	"github.com/salient/salient/internal/format"
	"github.com/salient/salient/internal/hub/dataset"
	"github.com/salient/salient/internal/run/jobs"
	"github.com/salient/salient/text"
)

// loadSource reads what one --data names. If that is a folder of corpora with a treebank, it tells opts.
func (a *app) loadSource(
	ctx context.Context, job text.Job, data string, input *inputFlags, opts *salient.TrainOptions,
) (salient.Corpus, error) {
	if _, _, err := dataset.Treebank(data); err == nil {
		opts.Corpora = data
	}
	path, err := dataset.TrainingSplit(job, data)
	if err != nil {
		return salient.Corpus{}, err
	}
	corpus, err := a.loadCorpus(ctx, path, job, input)
	a.warnOfIgnoredPicks(path, corpus.Documents)
	return corpus, err
}

// loadCorpus reads labels. Those of emphasis have the style of their format, if it has one.
func (a *app) loadCorpus(ctx context.Context, path string, job text.Job, input *inputFlags) (salient.Corpus, error) {
	records, err := a.loadLabelledRecords(ctx, path, job, input)
	corpus := salient.Corpus{Name: path}
	if len(records) > 0 && jobs.Of(job).Marks == format.Words {
		corpus.Style = records[0].EmphasisStyle()
	}
	corpus.Documents, err = documents(records, err)
	return corpus, err
}

// orDefaultData stands in for a missing --data with the empty path, which is the job's public corpus.
func orDefaultData(data []string) []string {
	if len(data) == 0 {
		return []string{""}
	}
	return data
}

// load returns the corpora of --data and --validation.
func (t *trainRun) load(ctx context.Context) (corpora []salient.Corpus, err error) {
	for _, data := range orDefaultData(t.data) {
		if isCorpusList(data) {
			listed, err := t.loadList(ctx, data)
			if err != nil {
				return nil, err
			}
			corpora = append(corpora, listed...)
			continue
		}
		source, err := t.loadSource(ctx, t.job, data, &t.input, &t.opts)
		if err != nil {
			return nil, err
		}
		source.Style = cmp.Or(t.task.Emphasis.Style, source.Style)
		corpora = append(corpora, source)
	}
	if t.validation == "" {
		return corpora, nil
	}
	validation, err := t.loadCorpus(ctx, t.validation, t.job, &t.input)
	validation.Style = cmp.Or(t.task.Emphasis.Style, validation.Style)
	validation.Validation = true
	return append(corpora, validation), err
}
