package distributed

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"math/rand/v2"
	"path"
	"reflect"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem"

	"github.com/salient/salient/internal/digest"
	"github.com/salient/salient/internal/digest/render"
	"github.com/salient/salient/internal/digest/thesaurus"
	"github.com/salient/salient/text"
)

func init() {
	beam.RegisterCoder(reflect.TypeFor[digest.Counts](), encodeCounts, decodeCounts)
	beam.RegisterCoder(reflect.TypeFor[digest.Plan](), encodePlan, decodePlan)
	beam.RegisterDoFn(&firstPlanFn{})
	beam.RegisterDoFn(&countFn{})
	beam.RegisterDoFn(&reportFn{})
	beam.RegisterDoFn(&streamsFn{})
	beam.RegisterFunction(asWritten)
	beam.RegisterFunction(noCounts)
	beam.RegisterFunction(mergeCounts)
	beam.RegisterFunction(nextPlan)
}

// DigestOptions choose what a digest counts and shows. Each is the flag of that name of salient digest, and the
// zero value suits most corpora.
type DigestOptions struct {
	Terms          int
	Threshold      float64
	Never          []string
	KeepGeneric    bool
	AuthorKeywords bool
	Thesaurus      []byte // the file's content
	KeepDuplicates bool
	Having         [][]string // a paper must have a term from each list
	Pairs          []string
	Period         int
	FDR            float64
	MapTerms       int
	Top            int
	Title          string
	Offsets        string
}

// Validate reports the first option that is wrong.
func (o DigestOptions) Validate() error {
	_, err := o.counting()
	return err
}

func (o DigestOptions) counting() (digest.Options, error) {
	unit, err := text.ParseUnit(o.Offsets)
	if err != nil {
		return digest.Options{}, err
	}
	opts := digest.Options{
		Terms: o.Terms, Threshold: o.Threshold, Never: o.Never, KeepGeneric: o.KeepGeneric,
		AuthorKeywords: o.AuthorKeywords, KeepDuplicates: o.KeepDuplicates, Having: o.Having,
		Pairs: o.Pairs, Period: o.Period, FDR: o.FDR, MapTerms: o.MapTerms, Offsets: unit,
	}
	if o.Thesaurus != nil {
		opts.Thesaurus, err = thesaurus.Parse("thesaurus", o.Thesaurus)
	}
	return opts, errors.Join(err, opts.Validate())
}

// Digest writes into a folder what salient digest would make of a PCollection<Record> of keyphrase results, except
// that the outputs with a row for each paper or mention are sharded, in papers/, ris/ and mentions/. Records that have
// an Err are counted as failed. No two records may have the same File, Number and ID.
//
// Each of the digest's passes counts bundles apart, merges their counts with a combiner, and hands what it found
// to the next as a side input.
func Digest(s beam.Scope, dir string, results beam.PCollection, opts DigestOptions) {
	filesystem.ValidateScheme(dir)
	writeDigest(s, dir, results, opts)
}

// writeDigest returns a name for each part of the digest that is written.
func writeDigest(s beam.Scope, dir string, results beam.PCollection, opts DigestOptions) beam.PCollection {
	s = s.Scope("salient.Digest")
	counting, err := opts.counting()
	must(err)
	results = beam.ParDo(s, asWritten, results)

	plan := beam.ParDo(s, &firstPlanFn{Options: counting}, beam.Impulse(s))
	passes := counting.Passes()
	for _, pass := range passes[:len(passes)-1] {
		s := s.Scope(pass.String())
		plan = beam.ParDo(s, nextPlan, count(s, results, plan), beam.SideInput{Input: plan})
	}
	counts := count(s.Scope(digest.Detail.String()), results, plan)
	lastPlan := beam.SideInput{Input: plan}
	report := beam.ParDo(s, &reportFn{Dir: dir, Top: opts.Top, Title: opts.Title}, counts, lastPlan)
	streams := beam.ParDo(s, &streamsFn{Dir: dir}, byShard(s, results), lastPlan)
	return beam.Flatten(s, report, streams)
}

func asWritten(r Record) Record { return r.with(digest.AsWritten(r.inner())) }

func (r Record) placed() digest.Record { return digest.Record{Record: r.inner(), Number: r.Number + 1} }

// fanOut is how many workers share the merging of the bundles' counts, before one merges theirs.
const fanOut = 32

// count returns one element: the counts of all the results.
func count(s beam.Scope, results, plan beam.PCollection) beam.PCollection {
	bundles := beam.ParDo(s, &countFn{}, results, beam.SideInput{Input: plan})
	groups := beam.DropKey(s, beam.CombinePerKey(s, mergeCounts, bundles))
	// Without an element of its own, an empty corpus would combine to nothing and get no digest.
	return beam.Combine(s, mergeCounts, beam.Flatten(s, groups, beam.ParDo(s, noCounts, beam.Impulse(s))))
}

// countFn counts a bundle. A combiner cannot do so itself, since it takes no side input.
type countFn struct {
	counts digest.Counts
}

func (fn *countFn) StartBundle(digest.Plan, func(int, digest.Counts)) { fn.counts = digest.Counts{} }

func (fn *countFn) ProcessElement(r Record, plan digest.Plan, _ func(int, digest.Counts)) {
	plan.Count(&fn.counts, r.placed())
}

// FinishBundle may pick any group, since the order of merging makes no difference.
func (fn *countFn) FinishBundle(_ digest.Plan, emit func(int, digest.Counts)) {
	emit(rand.IntN(fanOut), fn.counts)
	fn.counts = digest.Counts{}
}

func noCounts([]byte) digest.Counts { return digest.Counts{} }

func mergeCounts(a, b digest.Counts) digest.Counts {
	a.Merge(&b)
	return a
}

type firstPlanFn struct {
	Options digest.Options
}

func (fn *firstPlanFn) ProcessElement([]byte) digest.Plan { return *digest.NewPlan(fn.Options) }

func nextPlan(counts digest.Counts, plan digest.Plan) digest.Plan { return *plan.Next(&counts) }

type reportFn struct {
	Dir, Title string
	Top        int
}

func (fn *reportFn) ProcessElement(ctx context.Context, counts digest.Counts, plan digest.Plan) (string, error) {
	d := plan.Digest(&counts)
	opts := render.Options{Top: fn.Top, Title: fn.Title}
	for _, f := range render.Files() {
		if err := writeFile(ctx, fn.Dir, f.Name, func(w io.Writer) error { return f.Write(w, d, opts) }); err != nil {
			return "", err
		}
	}
	return fn.Dir, nil
}

// streamsFn writes a shard's part of each stream.
type streamsFn struct {
	Dir string
}

func (fn *streamsFn) ProcessElement(
	ctx context.Context, shard string, next func(*Record) bool, plan digest.Plan,
) (string, error) {
	var papers []*digest.Paper
	for _, r := range inOrder(next) {
		if paper := plan.Paper(r.placed()); paper != nil {
			papers = append(papers, paper)
		}
	}
	for _, stream := range render.Streams {
		fill := func(w io.Writer) error { return writeStream(w, stream, &plan, papers) }
		if err := writeFile(ctx, join(fn.Dir, stream.Name), shard+path.Ext(stream.File), fill); err != nil {
			return "", err
		}
	}
	return shard, nil
}

func writeStream(out io.Writer, stream *render.Stream, plan *digest.Plan, papers []*digest.Paper) error {
	w, err := stream.Open(out, plan, render.Options{})
	if err != nil {
		return err
	}
	for _, paper := range papers {
		if err := w.Write(paper); err != nil {
			return err
		}
	}
	return w.Close()
}

// Beam finds a coder's functions by name, so they cannot be instances of one generic pair.

func encodeCounts(c digest.Counts) ([]byte, error) { return json.Marshal(c) }

func decodeCounts(data []byte) (c digest.Counts, err error) {
	err = json.Unmarshal(data, &c)
	return c, err
}

func encodePlan(p digest.Plan) ([]byte, error) { return json.Marshal(p) }

func decodePlan(data []byte) (p digest.Plan, err error) {
	err = json.Unmarshal(data, &p)
	return p, err
}
