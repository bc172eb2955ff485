package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/salient/salient"
	"github.com/salient/salient/internal/run/jobs"
	"github.com/salient/salient/text"
)

// corpusList is a file that describes the corpora of a run. docs/guides/training.md explains its fields.
type corpusList struct {
	Exclude []string
	Corpus  []corpusEntry
}

type corpusEntry struct {
	Path       string
	Weight     *float64
	Heads      []string
	Style      text.Style
	Types      []string
	Relations  []string
	Rename     map[string]string
	Synonyms   map[string][]string
	Validation bool
}

func isCorpusList(path string) bool { return strings.EqualFold(filepath.Ext(path), ".toml") }

// readCorpusList returns the list with its paths taken from the list's own folder.
func readCorpusList(path string) (list corpusList, err error) {
	file, err := os.ReadFile(path)
	if err != nil {
		return list, err
	}
	decoder := toml.NewDecoder(strings.NewReader(strings.TrimPrefix(string(file), "\ufeff")))
	if err := decoder.DisallowUnknownFields().Decode(&list); err != nil {
		return list, explainTOML(path, err)
	}
	if len(list.Corpus) == 0 {
		return list, fmt.Errorf("%s lists no corpus; give each a line [[corpus]] and a line path = \"...\"", path)
	}
	resolve := func(p string) string {
		if filepath.IsAbs(p) {
			return p
		}
		return filepath.Join(filepath.Dir(path), p)
	}
	for i, entry := range list.Corpus {
		switch {
		case entry.Path == "":
			return list, fmt.Errorf("%s: corpus %d has no path", path, i+1)
		case entry.Weight != nil && *entry.Weight == 0:
			return list, fmt.Errorf("%s: corpus %d has the weight 0; remove it from the list to learn nothing from it",
				path, i+1)
		}
		list.Corpus[i].Path = resolve(entry.Path)
	}
	for i, excluded := range list.Exclude {
		list.Exclude[i] = resolve(excluded)
	}
	return list, nil
}

func explainTOML(path string, err error) error {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		return fmt.Errorf("%s:%d: there is no field %q; a list has exclude and [[corpus]], and a corpus has "+
			"path, weight, heads, style, types, relations, rename, synonyms and validation",
			path, line, strings.Join(unknown.Errors[0].Key(), "."))
	}
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := bad.Position()
		return fmt.Errorf("%s:%d: %w", path, line, err)
	}
	return fmt.Errorf("%s: %w", path, err)
}

// loadList reads the corpora that a list names, without the texts that it excludes.
func (t *trainRun) loadList(ctx context.Context, path string) (corpora []salient.Corpus, err error) {
	t.filesRead.Add(os.Stat(path))
	list, err := readCorpusList(path)
	if err != nil {
		return nil, err
	}
	for _, entry := range list.Corpus {
		corpus, err := t.loadEntry(ctx, entry)
		if err != nil {
			return nil, err
		}
		corpora = append(corpora, corpus)
	}
	for _, excluded := range list.Exclude {
		docs, err := t.loadTexts(ctx, excluded, t.job)
		if err != nil {
			return nil, err
		}
		t.leaveOut(corpora, docs, excluded)
	}
	return corpora, nil
}

func (t *trainRun) loadEntry(ctx context.Context, entry corpusEntry) (salient.Corpus, error) {
	source, err := t.loadCorpus(ctx, entry.Path, jobs.Teaching(entry.Heads, t.job), &t.input)
	if err != nil {
		return salient.Corpus{}, err
	}
	docs := source.Documents
	for _, doc := range docs {
		for i, p := range doc.Phrases {
			doc.Phrases[i].Type = cmp.Or(entry.Rename[p.Type], p.Type)
		}
		for i, r := range doc.Relations {
			doc.Relations[i].Type = cmp.Or(entry.Rename[r.Type], r.Type)
		}
	}
	corpus := salient.Corpus{
		Name:       entry.Path,
		Documents:  docs,
		Heads:      entry.Heads,
		Style:      cmp.Or(entry.Style, t.task.Emphasis.Style, source.Style),
		Types:      entry.Types,
		Relations:  entry.Relations,
		Synonyms:   entry.Synonyms,
		Validation: entry.Validation,
	}
	if entry.Weight != nil {
		corpus.Weight = *entry.Weight
	}
	return corpus, nil
}
