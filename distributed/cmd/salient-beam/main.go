// Command salient-beam marks a sharded corpus and digests it, on any runner of Apache Beam. It is also the
// program that the runner starts on each worker.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/core/metrics"
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem/gcs"
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem/local"
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem/s3"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/log"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/options/jobopts"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/runners"
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/runners/dataflow"
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/runners/flink"
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/runners/prism"
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/runners/spark"

	"github.com/salient/salient/distributed"
	"github.com/salient/salient/distributed/internal/loopback"
)

const (
	exitFailed = 1
	exitUsage  = 2
)

func main() {
	j := parseFlags()
	beam.Init() // on a worker, this does the work and never returns
	if err := j.validate(); err != nil {
		exit(exitUsage, fmt.Errorf("%w\nSee 'salient-beam --help'", err))
	}
	if err := run(context.Background(), j); err != nil {
		exit(exitFailed, err)
	}
}

func exit(status int, err error) {
	fmt.Fprintln(os.Stderr, "salient-beam:", err)
	os.Exit(status)
}

func run(ctx context.Context, j *job) error {
	if *runners.Runner == "" {
		*runners.Runner = "prism"
	}
	if strings.HasPrefix(strings.ToLower(*runners.Runner), "prism") && *jobopts.Endpoint == "" {
		if err := confinePrism(j); err != nil {
			return fmt.Errorf("prism would listen on every network interface: %w; on a network that you trust, give --expose_prism", err)
		}
		if !j.verbose {
			log.SetupLogging("warn", log.LogKind)
		}
	}
	if err := j.checkFiles(ctx); err != nil {
		return err
	}
	p, s := beam.NewPipelineWithRoot()
	j.build(s)
	result, err := beam.Run(ctx, *runners.Runner, p)
	if err != nil || result == nil || *jobopts.Async {
		return err
	}

	counts := map[string]int64{}
	for _, c := range result.Metrics().Query(func(r metrics.SingleResult) bool { return r.Namespace() == distributed.Namespace }).Counters() {
		counts[c.Name()] += c.Result()
	}
	if len(counts) > 0 { // not every runner reports them
		fmt.Fprintf(os.Stderr, "salient-beam: read %d, marked %d, bad %d; batches %d, model loads %d\n",
			counts["read"], counts["marked"], counts["bad"], counts["batches"], counts["model_loads"])
	}
	return j.checkBad(ctx)
}

// confinePrism leaves the process no network but loopback, unless the user has said not to.
func confinePrism(j *job) error {
	switch {
	case j.exposePrism:
		return nil
	case strings.Contains(j.input+j.output+j.model, "://"):
		return errors.New("remote files keep it from running without a network")
	}
	return loopback.Enter()
}

// ownFlags are those of this command, apart from the many that Beam adds to the command line.
var ownFlags = flag.NewFlagSet("salient-beam", flag.ExitOnError)

func usage() {
	fmt.Fprint(os.Stderr, `Mark a sharded corpus and digest it, on Apache Beam.

  salient-beam --input 'corpus/*.jsonl.gz' --output out
  salient-beam --input 'gs://corpus/*.parquet' --output gs://out --to parquet --runner dataflow ...

The output folder gets results/, bad/ if any record is, and for keyphrases digest/.
Beam's own flags apply too: --runner (prism, flink, spark, dataflow), --endpoint,
--environment_type, --parallelism, --project, --region, --staging_location ...

`)
	ownFlags.PrintDefaults()
}
