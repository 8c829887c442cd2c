package action

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// appArmorSetting is 1 where Ubuntu strips the user namespaces of ordinary
// users of the capabilities that the sandbox needs.
const appArmorSetting = "/proc/sys/kernel/apparmor_restrict_unprivileged_userns"

// allowSandbox lifts that restriction on GitHub's own runners, which are thrown
// away after the job. A self-hosted machine is its owner's to configure.
func allowSandbox(ctx context.Context, r runner, setting string) {
	if value, err := os.ReadFile(setting); err != nil || strings.TrimSpace(string(value)) != "1" {
		return
	}
	if r.env("RUNNER_ENVIRONMENT") != "github-hosted" {
		r.say("AppArmor restricts user namespaces on this runner, so tests may get less than full isolation. See docs/action.md.")
		return
	}
	lift := exec.CommandContext(ctx, "sudo", "-n", "sysctl", "-q", "-w", "kernel."+filepath.Base(setting)+"=0")
	if out, err := lift.CombinedOutput(); err != nil {
		r.say("AppArmor's restriction on user namespaces could not be lifted, so tests may get less than full isolation: %v %s", err, out)
	}
}

// runnerSecrets lists what tests must not see in the runner's temporary folder:
// git credentials, the scripts of earlier steps and the files that steer later
// ones. That is all of it, except where a toolchain on the PATH was installed.
func runnerSecrets(r runner) []string {
	temp := r.env("RUNNER_TEMP")
	entries, _ := os.ReadDir(temp) // No folder, no secrets.
	needed := append(filepath.SplitList(r.env("PATH")), r.env("GITHUB_WORKSPACE"), os.TempDir())
	var secrets []string
	for _, entry := range entries {
		path := filepath.Join(temp, entry.Name())
		holds := func(dir string) bool {
			within, err := filepath.Rel(path, dir)
			return err == nil && filepath.IsLocal(within)
		}
		if !slices.ContainsFunc(needed, holds) {
			secrets = append(secrets, path)
		}
	}
	return secrets
}
