// Package link looks in the code for what each task promises. It says what it
// found, how and where. What that means for the task is for the signals.
package link

import (
	"context"
	"slices"

	"github.com/org/checkpoint-action/internal/engine/graph"
	"github.com/org/checkpoint-action/internal/engine/promise"
	"github.com/org/checkpoint-action/internal/engine/source/tasklist"
	"github.com/org/checkpoint-action/internal/engine/syntax"
	"github.com/org/checkpoint-action/internal/engine/words"
	"github.com/org/checkpoint-action/internal/repo/change"
	"github.com/org/checkpoint-action/internal/support/memo"
)

// State is what became of something that a task promises.
type State uint8

// The states.
const (
	// Unknown says nothing either way: a run-time file, an alternative not taken, a search cut short.
	Unknown State = iota
	// Worked means that it is there and that the change worked on it. For an old tick, being there is enough.
	Worked
	Unchanged
	// Gone and Remains are for what the task says was removed.
	Gone
	Remains
	Absent
	// Empty is a file, folder or range of lines that is there in name only.
	Empty
	// Opaque means that it is there and cannot be read.
	Opaque
	// Outside is a path that leads out of the repository.
	Outside
)

func (s State) String() string {
	return [...]string{"unknown", "worked on", "unchanged", "gone", "remains", "absent", "empty", "unreadable", "outside"}[s]
}

// Way is how something was found.
type Way uint8

// The ways.
const (
	// ByName is the very file or definition, perhaps in another folder or naming style.
	ByName Way = iota
	// ByStandIn is something of another name that does the job.
	ByStandIn
	// ByUse is a line that refers to it.
	ByUse
	// ByWords is code that has the task's words.
	ByWords
)

func (w Way) String() string { return [...]string{"name", "stand-in", "use", "words"}[w] }

// Link ties one promise to the code.
type Link struct {
	promise.Promise
	State State
	Way   Way
	// Places is where it was found, the best first. For what is Absent it may hold the file that should have had it.
	Places []graph.Place
	// Files counts those of a folder or pattern.
	Files int
	// LacksSymbol is set where the file of "file:symbol" is there, and the symbol is Absent.
	LacksSymbol bool
	// Nearest is the likeliest meaning of a name that is Absent or, for a Connection, the file that uses the code instead.
	Nearest string
	// Lacking holds the words of an Absent name that no code of its language and sort has: for a symbol, no changed code.
	Lacking []string
	// Code is the definition that a Connection puts to use, that serves a Route, or that tests are about.
	// For an Absent file it is the code that its tests were to be about, or that uses the type it was to hold.
	Code graph.Place
	// Registration is set for a Route.
	Registration graph.Registration
	// Match is set for what is looked for by the task's words.
	Match *Match
}

// Place is the best place, or the zero one.
func (l *Link) Place() graph.Place {
	if len(l.Places) == 0 {
		return graph.Place{}
	}
	return l.Places[0]
}

func (l *Link) found(state State, way Way, places ...graph.Place) {
	l.State, l.Way, l.Places = state, way, places
}

// Hold is how much of a file a task answers for.
type Hold uint8

// The holds, from the least to the most.
const (
	// Part is only the definitions and lines that it names.
	Part Hold = iota
	// Lent is the file of its parent or heading.
	Lent
	// InFolder is a file in a folder that it names.
	InFolder
	// Named is a file that it names.
	Named
)

// Code is the part of one file that a task answers for.
type Code struct {
	File *change.File
	Hold Hold
	// Named holds the definitions that the task names, or whose lines it names,
	// and Described those that its words lead to.
	Named, Described []*syntax.Definition
	// Lines holds the ranges of lines that the task names.
	Lines []syntax.Span
}

// IsWhole reports whether the task answers for all that the change did in the file.
func (c *Code) IsWhole() bool { return c.Hold > Part }

// Task is one task, and what it was linked to.
type Task struct {
	promise.Reading
	// Source is the task as its list has it, and Listed the files that the list gives as its own.
	Source *tasklist.Task
	Listed []string
	// Old is set for a tick that the merge base had: no change is expected.
	Old bool
	// Rewords is the same task as the base words it, where that is linked too.
	Rewords *Task
	// Cited holds the places that its author gives for the work, and Citations what was found there.
	Cited     []tasklist.Citation
	Citations []*Citation

	Links []*Link
	Code  []*Code
	// Fit says how well a short text, such as a comment, has the task's words.
	Fit func(text string) Fit
}

// IsTwinOf reports whether the two are one task, as head and the base word it.
func (t *Task) IsTwinOf(other *Task) bool {
	return t.Rewords == other || other.Rewords == t
}

// Names reports whether the task answers for the file by name.
func (t *Task) Names(file *change.File) bool {
	return slices.ContainsFunc(t.Code, func(code *Code) bool { return code.File == file && code.Hold == Named })
}

// LinksOf lists the links of one kind of promise.
func (t *Task) LinksOf(kind promise.Kind) []*Link {
	return slices.DeleteFunc(slices.Clone(t.Links), func(l *Link) bool { return l.Kind != kind })
}

// linker holds what the searches for all tasks share.
type linker struct {
	*graph.Graph
	lexicon *words.Lexicon
	// queries holds the words of each task, testQueries those of its details about tests, and nameQueries those of each name that it gives.
	queries          map[*Task]query
	testQueries      map[*Task]query
	nameQueries      map[string]query
	pools            func(poolKind) *pool
	wholeOf, addedTo func(*change.File) *candidate
	namesakes        func(*change.Index) *namesakes
	// mostCompared bounds the search for a near match, so that all tasks together take linear time.
	mostCompared int
}

// All links every task, filling in its Links and Code, and returns the graph that it used.
func All(ctx context.Context, c *change.Change, tasks []*Task) *graph.Graph {
	const comparisons = 500_000
	l := &linker{lexicon: &words.Lexicon{}, queries: map[*Task]query{}, testQueries: map[*Task]query{}, nameQueries: map[string]query{}}
	promises := 1
	for _, task := range tasks {
		l.queries[task], l.testQueries[task] = newQuery(l.lexicon, task.Terms), newQuery(l.lexicon, task.TestTerms)
		for _, p := range task.Promises {
			if promises++; !task.Source.Declared && p.Strength > promise.Faint {
				l.nameQueries[nameOf(p)] = newQuery(l.lexicon, promise.TermsOf(nameOf(p)))
			}
		}
	}
	l.Graph, l.mostCompared = graph.New(ctx, c, l.lexicon), comparisons/promises
	l.pools, l.namesakes = memo.Of(l.gatherPool), memo.Of(gatherNamesakes)
	l.wholeOf, l.addedTo = memo.Of(l.readWhole), memo.Of(func(file *change.File) *candidate { return l.partOf(file, file.AddedLines()) })
	l.Each(len(tasks), func(i int) {
		(&seeker{linker: l, task: tasks[i], query: l.queries[tasks[i]], code: map[*change.File]*Code{}}).seek()
	})
	for _, circle := range Circles(tasks) {
		shareOut(circle)
	}
	l.linkCitations(tasks)
	return l.Graph
}

// nameOf is the bare name of a promised file or symbol, without what is left to be filled in.
func nameOf(p promise.Promise) string {
	if p.Kind == promise.File {
		return placeholder().ReplaceAllString(change.Stem(p.Target.Path), "")
	}
	return graph.LastPart(p.Name)
}

// seeker is the search for one task.
type seeker struct {
	*linker
	task  *Task
	query query
	code  map[*change.File]*Code
	// scope holds the files that the task names or is lent, where the rest is looked for first.
	scope []*change.File
}

// seek takes the kinds in an order in which each can build on those before it.
func (s *seeker) seek() {
	s.task.Fit = func(text string) Fit { return s.query.fit(among(s.TermsIn(text))) }
	for _, p := range s.task.Promises {
		s.task.Links = append(s.task.Links, &Link{Promise: p})
	}
	if s.task.Source.Declared {
		s.each(s.declaredFile, promise.File)
		s.each(s.namedInDeclaredFiles, promise.Symbol)
		s.claimObject()
		return
	}
	s.each(s.inferredFile, promise.File)
	s.each(s.symbol, promise.Symbol)
	s.each(s.symbolStandIn, promise.Symbol)
	s.each(s.findStandIn, promise.File)
	s.each(s.removal, promise.Removal)
	s.each(s.routeOrItsRemoval, promise.Route)
	s.each(s.dependency, promise.Dependency)
	s.each(s.test, promise.Test)
	s.each(s.namedConnection, promise.Connection)
	s.each(s.prose, promise.Behaviour, promise.Document)
	s.each(s.ownConnection, promise.Connection)
	s.claimObject()
	s.claimLent()
	s.settleChoices()
}

func (s *seeker) routeOrItsRemoval(l *Link) {
	if l.Action == promise.Remove {
		s.removedRoute(l)
	} else {
		s.route(l)
	}
}

func (s *seeker) each(find func(*Link), kinds ...promise.Kind) {
	for _, l := range s.task.Links {
		if slices.Contains(kinds, l.Kind) && l.Action != promise.Cite {
			find(l)
		}
	}
}

// claim makes the task answer for at least that much of a file.
func (s *seeker) claim(file *change.File, hold Hold) *Code {
	if s.code[file] == nil {
		s.code[file] = &Code{File: file}
		s.task.Code = append(s.task.Code, s.code[file])
	}
	s.code[file].Hold = max(s.code[file].Hold, hold)
	return s.code[file]
}

// stateOf turns "the change worked on it" into a state.
func (s *seeker) stateOf(worked bool) State {
	if worked || s.task.Old {
		return Worked
	}
	return Unchanged
}

// claimObject claims the stub that "Implement renew" left as it was. One that
// the change worked on is claimed with its file.
func (s *seeker) claimObject() {
	for _, code := range s.task.Code {
		file := code.File
		if s.task.Object == "" || code.Hold != Named || file.IsNew() || !file.Edits().Any() {
			continue
		}
		definitions := s.DefinitionsIn(file, s.task.Object)
		if !slices.ContainsFunc(definitions, func(d *syntax.Definition) bool { return file.Alters(d) || !d.Body().Kind.IsStub() }) {
			code.Named = append(code.Named, definitions...)
		}
	}
}

// claimLent serves a step such as "Write the implementation", whose only
// evidence is the files of its heading: those of its sort must then be real.
func (s *seeker) claimLent() {
	if slices.ContainsFunc(s.task.Links, func(l *Link) bool { return l.Origin != promise.Lent && l.State == Worked && l.Match == nil }) {
		return
	}
	for _, l := range s.task.LinksOf(promise.File) {
		if file := l.Place().File; l.Origin == promise.Lent && l.State == Worked && l.Files == 0 && syntax.IsTestPath(file.Path) == s.task.OnlyTests {
			s.claim(file, Lent)
		}
	}
}

// settleChoices excuses the alternatives that were not taken. Where none was, no one of them is firm.
func (s *seeker) settleChoices() {
	taken := map[int]bool{}
	for _, l := range s.task.Links {
		taken[l.Choice] = taken[l.Choice] || l.State == Worked || l.State == Gone
	}
	for _, l := range s.task.Links {
		switch {
		case l.Choice == 0 || l.State == Worked || l.State == Gone:
		case taken[l.Choice]:
			l.State, l.Strength = Unknown, promise.Faint
		default:
			l.Strength = min(l.Strength, promise.Likely)
		}
	}
}
