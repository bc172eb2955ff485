package salient_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/salient/salient"
	"github.com/salient/salient/internal/model"
	"github.com/salient/salient/text"
)

// A checkpoint of the real Small has over 100 MB, so a tiny model stands in for it.

var checkpointedOptions = salient.TrainOptions{Epochs: 20, Seed: 1}

// laterRelease returns the model with other weights and another head, on the same embedding tables.
func laterRelease(t *testing.T, base string, job text.Job) []byte {
	corpus := salient.Corpus{Documents: recipes(20, 5), Style: text.Slide}
	if job == text.Keyphrases {
		corpus = salient.Corpus{Documents: recipes(20, 5), Heads: []string{"spans", "names"}}
	}
	m := must(
		salient.TrainCorpora(
			t.Context(),
			job,
			[]salient.Corpus{corpus},
			salient.TrainOptions{Encoder: base, Epochs: 3},
		),
	)
	path := filepath.Join(t.TempDir(), "later")
	must(0, m.Save(path))
	return must(os.ReadFile(path))
}

// resumeFrom finishes the run of a checkpoint while that file is Small, and returns the model's checksum.
func resumeFrom(t *testing.T, checkpoint string, job text.Job, small []byte) string {
	salient.StandInForSmall(t, small)
	opts := checkpointedOptions
	opts.Checkpoint = written(t, must(os.ReadFile(checkpoint)))
	opts.Progress = func(p salient.Progress) {
		if p.Done < 0.5 {
			t.Errorf("%s: the run started again", job)
		}
	}
	return must(salient.Train(t.Context(), job, recipes(30, 1), opts)).Info().Checksum
}

func TestACheckpointOutlivesTheBuiltInWeights(t *testing.T) {
	for _, job := range []text.Job{text.Emphasis, text.Keyphrases} {
		base := "testdata/models/" + string(job) + "-finetune"
		earlier, later := must(os.ReadFile(base)), laterRelease(t, base, job)

		salient.StandInForSmall(t, earlier)
		unbroken := must(salient.Train(t.Context(), job, recipes(30, 1), checkpointedOptions)).Info().Checksum
		ctx, stop := context.WithCancel(t.Context())
		opts := checkpointedOptions
		opts.Checkpoint = filepath.Join(t.TempDir(), "checkpoint")
		opts.Progress = func(p salient.Progress) {
			if p.Done >= 0.5 {
				stop()
			}
		}
		if _, err := salient.Train(ctx, job, recipes(30, 1), opts); !errors.Is(err, context.Canceled) {
			t.Fatal(err)
		}
		stop()
		if resumeFrom(t, opts.Checkpoint, job, later) != unbroken {
			t.Errorf("%s: the resumed run gave another model than an unbroken one", job)
		}
	}
}

// The first release made these checkpoints from the stored models, and they are never made again.
func TestACheckpointOfVersion1OutlivesTheBuiltInWeights(t *testing.T) {
	released := model.Version1Checksums[salient.Small]
	t.Cleanup(func() { model.Version1Checksums[salient.Small] = released })
	for _, job := range []text.Job{text.Emphasis, text.Keyphrases} {
		name := string(job) + "-finetune"
		base, checkpoint := filepath.Join("testdata/models", name), filepath.Join("testdata/checkpoints", name)
		model.Version1Checksums[salient.Small] = must(salient.Inspect(base)).Checksum
		if resumeFrom(
			t,
			checkpoint,
			job,
			must(os.ReadFile(base)),
		) != resumeFrom(
			t,
			checkpoint,
			job,
			laterRelease(t, base, job),
		) {
			t.Errorf("%s: the later weights changed the resumed run", job)
		}
	}
}
