// Package meter counts, and writes what it has counted in Prometheus's text
// format. The client libraries do work at start-up, which every other command of
// this binary would pay for.
package meter

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"sync"
	"time"
)

// Counter counts events by the value of one label.
type Counter struct {
	name, help, label string

	mu     sync.Mutex
	counts map[string]uint64
}

// NewCounter starts the values given at zero, so that their first event shows as
// an increase. Values are plain words of the program's own.
func NewCounter(name, help, label string, values ...string) *Counter {
	c := &Counter{name: name, help: help, label: label, counts: map[string]uint64{}}
	for _, value := range values {
		c.counts[value] = 0
	}
	return c
}

// Add counts one event.
func (c *Counter) Add(value string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.counts[value]++
}

// Write writes the counter.
func (c *Counter) Write(w io.Writer) {
	c.mu.Lock()
	defer c.mu.Unlock()
	writeHeader(w, c.name, c.help, "counter")
	for _, value := range slices.Sorted(maps.Keys(c.counts)) {
		fmt.Fprintf(w, "%s{%s=%q} %d\n", c.name, c.label, value, c.counts[value])
	}
}

// Histogram counts durations by size.
type Histogram struct {
	name, help string
	bounds     []float64

	mu sync.Mutex
	// within counts, for each bound, the durations that are no longer.
	within []uint64
	count  uint64
	sum    float64
}

// NewHistogram takes the upper bounds of its buckets in seconds, the smallest first.
func NewHistogram(name, help string, bounds ...float64) *Histogram {
	return &Histogram{name: name, help: help, bounds: bounds, within: make([]uint64, len(bounds))}
}

// Observe counts one duration.
func (h *Histogram) Observe(duration time.Duration) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.count++
	h.sum += duration.Seconds()
	for i, bound := range h.bounds {
		if duration.Seconds() <= bound {
			h.within[i]++
		}
	}
}

// Write writes the histogram.
func (h *Histogram) Write(w io.Writer) {
	h.mu.Lock()
	defer h.mu.Unlock()
	writeHeader(w, h.name, h.help, "histogram")
	for i, bound := range h.bounds {
		fmt.Fprintf(w, "%s_bucket{le=\"%g\"} %d\n", h.name, bound, h.within[i])
	}
	fmt.Fprintf(w, "%[1]s_bucket{le=\"+Inf\"} %[2]d\n%[1]s_sum %[3]g\n%[1]s_count %[2]d\n", h.name, h.count, h.sum)
}

// WriteGauge writes a value that was read just now.
func WriteGauge(w io.Writer, name, help string, value int64) {
	writeHeader(w, name, help, "gauge")
	fmt.Fprintf(w, "%s %d\n", name, value)
}

func writeHeader(w io.Writer, name, help, kind string) {
	fmt.Fprintf(w, "# HELP %[1]s %[2]s\n# TYPE %[1]s %[3]s\n", name, help, kind)
}
