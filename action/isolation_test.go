//go:build unix

package action

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestOnlyGitHubsOwnRunnersHaveASettingChanged(t *testing.T) {
	const lift = "sudo -n sysctl -q -w kernel.apparmor_restrict_unprivileged_userns=0\n"
	for _, test := range []struct{ environment, restricted, want string }{
		{"github-hosted", "1\n", lift},
		{"github-hosted", "0\n", ""},
		{"self-hosted", "1\n", ""},
		{"", "1\n", ""},
	} {
		dir := t.TempDir()
		setting := filepath.Join(dir, filepath.Base(appArmorSetting))
		writeExecutable(t, setting, test.restricted)
		writeExecutable(t, filepath.Join(dir, "sudo"), "#!/bin/sh\necho sudo \"$@\" >\"$0.called\"\n")
		t.Setenv("PATH", dir)

		env := vars{"RUNNER_ENVIRONMENT": test.environment}
		allowSandbox(t.Context(), runner{env: func(name string) string { return env[name] }, log: io.Discard}, setting)
		if got := readIfThere(filepath.Join(dir, "sudo.called")); got != test.want {
			t.Errorf("%+v: sudo got %q", test, got)
		}
	}
}

func TestTheRunnersFilesAreSecretButItsToolchainsAreNot(t *testing.T) {
	t.Parallel()
	temp := t.TempDir()
	for _, name := range []string{"_runner_file_commands/set_env", "git-credentials-1.config", "tool/bin/tool", "toolbox"} {
		writeExecutable(t, filepath.Join(temp, name), "")
	}
	env := vars{"RUNNER_TEMP": temp, "PATH": "/usr/bin:" + temp + "/tool/bin"}
	got := runnerSecrets(runner{env: func(name string) string { return env[name] }})
	if want := []string{temp + "/_runner_file_commands", temp + "/git-credentials-1.config", temp + "/toolbox"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func writeExecutable(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o755); err != nil {
		t.Fatal(err)
	}
}
