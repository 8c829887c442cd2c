//go:build unix

package sandbox

import (
	"context"
	"fmt"
	"os"
	"syscall"
)

// probeWith tries the isolation on a command that runs nothing.
func (s *Sandbox) probeWith(isolation Isolation) error {
	dir, err := s.TempDir()
	if err != nil {
		return err
	}
	s.isolation = isolation
	outcome, err := s.run(context.Background(), Command{CopyDir: dir})
	if err == nil && outcome.ExitCode != 0 {
		return fmt.Errorf("exit code %d", outcome.ExitCode)
	}
	return err
}

func symlink(target, path string) error { return os.Symlink(target, path) }

// exitCode reports a status as a shell would.
func exitCode(status syscall.WaitStatus) int {
	if status.Signaled() {
		return 128 + int(status.Signal())
	}
	return status.ExitStatus()
}
