package main

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	everyday = "the a your our to of and is for with in every never always today new free best big small dream " +
		"start make love learn open come keep summer coffee friends journey courage weekend music garden morning " +
		"sale happy wonderful"
	scientific = "the the of of a in by with and was were we for on thin films oxide silicon deposition annealing " +
		"diffraction measured surface temperature model simulation finite element method polymer catalyst " +
		"nanoparticles spectroscopy grain growth results show increases thermal conductivity algorithm network"
)

// workload is a job's records, and the command line's result for each.
type workload struct {
	job, command, noun string
	records, results   [][]byte
}

// newWorkload makes texts of words drawn at random, which cost a model what real ones of that length do.
func newWorkload(job, command, noun, vocabulary string, texts, sentences, words int) *workload {
	w := &workload{job: job, command: command, noun: noun}
	random := rand.New(rand.NewPCG(1, 2))
	choice := strings.Fields(vocabulary)
	for id := range texts {
		var text []string
		for range sentences {
			for range words {
				text = append(text, choice[random.IntN(len(choice))])
			}
			text[len(text)-1] += "."
		}
		w.records = append(w.records, fmt.Appendf(nil, "{\"id\":\"%d\",\"text\":%q}\n", id, strings.Join(text, " ")))
	}
	return w
}

// commandLineRate marks all records in one run, keeps the results, and returns texts a second. The time that a
// run of one record takes is left out, because the server has started already.
func (w *workload) commandLineRate(ctx context.Context, binary string) (float64, error) {
	dir, err := os.MkdirTemp("", "salient-load")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(dir)
	var took [2]time.Duration
	for i, records := range [][][]byte{w.records[:1], w.records} {
		input := filepath.Join(dir, "texts.jsonl")
		if err := os.WriteFile(input, bytes.Join(records, nil), 0o600); err != nil {
			return 0, err
		}
		began := time.Now()
		output, err := exec.CommandContext(ctx, binary, w.command, input, "--to", "jsonl").Output()
		if err != nil {
			return 0, fmt.Errorf("salient %s: %w", w.command, err)
		}
		took[i] = time.Since(began)
		w.results = slices.Collect(bytes.Lines(output))
	}
	if len(w.results) != len(w.records) {
		return 0, fmt.Errorf("salient %s gave %d results for %d records", w.command, len(w.results), len(w.records))
	}
	return float64(len(w.records)-1) / (took[1] - took[0]).Seconds(), nil
}

// ask sends a record, going round when i is past the last, and expects the command line's very bytes.
func (w *workload) ask(c *client, i int) outcome {
	i %= len(w.records)
	return c.ask(w.job, w.records[i], func(answer []byte) bool { return bytes.Equal(answer, w.results[i]) })
}
