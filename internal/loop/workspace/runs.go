package workspace

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/org/checkpoint-action/checks"
	"github.com/org/checkpoint-action/report"
)

// Trigger is what asked for a verification.
type Trigger string

// The triggers.
const (
	ByDone  Trigger = "done"
	ByHook  Trigger = "hook"
	ByFinal Trigger = "final"
)

// Run is a past verification. Its file is a plain receipt, which holds no time,
// so the time and the trigger are in the file's name.
type Run struct {
	Receipt string        `json:"receipt"`
	Time    time.Time     `json:"time"`
	Trigger Trigger       `json:"trigger"`
	Result  checks.Result `json:"-"`
}

// SaveRun keeps the result as a sealed receipt.
func (w *Workspace) SaveRun(trigger Trigger, result checks.Result) (Run, error) {
	run := Run{Time: w.Now(), Trigger: trigger, Result: result}
	run.Receipt = path.Join(ReceiptsDir, run.Time.Format(StampLayout)+"-"+string(trigger)+".json")
	var receipt bytes.Buffer
	if err := report.WriteReceipt(&receipt, result, nil); err != nil {
		return Run{}, err
	}
	return run, w.Write(run.Receipt, receipt.Bytes())
}

// Runs reads up to most runs, the newest first. A receipt that was edited or
// damaged shows nothing, so it is passed over.
func (w *Workspace) Runs(most int) ([]Run, error) {
	files, err := os.ReadDir(w.Path(ReceiptsDir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var runs []Run
	for _, file := range slices.Backward(files) {
		if len(runs) == most {
			break
		}
		if run, err := w.ReadRun(file.Name()); err == nil {
			runs = append(runs, run)
		}
	}
	return runs, nil
}

// ReadRun reads the run whose receipt has that file name.
func (w *Workspace) ReadRun(name string) (Run, error) {
	stamp, trigger, _ := strings.Cut(strings.TrimSuffix(name, ".json"), "-")
	at, err := time.Parse(StampLayout, stamp)
	if err != nil || strings.ContainsAny(name, `/\`) {
		return Run{}, fs.ErrNotExist
	}
	run := Run{Receipt: path.Join(ReceiptsDir, name), Time: at, Trigger: Trigger(trigger)}
	raw, err := w.Read(run.Receipt)
	if err != nil {
		return Run{}, err
	}
	receipt, err := report.ReadReceipt(bytes.NewReader(raw))
	run.Result = receipt.Result
	return run, err
}
