package audit

import (
	"slices"
	"time"
)

const (
	maxColumns = 40
	maxLabels  = 6
)

// period is a length of time that one column of the chart stands for.
type period struct {
	name, layout string
	start        func(time.Time) time.Time
	months, days int
}

func startOfDay(t time.Time) time.Time { return t.Truncate(24 * time.Hour) }

var periods = []period{
	{"day", "2 Jan", startOfDay, 0, 1},
	{"week", "2 Jan", func(t time.Time) time.Time { return startOfDay(t).AddDate(0, 0, -(int(t.Weekday())+6)%7) }, 0, 7},
	{"month", "Jan 2006", func(t time.Time) time.Time { return startOfDay(t).AddDate(0, 0, 1-t.Day()) }, 1, 0},
	{"year", "2006", func(t time.Time) time.Time { return startOfDay(t).AddDate(0, 0, 1-t.YearDay()) }, 12, 0},
}

// chart is the ticks over time.
type chart struct {
	Period      string
	First, Last time.Time
	// Top is the count at the chart's upper edge.
	Top     int
	Columns []column
}

type column struct {
	Tally
	Label     string
	ShowLabel bool
}

// newChart needs at least one change.
func newChart(changes []Change) chart {
	byDate := func(a, b Change) int { return a.Date.Compare(b.Date) }
	c := chart{First: slices.MinFunc(changes, byDate).Date, Last: slices.MaxFunc(changes, byDate).Date}
	p, starts := fittingPeriod(c.First, c.Last)
	c.Period = p.name
	every := (len(starts) + maxLabels - 1) / maxLabels
	for i, start := range starts {
		c.Columns = append(c.Columns, column{Label: start.Format(p.layout), ShowLabel: i%every == every/2})
	}
	most := 0
	for _, change := range changes {
		if i := slices.IndexFunc(starts, p.start(change.Date).Equal); i >= 0 {
			for _, tick := range change.ticks {
				c.Columns[i].count(tick.verdict)
			}
			most = max(most, c.Columns[i].Ticks)
		}
	}
	c.Top = roundUp(most)
	return c
}

// fittingPeriod picks the shortest period that needs no more than maxColumns,
// and lists where each begins. Failing that it gives the latest years.
func fittingPeriod(first, last time.Time) (p period, starts []time.Time) {
	for _, p = range periods {
		starts = nil
		start := p.start(last)
		for ; !start.Before(p.start(first)) && len(starts) < maxColumns; start = start.AddDate(0, -p.months, -p.days) {
			starts = append(starts, start)
		}
		if start.Before(p.start(first)) {
			break
		}
	}
	slices.Reverse(starts)
	return p, starts
}

// roundUp gives a round, even number that is at least n.
func roundUp(n int) int {
	step := 2
	for unit := 10; unit <= n; unit *= 10 {
		step = unit
	}
	return (n + step - 1) / step * step
}

// Half is the count at the chart's middle line.
func (c chart) Half() int { return c.Top / 2 }
