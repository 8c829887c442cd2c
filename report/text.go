package report

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/org/checkpoint-action/checks"
	"github.com/org/checkpoint-action/internal/escape"
)

// TextOptions says how to write for a terminal.
type TextOptions struct {
	// Color allows ANSI colours.
	Color bool
}

const (
	textCodeLines   = 7
	textOutputLines = 20
	// textEvidenceUpTo is the most tasks for which passes are explained too.
	textEvidenceUpTo = 3
	// maxColumnWidth keeps one long path or id from pushing every title aside.
	maxColumnWidth = 60
	indent         = "    "
)

// style is the parameters of an ANSI colour code.
type style string

const (
	plain   style = ""
	bold    style = "1"
	faint   style = "2"
	red     style = "31"
	green   style = "32"
	yellow  style = "33"
	magenta style = "35"
	cyan    style = "36"
)

// WriteText writes the result for a terminal: failures first, with the
// offending lines, then a line for each task that passed, then the gate.
func WriteText(w io.Writer, result checks.Result, options TextOptions) error {
	t := &terminal{out: bufio.NewWriter(w), color: options.Color}
	t.line(t.paint(faint, "Checkpoint: "+comparison(result)))
	t.gap()
	if len(result.Findings) > 0 {
		t.line(t.paint(bold, "The change as a whole"))
		for _, finding := range worstFindingsFirst(result.Findings) {
			t.finding(finding, finding.Path != "")
		}
		t.gap()
	}
	t.tasks(worstTasksFirst(result.Tasks))
	t.gap()
	t.runs(result)
	t.gap()
	t.line(t.paint(bold+";"+gateStyle(result.Gate), strings.ToUpper(string(result.Gate))), "  ", t.paint(bold, Headline(result)))
	return t.out.Flush()
}

// terminal writes lines. All that comes from a result goes through paint.
type terminal struct {
	out     *bufio.Writer
	color   bool
	wantGap bool
}

func (t *terminal) paint(s style, text string) string {
	text = escape.Line(text)
	if !t.color || s == plain || text == "" {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

// cell is painted text, padded to a column and followed by a gutter.
func (t *terminal) cell(s style, text string, width int) string {
	if width == 0 {
		return ""
	}
	return t.paint(s, text) + strings.Repeat(" ", max(width-displayWidth(text), 0)+2)
}

func displayWidth(text string) int { return uniseg.StringWidth(escape.Line(text)) }

// gap asks for one blank line before the next line.
func (t *terminal) gap() { t.wantGap = true }

func (t *terminal) line(parts ...string) {
	if t.wantGap {
		fmt.Fprintln(t.out)
	}
	t.wantGap = false
	fmt.Fprintln(t.out, strings.TrimRight(strings.Join(parts, ""), " "))
}

func (t *terminal) tasks(tasks []checks.Task) {
	var verdictWidth, placeWidth, idWidth int
	for _, task := range tasks {
		verdictWidth = max(verdictWidth, displayWidth(verdictBadge(task.Verdict)))
		placeWidth = max(placeWidth, min(displayWidth(location(task.File, task.Line)), maxColumnWidth))
		idWidth = max(idWidth, min(displayWidth(task.ID), maxColumnWidth))
	}
	for _, task := range tasks {
		titleStyle := plain
		if needsAttention(task) {
			titleStyle = bold
		}
		t.line(t.cell(verdictStyle(task.Verdict), verdictBadge(task.Verdict), verdictWidth),
			t.cell(faint, location(task.File, task.Line), placeWidth),
			t.cell(titleStyle, task.ID, idWidth),
			t.paint(titleStyle, escape.Cut(task.Title, maxTitleBytes)))
		for _, finding := range worstFindingsFirst(task.Findings) {
			t.finding(finding, inCode(task, finding))
		}
		if len(tasks) <= textEvidenceUpTo {
			for _, evidence := range task.Evidence {
				t.line(indent, t.paint(faint, "found: "+evidenceLine(evidence)))
			}
		}
		if needsAttention(task) {
			t.gap()
		}
	}
}

func (t *terminal) finding(finding checks.Finding, withPlace bool) {
	first, more, _ := strings.Cut(strings.TrimSpace(finding.Message), "\n")
	t.line(indent, t.paint(severityStyle(finding.Severity), string(finding.Severity)+":"), " ",
		t.paint(plain, first), " ", t.paint(faint, "["+finding.Rule+"]"))
	for line := range strings.Lines(more) {
		t.line(indent, "  ", t.paint(plain, line))
	}
	if !withPlace {
		return
	}
	t.line(indent, "  ", t.paint(faint, "at"), " ", t.paint(cyan, location(finding.Path, finding.Line)))
	if finding.Severity != checks.SeverityNotice {
		t.code(codeLines(finding.Excerpt, finding.Line, finding.EndLine, textCodeLines), severityStyle(finding.Severity))
	}
}

func (t *terminal) code(lines []codeLine, markStyle style) {
	for _, line := range lines {
		mark, textStyle := " ", faint
		if line.Marked {
			mark, textStyle = ">", plain
		}
		digits := len(fmt.Sprint(lines[len(lines)-1].Number))
		t.line(indent, "  ", t.paint(markStyle, mark), t.paint(faint, fmt.Sprintf(" %*d │ ", digits, line.Number)), t.paint(textStyle, line.Text))
	}
}

func (t *terminal) runs(result checks.Result) {
	if len(result.Runs) == 0 {
		return
	}
	t.line(t.paint(bold, "Runs"), "  ", t.paint(faint, "isolation: "+isolationNote(result.Isolation)))
	width := 0
	for _, run := range result.Runs {
		width = max(width, min(displayWidth(runTitle(run)), maxColumnWidth))
	}
	for _, run := range result.Runs {
		if !runWentWrong(run) {
			t.line(indent, t.cell(plain, runTitle(run), width), t.paint(faint, runOutcome(run)))
			continue
		}
		t.line(indent, t.cell(plain, runTitle(run), width), t.paint(red, runOutcome(run)))
		t.line(indent, "  ", t.paint(faint, "$ "+escape.Cut(run.Command, maxCodeLineBytes)))
		for _, line := range outputTail(run, textOutputLines) {
			t.line(indent, "  ", t.paint(faint, "│ "), t.paint(plain, strings.ReplaceAll(line, "\t", indent)))
		}
	}
}

func verdictBadge(verdict checks.Verdict) string {
	return verdictSign(verdict) + " " + verdictLabel(verdict)
}

func verdictSign(verdict checks.Verdict) string {
	switch verdict {
	case checks.VerdictFailed:
		return "✗"
	case checks.VerdictNeedsReview:
		return "?"
	case checks.VerdictVerified:
		return "✓"
	case checks.VerdictSkipped:
		return "-"
	}
	return "!"
}

func verdictStyle(verdict checks.Verdict) style {
	switch verdict {
	case checks.VerdictFailed:
		return red
	case checks.VerdictNeedsReview:
		return magenta
	case checks.VerdictVerified:
		return green
	case checks.VerdictSkipped:
		return faint
	}
	return yellow
}

func severityStyle(severity checks.Severity) style {
	switch severity {
	case checks.SeverityFailure:
		return red
	case checks.SeverityWarning:
		return yellow
	}
	return cyan
}

func gateStyle(gate checks.Gate) style {
	switch gate {
	case checks.GatePass:
		return green
	case checks.GateUndecided:
		return yellow
	}
	return red
}
