package signal

import (
	"cmp"
	"slices"

	"github.com/org/checkpoint-action/internal/engine/graph"
	"github.com/org/checkpoint-action/internal/engine/link"
	"github.com/org/checkpoint-action/internal/engine/promise"
	"github.com/org/checkpoint-action/internal/engine/syntax"
	"github.com/org/checkpoint-action/internal/repo/filekind"
)

var cannotBeRead = Detector{
	ID:  "cannot-be-read",
	Doc: "The task's code is past a limit, is not in the repository, or does not parse.",
	Run: func(s *Scene, task *link.Task) []Signal {
		found := eachLink(task, func(l *link.Link) []Signal {
			if l.State != link.Opaque || l.Strength != promise.Firm {
				return nil
			}
			file := l.Place().File
			return []Signal{Of(Unreadable, Weak, "%s %s, so it was not checked; name its source, or a test", file.Path, cmp.Or(file.Opaque(), file.Syntax().StatusReason())).about(l)}
		}, promise.File)
		for _, code := range task.Code {
			if filekind.Of(code.File.Path) != filekind.Source {
				continue
			}
			if function := s.unparsedIn(task, code); code.Hold != link.Lent && code.File.Syntax().GaveUp() {
				found = append(found, Of(Unreadable, Weak, "%s %s, so it was not checked; name a test", code.File.Path, code.File.Syntax().StatusReason()).At(graph.Place{File: code.File}))
			} else if function != nil {
				// The grammar may only be older than the code, which is no reason to warn of a task in prose.
				strength := Slight
				if task.Source.Declared {
					strength = Weak
				}
				found = append(found, Of(Unreadable, strength, "%s could not be parsed, so it was not checked; mend its syntax or, if that is only new, name a test",
					function.QualifiedName()).At(graph.Of(code.File, function)))
			}
		}
		return found
	},
}

// unparsedIn finds a claimed function that a syntax error hides, where no test will speak for it.
func (s *Scene) unparsedIn(task *link.Task, code *link.Code) *syntax.Definition {
	if !task.Source.Tests.IsEmpty() {
		return nil
	}
	for _, d := range slices.Concat(code.Named, code.Described) {
		if d.Kind == syntax.Function && d.Body().Kind == syntax.Unknown {
			return d
		}
	}
	if !task.Source.Declared || !code.IsWhole() || answersForTests(task, code) {
		return nil
	}
	return s.census(fileScope{code.File, task.Old || !code.File.Edits().Any()}).unparsed
}
