package meter_test

import (
	"os"
	"time"

	"github.com/org/checkpoint-action/app/internal/meter"
)

func Example() {
	runs := meter.NewCounter("runs_total", "Runs ended.", "conclusion", "success", "failure")
	runs.Add("success")
	runs.Write(os.Stdout)

	waits := meter.NewHistogram("wait_seconds", "Time waited.", 0.5, 1)
	waits.Observe(time.Second / 2)
	waits.Observe(time.Second)
	waits.Observe(time.Minute)
	waits.Write(os.Stdout)

	meter.WriteGauge(os.Stdout, "cache_bytes", "Size of the cache.", 7)
	// Output:
	// # HELP runs_total Runs ended.
	// # TYPE runs_total counter
	// runs_total{conclusion="failure"} 0
	// runs_total{conclusion="success"} 1
	// # HELP wait_seconds Time waited.
	// # TYPE wait_seconds histogram
	// wait_seconds_bucket{le="0.5"} 1
	// wait_seconds_bucket{le="1"} 2
	// wait_seconds_bucket{le="+Inf"} 3
	// wait_seconds_sum 61.5
	// wait_seconds_count 3
	// # HELP cache_bytes Size of the cache.
	// # TYPE cache_bytes gauge
	// cache_bytes 7
}
