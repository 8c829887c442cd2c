package github

import (
	"strings"
	"unicode/utf8"

	gh "github.com/google/go-github/v60/github"
)

// GitHub refuses a whole request for one field that is over its limit.
const (
	maxTextBytes  = 65535
	maxTitleBytes = 255
)

// Conclusion is how a Check Run ends.
type Conclusion string

// The conclusions in use. Neutral and skipped are left out on purpose: both
// satisfy a required check.
const (
	Success        Conclusion = "success"
	Failure        Conclusion = "failure"
	ActionRequired Conclusion = "action_required"
	Cancelled      Conclusion = "cancelled" //nolint:misspell // GitHub's spelling
)

// Content is what a completed Check Run shows. Text that is too long for
// GitHub is cut when it is sent.
type Content struct {
	Conclusion Conclusion
	Title      string
	// Summary is Markdown.
	Summary     string
	DetailsURL  string
	Annotations []Annotation
}

// Annotation is a plain-text note on lines of the head commit.
type Annotation struct {
	Path          string
	Line, EndLine int
	// Level is notice, warning or failure.
	Level          string
	Title, Message string
}

func (c Content) update(name string, batch []Annotation, conclude bool) gh.UpdateCheckRunOptions {
	update := gh.UpdateCheckRunOptions{Name: name, DetailsURL: optional(c.DetailsURL), Output: &gh.CheckRunOutput{
		Title:   new(cut(c.Title, maxTitleBytes)),
		Summary: new(cut(c.Summary, maxTextBytes)),
	}}
	for _, annotation := range batch {
		update.Output.Annotations = append(update.Output.Annotations, annotation.payload())
	}
	if conclude {
		update.Status, update.Conclusion = new("completed"), new(string(c.Conclusion))
	}
	return update
}

func (a Annotation) payload() *gh.CheckRunAnnotation {
	line := max(a.Line, 1)
	return &gh.CheckRunAnnotation{
		Path:            new(validText(a.Path)),
		StartLine:       &line,
		EndLine:         new(max(a.EndLine, line)),
		AnnotationLevel: &a.Level,
		Title:           optional(cut(a.Title, maxTitleBytes)),
		Message:         new(cut(a.Message, maxTextBytes)),
	}
}

// validText is the text as JSON carries it, which can be longer in bytes.
func validText(text string) string { return strings.ToValidUTF8(text, string(utf8.RuneError)) }

// cut shortens text to limit bytes, between two characters.
func cut(text string, limit int) string {
	const ellipsis = "…"
	text = validText(text)
	if len(text) <= limit {
		return text
	}
	end := limit - len(ellipsis)
	for !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end] + ellipsis
}
