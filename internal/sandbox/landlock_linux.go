package sandbox

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/landlock-lsm/go-landlock/landlock"
	ll "github.com/landlock-lsm/go-landlock/landlock/syscall"
	"golang.org/x/sys/unix"
)

// enterLandlock holds the calling thread to the job's view, as far as this
// kernel's Landlock can.
func (j *job) enterLandlock() error {
	config := landlock.V10.BestEffort()
	if j.Network {
		config.HandledAccessNet = 0
	}
	ruleset, flags, err := config.NewRulesetFD(j.landlockRules()...)
	if err != nil {
		return err
	}
	if ruleset < 0 {
		return errors.New("the kernel has no Landlock, or one older than Linux 5.19's")
	}
	defer unix.Close(ruleset)
	return ll.LandlockRestrictSelf(ruleset, flags)
}

func (j *job) landlockRules() []landlock.Rule {
	rules := []landlock.Rule{
		// Tools list the folders above their own, and a grant reaches all the
		// way down. So names can be seen everywhere.
		landlock.PathAccess(ll.AccessFSReadDir, "/"),
		landlock.RWFiles(harmlessDevices...).WithIoctlDev().IgnoreIfMissing(),
		landlock.RWDirs("/dev/shm").IgnoreIfMissing(),
	}
	view := append(slices.Clone(j.View), rule{Path: "/dev", Access: hidden})
	readable := view.readableParts("/")
	for _, r := range view {
		switch r.Access {
		case writable:
			rules = append(rules, landlock.RWDirs(r.Path).WithRefer().WithResolveUnix())
		case readOnly, layered:
			if r.Source == "" && view.accessTo(r.Path) != hidden {
				readable = append(readable, view.readableParts(r.Path)...)
			}
		}
	}
	return append(rules, landlock.PathAccess(ll.AccessFSReadFile|ll.AccessFSExecute, readable...).IgnoreIfMissing())
}

// readableParts covers path with files and folders that hold nothing hidden,
// since Landlock can only grant.
func (v view) readableParts(path string) []string {
	if !slices.ContainsFunc(v, func(r rule) bool { return r.Access == hidden && r.Path != path && within(path, r.Path) }) {
		return []string{path}
	}
	entries, _ := os.ReadDir(path)
	var parts []string
	for _, entry := range entries {
		child := filepath.Join(path, entry.Name())
		if entry.Type() != os.ModeSymlink && v.accessTo(child) != hidden && exists(child) {
			parts = append(parts, v.readableParts(child)...)
		}
	}
	return parts
}
