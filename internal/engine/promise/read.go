package promise

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/org/checkpoint-action/internal/engine/source/target"
	"github.com/org/checkpoint-action/internal/engine/source/tasklist"
	"github.com/org/checkpoint-action/internal/engine/syntax"
	"github.com/org/checkpoint-action/internal/engine/words"
	"github.com/org/checkpoint-action/internal/repo/filekind"
)

// A task that is a diary names far more than it promises; the rest is not read.
const (
	maxParagraph = 8 << 10
	maxBody      = 200
	maxMentions  = 200
	maxTerms     = 80
	maxLogged    = 1000
)

// Reader reads the tasks of one list. It remembers what parents and headings
// say, since many tasks share them, and is not safe for concurrent use.
type Reader struct {
	style    func() listStyle
	tasks    map[*tasklist.Task]*prose
	headings map[string]*prose
}

// NewReader makes a Reader for a list with these tasks.
func NewReader(list []*tasklist.Task) *Reader {
	return &Reader{
		style: sync.OnceValue(func() listStyle { return styleOf(list) }),
		tasks: map[*tasklist.Task]*prose{}, headings: map[string]*prose{},
	}
}

// Read returns what the task promises. logged holds, for a declared task, the
// files of its latest CLAIM in the agent log.
func (r *Reader) Read(task *tasklist.Task, logged []string) Reading {
	own := r.readTask(task)
	verb, inTitle := own.firstVerb(), meaningIn(own.title...)
	reading := Reading{
		Object:         own.object(),
		Acts:           verb != 0 || inTitle.has(test|in|unit) || len(own.title) > 0 && own.title[0].tokens[0].isMention(),
		Makes:          verb.has(create) || verb == 0 && inTitle.has(in),
		MakesEndpoint:  own.makesEndpoint(),
		Dropped:        IsDropped(task),
		Skeleton:       own.asksForSkeleton(),
		Simulation:     (inTitle | meaningIn(own.details...)).has(simulates) && !verb.has(replace|remove),
		Declaration:    inTitle.has(declares),
		Implements:     verb.has(implements),
		KeepsBehaviour: verb.has(refactor|rename|move|remove) || inTitle.has(keeps),
		Moves:          verb.has(refactor | rename | move),
		SkipsTests:     (inTitle | meaningIn(own.details...)).has(skip),
		Documents:      own.documents(),
		InComments:     own.asksForComments(),
		DefersTests:    own.defersTests(),
	}
	for _, named := range own.mentions {
		reading.Promises = append(reading.Promises, named.Promise)
	}
	if task.Declared {
		symbols := slices.DeleteFunc(slices.Clone(reading.Promises), func(p Promise) bool { return p.Kind != Symbol || !p.Action.IsWork() })
		reading.Promises = append(withLogged(declaredFiles(task, reading.Promises), logged), symbols...)
		_, reading.OnlyTests = own.testing()
		return reading
	}
	markInPassing(reading.Promises, own.mentions)
	reading.adoptListedRoutes(task.Title)
	if own.leavesNoTrace() {
		reading.Promises = []Promise{{Kind: NoTrace, Action: Check}}
		return reading
	}
	reading.splitSymbols()
	lenders := r.lenders(task)
	reading.borrow(task, lenders, r)
	reading.addPurpose(own, lenders, r.style().foreign)
	reading.Terms = r.terms(own, lenders)
	return reading
}

// markInPassing marks the second path of "Add a.py, to be called from b.kt".
func markInPassing(promises []Promise, mentions []mention) {
	makesFile := slices.ContainsFunc(promises, func(p Promise) bool { return p.Kind == File && p.Action == Create && p.Origin == Title })
	for i, p := range promises {
		if makesFile && p.Kind == File && p.Action == Work && !mentions[i].listed {
			promises[i].InPassing, promises[i].Strength = true, min(p.Strength, Likely)
		}
	}
}

// adoptListedRoutes takes an /exports below "Add the export routes" for one that it makes.
// A path with none of the title's words may be another service's, or the one that is replaced.
func (reading *Reading) adoptListedRoutes(title string) {
	if !reading.MakesEndpoint || slices.ContainsFunc(reading.Promises, func(p Promise) bool { return p.Kind == Route && p.Origin == Title }) {
		return
	}
	inTitle := words.SetOf(TellingStems(clip(title)))
	for i, p := range reading.Promises {
		if p.Kind == Route && p.Action == Work && slices.ContainsFunc(words.Stems(p.Name), inTitle.Has) {
			reading.Promises[i].Action = Create
		}
	}
}

// splitSymbols makes two promises of "cart.py:total", since the function may be found in another file.
func (reading *Reading) splitSymbols() {
	for i, p := range reading.Promises {
		if p.Kind == File && p.Target.Symbol != "" && filekind.Of(p.Target.Path) == filekind.Source && p.Action.IsWork() && identifier().MatchString(p.Target.Symbol) {
			name := strings.ReplaceAll(p.Target.Symbol, "::", ".")
			reading.Promises = append(reading.Promises, Promise{Kind: Symbol, Action: p.Action, Strength: p.Strength, Origin: p.Origin, Name: name})
		}
		reading.Promises[i].Target = target.Target{Path: p.Target.Path, Folder: p.Target.Folder}
	}
}

// lenders lists what stands above a task, the nearest first.
func (r *Reader) lenders(task *tasklist.Task) []*prose {
	var above []*prose
	for parent := task.Parent; parent != nil; parent = parent.Parent {
		above = append(above, r.readTask(parent))
	}
	return append(above, r.readHeading(task.Group), r.readHeading(task.SectionFiles...), r.readHeading(task.Heading))
}

// borrow gives a task that names no file those of its nearest lender that does.
func (reading *Reading) borrow(task *tasklist.Task, lenders []*prose, r *Reader) {
	for parent := task.Parent; parent != nil; parent = parent.Parent {
		reading.Skeleton = reading.Skeleton || r.readTask(parent).asksForSkeleton()
	}
	for _, child := range task.Children {
		reading.Skeleton = reading.Skeleton || r.readTask(child).asksForSkeleton()
	}
	for _, lender := range lenders {
		if slices.ContainsFunc(reading.Promises, func(p Promise) bool { return p.Kind == File && p.Action != Cite && p.Form == Marked }) {
			return
		}
		for _, named := range lender.mentions {
			if p := named.Promise; p.Kind == File && p.Action.IsWork() && p.Strength == Firm && p.Origin == Title {
				p.Origin, p.Strength, p.Choice = Lent, Likely, 0
				reading.Promises = append(reading.Promises, p)
			}
		}
	}
}

// addPurpose adds the promise that the task's own words make: tests, a document or behaviour.
func (reading *Reading) addPurpose(own *prose, lenders []*prose, isForeign bool) {
	verb := own.firstVerb()
	strength, isOnly := own.testing()
	tests, documents, others := reading.countFiles()
	switch {
	case isOnly && tests == 0 && slices.ContainsFunc(reading.Promises, func(p Promise) bool { return p.Strength == Firm && filekind.IsManifest(p.Target.Path) }):
		strength, isOnly = Faint, false // it sets tests up, and writes none
	case others > 0 && !isOnly:
	case tests > 0 && others == 0 && !verb.has(remove|move|rename) && !meaningIn(own.title...).has(lookalike):
		if strength, isOnly = max(strength, Likely), true; !verb.has(run | check) {
			strength = Firm
		}
	case strength == Faint && !reading.Documents && !verb.has(create|change|remove|move|replace|wire|refactor) && slices.ContainsFunc(lenders, (*prose).isAboutTests):
		strength, isOnly = Likely, true
	}
	inDetail := termSet{foreign: isForeign}
	for _, c := range own.details {
		if !isOnly && c.asksForTests() {
			strength = max(strength, Likely)
			inDetail.addClause(c, Title, 1)
		}
	}
	reading.OnlyTests, reading.TestTerms = isOnly, inDetail.terms
	reading.typeTestNames()
	if strength != Faint && !reading.Has(Test) {
		reading.Promises = append(reading.Promises, Promise{Kind: Test, Action: Create, Strength: strength})
	}
	purpose := Promise{Kind: Behaviour, Strength: Firm}
	switch {
	case isOnly, len(reading.Promises) > 0 && reading.Promises[0].Kind == Test && reading.Promises[0].Name != "" && others == 0:
		return
	case reading.Documents || documents > 0 && others == 0:
		purpose.Kind = Document
	}
	switch {
	case verb.has(run | check), len(own.title) > 0 && (own.title[0].isConditional() || verb == 0 && own.title[0].tokens[0].meaning.has(negate)):
		purpose.Action = Check
	case verb.has(remove):
		purpose.Action = Shrink
	case verb.has(create):
		purpose.Action = Create
	}
	reading.Promises = append(reading.Promises, purpose)
	// To change what exists, new code has to be reached from it.
	switch {
	case reading.Has(Connection) || purpose.Kind == Document:
	case own.wiresItsWork():
		reading.Promises = append(reading.Promises, Promise{Kind: Connection, Action: Use, Strength: Likely})
	case verb.has(change) && !slices.ContainsFunc(reading.Promises, func(p Promise) bool { return p.Action == Create }):
		reading.Promises = append(reading.Promises, Promise{Kind: Connection, Action: Work, Strength: Likely})
	}
}

// countFiles sorts the files that the task itself says it worked on.
func (reading *Reading) countFiles() (tests, documents, others int) {
	for _, p := range reading.Promises {
		switch name := p.Target.Path; {
		case p.Kind != File || !p.Action.IsWork() || p.Strength != Firm || p.Target.Folder:
		case filekind.Of(name) == filekind.Prose && path.Ext(name) != ".txt":
			documents++
		case syntax.IsTestPath(name) && filekind.Of(name) == filekind.Source && NamesTests(path.Base(name)):
			tests++
		default:
			others++
		}
	}
	return tests, documents, others
}

// NamesTests tells a name of tests from one of their helpers, such as testUtils.
func NamesTests(name string) bool {
	parts := words.Split(strings.TrimSuffix(name, path.Ext(name)))
	says := func(list string) bool {
		return slices.ContainsFunc(parts, func(word string) bool { return words.Holds(list, word) })
	}
	return says("test tests spec it") && !says("setup util utils helper helpers fixture fixtures base mock mocks")
}

// typeTestNames makes a Test of each name that is a test case's. In a task that
// is only about tests, other code is their subject and need not change.
func (reading *Reading) typeTestNames() {
	for i := range reading.Promises {
		p := &reading.Promises[i]
		parts := words.Split(p.Name)
		isSentence := strings.Count(p.Name, "_") >= 2 && p.Name != strings.ToLower(p.Name) && p.Name != strings.ToUpper(p.Name)
		switch {
		case p.Kind == Symbol && p.Action.IsWork() && len(parts) > 1 && (parts[0] == "test" && (reading.OnlyTests || strings.Contains(p.Name, "_") || len(parts) > 3) && NamesTests(p.Name) || isSentence && reading.OnlyTests):
			p.Kind, p.Action = Test, Create
		case !reading.OnlyTests || p.Kind == File && syntax.IsTestPath(p.Target.Path+"/x") || p.Kind == File && syntax.IsTestPath(p.Target.Path):
		case p.Kind == Symbol && NamesTests(p.Name), p.Kind == Dependency:
		case p.Kind == File && p.Origin != Lent && p.Action.IsWork():
			p.Strength = min(p.Strength, Likely)
		case p.Kind != File && (p.Action.IsWork() || p.Action == Use):
			p.Action, p.Strength = Check, min(p.Strength, Likely)
			if p.Kind == Connection {
				p.Strength = Faint
			}
		}
	}
}

func (r *Reader) terms(own *prose, lenders []*prose) []Term {
	set := termSet{foreign: r.style().foreign}
	weight := 1.0
	for _, c := range own.title {
		set.addClause(c, Title, weight)
		weight = asideWeight
	}
	for _, c := range own.details {
		set.addClause(c, Detail, detailWeight)
	}
	for _, lender := range lenders {
		for _, c := range lender.title[:min(len(lender.title), 1)] {
			set.addClause(c, Lent, lentWeight)
		}
	}
	for i, term := range set.terms {
		if !term.IsName() && r.style().shared.Has(term.Forms[0]) {
			set.terms[i].Weight *= sharedWeight
		}
	}
	return set.terms
}

func (r *Reader) readTask(task *tasklist.Task) *prose {
	if known, ok := r.tasks[task]; ok {
		return known
	}
	p := &prose{}
	p.addTitle(task.Title)
	for _, line := range task.Body[:min(len(task.Body), maxBody)] {
		p.addDetail(line)
	}
	r.tasks[task] = p
	return p
}

func (r *Reader) readHeading(lines ...string) *prose {
	lines = slices.Clone(lines[:min(len(lines), maxMentions)])
	for i, line := range lines {
		lines[i] = line[:min(len(line), longestSpan)]
	}
	key := strings.Join(lines, "\n")
	if known, ok := r.headings[key]; ok {
		return known
	}
	p := &prose{}
	for _, line := range lines {
		p.addTitle(line)
	}
	r.headings[key] = p
	return p
}

func clip(text string) string { return text[:min(len(text), maxParagraph)] }
