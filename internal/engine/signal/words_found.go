package signal

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/org/checkpoint-action/internal/engine/graph"
	"github.com/org/checkpoint-action/internal/engine/link"
	"github.com/org/checkpoint-action/internal/engine/promise"
	"github.com/org/checkpoint-action/internal/engine/syntax"
	"github.com/org/checkpoint-action/internal/repo/change"
	"github.com/org/checkpoint-action/internal/repo/filekind"
)

// The shares of a task's words that code must have.
const (
	// inNamedCode is enough where the task names the file or symbol.
	inNamedCode = 0.4
	// inFoundCode, with inFoundPlace of them close together, is enough where it names nothing.
	inFoundCode, inFoundPlace = 0.8, 0.6
	// inNoCode is the most that still means that some code does not speak of the task, and inStrayCode what any code may have by chance.
	inNoCode, inStrayCode = 0.49, 0.25
	// inOtherCode is enough for code, new or old, to be the work under other names.
	inOtherCode = 0.7
	// inEarlierCode is enough for unchanged files that the task names to be the work that landed before.
	inEarlierCode = 0.75
)

var wordsFound = Detector{
	ID:  "words-found",
	Doc: "The code or document that the change adds has the task's words, or nothing does.",
	Run: func(s *Scene, task *link.Task) []Signal {
		return eachLink(task, func(l *link.Link) []Signal {
			if l.Match.Change.Total+l.Match.Change.Unknown == 0 && !l.Match.Anchored && hasOtherWork(task) || onlyTakesAway(task, l) {
				return []Signal{support(l, "the task says no more than what it names").At(graph.Place{})}
			}
			if l.Kind == promise.Document && task.InComments {
				return s.commentsFound(task, l)
			}
			if l.State == link.Worked && s.fitsAsWork(task, l) {
				found := support(l, "%s has the task's words%s", nameOf(l.Place()), listed(l.Match.Change.Found))
				return append([]Signal{found}, leads(l, 1)...)
			}
			return append(s.wordsAbsent(task, l), leads(l, 0)...)
		}, promise.Behaviour, promise.Document)
	},
}

// onlyTakesAway reports whether what the task removes or moves is gone, and it has few words besides.
func onlyTakesAway(task *link.Task, work *link.Link) bool {
	const mostBesides = 2
	return (work.Action == promise.Shrink || task.Moves) && len(work.Match.Change.Lacking) <= mostBesides &&
		slices.ContainsFunc(task.Links, func(l *link.Link) bool {
			return l.State == link.Gone && l.Origin == promise.Title && l.Place().File != nil || l.State == link.Gone && l.Kind == promise.File
		})
}

// mayBeElsewhere reports whether some code, new or old, has so many of the
// task's words that it may be the work under other names.
func mayBeElsewhere(task *link.Task) bool {
	return slices.ContainsFunc(task.Links, func(l *link.Link) bool {
		if l.Match == nil || l.Name != "" {
			return false
		}
		inTree, _ := l.Match.Tree()
		return max(l.Match.Change.SureShare(), inTree.SureShare()) >= inOtherCode && len(inTree.Found) > 2
	})
}

// isDoneUnderAnotherName reports whether a new function or test, which no other task fits better, is called by the task's words and has most of them.
func isDoneUnderAnotherName(task *link.Task) bool {
	return slices.ContainsFunc(task.Links, func(l *link.Link) bool {
		m := l.Match
		return m != nil && l.Name == "" && l.State == link.Worked && m.Rival == nil && isTelling(m.Name) && len(m.Name.Found) > 1 && m.Place.SureShare() > inNoCode
	})
}

// hasOtherWork reports whether the change works on, or removes, something that the task itself names.
func hasOtherWork(task *link.Task) bool {
	return slices.ContainsFunc(task.Links, func(l *link.Link) bool {
		return (l.State == link.Worked || l.State == link.Gone) && l.Match == nil && !isLent(l) && l.Strength > promise.Faint
	})
}

// usesTitleNames reports whether the title gives names, and the change works on or with each of them.
func usesTitleNames(task *link.Task) bool {
	named := slices.DeleteFunc(slices.Clone(task.Links), func(l *link.Link) bool {
		return l.Subject() == "" || l.Kind == promise.Connection && l.State == link.Unknown || l.Origin != promise.Title || l.Strength == promise.Faint
	})
	return len(named) > 0 && !slices.ContainsFunc(named, func(l *link.Link) bool { return l.State != link.Worked })
}

// landedEarlier reports whether the unchanged files that the task names have its words.
func landedEarlier(task *link.Task) bool {
	return slices.ContainsFunc(task.Links, func(l *link.Link) bool {
		return l.Match != nil && l.Name == "" && len(l.Match.Untouched().Found) > 0 && l.Match.Untouched().SureShare() >= inEarlierCode
	})
}

func (s *Scene) fitsAsWork(task *link.Task, l *link.Link) bool {
	m := l.Match
	if l.Kind == promise.Document && len(m.Change.Lacking) > 0 && m.Change.Share() < inFoundPlace {
		return false // prose has no reason to put things in other words than the task did
	}
	if l.Kind == promise.Behaviour && hasAllItsNames(task) && m.Change.Share() >= inNamedCode {
		return true
	}
	if m.Anchored {
		// Code need not repeat the word or two that say what its file is.
		isLabel := len(m.Change.Lacking) == 0 || len(m.Change.Lacking) == 1 && len(m.Change.Found) > 0 && !m.Change.Lacking[0].IsName() ||
			s.makesItsCode(task) && (len(m.Change.Found) > 0 || len(m.Change.Lacking) <= 2)
		return isLabel || m.Change.Share() >= inNamedCode || m.Files().Share() >= inFoundCode
	}
	isCalledSo := len(m.Name.Found) > 1
	// Any line may have one word by chance, so it has to be in a name.
	isByChance := len(m.Place.Found) == 1 && len(m.Name.Found) == 0 && l.Kind == promise.Behaviour && l.Action != promise.Shrink && !isInManifest(l)
	return (isCalledSo || m.Change.SureShare() >= inFoundCode) && m.Place.SureShare() >= inFoundPlace && isTelling(m.Place) && !isByChance && m.Rival == nil
}

// isInManifest reports whether the words lead to a changed dependency, whose line has only its name and version.
func isInManifest(l *link.Link) bool {
	return l.State == link.Worked && len(l.Match.Place.Found) > 0 && filekind.IsManifest(l.Place().File.Path)
}

// hasAllItsNames reports whether the task names several symbols or routes, and the change works on each.
func hasAllItsNames(task *link.Task) bool {
	named := slices.DeleteFunc(append(task.LinksOf(promise.Symbol), task.LinksOf(promise.Route)...), func(l *link.Link) bool { return l.Strength == promise.Faint })
	return len(named) > 1 && !slices.ContainsFunc(named, func(l *link.Link) bool { return l.State != link.Worked })
}

// isTelling reports whether the words found are too many, or too weighty, to be there by chance.
func isTelling(fit link.Fit) bool {
	const leastOfSeveral = 1.5
	return len(fit.Found) > 1 && fit.Weight >= leastOfSeveral || len(fit.Found) > 0 && len(fit.Lacking) == 0 && fit.Weight >= 1
}

// makesItsCode reports whether the title names a function or type of a new file, or a new file that is no other task's.
func (s *Scene) makesItsCode(task *link.Task) bool {
	return slices.ContainsFunc(task.Links, func(l *link.Link) bool {
		file := l.Place().File
		if l.Strength == promise.Faint || l.Origin != promise.Title || l.State != link.Worked || file == nil || !file.IsNew() {
			return false
		}
		return l.Kind == promise.File && s.claims().files[file] <= 1 || l.Kind == promise.Symbol && l.Action == promise.Create && l.Place().Definition != nil
	})
}

func (s *Scene) wordsAbsent(task *link.Task, l *link.Link) []Signal {
	const cure = "name the file or function that does it"
	m := l.Match
	if len(m.Change.Lacking) == 0 || m.Change.Share() > inNoCode || l.Action == promise.Check || l.Action == promise.Shrink || len(task.Source.Children) > 0 || landedEarlier(task) || isInManifest(l) {
		return nil
	}
	if m.Anchored {
		if fit := m.Files(); len(fit.Found) == 0 && len(fit.Lacking) > 1 && hasOtherWork(task) && !s.makesItsCode(task) {
			return []Signal{Of(WorkMissing, Weak, "the task's code does not speak of %s", quote(fit.Lacking)).about(l).CuredBy(cure)}
		}
		return nil
	}
	if l.Kind == promise.Document {
		return []Signal{Of(WorkMissing, Weak, "no document or comment that the change adds speaks of %s", quote(m.Change.Lacking)).about(l).CuredBy(cure)}
	}
	strength, elsewhere := s.absenceOfWords(l, inStrayCode)
	if fit, place := m.Tree(); strength == Hint || len(fit.Lacking) == 0 && isCalledAfter(task, place) || usesTitleNames(task) {
		return elsewhere
	}
	return append(elsewhere, Of(WorkMissing, strength, "no code that the change adds speaks of %s", quote(m.Change.Lacking)).about(l).CuredBy(cure))
}

// absenceOfWords weighs it that the change lacks a task's words, by how well the
// rest of the tree has them. A change without code only catches up with earlier
// work. One with code may too, unless it has no more than stray of the words.
func (s *Scene) absenceOfWords(l *link.Link, stray float64) (strength Strength, elsewhere []Signal) {
	fit, place := l.Match.Tree()
	if fit.Share() > inNoCode && len(fit.Found) > 0 && l.Place().File != place.File {
		elsewhere = []Signal{beside(l, place, "%s has some of the task's words, and is not changed for it", place.File.Path)}
	}
	switch lacking := l.Match.Change.Lacking; {
	case !s.ChangesCode() && fit.Share() > inNoCode, len(lacking) == 1 && !lacking[0].IsName():
		return Hint, elsewhere
	case fit.Share() <= inNoCode && s.ChangesCode() && s.Tree().IsComplete:
		return Strong, elsewhere
	case fit.Share() < inOtherCode && len(fit.Lacking) > 0, l.Match.Change.Share() <= stray:
		return Weak, elsewhere
	}
	return Hint, elsewhere
}

// isCalledAfter reports whether the name of the function at a place has most of the task's words.
func isCalledAfter(task *link.Task, place graph.Place) bool {
	if place.File == nil || syntax.IsTestPath(place.File.Path) {
		return false
	}
	function := functionAround(place)
	return function != nil && isTelling(task.Fit(function.Name)) && task.Fit(function.Name).Share() >= inOtherCode
}

// leads shows a reviewer the places that the words led to, from the one at first, one in each file.
func leads(l *link.Link, first int) []Signal {
	const mostFiles = 3
	var found []Signal
	var shown []*change.File
	for i, place := range l.Places {
		if len(shown) == mostFiles || slices.Contains(shown, place.File) {
			continue
		}
		if shown = append(shown, place.File); i >= first {
			found = append(found, beside(l, place, "%s has some of the task's words", nameOf(place)))
		}
	}
	return found
}

func nameOf(place graph.Place) string {
	switch {
	case place.Test != nil:
		return fmt.Sprintf("the test %q in %s", place.Test.Name, place.File.Path)
	case place.Definition != nil:
		return place.Definition.QualifiedName() + " in " + place.File.Path
	}
	return place.File.Path
}

// quote lists the weightiest few terms.
func quote(terms []promise.Term) string {
	const most = 4
	terms = slices.Clone(terms)
	slices.SortStableFunc(terms, func(a, b promise.Term) int { return cmp.Compare(b.Weight, a.Weight) })
	var texts []string
	for _, term := range terms[:min(len(terms), most)] {
		texts = append(texts, strconv.Quote(term.Text))
	}
	return strings.Join(texts, ", ")
}

func listed(terms []promise.Term) string {
	if len(terms) == 0 {
		return ""
	}
	return " (" + quote(terms) + ")"
}
