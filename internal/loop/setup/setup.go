// Package setup writes the files that a repository needs for the agent's loop.
package setup

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/org/checkpoint-action/internal/loop/agents"
	"github.com/org/checkpoint-action/internal/loop/gate"
	"github.com/org/checkpoint-action/internal/loop/workspace"
)

// Options says what to set up beyond the basics.
type Options struct {
	Agents  []agents.Agent
	GitHook bool
	// Mode and Profile, if empty, stay as they are.
	Mode    gate.Mode
	Profile string
	// Force overwrites what differs, after a backup. It spares the user's own
	// work: tasks, log, spec, scope and plan.
	Force  bool
	DryRun bool
}

// Action is what happened to a file.
type Action string

// The actions.
const (
	Created Action = "CREATED"
	Updated Action = "UPDATED"
	Skipped Action = "SKIPPED"
)

// Change is what happened to one file, and why.
type Change struct {
	Action Action
	Path   string
	Why    string
	// Manual is text that the user must add to the file themselves.
	Manual string
	// Failed is set where that is because the file could not be understood.
	Failed bool
}

// installer carries out one set-up.
type installer struct {
	Options
	ws      *workspace.Workspace
	changes []Change
}

// Init sets the repository up. Run again, it changes nothing. With an error it
// also returns what it had done by then.
func Init(ctx context.Context, ws *workspace.Workspace, options Options) ([]Change, error) {
	in := &installer{Options: options, ws: ws}
	checklist, err := in.checkOptions()
	if err != nil {
		return nil, err
	}
	err = ws.Locked(ctx, func() error {
		for _, step := range []func() error{
			func() error { return in.basics(ctx) },
			in.mode,
			func() error { return in.checklist(checklist) },
			in.agents,
			func() error { return in.gitHook(ctx) },
			func() error { return in.pin(ctx) },
		} {
			if err := step(); err != nil {
				return err
			}
		}
		return nil
	})
	return in.changes, err
}

func (in *installer) pin(ctx context.Context) error {
	if bases, err := in.ws.Bases(ctx, ""); err == nil && !in.DryRun {
		return in.ws.PinEarly(bases)
	}
	return nil // without a base there is nothing to pin, and doctor says so
}

func (in *installer) skip(name, why string) {
	in.changes = append(in.changes, Change{Action: Skipped, Path: name, Why: why})
}

// create writes a file that becomes the user's own work.
func (in *installer) create(name, contents string) error {
	if in.ws.Exists(name) {
		in.skip(name, "exists")
		return nil
	}
	return in.edit(name, "", func([]byte) ([]byte, error) { return []byte(contents), nil })
}

// put writes a file of Checkpoint's, unless the user has changed it.
func (in *installer) put(name, contents string) error {
	if in.ws.Exists(name) {
		if text, err := in.ws.ReadText(name); err == nil && text == contents {
			in.skip(name, "up to date")
			return nil
		}
		if !in.Force {
			in.skip(name, "differs; --force overwrites it")
			return nil
		}
	}
	return in.overwrite(name, contents)
}

func (in *installer) overwrite(name, contents string) error {
	old, err := in.ws.Read(name)
	why := ""
	if err == nil && old != nil && !in.DryRun {
		why, err = in.ws.Backup(name, old)
		why = "the old one is " + why
	}
	if err != nil {
		return err
	}
	return in.edit(name, why, func([]byte) ([]byte, error) { return []byte(contents), nil })
}

// edit changes a file, once, and records what came of it.
func (in *installer) edit(name, why string, change func(old []byte) ([]byte, error)) error {
	if slices.ContainsFunc(in.changes, func(done Change) bool { return done.Path == name }) {
		return nil // agents share files
	}
	old, err := in.ws.Read(name)
	if errors.Is(err, workspace.ErrOutside) {
		in.skip(name, workspace.ErrOutside.Error())
		return nil
	} else if err != nil {
		return err
	}
	updated, err := change(old)
	switch {
	case err != nil:
		return fmt.Errorf("%s: %w", name, err)
	case old == nil:
		in.changes = append(in.changes, Change{Action: Created, Path: name})
	case bytes.Equal(old, updated):
		in.skip(name, "up to date")
		return nil
	default:
		in.changes = append(in.changes, Change{Action: Updated, Path: name, Why: why})
	}
	if in.DryRun {
		return nil
	}
	return in.ws.Edit(name, change)
}
