package atomicfile_test

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/org/checkpoint-action/internal/loop/atomicfile"
)

const size = 1 << 20

// TestMain makes the test binary a writer that never stops, when asked to.
func TestMain(m *testing.M) {
	path := os.Getenv("REWRITE_FOREVER")
	if path == "" {
		os.Exit(m.Run())
	}
	writer := atomicfile.Writer{Staging: os.Getenv("STAGING")}
	for round := byte(0); ; round++ {
		if err := writer.Edit(path, func([]byte) ([]byte, error) { return bytes.Repeat([]byte{round}, size), nil }); err != nil {
			panic(err)
		}
		fmt.Println("written")
	}
}

func TestKillingTheWriterLeavesAWholeFileAndNoLitter(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "TASKS.md")
	for round := range 20 {
		writer := exec.Command(os.Args[0])
		writer.Env = append(os.Environ(), "REWRITE_FOREVER="+path, "STAGING="+t.TempDir())
		out, err := writer.StdoutPipe()
		if err != nil {
			t.Fatal(err)
		}
		if err := writer.Start(); err != nil {
			t.Fatal(err)
		}
		if _, err := bufio.NewReader(out).ReadString('\n'); err != nil {
			t.Fatal(err)
		}
		time.Sleep(time.Duration(round) * 300 * time.Microsecond) // to die at different points; any will do
		if err := writer.Process.Kill(); err != nil {
			t.Fatal(err)
		}
		_ = writer.Wait()
		data, err := os.ReadFile(path)
		if err != nil || len(data) != size || bytes.Count(data, data[:1]) != size {
			t.Fatalf("the file is torn: %d bytes, %v", len(data), err)
		}
		if files, _ := os.ReadDir(folder); len(files) != 1 {
			t.Fatalf("litter beside the file: %v", files)
		}
	}
}

func TestASaveInTheMeantimeIsNotLostAndTheModeIsKept(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	if err := os.WriteFile(path, []byte("a"), 0o700); err != nil {
		t.Fatal(err)
	}
	err := atomicfile.Writer{Staging: filepath.Join(t.TempDir(), "missing")}.Edit(path, func(old []byte) ([]byte, error) {
		if string(old) == "a" {
			return []byte("ac"), os.WriteFile(path, []byte("ab"), 0o700)
		}
		return append(bytes.Clone(old), 'c'), nil
	})
	if data, _ := os.ReadFile(path); err != nil || string(data) != "abc" {
		t.Errorf("got %q, %v; want both edits", data, err)
	}
	if info, _ := os.Stat(path); runtime.GOOS != "windows" && info.Mode().Perm() != 0o700 {
		t.Errorf("the mode became %v", info.Mode())
	}
}
