package syntax

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/org/checkpoint-action/internal/support/testenv"
)

// Each program prints "started", then what fee returns.
var programs = []struct {
	path, tool string
	args       []string
	src        string // with BODY in place of fee's result
	old, now   string
}{
	{"a.py", "python3", []string{"a.py"}, "class A:\n    def fee(self, days):\n        # Per day.\n        return BODY\nprint('started')\nprint(A().fee(3))\n",
		"days", "days * 20"},
	{"a.js", "node", []string{"a.js"}, "const fee = (days) => BODY;\nconsole.log('started');\nconsole.log(String(fee(3)));\n", "days", "days * 20"},
	{"a.go", "go", []string{"run", "a.go"},
		"package main\n\nimport \"strings\"\n\nfunc fee(days int) int { return BODY }\n\nfunc main() { println(\"started\"); println(fee(3)) }\n",
		"days", `len(strings.Repeat("x", days*20))`},
	{"a.rs", "rustc", []string{"a.rs", "-Dwarnings", "-o", "a.exe"},
		"fn fee(days: u32) -> impl std::fmt::Display { BODY }\nfn main() { println!(\"started\"); println!(\"{}\", fee(3)); }\n", "days", "days * 20"},
	{"A.java", "java", []string{"A.java"}, "class A {\n  static int fee(int days) { return BODY; }\n" +
		"  public static void main(String[] a) { System.out.println(\"started\"); System.out.println(fee(3)); }\n}\n", "days", "days * 20"},
}

func TestReplacedBodiesRun(t *testing.T) {
	for _, p := range programs {
		t.Run(p.path, func(t *testing.T) {
			testenv.Tool(t, p.tool)
			run := func(src []byte) string {
				dir := t.TempDir()
				if err := os.WriteFile(filepath.Join(dir, p.path), src, 0o600); err != nil {
					t.Fatal(err)
				}
				cmd := exec.Command(p.tool, p.args...)
				cmd.Dir = dir
				out, err := cmd.CombinedOutput()
				if err == nil && p.tool == "rustc" {
					out, _ = exec.Command(filepath.Join(dir, "a.exe")).CombinedOutput() // the output tells how it ended
				}
				return strings.ReplaceAll(string(out), "\r", "")
			}
			f := Parse(p.path, strings.Replace(p.src, "BODY", p.now, 1))
			fee := f.Find("fee")[0]
			if out := run(f.WithBodies(map[*Definition][]byte{fee: nil})); !strings.Contains(out, "started\n") || !strings.Contains(out, "body removed") {
				t.Errorf("a blank body should load and then fail, but gave:\n%s", out)
			}
			old := Parse(p.path, strings.Replace(p.src, "BODY", p.old, 1)).Find("fee")[0].BodySource()
			expectEqual(t, "output with the old body", run(f.WithBodies(map[*Definition][]byte{fee: old})), "started\n3\n")
		})
	}
}
