package link

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/org/checkpoint-action/internal/engine/graph"
	"github.com/org/checkpoint-action/internal/engine/promise"
	"github.com/org/checkpoint-action/internal/engine/source/tasklist"
	"github.com/org/checkpoint-action/internal/engine/syntax"
	"github.com/org/checkpoint-action/internal/engine/words"
	"github.com/org/checkpoint-action/internal/repo/change"
	"github.com/org/checkpoint-action/internal/repo/filekind"
	"github.com/org/checkpoint-action/internal/repo/git"
)

// query is the words to look for, each with its id in the lexicon.
type query struct{ terms []term }

type term struct {
	promise.Term
	id words.ID
}

// mostDetail keeps a long list of details from outweighing the title.
const mostDetail = 1.5

func newQuery(lexicon *words.Lexicon, terms []promise.Term) query {
	var q query
	details := 0.0
	for _, t := range terms {
		if t.IsName() {
			q.terms = append(q.terms, term{t, lexicon.Name(t.Text)})
		} else {
			q.terms = append(q.terms, term{t, lexicon.Word(t.Forms...)})
		}
		if t.Origin == promise.Detail && !t.Foreign {
			details += t.Weight
		}
	}
	for i, t := range q.terms {
		if t.Origin == promise.Detail && details > mostDetail {
			q.terms[i].Weight *= mostDetail / details
		}
	}
	return q
}

// telling lists the ids of the terms that are more than general words.
func (q query) telling() []words.ID {
	var ids []words.ID
	for _, t := range q.terms {
		if !t.General {
			ids = append(ids, t.id)
		}
	}
	return ids
}

// Fit is how well some code has a task's own words.
type Fit struct {
	// Weight is that of the terms that it has, and Total that of all that it could have.
	Weight, Total float64
	// Unknown is the weight of the foreign words that it lacks, which are no part of Total.
	Unknown float64
	// Found and Lacking hold the terms that are more than general words.
	Found, Lacking []promise.Term
}

// Share is from 0 to 1. It is 0 for a task with no word to go by.
func (f Fit) Share() float64 {
	if f.Total == 0 {
		return 0
	}
	return f.Weight / f.Total
}

// FoundBeyond lists the terms that were found, and that another text does not have too.
func (f Fit) FoundBeyond(other Fit) []promise.Term {
	return slices.DeleteFunc(slices.Clone(f.Found), func(term promise.Term) bool {
		return slices.ContainsFunc(other.Found, func(known promise.Term) bool { return known.Text == term.Text })
	})
}

// SureShare is Share for speaking in a task's favour. Foreign words are given only half the benefit of the doubt.
func (f Fit) SureShare() float64 { return Fit{Weight: f.Weight, Total: f.Total + f.Unknown/2}.Share() }

func (q query) fit(has func(words.ID) bool) Fit {
	var fit Fit
	for _, t := range q.terms {
		found := t.Origin != promise.Lent && has(t.id)
		if t.Origin == promise.Lent {
			continue
		} else if !found && t.Foreign {
			fit.Unknown += t.Weight
			continue
		}
		if fit.Total += t.Weight; found {
			fit.Weight += t.Weight
		}
		switch {
		case t.General:
		case found:
			fit.Found = append(fit.Found, t.Term)
		default:
			fit.Lacking = append(fit.Lacking, t.Term)
		}
	}
	return fit
}

func among(ids []words.ID) func(words.ID) bool {
	return func(id words.ID) bool { return slices.Contains(ids, id) }
}

// poolKind is the sort of changed file that can keep a promise.
type poolKind uint8

const (
	codePool poolKind = iota
	testPool
	documentPool
	// removedPool is the code that the change takes out.
	removedPool
)

// candidate is a file, with the lines of it that count and the terms that stand on them.
type candidate struct {
	file          *change.File
	code, remarks map[words.ID]change.Lines
	path          []words.ID
	lines         int
}

func (c *candidate) has(id words.ID) bool { return len(c.code[id]) > 0 || slices.Contains(c.path, id) }

func anyHas(candidates []*candidate) func(words.ID) bool {
	return func(id words.ID) bool {
		return slices.ContainsFunc(candidates, func(c *candidate) bool { return c.has(id) })
	}
}

// readWhole is a file with all its lines.
func (l *linker) readWhole(file *change.File) *candidate {
	text := l.Text(file)
	return &candidate{file: file, code: text.Code, remarks: text.Remarks, path: l.TermsIn(file.Path), lines: strings.Count(file.Text(), "\n")}
}

// partOf is a file with only some of its lines.
func (l *linker) partOf(file *change.File, lines change.Lines) *candidate {
	c := l.wholeOf(file)
	if file.IsNew() {
		return c
	}
	keep := func(all map[words.ID]change.Lines) map[words.ID]change.Lines {
		kept := map[words.ID]change.Lines{}
		for id, own := range all {
			if own = slices.DeleteFunc(slices.Clone(own), func(line int) bool { return !lines.Has(line) }); len(own) > 0 {
				kept[id] = own
			}
		}
		return kept
	}
	return &candidate{file: file, code: keep(c.code), remarks: keep(c.remarks), path: c.path, lines: len(lines)}
}

// pool is some candidates, and a way to list those that have a term anywhere.
type pool struct {
	size    int
	holders func(words.ID) []*candidate
}

// indexedPool is for many candidates that many tasks will search.
func indexedPool(candidates []*candidate) *pool {
	byTerm := map[words.ID][]*candidate{}
	for _, c := range candidates {
		ids := slices.Concat(slices.Collect(maps.Keys(c.code)), slices.Collect(maps.Keys(c.remarks)), c.path)
		slices.Sort(ids)
		for _, id := range slices.Compact(ids) {
			byTerm[id] = append(byTerm[id], c)
		}
	}
	return &pool{len(candidates), func(id words.ID) []*candidate { return byTerm[id] }}
}

// plainPool is for one search.
func plainPool(candidates []*candidate) *pool {
	return &pool{len(candidates), func(id words.ID) []*candidate {
		return slices.DeleteFunc(slices.Clone(candidates), func(c *candidate) bool { return !c.has(id) && len(c.remarks[id]) == 0 })
	}}
}

func (l *linker) gatherPool(kind poolKind) *pool {
	entries := change.Searchable(l.Changed.Entries)
	switch kind {
	case documentPool:
		entries = slices.DeleteFunc(slices.Clone(l.Changed.Entries), func(entry git.Entry) bool {
			return !entry.IsFile() || filekind.Of(entry.Path) != filekind.Prose || tasklist.IsList(entry.Path)
		})
	case removedPool:
		entries = append(entries, change.Searchable(l.Deleted.Entries)...)
	}
	candidates := make([]*candidate, len(entries))
	l.Each(len(entries), func(i int) {
		switch file := l.File(entries[i]); {
		case kind == removedPool && !l.Touches(entries[i].Path):
			candidates[i] = l.wholeOf(l.OldFile(entries[i]))
		case kind == removedPool:
			if removed := file.RemovedLines(); len(removed) > 0 {
				candidates[i] = l.partOf(file.Before(), removed)
			}
		case kind == codePool && syntax.IsTestPath(file.Path), kind == testPool && !syntax.IsTestPath(file.Path) && !graph.HoldsTests(file):
		default:
			candidates[i] = l.addedTo(file)
		}
	})
	return indexedPool(slices.DeleteFunc(candidates, func(c *candidate) bool { return c == nil }))
}

// What a term counts for, by where it stands.
const (
	inRemark = 0.5
	inPath   = 0.5
	// offTheSide is for a file that is neither the product's nor its tests: an example, a tool's state.
	offTheSide = 0.5
	// inListedFile is for a file that the task list gives as its own.
	inListedFile = 1.3
)

// rank lists the best few candidates of a pool. A term counts for more the fewer
// files have it, and a long file for a little less.
func (s *seeker) rank(p *pool, q query) []*candidate {
	const mostKept, mostPerTerm, usualLines = 4, 500, 150
	scores := map[*candidate]float64{}
	for _, t := range q.terms {
		holders := p.holders(t.id)
		rarity := math.Log(1 + float64(p.size)/float64(max(1, len(holders))))
		for _, c := range holders[:min(len(holders), mostPerTerm)] {
			worth := 0.0
			if count := len(c.code[t.id]); count > 0 {
				worth = 1 + math.Log(float64(min(count, 8)))/8
			} else if len(c.remarks[t.id]) > 0 {
				worth = inRemark
			}
			if slices.Contains(c.path, t.id) {
				worth = max(worth, 1) + inPath
			}
			scores[c] += t.Weight * rarity * worth
		}
	}
	for c := range scores {
		scores[c] /= 1 + math.Log(1+float64(c.lines)/usualLines)/8
		if filekind.IsToolState(c.file.Path) || syntax.IsShowcasePath(c.file.Path) {
			scores[c] *= offTheSide
		}
		if slices.Contains(s.task.Listed, c.file.Path) {
			scores[c] *= inListedFile
		}
	}
	ranked := slices.SortedFunc(maps.Keys(scores), func(a, b *candidate) int {
		return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a.file.Path, b.file.Path))
	})
	return ranked[:min(len(ranked), mostKept)]
}

// rankTree lists the best few of head's files that keep accepts.
func (s *seeker) rankTree(q query, keep func(path string) bool) []*candidate {
	const mostRead = 6
	tree := s.Tree()
	scores := make([]float64, len(tree.Files))
	for _, t := range q.terms {
		holders := tree.With(t.id)
		worth := t.Weight * math.Log(1+float64(len(tree.Files))/float64(len(holders)))
		for _, at := range holders {
			scores[at] += worth
		}
	}
	// keep is too dear to ask of every file, and a sort of them all would be for each task.
	var best []int
	for at, score := range scores {
		if score > 0 && (len(best) < mostRead || score > scores[best[mostRead-1]]) && keep(tree.Files[at].Path) {
			best = append(best[:min(len(best), mostRead-1)], at)
			slices.SortStableFunc(best, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
		}
	}
	candidates := make([]*candidate, len(best))
	for i, at := range best {
		candidates[i] = s.wholeOf(s.File(tree.Files[at]))
	}
	return s.rank(plainPool(candidates), q)
}

// The lines around a line that belong to what it says.
const linesAbove, linesBelow = 5, 25

// bestLine is where a candidate has most of the terms close together, or 0.
func (c *candidate) bestLine(q query) int {
	const mostPerTerm, nearby = 48, 0.5
	best, bestScore := 0, 0.0
	for _, seed := range q.terms {
		lines := c.code[seed.id]
		if len(lines) == 0 {
			lines = c.remarks[seed.id]
		}
		for _, line := range lines[:min(len(lines), mostPerTerm)] {
			score, around := 0.0, syntax.Span{Start: line - linesAbove, End: line + linesBelow}
			for _, t := range q.terms {
				if own := c.code[t.id]; own.Has(line) {
					score += t.Weight
				} else if len(own.In(around)) > 0 {
					score += t.Weight * nearby
				} else if len(c.remarks[t.id].In(around)) > 0 {
					score += t.Weight * nearby * inRemark
				}
			}
			if c.file.Syntax().OnlyImports(line) {
				score *= nearby
			}
			if score > bestScore || score == bestScore && line < best {
				best, bestScore = line, score
			}
		}
	}
	return best
}

// within reports whether a term stands in a span of the candidate's code, or in its path.
func (c *candidate) within(span syntax.Span) func(words.ID) bool {
	return func(id words.ID) bool { return len(c.code[id].In(span)) > 0 || slices.Contains(c.path, id) }
}
