package agents

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
)

// Stop is an agent's notice that it is about to stop.
type Stop struct {
	Session string
	// Folders says where the work may be, the likeliest first.
	Folders []string
	// Interrupted means that the user or an error ended the turn, not the agent.
	Interrupted bool
	// Sender names the agent where the notice is in a form that only it uses.
	// Some agents also run the hooks in Claude Code's settings.
	Sender string
}

// stopInput is the fields that matter, from every agent's input.
type stopInput struct {
	Session        string   `json:"session_id"`
	CopilotSession string   `json:"sessionId"`
	CursorSession  string   `json:"conversation_id"`
	Cwd            string   `json:"cwd"`
	WorkspaceRoots []string `json:"workspace_roots"`
	Status         string   `json:"status"`
	Extra          struct {
		ChangedPaths []string `json:"changed_paths"`
	} `json:"extra"`
}

// ReadStop reads a hook's input. It does not wait for the stream to close, and
// takes an empty one for a notice without details.
func ReadStop(from io.Reader) (Stop, error) {
	text := bufio.NewReader(from)
	if first, _, err := text.ReadRune(); err == nil && first != '\uFEFF' { // PowerShell's pipes may start with one
		_ = text.UnreadRune() // cannot fail after a read
	}
	var input stopInput
	if err := json.NewDecoder(text).Decode(&input); err != nil && !errors.Is(err, io.EOF) {
		return Stop{}, fmt.Errorf("the hook's input is not the JSON that the agent documents: %w", err)
	}
	stop := Stop{
		Session:     cmp.Or(input.Session, input.CopilotSession, input.CursorSession),
		Interrupted: input.Status == "aborted" || input.Status == "error",
	}
	switch {
	case input.CursorSession != "":
		stop.Sender = "cursor"
	case input.CopilotSession != "":
		stop.Sender = "copilot"
	}
	// Hermes's cwd is its own, which may be far from the files that it changed.
	for _, path := range input.Extra.ChangedPaths {
		if !filepath.IsAbs(path) {
			path = filepath.Join(input.Cwd, path)
		}
		stop.Folders = append(stop.Folders, filepath.Dir(path))
	}
	if input.Cwd != "" {
		stop.Folders = append(stop.Folders, input.Cwd)
	}
	stop.Folders = append(append(stop.Folders, input.WorkspaceRoots...), ".")
	return stop, nil
}

// Answer sends the agent back to work with the reason or, given none, lets it
// stop. It writes no other key, because Codex refuses those that it does not know.
func (a Agent) Answer(to io.Writer, reason string) error {
	var answer any = struct{}{}
	if reason != "" {
		answer = a.block(reason)
	}
	encoder := json.NewEncoder(to)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(answer)
}

func decision(word string) func(string) any {
	return func(reason string) any { return map[string]string{"decision": word, "reason": reason} }
}

func followUp(reason string) any { return map[string]string{"followup_message": reason} }

func keepGoing(reason string) any { return map[string]string{"action": "continue", "message": reason} }
