package distributed

import (
	"context"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
)

// Namespace holds the counters that a runner shows: read, marked, resumed, bad, batches and model_loads.
const Namespace = "salient"

var (
	readCount    = beam.NewCounter(Namespace, "read")
	markedCount  = beam.NewCounter(Namespace, "marked")
	resumedCount = beam.NewCounter(Namespace, "resumed")
	badCount     = beam.NewCounter(Namespace, "bad")
	batchCount   = beam.NewCounter(Namespace, "batches")
	loadCount    = beam.NewCounter(Namespace, "model_loads")
)

// countRecord adds a record to a counter, or to that of the bad ones.
func countRecord(ctx context.Context, r Record, counter beam.Counter) {
	if r.Err != "" {
		counter = badCount
	}
	counter.Inc(ctx, 1)
}
