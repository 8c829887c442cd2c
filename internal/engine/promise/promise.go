// Package promise reads what a task says was done, as typed promises. It looks
// at no repository.
package promise

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/org/checkpoint-action/internal/engine/source/target"
	"github.com/org/checkpoint-action/internal/engine/words"
)

// Kind is the sort of thing that is promised. Only a thing of that sort can keep the promise.
type Kind uint8

// The kinds of promise.
const (
	// Behaviour is whatever the task's own words describe.
	Behaviour Kind = iota
	File
	Symbol
	Route
	// Test is a test case: the one with the promise's Name or, without one, any that fits the task's words.
	Test
	Dependency
	// Connection is that some code is put to use.
	Connection
	// Removal is that a name has gone from the code.
	Removal
	Document
	// NoTrace is a step that a repository cannot show, such as running the tests.
	NoTrace
)

func (k Kind) String() string {
	return [...]string{"behaviour", "file", "symbol", "route", "test", "dependency", "connection", "removal", "document", "no trace"}[k]
}

// Action is what a task says of something that it names.
type Action uint8

// The actions.
const (
	// Work means that it exists and holds the task's work.
	Work Action = iota
	// Create is Work on something that the task says is new.
	Create
	// Remove means that it is gone.
	Remove
	// Shrink means that it is gone, or that something in it is.
	Shrink
	// Trim means that something was taken out of it, which may have been all.
	Trim
	// Former is where something used to be. It may or may not remain.
	Former
	// Check means that it was looked at, and perhaps changed.
	Check
	// Cite means that it is only mentioned.
	Cite
	// Use means that the work calls or shows it.
	Use
	// Substitute means that the work went there instead, as in "covered by".
	Substitute
)

func (a Action) String() string {
	return [...]string{"work", "create", "remove", "shrink", "trim", "former", "check", "cite", "use", "substitute"}[a]
}

// IsWork reports whether the thing must exist once the task is done.
func (a Action) IsWork() bool { return a == Work || a == Create }

// TakesAway reports whether the thing may be gone once the task is done.
func (a Action) TakesAway() bool { return Remove <= a && a <= Former }

// Strength is how plainly a task promises something. Doubt lowers it.
type Strength uint8

// The strengths.
const (
	// Faint may support a task, and is never held against it.
	Faint Strength = iota
	// Likely is a detail, or a reading that may be wrong.
	Likely
	// Firm must be kept for the task to be verified.
	Firm
)

func (s Strength) String() string { return [...]string{"faint", "likely", "firm"}[s] }

// Origin is where in a task list something is said.
type Origin uint8

// The origins.
const (
	// Title covers the task's list of files and the agent log too.
	Title Origin = iota
	Detail
	// Lent is a parent task or a heading.
	Lent
)

func (o Origin) String() string { return [...]string{"title", "detail", "lent"}[o] }

// Form is how sure it is that a piece of text names what it seems to.
type Form uint8

// The forms.
const (
	// Marked is a path by its shape, or code by backticks, brackets or a word like "method".
	Marked Form = iota
	// Unmarked may be a product's name, or two words around a slash.
	Unmarked
	// Literal is code that is no identifier, such as a flag.
	Literal
)

// Promise is one thing that a task says is so.
type Promise struct {
	Kind     Kind
	Action   Action
	Strength Strength
	Origin   Origin
	Form     Form

	// Target is the place of a File.
	Target target.Target
	// Name is a symbol, which may be qualified, a route's path, a test case or a
	// package. A Connection without one is about the task's own new code: with the
	// action Use all of it, and with Work only what its words lead to.
	Name string
	// Method is a route's, where the task gives one.
	Method string
	// Spelling is how the code writes what a Removal is about, as in "new Buffer".
	Spelling string
	// Everywhere is set for a Removal that says "all".
	Everywhere bool
	// OfUses is set for a Removal that may leave the definition, and Replaces for one that puts something in its place.
	OfUses, Replaces bool
	// Into names the other end of a Connection, or what a Route is added to: a path, a symbol or some words.
	Into string
	// OnlyAdded is set for a Connection that is said as "add A to B", which may as well say where A is written.
	OnlyAdded bool
	// EitherWay is set for a Connection that is said as "connect A to B", which does not tell which uses which.
	EitherWay bool
	// Within holds the words or the symbol that limit a Removal, as in "from the importer".
	Within string

	// Choice is shared by alternatives, of which one is enough; otherwise 0.
	Choice int
	// InPassing is set for a path that only explains another, which the task does make.
	InPassing bool
}

// Subject is what the promise is about, as the task wrote it.
func (p Promise) Subject() string {
	if p.Kind == File {
		return p.Target.String()
	}
	if at := strings.IndexAny(p.Spelling, `"'`); at >= 0 {
		return p.Spelling + "…" + p.Spelling[at:at+1] + ")"
	}
	return strings.TrimSpace(p.Method + " " + cmp.Or(p.Spelling, p.Name))
}

// Term is a word or a name of a task by which its code can be found.
type Term struct {
	// Text is as the task has it. Forms holds the stems that mean the same or,
	// for a name, nothing.
	Text  string
	Forms []string
	// Weight is from 0 to 1: how well it tells this task's code from other code.
	Weight float64
	Origin Origin
	// General is set for a word that most code has.
	General bool
	// Foreign is set for a word in another language than code is written in. It
	// can lead to code, and its absence says nothing.
	Foreign bool
}

// IsName reports whether the term is an identifier, to be matched whole.
func (t Term) IsName() bool { return len(t.Forms) == 0 }

// IsPair reports whether the term is two letters of a script that does not show where a word ends.
func (t Term) IsPair() bool {
	first, _ := utf8.DecodeRuneInString(t.Text)
	return words.IsUnspaced(first)
}

// Reading is all that one task says.
type Reading struct {
	Promises []Promise
	Terms    []Term
	// AnyOf holds the kinds of work of which a template's box promises some, whatever it is about.
	AnyOf []Kind
	// TestTerms holds the words of the details that ask for tests.
	TestTerms []Term
	// Object is the one plain word that the title asks for, as in "Implement renew".
	// It may be the name of a function.
	Object string

	// Acts is set where the title says what was done, with a verb or by opening with the thing itself.
	Acts bool
	// Makes is set where the title says that its work is new: by its verb, or by being only a thing and its place.
	Makes bool
	// MakesEndpoint is set where the title opens by making an endpoint, with or without its path.
	MakesEndpoint bool
	// Dropped is set where the tick means "not doing this".
	Dropped bool
	// Skeleton is set where the task asks for bodies that do nothing, Simulation
	// where it asks for made-up results, and Declaration where it asks for no body.
	Skeleton, Simulation, Declaration bool
	// Implements is set where the title's verb asks for a body, and not just for a name.
	Implements bool
	// KeepsBehaviour is set where the code is meant to do what it did, and Moves where it changes place.
	KeepsBehaviour, Moves bool
	// OnlyTests is set where tests are the whole work, so that the code which the
	// task names is only their subject.
	OnlyTests bool
	// Documents is set where prose or comments are the work, and InComments where it is comments.
	Documents, InComments bool
	// SkipsTests is set where the task speaks of switching tests off, and
	// DefersTests where it says that they are left for later.
	SkipsTests, DefersTests bool
}

// Has reports whether the task makes a promise of the kind.
func (r Reading) Has(kind Kind) bool {
	for _, p := range r.Promises {
		if p.Kind == kind {
			return true
		}
	}
	return false
}
