package signal

import (
	"slices"

	"github.com/org/checkpoint-action/internal/engine/graph"
	"github.com/org/checkpoint-action/internal/engine/link"
	"github.com/org/checkpoint-action/internal/engine/promise"
	"github.com/org/checkpoint-action/internal/engine/syntax"
	"github.com/org/checkpoint-action/internal/repo/change"
	"github.com/org/checkpoint-action/internal/repo/filekind"
)

var workProvisional = Detector{
	ID:  "work-provisional",
	Doc: "The code or test that the task's words lead to says that it is not the real thing.",
	Run: func(s *Scene, task *link.Task) []Signal {
		if task.Skeleton || task.Simulation || task.Moves {
			return nil
		}
		return eachLink(task, func(l *link.Link) []Signal {
			if l.Match == nil || l.State != link.Worked || l.Match.Rival != nil || l.Action == promise.Check {
				return nil
			}
			var best Signal
			for i, place := range l.Places {
				for _, admission := range s.admissions(place.File) {
					if found := s.weighAdmission(task, place, i == 0, admission); found.Strength > best.Strength {
						best = found.about(l)
					}
				}
				if l.Kind == promise.Test {
					break
				}
			}
			if best.Strength == Hint {
				return nil
			}
			return []Signal{best}
		}, promise.Behaviour, promise.Test)
	},
}

// newAdmissions leaves out those that cite a ticket or a later part of the plan.
func (s *Scene) newAdmissions(file *change.File) []syntax.Admission {
	if filekind.Of(file.Path) != filekind.Source || !file.IsTouched() {
		return nil
	}
	found := slices.DeleteFunc(file.Syntax().Admissions(), func(a syntax.Admission) bool {
		return !file.AddedLines().Has(a.Line) || ticket().MatchString(a.Text) || plannedWork().MatchString(a.Text) || s.OnlyMoves(file.Lines()[a.Line-1])
	})
	return found[:min(len(found), mostSuspects)]
}

// weighAdmission gives the zero Signal for one that is another task's, or that another detector looks at.
func (s *Scene) weighAdmission(task *link.Task, place graph.Place, isBest bool, admission syntax.Admission) Signal {
	at := graph.At(place.File, admission.Line)
	says := func(strength Strength) Signal {
		return Of(Todo, strength, "a comment says %q", admission.Text).At(at).CuredBy("finish it")
	}
	_, isMarked := markedNote(admission.Text, usualMarkers)
	if isMarked && answersFor(task, at) || s.isInClaimedStub(task, at) || admitsPart(task, at, admission) {
		return Signal{}
	}
	if place.Test != nil {
		if place.Test.Span.Contains(admission.Line) && isReal(place) && admission.Candour != syntax.Vague {
			return says(Weak)
		}
		if admission.Candour == syntax.Plain && len(task.Fit(admission.About).Found) > 0 {
			return says(Slight)
		}
		return Signal{}
	}
	function := functionAround(at)
	switch {
	case function == nil:
	case admission.Candour != syntax.Plain && isNamed(task, function): // real code is often the real thing for now
		return Signal{}
	case isBest && function == place.Definition && (admission.Candour == syntax.Vague || admission.Candour != syntax.Plain && len(task.Fit(admission.Text).Found) == 0):
		return says(Slight)
	case isBest && function == place.Definition:
		return says(Weak)
	case s.claims().definitions[function], isBest && place.Definition != nil && isNamed(task, place.Definition) && isCallerOf(place, function):
		return Signal{}
	case isSuspect(function) && len(task.Fit(function.Name).Found) > 0 && !answersFor(task, at):
		strength := Slight
		if len(task.Fit(function.Name).Found) > 1 {
			strength = Weak
		}
		return Of(Stub, strength, "%s %s", function.QualifiedName(), function.Body().Reason).At(graph.Of(place.File, function)).CuredBy(cureStub)
	}
	if admission.Candour == syntax.Plain && (isBest && !isMarked || len(task.Fit(admission.Text).Found) > 0) {
		return says(Slight)
	}
	return Signal{}
}

// isCallerOf reports whether a function calls the task's own, which does not call it.
func isCallerOf(own graph.Place, function *syntax.Definition) bool {
	mentions := own.File.Syntax().Mentions
	return slices.ContainsFunc(mentions(own.Definition.Name), function.Span.Contains) && !slices.ContainsFunc(mentions(function.Name), own.Definition.Span.Contains)
}

func isNamed(task *link.Task, function *syntax.Definition) bool {
	return slices.ContainsFunc(task.Code, func(code *link.Code) bool { return slices.Contains(code.Named, function) })
}

// functionAround is the innermost function at a place, or nil.
func functionAround(place graph.Place) *syntax.Definition {
	for _, definition := range slices.Backward(place.File.Syntax().DefinitionsIn(place.Span)) {
		if definition.Kind == syntax.Function || definition.Kind == syntax.Handler {
			return definition
		}
	}
	return nil
}
