package signal

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/org/checkpoint-action/internal/engine/graph"
	"github.com/org/checkpoint-action/internal/engine/link"
	"github.com/org/checkpoint-action/internal/engine/promise"
	"github.com/org/checkpoint-action/internal/engine/source/tasklist"
	"github.com/org/checkpoint-action/internal/engine/syntax"
	"github.com/org/checkpoint-action/internal/repo/change"
	"github.com/org/checkpoint-action/internal/repo/filekind"
	"github.com/org/checkpoint-action/internal/support/memo"
)

// Detector looks for one kind of fact about a task.
type Detector struct {
	ID, Doc string
	Run     func(*Scene, *link.Task) []Signal
}

// Detectors lists every detector, in the order in which their facts are shown.
func Detectors() []Detector {
	return []Detector{
		workCited,
		nameFound,
		fileAbsent,
		symbolAbsent,
		symbolUndefined,
		bodyAbsent,
		routeUnregistered,
		dependencyAbsent,
		oldThingRemains,
		nothingChanged,
		idleEdit,
		stubBody,
		fakeBehind,
		workDeferred,
		partAdmitted,
		workProvisional,
		hollowTests,
		testFound,
		subjectUntested,
		wordsFound,
		neverReached,
		givenNothing,
		importLeadsNowhere,
		importUnmet,
		neverCompiled,
		mergeUnresolved,
		codeElided,
		cannotBeRead,
	}
}

// Scene is what the detectors of all tasks share. It is safe for concurrent use.
type Scene struct {
	*graph.Graph
	Settings
	tasks  []*link.Task
	claims func() claims
	census func(fileScope) census
	// These look at a file once, however many tasks answer for it. isMarked
	// reports whether it has the letters of any marker.
	isMarked, addsImports       func(*change.File) bool
	conflictLine                func(*change.File) int
	elisions                    func(*change.File) []Signal
	admissions, plainAdmissions func(*change.File) []syntax.Admission
	unmetImports                func(*change.File) []graph.UnmetImport
	newContracts                func() []graph.Place
	hasDoubles                  func() bool
	helperAsserts               func(name string) bool
	notesForLater               func() []note
	changesTests                func() bool
	newTests                    func() []newTests
}

// Settings is what the configuration and the task lists add to the code.
type Settings struct {
	// Markers are the project's own words for TODO.
	Markers []string
	// AllMustBeUsed looks for unused code in every task.
	AllMustBeUsed bool
	// IsSectionDone reports whether no open step beside a task could yet finish its files.
	IsSectionDone func(*tasklist.Task) bool
}

// NewScene prepares to look at tasks that were linked in the graph.
func NewScene(g *graph.Graph, tasks []*link.Task, settings Settings) *Scene {
	s := &Scene{Graph: g, Settings: settings, tasks: tasks, census: memo.Of(fileScope.census)}
	s.claims = sync.OnceValue(s.countClaims)
	s.isMarked = memo.Of(func(file *change.File) bool {
		return slices.ContainsFunc(slices.Concat(usualMarkers, s.Markers), func(marker string) bool { return strings.Contains(file.Text(), marker) })
	})
	s.addsImports = memo.Of(func(file *change.File) bool {
		return slices.ContainsFunc(file.Edits().Added, file.Syntax().OnlyImports)
	})
	s.conflictLine, s.unmetImports = memo.Of(findConflict), memo.Of(s.UnmetImports)
	s.elisions, s.changesTests = memo.Of(findElisions), sync.OnceValue(s.findChangedTests)
	s.admissions, s.plainAdmissions = memo.Of(s.newAdmissions), memo.Of(s.findPlainAdmissions)
	s.newContracts, s.hasDoubles = sync.OnceValue(s.findNewContracts), sync.OnceValue(s.findDoubles)
	s.newTests, s.helperAsserts = sync.OnceValue(s.findNewTests), memo.Of(s.findAssertingHelper)
	s.notesForLater = sync.OnceValue(s.findNotesForLater)
	return s
}

// mostPerDetector keeps one detector from burying a task in facts.
const mostPerDetector = 10

// Detect runs every detector on a task.
func (s *Scene) Detect(task *link.Task) []Signal {
	var all []Signal
	for _, detector := range Detectors() {
		found := detector.Run(s, task)
		slices.SortStableFunc(found, func(a, b Signal) int {
			return cmp.Or(cmp.Compare(a.Stance, b.Stance), cmp.Compare(b.Strength, a.Strength))
		})
		against := 0
		for _, next := range found {
			if next.Stance == Against && slices.ContainsFunc(all, func(known Signal) bool {
				return known.Stance == Against && known.Fact == next.Fact && known.Place == next.Place
			}) {
				continue
			}
			if next.Stance == Against {
				against++
			}
			if next.Detector = detector.ID; next.Stance != Against || against <= mostPerDetector {
				all = append(all, next)
			}
		}
	}
	return all
}

// eachLink gathers what look finds about each promise of the kinds.
func eachLink(task *link.Task, look func(*link.Link) []Signal, kinds ...promise.Kind) []Signal {
	var all []Signal
	for _, l := range task.Links {
		if slices.Contains(kinds, l.Kind) {
			all = append(all, look(l)...)
		}
	}
	return all
}

// eachOwnFile gathers what look finds in each source file in which the change works for the task.
func eachOwnFile(task *link.Task, look func(*change.File) []Signal) []Signal {
	var all []Signal
	for _, code := range task.Code {
		if code.File.IsTouched() && filekind.Of(code.File.Path) == filekind.Source && code.Hold != link.Lent {
			all = append(all, look(code.File)...)
		}
	}
	return all
}

// eachWorkedFile is like eachOwnFile for files of any sort. It also takes what look finds
// close to a place that the task's words or names lead to, in a file that is not its own.
func eachWorkedFile(task *link.Task, look func(*change.File) []Signal) []Signal {
	const leastFit, near = 0.5, 10
	var all []Signal
	for _, code := range task.Code {
		if code.File.IsTouched() && code.Hold != link.Lent {
			all = append(all, look(code.File)...)
		}
	}
	for _, l := range task.Links {
		place, isSure := l.Place(), l.Match == nil || l.Match.Rival == nil && l.Match.Place.SureShare() >= leastFit
		if place.File == nil || !place.File.IsTouched() || !isSure || l.State != link.Worked || l.Strength != promise.Firm {
			continue
		}
		for _, found := range look(place.File) {
			if found.Place.Span.Overlaps(syntax.Span{Start: place.Span.Start - near, End: place.Span.End + near}) {
				all = append(all, found)
			}
		}
	}
	return all
}

// isLent reports whether the task has nothing but what a parent or heading lends it of a promise.
func isLent(l *link.Link) bool { return l.Origin == promise.Lent }
