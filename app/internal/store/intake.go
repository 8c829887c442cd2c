package store

import (
	"cmp"
	"context"
	"database/sql"
	"sync"
	"sync/atomic"
	"time"
)

// intake gathers the deliveries that wait to be written. They share one
// transaction, so that a burst costs each of them one turn and not many.
type intake struct {
	mu      sync.Mutex
	waiting []*arrival
	// arrivals counts all that have ever joined.
	arrivals atomic.Int64
}

type arrival struct {
	deliveryID string
	change     func(*sql.Tx) error
	// refusal is what keeps this one out, though the transaction commits.
	refusal error
	outcome chan error
}

// join reports whether the arrival is the first, and so has to write them all.
func (i *intake) join(a *arrival) (first bool) {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.arrivals.Add(1)
	i.waiting = append(i.waiting, a)
	return len(i.waiting) == 1
}

func (i *intake) take() []*arrival {
	i.mu.Lock()
	defer i.mu.Unlock()
	taken := i.waiting
	i.waiting = nil
	return taken
}

// awaitLull lets a burst of deliveries pass, for up to a second. GitHub drops a
// webhook that is answered late, while a verdict can wait.
func (i *intake) awaitLull() {
	const lull, longestWait = 20 * time.Millisecond, time.Second
	for deadline := time.Now().Add(longestWait); time.Now().Before(deadline); {
		seen := i.arrivals.Load()
		time.Sleep(lull)
		if i.arrivals.Load() == seen {
			return
		}
	}
}

// once records the delivery and makes the change, or does neither.
func (s *Store) once(ctx context.Context, delivery Delivery, change func(*sql.Tx) error) error {
	own := &arrival{deliveryID: delivery.ID, change: change, outcome: make(chan error, 1)}
	if s.intake.join(own) {
		// Others can join until the transaction has begun, or has failed to.
		batch := sync.OnceValue(s.intake.take)
		err := s.writeUrgently(ctx, func(tx *sql.Tx) error { return record(ctx, tx, batch()) })
		for _, a := range batch() {
			a.outcome <- cmp.Or(err, a.refusal)
		}
	}
	return <-own.outcome
}

func record(ctx context.Context, tx *sql.Tx, batch []*arrival) error {
	for _, a := range batch {
		isNew, err := changedRows(tx.ExecContext(ctx,
			`INSERT INTO deliveries (id, received_at) VALUES ($1, $2) ON CONFLICT DO NOTHING`, a.deliveryID, time.Now().UnixMilli()))
		if err != nil {
			return err
		}
		if !isNew {
			a.refusal = ErrRepeated
		} else if err := a.change(tx); err != nil {
			return err
		}
	}
	return nil
}
