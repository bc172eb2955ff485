package salient

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"os"

	"github.com/salient/salient/internal/ml/nn"
	"github.com/salient/salient/internal/ml/train"
	"github.com/salient/salient/internal/model"
)

// namesModel tells one of our models from a pretrained encoder, which is a folder or a name on the hub.
func namesModel(name string) bool {
	info, err := os.Stat(name)
	return builtIn[name] != nil || err == nil && !info.IsDir() || model.IsFolder(name)
}

// start settles the recipe, what it starts from, and the fingerprint by which the run knows its own checkpoint.
func (r *run) start(ctx context.Context) (err error) {
	client := newClient(r.opts.Progress)
	var checksum string
	if namesModel(r.opts.Encoder) {
		checksum, err = r.startFromModel()
	} else {
		r.opts.Recipe = cmp.Or(r.opts.Recipe, defaultRecipe)
		start := recipes[r.opts.Recipe].start
		if start == nil { // a paper's recipe opens its own inputs
			r.Plan.Fingerprint = r.fingerprint("")
			return nil
		}
		r.Base, checksum, err = start(ctx, client, r.opts.Encoder)
	}
	if err != nil {
		return err
	}
	if r.Base.Name != r.course.part { // a pretrained encoder, or the backbone of another job
		r.Base.Name = r.course.part
		r.Base.Heads, r.Base.Second = nil, nil
		r.Base.Body = &model.Body{Encoder: r.Base.Body.Encoder, Adapters: r.Base.Body.Adapters, View: r.course.view}
	}
	if err := r.followCheckpoint(checksum); err != nil {
		return err
	}
	if r.Base.Pretrained != nil && r.Base.Pretrained.Encoder != nil {
		return nil
	}
	return model.File{Parts: []model.Part{r.Base}}.OpenPretrained(ctx, client, nn.Int8)
}

// startFromModel takes the model's part for the job, or else its other one, and returns the model's checksum.
func (r *run) startFromModel() (checksum string, err error) {
	file, err := readFile(r.opts.Encoder)
	if err != nil {
		return "", err
	}
	var ok bool
	if r.Base, ok = file.Part(r.course.part); !ok {
		r.Base = file.Parts[0]
	}
	r.opts.Recipe = cmp.Or(r.opts.Recipe, r.Base.Recipe)
	switch {
	case r.opts.Recipe != r.Base.Recipe:
		return "", optionError("its recipe is %s, not %s; use that, or start from a pretrained encoder",
			r.Base.Recipe, r.opts.Recipe)
	case r.Base.Body == nil || recipes[r.Base.Recipe].start == nil:
		return "", fmt.Errorf("a model of the recipe %s has no encoder", r.Base.Recipe)
	}
	return file.Checksum, nil
}

// followCheckpoint lets a run go on after the built-in model that it started from has changed. Such a run is known by
// the model's name, and its checkpoint holds the part that it started from.
func (r *run) followCheckpoint(checksum string) error {
	stored, origin := train.Peek(r.Plan.Checkpoint)
	name := r.opts.Encoder
	if builtIn[name] == nil {
		r.Plan.Fingerprint = r.fingerprint(checksum + r.corporaSettings())
		if stored == r.fingerprint(checksum) { // of version 1, which knew no corpora
			r.Plan.Fingerprint = stored
		}
		return nil
	}

	r.Plan.Fingerprint = r.fingerprint(name + r.corporaSettings())
	switch {
	case stored == r.fingerprint(model.Version1Checksums[name]):
		r.Plan.Fingerprint, r.Base = stored, r.Base.AsVersion1()
	case stored == r.Plan.Fingerprint:
		file, err := model.Parse(origin)
		if err != nil {
			return fmt.Errorf("cannot resume from %s: it is damaged; delete it to start afresh", r.Plan.Checkpoint)
		}
		r.Plan.Origin, r.Base = origin, file.Parts[0]
	case r.Plan.Checkpoint != "":
		var file bytes.Buffer
		err := model.File{Parts: []model.Part{r.Base}}.Write(&file)
		r.Plan.Origin = file.Bytes()
		return err
	}
	return nil
}

// fingerprint identifies the run's data and options, and what it starts from. Its form may never change.
func (r *run) fingerprint(start string) string {
	docs, validation := model.Fingerprint(r.Docs()...), model.Fingerprint(model.Documents(r.Validation)...)
	line := fmt.Sprintln(r.job, r.opts.Recipe, start, r.opts.Epochs, r.opts.LearningRate, r.opts.Seed, docs, validation)
	return fmt.Sprintf("%x", sha256.Sum256([]byte(line)))
}

func (r *run) corporaSettings() (s string) {
	for _, c := range r.Corpora {
		s += fmt.Sprintf(" %d %q %v %q %q %q %q",
			len(c.Docs), c.Heads, c.Weight, c.Style, c.Types, c.Relations, c.Synonyms)
	}
	return s
}
