package githubtest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"time"
	"unicode/utf8"
)

const maxTextBytes = 65535

// Annotation is one annotation of a Check Run.
type Annotation struct {
	Path        string `json:"path"`
	StartLine   int    `json:"start_line"`
	EndLine     int    `json:"end_line"`
	StartColumn *int   `json:"start_column"`
	EndColumn   *int   `json:"end_column"`
	Level       string `json:"annotation_level"`
	Title       string `json:"title"`
	Message     string `json:"message"`
	RawDetails  string `json:"raw_details"`
}

type checkRunRequest struct {
	Name        string `json:"name"`
	HeadSHA     string `json:"head_sha"`
	DetailsURL  string `json:"details_url"`
	ExternalID  string `json:"external_id"`
	Status      string `json:"status"`
	Conclusion  string `json:"conclusion"`
	StartedAt   string `json:"started_at"`
	CompletedAt string `json:"completed_at"`
	Output      *struct {
		Title       *string      `json:"title"`
		Summary     *string      `json:"summary"`
		Text        string       `json:"text"`
		Annotations []Annotation `json:"annotations"`
	} `json:"output"`
	Actions []struct{ Label, Description, Identifier string } `json:"actions"`
}

// problem is one entry of a 422 answer.
type problem struct {
	Resource string `json:"resource"`
	Code     string `json:"code"`
	Field    string `json:"field"`
	Message  string `json:"message"`
}

type problems []problem

func (p *problems) require(holds bool, field, complaint string) {
	if !holds {
		*p = append(*p, problem{Resource: "CheckRun", Code: "custom", Field: field, Message: field + " " + complaint})
	}
}

func (p *problems) requireBytes(text, field string) {
	p.require(len(text) <= maxTextBytes, field, fmt.Sprintf("exceeds a maximum bytesize of %d", maxTextBytes))
}

func (p *problems) requireLength(text, field string, least, most int) {
	length := utf8.RuneCountInString(text)
	p.require(least <= length && length <= most, field, fmt.Sprintf("must have %d to %d characters", least, most))
}

func (p *problems) requireOneOf(value, field string, choices ...string) {
	p.require(slices.Contains(choices, value), field, fmt.Sprintf("is not one of %q", choices))
}

func (p *problems) requireTime(value, field string) {
	_, err := time.Parse(time.RFC3339, value)
	p.require(value == "" || err == nil, field, "is not a time")
}

// readCheckRunRequest decodes a create or an update, and answers a bad one by
// itself. An unknown field is refused too, since it can only be our mistake.
func readCheckRunRequest(w http.ResponseWriter, call Call) (request checkRunRequest, ok bool) {
	decoder := json.NewDecoder(call.Body)
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&request); err != nil {
		Refuse(w, http.StatusUnprocessableEntity, "Invalid request: "+err.Error())
		return request, false
	}
	found := request.problems(call.Method == http.MethodPost)
	if len(found) > 0 {
		Reply(w, http.StatusUnprocessableEntity, map[string]any{"message": "Validation Failed", "errors": found})
	}
	return request, len(found) == 0
}

func (q checkRunRequest) problems(creating bool) problems {
	var p problems
	p.require(!creating || q.Name != "", "name", "is required")
	p.require(creating == (q.HeadSHA != ""), "head_sha", "is required on creation, and cannot be updated")
	p.requireOneOf(q.Status, "status", "", "queued", "in_progress", "completed")
	p.requireOneOf(q.Conclusion, "conclusion", "", "success", "failure", "neutral", "skipped", "cancelled", "timed_out", "action_required")
	p.require(q.Conclusion != "" || (q.Status != "completed" && q.CompletedAt == ""), "conclusion", "is required to complete a run")
	p.requireTime(q.StartedAt, "started_at")
	p.requireTime(q.CompletedAt, "completed_at")

	p.require(len(q.Actions) <= 3, "actions", "has more than 3 items")
	for _, action := range q.Actions {
		p.requireLength(action.Label, "label", 1, 20)
		p.requireLength(action.Description, "description", 1, 40)
		p.requireLength(action.Identifier, "identifier", 1, 20)
	}
	if q.Output == nil {
		return p
	}
	p.require(q.Output.Title != nil, "title", "is required")
	p.require(q.Output.Summary != nil, "summary", "is required")
	if q.Output.Summary != nil {
		p.requireBytes(*q.Output.Summary, "summary")
	}
	p.requireBytes(q.Output.Text, "text")
	p.require(len(q.Output.Annotations) <= 50, "annotations", "has more than 50 items")
	for _, annotation := range q.Output.Annotations {
		annotation.check(&p)
	}
	return p
}

func (a Annotation) check(p *problems) {
	p.require(a.Path != "", "path", "is required")
	p.require(a.StartLine >= 1, "start_line", "must be 1 or more")
	p.require(a.EndLine >= a.StartLine, "end_line", "must not be before start_line")
	for _, column := range []*int{a.StartColumn, a.EndColumn} {
		p.require(column == nil || (*column >= 1 && a.StartLine == a.EndLine), "column", "must be 1 or more, on a single line")
	}
	p.requireOneOf(a.Level, "annotation_level", "notice", "warning", "failure")
	p.require(a.Message != "", "message", "is required")
	p.requireBytes(a.Message, "message")
	p.requireBytes(a.RawDetails, "raw_details")
	p.requireLength(a.Title, "title", 0, 255)
}
