package locate

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/org/checkpoint-action/internal/change"
	"github.com/org/checkpoint-action/internal/claim"
	"github.com/org/checkpoint-action/internal/filekind"
	"github.com/org/checkpoint-action/internal/names"
	"github.com/org/checkpoint-action/internal/syntax"
	"github.com/org/checkpoint-action/internal/tasklist"
)

// changedFile is a file that the change worked on, with the words it brought.
type changedFile struct {
	file  *change.File
	name  names.Set
	words func() names.Set
}

func (l *Locator) describeChanged() []*changedFile {
	var files []*changedFile
	for _, entry := range l.change.Changed.Entries {
		if !entry.IsFile() || filekind.IsVendored(entry.Path) || tasklist.IsTaskFile(entry.Path, nil) {
			continue
		}
		file := l.change.File(entry)
		files = append(files, &changedFile{file: file, name: nameWords(change.Stem(entry.Path)), words: sync.OnceValue(func() names.Set {
			words := names.SetOf(names.Stems(entry.Path))
			for _, line := range file.AddedLines() {
				for _, word := range names.Stems(file.Lines()[line-1]) {
					words[word] = struct{}{}
				}
			}
			return words
		})})
	}
	return files
}

// peersOf lists the changed files that could be the named one: of its language,
// and tests if it is a test.
func (s *seeker) peersOf(name string) []*changedFile {
	return slices.DeleteFunc(slices.Clone(s.changed()), func(changed *changedFile) bool {
		other := changed.file.Path
		return filekind.Family(other) != filekind.Family(name) || syntax.IsTestPath(name) && !holdsTests(changed.file) || !syntax.IsTestPath(name) && syntax.IsTestPath(other)
	})
}

// settleMissing gives each miss of an inferred task a second look.
func (s *seeker) settleMissing() {
	for _, sighting := range s.found.Sightings {
		switch {
		case sighting.State != Missing || sighting.File != nil || sighting.Proof != "":
		case sighting.IsSymbol:
			s.settleSymbol(sighting)
		default:
			s.settlePath(sighting)
		}
	}
	s.condemnOrphans()
	met := map[int]bool{}
	for _, sighting := range s.found.Sightings {
		met[sighting.Choice] = met[sighting.Choice] || sighting.State != Missing && sighting.State != Excused
	}
	for _, sighting := range s.found.Sightings {
		if sighting.State == Missing && sighting.Choice != 0 {
			if sighting.Proof = ""; met[sighting.Choice] {
				sighting.State = Excused
			}
		}
	}
}

func (s *seeker) settlePath(sighting *Sighting) {
	name := sighting.Name
	if strings.HasSuffix(name, "/") {
		sighting.Detail += s.nearestFile(strings.TrimSuffix(name, "/"))
		return
	}
	peers := s.peersOf(name)
	if file := s.definerOf(name, peers); file != nil {
		s.foundElsewhere(sighting, file)
		return
	}
	if importer := s.importerOf(name); importer != nil {
		sighting.Proof = importer.Path + " needs it"
	} else if s.isKeptOutOfCommits(name) {
		sighting.Proof = ".gitignore keeps its folder out of commits"
	} else if file := likeNamed(name, peers); file != nil {
		s.foundElsewhere(sighting, file)
		code := s.claimed(file)
		code.Whole, code.Direct = true, true
		return
	} else if sighting.Lead {
		sighting.Proof = s.absenceProof(name, peers)
	}
	sighting.Detail += s.nearestFile(name)
}

func (s *seeker) foundElsewhere(sighting *Sighting, file *change.File) {
	sighting.File, sighting.State = file, Changed
	sighting.Detail = fmt.Sprintf("%s does not exist, but the work is in %s", sighting.Name, file.Path)
}

// definerOf finds the changed file that defines what the missing one is named
// after, or else what the task says it creates.
func (s *seeker) definerOf(name string, peers []*changedFile) *change.File {
	stem := change.Stem(name)
	for _, peer := range peers {
		if len(names.Words(stem)) > 1 && slices.Contains(s.search.InChanged(moduleName(name)), peer.file.Entry) && len(definitionsOf(stem, peer.file)) > 0 {
			return peer.file
		}
	}
	for _, seen := range s.found.Sightings {
		if seen.IsSymbol && seen.Intent == claim.Create && seen.State == Changed && s.code[seen.File] != nil &&
			slices.ContainsFunc(peers, func(peer *changedFile) bool { return peer.file == seen.File }) {
			return seen.File
		}
	}
	return nil
}

// likeNamed finds the changed file whose name has all that matters of the
// missing one's: getLoans.ts became listLoans.ts, or V2__loans.sql V4__loans.sql.
func likeNamed(name string, peers []*changedFile) *change.File {
	words, subject := nameWords(change.Stem(name)), subjectWords(change.Stem(name))
	var best *change.File
	bestScore := 0.0
	for _, peer := range peers {
		score := words.Likeness(peer.name)
		if path.Base(path.Dir(name)) == path.Base(path.Dir(peer.file.Path)) {
			score += 0.25
		}
		if len(subject) > 0 && subject.Shared(peer.name) == len(subject) && score > 0.8 && score > bestScore {
			best, bestScore = peer.file, score
		}
	}
	return best
}

// settleSymbol looks for a changed definition with nearly the same name.
func (s *seeker) settleSymbol(sighting *Sighting) {
	words, subject := nameWords(lastPart(sighting.Name)), subjectWords(lastPart(sighting.Name))
	files := s.scope
	if len(files) == 0 {
		for _, changed := range s.changed() {
			if filekind.Of(changed.file.Path) == filekind.Source && subject.Shared(changed.words()) > 0 && len(files) < maxFiles {
				files = append(files, changed.file)
			}
		}
	}
	bestScore := 0.0
	for _, file := range files {
		for _, definition := range file.Syntax().Definitions() {
			other := nameWords(definition.Name)
			score := words.Likeness(other)
			if len(subject) > 0 && subject.Shared(other) == len(subject) && score >= 0.66 && score > bestScore && definition.Kind != syntax.Value && file.Alters(definition) {
				bestScore, sighting.State, sighting.File, sighting.Span = score, Changed, file, definition.Span
				sighting.Detail = fmt.Sprintf("%s is not defined, but %s in %s is", sighting.Name, definition.Name, file.Path)
			}
		}
	}
	if sighting.State == Missing {
		sighting.Detail += nearestDefinition(sighting.Name, files)
	}
}
