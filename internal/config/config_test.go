package config_test

import (
	"strings"
	"testing"
	"time"

	"github.com/org/checkpoint-action/internal/config"
)

var ruleIDs = []string{"stub", "todo"}

func TestParse(t *testing.T) {
	got, err := config.Parse([]byte("\uFEFFprotected = [\"tests\"]\r\n[tests]\r\nenv = [\"DB\"]\r\n[rules]\r\ntodo = \"off\"\r\n"+
		"[[check]]\r\nrun = \"make\"\r\ntimeout_secs = 5\r\n"), ruleIDs)
	if err != nil {
		t.Fatal(err)
	}
	if !got.IsProtected("tests/a/b.py") || !got.IsProtected(config.Path) || got.IsProtected("tests.py") {
		t.Errorf("protected %q covers the wrong files", got.Protected)
	}
	if check := got.Checks[0]; check.Name != "make" || check.Timeout() != 5*time.Second || got.Tests.Timeout() != 10*time.Minute {
		t.Errorf("check %+v, tests %+v", check, got.Tests)
	}
	if got.Rules["todo"] != config.Off || got.Tests.Env[0] != "DB" || got.GC.MaxSnapshots != 10 {
		t.Errorf("got %+v", got)
	}
}

func TestErrorsNameTheLineAndTheChoices(t *testing.T) {
	for text, want := range map[string]string{
		"\nprotectd = []":                             `:2: unknown key "protectd" (did you mean "protected"?); the keys here are tasks, strict,`,
		"[tests]\ntimeout = 3":                        `:2: unknown key "timeout"; the keys here are timeout_secs, network, env, command`,
		"[[check]]\nrun = 'a'\ncmd = 'b'":             `:3: unknown key "cmd"; the keys here are name, run,`,
		"[test]\nnetwork = true":                      `:1: unknown key "test" (did you mean "tests"?)`,
		"\nstrict = 'yes'":                            ":2: strict must be true or false",
		"tasks = 'a.md'":                              ":1: tasks must be a list of texts",
		"[tests]\ntimeout_secs = '5'":                 ":2: timeout_secs must be a whole number",
		"[tests]\ntimeout_secs = 0":                   ":2: timeout_secs is 0",
		"[rules]\nstub = false":                       `:2: stub must be "failure"`,
		"[rules]\nstub = 'error'":                     ":2: stub is set to \"error\"; use failure, warning, notice or off",
		"[rules]\n\nstubs = 'off'":                    `:3: unknown rule "stubs" (did you mean "stub"?); the rules are stub, todo`,
		"[[check]]\nrun = 'a'\n[[check]]\nname = 'b'": `:3: check "b" needs exactly one of run, file and forbid`,
		"[[check]]\nforbid = '('":                     ":2: forbid is not a regular expression",
		"link = ['../up']":                            `:1: "../up" is not a path inside the repository`,
		"protected = ['[']":                           `:1: "[" is not a path pattern`,
		"[tests]\ncommand = 'mvn test'":               ":2: command needs junit",
		"\nstrict = “true”":                           ":2: not valid TOML",
	} {
		_, err := config.Parse([]byte(text), ruleIDs)
		if err == nil || !strings.Contains(err.Error(), config.Path+want) {
			t.Errorf("%q\n got %v\nwant %s", text, err, want)
		}
	}
}
