package locate

import (
	"cmp"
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

// roleWords say what sort of thing a name is, and not which thing.
var roleWords = names.SetOf(names.Stems(`test tests spec it unit integration e2e contract get set list use create update delete new
	service controller handler manager helper util utils component view page model dto repository interface impl provider
	adapter factory store hook middleware route router api app main index base common type config command query request response
	i a an the and or of for to in on with by is`))

// subjectWords are the stems of a name that say which thing it is.
func subjectWords(name string) names.Set {
	return names.SetOf(slices.DeleteFunc(names.Stems(name), func(word string) bool {
		return roleWords.Has(word) || sameRole()[word] != "" || len(strings.Trim(word, "0123456789")) < 2
	}))
}

// sameRole maps words that plans and code use for one another to one of them.
var sameRole = sync.OnceValue(func() map[string]string {
	roles := map[string]string{}
	for _, group := range []string{
		"view page component screen panel step dialog modal", "service manager handler helper util provider store",
		"get list fetch find load", "test spec it", "controller route router api",
	} {
		words := names.Stems(group)
		for _, word := range words {
			roles[word] = words[0]
		}
	}
	return roles
})

// nameWords are the stems of a name, less the numbers that order migrations.
func nameWords(name string) names.Set {
	words := names.Set{}
	for _, word := range names.Stems(name) {
		if len(strings.Trim(word, "0123456789")) > 1 {
			words[cmp.Or(sameRole()[word], word)] = struct{}{}
		}
	}
	return words
}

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
		holdsTests := syntax.IsTestPath(other) || filekind.Family(other) == "rs"
		return filekind.Family(other) != filekind.Family(name) || syntax.IsTestPath(name) && !holdsTests || !syntax.IsTestPath(name) && syntax.IsTestPath(other)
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

// isDefinedAnywhere reports whether any file of its language defines what the
// missing file is named after.
func (s *seeker) isDefinedAnywhere(missing string) bool {
	return slices.ContainsFunc(s.open(s.search.Anywhere(moduleName(missing))), func(file *change.File) bool {
		return filekind.Family(file.Path) == filekind.Family(missing) && len(definitionsOf(change.Stem(missing), file)) > 0
	})
}

// absenceProof says why nothing can be the work of a missing source file. It is
// empty where something might be.
func (s *seeker) absenceProof(name string, peers []*changedFile) string {
	stem := change.Stem(name)
	subject := subjectWords(stem)
	if filekind.Of(name) != filekind.Source || !strings.Contains(name, "/") || isPattern(name) || len(subject) == 0 || s.task.Old ||
		strings.Contains(stem, ".config") || s.change.IsIgnored(name, false) || s.isDefinedAnywhere(name) {
		return ""
	}
	for _, seen := range s.found.Sightings {
		if seen.State == Changed && seen.File != nil && seen.Lead && slices.ContainsFunc(peers, func(peer *changedFile) bool { return peer.file == seen.File }) {
			return ""
		}
	}
	if slices.ContainsFunc(peers, func(peer *changedFile) bool { return subject.Shared(peer.words()) > 0 }) || s.hasEarlierNamesake(name, subject) {
		return ""
	}
	kind := path.Ext(name) + " file"
	if syntax.IsTestPath(name) {
		kind = "test"
	}
	if len(peers) == 0 {
		return "no " + kind + " is added or changed"
	}
	return "no " + kind + " that is added or changed speaks of it"
}

// hasEarlierNamesake allows for work that landed before, under a like name.
func (s *seeker) hasEarlierNamesake(name string, subject names.Set) bool {
	words, family, isTest := nameWords(change.Stem(name)), filekind.Family(name), syntax.IsTestPath(name)
	for _, entry := range s.change.All().Entries {
		if filekind.Family(entry.Path) != family {
			continue
		}
		other := nameWords(change.Stem(entry.Path))
		isAlike := words.Shared(other) == len(words) || subject.Shared(other) == len(subject) && path.Base(path.Dir(entry.Path)) == path.Base(path.Dir(name)) ||
			isTest && len(subject) > 1 && subject.Shared(other) >= max(2, len(subject)-1)
		if isAlike && syntax.IsTestPath(entry.Path) == isTest {
			return true
		}
	}
	return false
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

// condemnOrphans passes the proof that a parent's only file is missing on to the
// symbols that its sub-task says are in there.
func (s *seeker) condemnOrphans() {
	if len(s.task.Paths) != 1 || len(s.found.Sightings) == 0 {
		return
	}
	home := s.found.Sightings[0]
	for _, seen := range s.found.Sightings[1:] {
		if home.Inherited && home.Proof != "" && seen.State == Missing && seen.Intent == claim.Create {
			seen.Proof = "its file " + home.Name + " is missing"
		}
	}
}
