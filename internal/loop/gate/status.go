package gate

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/org/checkpoint-action/internal/loop/workspace"
)

// State is where a gate stands.
type State string

// The states.
const (
	Pending  State = "pending"
	Approved State = "approved"
	// Stale is an approval of something that has changed since.
	Stale    State = "stale"
	Rejected State = "rejected"
	// Revised is a rejection of something that has changed since.
	Revised State = "revised"
)

// Status is a gate with its last decision.
type Status struct {
	Gate     Name      `json:"gate"`
	State    State     `json:"state"`
	Decision *Decision `json:"decision,omitempty"`
}

// Standing is where all the gates of a working tree stand.
type Standing struct {
	Mode  Mode     `json:"mode"`
	Gates []Status `json:"gates"`

	ledger Ledger
}

// Read finds where each gate stands. It changes nothing.
func Read(ctx context.Context, ws *workspace.Workspace) (standing Standing, err error) {
	if standing.Mode, err = ReadMode(ws); err != nil {
		return Standing{}, err
	}
	if standing.ledger, err = ReadLedger(ws); err != nil {
		return Standing{}, err
	}
	var present subject
	if len(standing.ledger.Decisions) > 0 {
		if present, err = readSubject(ctx, ws); err != nil {
			return Standing{}, err
		}
	}
	for _, name := range standing.Mode.Gates() {
		standing.Gates = append(standing.Gates, standing.ledger.status(name, present.hashes[name]))
	}
	return standing, nil
}

func (l Ledger) status(name Name, hash string) Status {
	for _, decision := range slices.Backward(l.Decisions) {
		status := Status{Gate: name, Decision: &decision}
		switch unchanged := decision.Hash == hash; {
		case name == Plan && decision.Next == Replan && name.precedes(decision.Gate):
			status.State = Pending // sent back from a later gate
		case !decision.Approved && decision.Gate.precedes(name):
			return Status{Gate: name, State: Pending} // what it rested on was rejected
		case decision.Gate != name:
			continue
		case decision.Approved && unchanged:
			status.State = Approved
		case decision.Approved:
			status.State = Stale
		case unchanged:
			status.State = Rejected
		default:
			status.State = Revised
		}
		return status
	}
	return Status{Gate: name, State: Pending}
}

// Open is the first gate that is not approved, or nil if all are.
func (s Standing) Open() *Status {
	at := slices.IndexFunc(s.Gates, func(status Status) bool { return status.State != Approved })
	if at < 0 {
		return nil
	}
	return &s.Gates[at]
}

// checkExists refuses a gate that this mode does not have.
func (s Standing) checkExists(name Name) error {
	switch {
	case slices.Contains(s.Mode.Gates(), name):
		return nil
	case slices.Contains(Large.Gates(), name):
		return fmt.Errorf("small mode has only the gates diff and final; `checkpoint init --mode large` adds %s", name)
	}
	return fmt.Errorf("unknown gate %q; the gates are spec, plan, diff and final", name)
}

// reach refuses a gate while an earlier one is open.
func (s Standing) reach(name Name) error {
	err := s.checkExists(name)
	if open := s.Open(); err == nil && open != nil && open.Gate.precedes(name) {
		return fmt.Errorf("the %s gate comes before %s, and is %s; %s", open.Gate, name, open.State, open.Advice())
	}
	return err
}

func (n Name) precedes(other Name) bool {
	return slices.Index(Large.Gates(), n) < slices.Index(Large.Gates(), other)
}

// PrecedesCode reports whether the gate is passed before any code is written.
func (n Name) PrecedesCode() bool { return n == Spec || n == Plan }

// Summary says where the gate stands, and who put it there.
func (s Status) Summary() string {
	if s.Decision == nil {
		return string(s.State)
	}
	name, _, _ := strings.Cut(s.Decision.By, " <") // the record keeps the address
	who := name
	if s.Decision.Reason != "" {
		who += ": " + s.Decision.Reason
	}
	switch s.State {
	case Pending:
		return fmt.Sprintf("sent back from %s by %s", s.Decision.Gate, who)
	case Stale:
		return "stale, changed since it was approved by " + name
	case Revised:
		return "revised since it was rejected by " + who
	}
	return fmt.Sprintf("%s by %s", s.State, who)
}

// Advice says how to get through the gate.
func (s Status) Advice() string {
	review := func(name Name) string { return fmt.Sprintf("run `checkpoint gate review %s`", name) }
	if s.Decision == nil || s.State != Rejected && s.State != Pending {
		return review(s.Gate) + " and have it approved"
	}
	work := map[Remedy]string{Replan: "plan the work again", Fix: "fix what was rejected", MoreTests: "add the missing tests"}[s.Decision.Next]
	if s.Gate == Final {
		return work + ", then " + review(Diff)
	}
	return work + ", then " + review(s.Gate)
}
