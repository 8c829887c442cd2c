//go:build unix

package sandbox

import (
	"os"
	"syscall"
)

func symlink(target, path string) error { return os.Symlink(target, path) }

// exitCode reports a status as a shell would.
func exitCode(status syscall.WaitStatus) int {
	if status.Signaled() {
		return 128 + int(status.Signal())
	}
	return status.ExitStatus()
}
