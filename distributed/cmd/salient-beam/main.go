// Command salient-beam marks a sharded corpus and digests it, on any runner of Apache Beam. It is also the
// program that the runner starts on each worker.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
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
	c := parseFlags()
	beam.Init() // on a worker, this does the work and never returns
	if err := c.validate(); err != nil {
		exit(exitUsage, fmt.Errorf("%w\nSee 'salient-beam --help'", err))
	}
	if err := c.run(context.Background()); err != nil {
		exit(exitFailed, err)
	}
}

func exit(status int, err error) {
	fmt.Fprintln(os.Stderr, "salient-beam:", err)
	os.Exit(status)
}

func (c *command) run(ctx context.Context) error {
	if *runners.Runner == "" {
		*runners.Runner = "prism"
	}
	if strings.HasPrefix(strings.ToLower(*runners.Runner), "prism") && *jobopts.Endpoint == "" {
		if err := c.confinePrism(); err != nil {
			return fmt.Errorf("prism would listen on every network interface: %w; "+
				"on a network that you trust, give --expose_prism", err)
		}
		if !c.verbose {
			log.SetupLogging("warn", log.LogKind)
		}
	}
	if info, err := os.Stat(c.job.Input); err == nil && info.IsDir() {
		c.job.Input = filepath.Join(c.job.Input, "*")
	}
	result, err := c.job.Run(ctx, *runners.Runner)
	if err != nil || result == nil || *jobopts.Async {
		return err
	}
	printCounters(result.Metrics())
	return checkBad(ctx, strings.TrimSuffix(c.job.Output, "/")+"/bad")
}

// confinePrism leaves the process no network but loopback, unless the user has said not to.
func (c *command) confinePrism() error {
	switch {
	case c.exposePrism:
		return nil
	case strings.Contains(c.job.Input+c.job.Output+c.job.Model, "://"):
		return errors.New("remote files keep it from running without a network")
	}
	return loopback.Enter()
}

func printCounters(results metrics.Results) {
	isOurs := func(r metrics.SingleResult) bool { return r.Namespace() == distributed.Namespace }
	counts := map[string]int64{}
	for _, counter := range results.Query(isOurs).Counters() {
		counts[counter.Name()] += counter.Result()
	}
	if len(counts) == 0 { // not every runner reports them
		return
	}
	resumed := ""
	if counts["resumed"] > 0 {
		resumed = fmt.Sprintf(", resumed %d", counts["resumed"])
	}
	fmt.Fprintf(os.Stderr, "salient-beam: read %d%s, marked %d, bad %d; batches %d, model loads %d\n",
		counts["read"], resumed, counts["marked"], counts["bad"], counts["batches"], counts["model_loads"])
}

// checkBad makes bad records the run's failure, as they are the salient command's, once all else is written.
func checkBad(ctx context.Context, dir string) error {
	bad, err := distributed.Match(ctx, dir+"/*")
	if err == nil && len(bad) > 0 {
		return fmt.Errorf("some records are bad; the others are done, and %s says what is wrong with these", dir)
	}
	return err
}

// ownFlags are those of this command, apart from the many that Beam adds to the command line.
var ownFlags = flag.NewFlagSet("salient-beam", flag.ExitOnError)

func usage() {
	fmt.Fprint(os.Stderr, `Mark a sharded corpus and digest it, on Apache Beam.

  salient-beam --input 'corpus/*.jsonl.gz' --output out
  salient-beam --input 'gs://corpus/*.parquet' --output gs://out --to parquet --runner dataflow ...

The output folder gets results/, bad/ if any record is, and for keyphrases digest/.
If a job fails, run the same command again: it goes on from the shards that are whole.
Beam's own flags apply too: --runner (prism, flink, spark, dataflow), --endpoint,
--environment_type, --parallelism, --project, --region, --staging_location ...

`)
	ownFlags.PrintDefaults()
}
