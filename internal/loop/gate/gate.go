// Package gate keeps the points at which a person decides whether work goes on.
// A decision holds a hash of what was decided on, and lapses when that changes.
package gate

import (
	"fmt"
	"time"

	"github.com/org/checkpoint-action/internal/loop/workspace"
)

// Name is one gate.
type Name string

// The gates, in their order.
const (
	Spec  Name = "spec"
	Plan  Name = "plan"
	Diff  Name = "diff"
	Final Name = "final"
)

// Mode says which gates a repository has.
type Mode string

// The modes.
const (
	Small Mode = "small"
	Large Mode = "large"
)

// Gates lists the mode's gates, in their order.
func (m Mode) Gates() []Name {
	if m == Large {
		return []Name{Spec, Plan, Diff, Final}
	}
	return []Name{Diff, Final}
}

// The files that are committed, and the one that is not.
const (
	ModeFile      = ".checkpoint/mode.json"
	SpecFile      = ".checkpoint/plan/spec.md"
	ScopeFile     = ".checkpoint/plan/scope.md"
	PlanFile      = ".checkpoint/plan/plan.md"
	DecisionsFile = workspace.LocalDir + "/gates.json"
)

// StoredMode is the contents of ModeFile. The mode is no part of the
// configuration, so that changing it is no change of a pull request's policy.
type StoredMode struct {
	workspace.Versioned
	Mode Mode `json:"mode"`
}

// ReadMode is the repository's mode.
func ReadMode(ws *workspace.Workspace) (Mode, error) {
	stored := StoredMode{Mode: Small}
	if err := ws.Load(ModeFile, &stored); err != nil {
		return "", err
	}
	if stored.Mode != Small && stored.Mode != Large {
		return "", fmt.Errorf("%s: the mode is %q; use small or large", ModeFile, stored.Mode)
	}
	return stored.Mode, nil
}

// Remedy is what a rejection asks for.
type Remedy string

// The remedies.
const (
	Replan    Remedy = "replan"
	Fix       Remedy = "fix"
	MoreTests Remedy = "tests"
)

// Decision is one approval or rejection.
type Decision struct {
	Gate     Name      `json:"gate"`
	Approved bool      `json:"approved"`
	By       string    `json:"by"`
	Time     time.Time `json:"time"`
	Hash     string    `json:"hash"`
	Reason   string    `json:"reason,omitempty"`
	Next     Remedy    `json:"next,omitempty"`
	// Receipt is the passing run that a final approval rests on.
	Receipt string `json:"receipt,omitempty"`
}

// Ledger is the contents of DecisionsFile.
type Ledger struct {
	workspace.Versioned
	// Decisions holds every decision, the oldest first.
	Decisions []Decision `json:"decisions"`
	// Reviewed holds the hash that was shown for each gate that awaits a decision.
	Reviewed map[Name]string `json:"reviewed,omitempty"`
}

// ReadLedger reads the decisions made in this working tree.
func ReadLedger(ws *workspace.Workspace) (Ledger, error) {
	ledger := Ledger{Decisions: []Decision{}}
	err := ws.Load(DecisionsFile, &ledger)
	if ledger.Reviewed == nil {
		ledger.Reviewed = map[Name]string{}
	}
	return ledger, err
}

// updateLedger needs the lock.
func updateLedger(ws *workspace.Workspace, update func(*Ledger)) error {
	ledger, err := ReadLedger(ws)
	if err != nil {
		return err
	}
	update(&ledger)
	return ws.Save(DecisionsFile, &ledger)
}
