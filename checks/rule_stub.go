package checks

import (
	"slices"

	"github.com/org/checkpoint-action/internal/change"
	"github.com/org/checkpoint-action/internal/filekind"
	"github.com/org/checkpoint-action/internal/locate"
	"github.com/org/checkpoint-action/internal/names"
	"github.com/org/checkpoint-action/internal/syntax"
)

func stub() rule {
	return rule{
		id: "stub",
		summary: "The claimed code's body is empty, only says \"not implemented\", only logs, returns a constant under a comment " +
			"that admits it, or only calls such a function. A bare constant that ignores its parameters is a warning.",
		declared: "failure", inferred: "failure when it is the claimed code, else warning",
		onTask: func(j *judgement, s *subject) []Finding {
			if s.claim.Skeleton {
				return nil
			}
			var findings []Finding
			for _, code := range s.found.Code {
				if filekind.Of(code.File.Path) == filekind.Source && !s.claimsTestsIn(code) {
					findings = append(findings, j.stubsIn(s, code)...)
				}
			}
			const most = 10
			return tidy(findings)[:min(most, len(findings))]
		},
	}
}

// claimsTestsIn reports whether the code is tests, where stand-ins are at home.
func (s *subject) claimsTestsIn(code *locate.Code) bool {
	return syntax.IsTestPath(code.File.Path) && (code.Whole || !s.task.Declared || len(claimedTests(s, code)) > 0)
}

func (j *judgement) stubsIn(s *subject, code *locate.Code) []Finding {
	var findings []Finding
	seen := map[*syntax.Definition]bool{}
	report := func(functions []*syntax.Definition, blocks func(*syntax.Definition) bool) {
		for _, function := range functions {
			body := function.Body()
			if seen[function] || !body.Kind.IsStub() && body.Kind != syntax.BareConstant && body.Kind != syntax.Confessed {
				continue
			}
			seen[function] = true
			severity := SeverityWarning
			if body.Kind.IsStub() && blocks(function) {
				severity = SeverityFailure
			}
			findings = append(findings, onCode(severity, code.File, function.Span, "%s %s; implement it or %s", function.QualifiedName(), body.Reason, s.untick()))
		}
	}

	namesFunction := slices.ContainsFunc(code.Named, func(d *syntax.Definition) bool { return d.Kind == syntax.Function })
	for _, definition := range code.Named {
		switch {
		case definition.Kind != syntax.Type && !hasRealTwin(definition, code.Named):
			report([]*syntax.Definition{definition}, func(d *syntax.Definition) bool { return s.task.Declared || s.promises(d) })
		case definition.Kind == syntax.Type && (s.task.Declared || !namesFunction):
			methods := functionsOf(definition.Members)
			if !definition.Body().Kind.IsStub() && code.File.Alters(definition) {
				methods = s.altered(code.File, methods)
			}
			report(methods, s.blocksAmong(methods, code.File.Alters(definition) || s.old, true))
		}
	}
	if code.Whole {
		functions := functionsOf(code.File.Syntax().Definitions())
		// A file that is ticked and not touched can only be claimed as it stands.
		worked := s.old || code.File.Edits().Any()
		if worked {
			functions = s.altered(code.File, functions)
		}
		blocks := s.blocksAmong(functions, worked, j.isOwnFile(s, code.File))
		if s.task.Declared || code.Direct && !namesFunction {
			report(slices.DeleteFunc(functions, func(d *syntax.Definition) bool { return j.belongsToAnother(s, d) || !worked && !blocks(d) }), blocks)
		}
	}
	return findings
}

// hasRealTwin reports whether an overload or a build variant does the work.
func hasRealTwin(function *syntax.Definition, named []*syntax.Definition) bool {
	return slices.ContainsFunc(named, func(other *syntax.Definition) bool {
		return other.QualifiedName() == function.QualifiedName() && other.Kind == syntax.Function && other.Body().Kind == syntax.Real
	})
}

func functionsOf(definitions []*syntax.Definition) []*syntax.Definition {
	return slices.DeleteFunc(slices.Clone(definitions), func(d *syntax.Definition) bool { return d.Kind != syntax.Function && d.Kind != syntax.Handler })
}

// altered keeps the definitions that the change worked on; for an old tick, all.
func (s *subject) altered(file *change.File, definitions []*syntax.Definition) []*syntax.Definition {
	return slices.DeleteFunc(slices.Clone(definitions), func(d *syntax.Definition) bool { return !s.old && !file.Alters(d) })
}

// promises reports whether an inferred task plainly asks for the function.
func (s *subject) promises(function *syntax.Definition) bool {
	return slices.ContainsFunc(s.found.Sightings, func(seen *locate.Sighting) bool {
		return seen.IsSymbol && seen.Firm() && seen.File != nil && seen.Span.Overlaps(function.Span)
	})
}

// blocksAmong decides for stubs that a task does not name. In a plan, several
// tasks share a file, so an inferred one is blocked only where the stub is what
// its title speaks of, or where stubs are a good part of the work.
func (s *subject) blocksAmong(functions []*syntax.Definition, worked, ownsThem bool) func(*syntax.Definition) bool {
	stubs, admitted, judged := 0, 0, 0
	for _, function := range functions {
		kind := function.Body().Kind
		if kind.IsStub() {
			stubs++
		}
		if isAdmitted(function) {
			admitted++
		}
		if kind != syntax.Idiom {
			judged++
		}
	}
	return func(function *syntax.Definition) bool {
		words := names.SetOf(names.Stems(function.Name))
		inTitle := len(words) > 1 && words.Shared(s.claim.Words) == len(words)
		manyStubs := ownsThem && admitted >= 2 && 3*admitted >= judged
		return s.task.Declared && worked || stubs == judged || isAdmitted(function) && (inTitle || manyStubs)
	}
}

// isAdmitted reports whether the code itself says that it is unfinished, and
// does not say that it waits for a later part of the plan.
func isAdmitted(function *syntax.Definition) bool {
	body := function.Body()
	return (body.Kind == syntax.NotImplemented || body.Kind == syntax.Admitted) && !plannedWork().MatchString(body.Reason)
}

// belongsToAnother reports whether an inferred task's file holds the function
// for the sake of another task, which names it.
func (j *judgement) belongsToAnother(s *subject, function *syntax.Definition) bool {
	if s.task.Declared || !function.Body().Kind.IsStub() {
		return false
	}
	return j.claimants().named[function]
}

// claimants says what the judged tasks claim between them.
type claimants struct {
	named map[*syntax.Definition]bool
	// files counts the tasks that name each file.
	files map[*change.File]int
}

func (j *judgement) countClaimants() claimants {
	all := claimants{named: map[*syntax.Definition]bool{}, files: map[*change.File]int{}}
	for _, s := range j.subjects {
		for _, code := range s.found.Code {
			if code.Direct {
				all.files[code.File]++
			}
			for _, definition := range code.Named {
				all.named[definition] = true
			}
		}
	}
	return all
}

// isOwnFile reports whether no other tick of the change names the file.
func (j *judgement) isOwnFile(s *subject, file *change.File) bool {
	return s.task.Declared || j.claimants().files[file] == 1
}
