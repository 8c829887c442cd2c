package graph

import (
	"errors"
	"slices"

	"github.com/org/checkpoint-action/internal/engine/syntax"
	"github.com/org/checkpoint-action/internal/engine/words"
	"github.com/org/checkpoint-action/internal/repo/change"
	"github.com/org/checkpoint-action/internal/repo/filekind"
	"github.com/org/checkpoint-action/internal/repo/git"
	"github.com/org/checkpoint-action/internal/repo/textfile"
)

// maxIndexedBytes bounds the time and memory that one repository can take.
const maxIndexedBytes = 256 << 20

// Index says which files hold a name or a word in their code or strings.
type Index struct {
	Files []git.Entry
	// IsComplete is false where a limit cut the index short, so that it cannot show that something is absent.
	IsComplete bool
	shards     []*shard
}

// shard indexes one run of the files, so that each core fills its own.
type shard struct {
	// names is only sorted into buckets, since a repository has far more names than are ever asked for.
	names  [nameBuckets][]nameInFile
	byTerm [][]int32
	bytes  int
}

// nameInFile holds the high bits of a name's key, and below them a position in [Index.Files].
type nameInFile uint64

const (
	nameBuckets = 64
	fileBits    = 24
	fileMask    = 1<<fileBits - 1
)

func (s *shard) add(finder *words.Finder, at int32, name, src string) {
	if s.bytes += len(src); change.IsOwnReport(name, src) {
		return
	}
	mark := finder.NewMark()
	visit := func(_ int, found *words.Identifier) {
		if found.Mark == mark {
			return
		}
		found.Mark = mark
		bucket := &s.names[found.Key%nameBuckets]
		*bucket = append(*bucket, nameInFile(found.Key)&^fileMask|nameInFile(at))
		for _, id := range found.Terms {
			s.byTerm[id] = withFile(s.byTerm[id], at)
		}
	}
	finder.Each(name, visit)
	syntax.Scan(name, src, func(kind syntax.RegionKind, start, end int) {
		if kind != syntax.Remark {
			finder.Each(src[start:end], visit)
		}
	})
}

// naming adds the files that hold a name, in order.
func (s *shard) naming(key words.Key, files []int32) []int32 {
	for _, held := range s.names[key%nameBuckets] {
		if (held^nameInFile(key))&^fileMask == 0 {
			files = withFile(files, int32(held&fileMask))
		}
	}
	return files
}

func withFile(files []int32, at int32) []int32 {
	if len(files) > 0 && files[len(files)-1] == at {
		return files
	}
	return append(files, at)
}

// index fills a shard for each run of the files. Runs depend on the files alone,
// so that the limit falls in the same place on every machine.
func (g *Graph) index(entries []git.Entry, read func(run []git.Entry, add func(at int, text string) (hasRoom bool))) *Index {
	const leastRun, longRun, mostRuns = 40, 4000, 8
	x := &Index{Files: entries[:min(len(entries), fileMask)]}
	count := min(mostRuns, 2+len(entries)/longRun)
	size := max(leastRun, (len(entries)+count-1)/count)
	runs := slices.Collect(slices.Chunk(x.Files, size))
	for range runs {
		x.shards = append(x.shards, &shard{byTerm: make([][]int32, g.lexicon.Len())})
	}
	isFull := func(s *shard) bool { return s.bytes > maxIndexedBytes/len(runs) }
	g.Each(len(runs), func(i int) {
		finder := g.finders.Get().(*words.Finder)
		defer g.finders.Put(finder)
		read(runs[i], func(at int, text string) bool {
			x.shards[i].add(finder, int32(i*size+at), runs[i][at].Path, text)
			return !isFull(x.shards[i])
		})
	})
	x.IsComplete = len(x.Files) == len(entries) && !slices.ContainsFunc(x.shards, isFull)
	return x
}

// indexOpened keeps the files that it reads, since they will be asked about.
func (g *Graph) indexOpened(entries []git.Entry) *Index {
	return g.index(entries, func(run []git.Entry, add func(int, string) bool) {
		for at, entry := range run {
			if !add(at, g.File(entry).Text()) {
				return
			}
		}
	})
}

var errFull = errors.New("the index is full")

func (g *Graph) indexStreamed(entries []git.Entry) *Index {
	// A data file of that size is no setting.
	const largestSettings = 128 << 10
	g.Expect(entries...)
	return g.index(entries, func(run []git.Entry, add func(int, string) bool) {
		at := 0
		err := g.Repo.EachBlobOr(g.ctx, run, change.MaxFileSize, func(entry git.Entry, data []byte) error {
			at += slices.Index(run[at:], entry)
			if (len(data) <= largestSettings || filekind.Of(entry.Path) != filekind.Data) && !add(at, textfile.Verbatim(data)) {
				return errFull
			}
			return nil
		}, g.Lacks)
		if !errors.Is(err, errFull) {
			g.Fail(err)
		}
	})
}

// Naming lists the files that hold a name, in any naming style, or that are called so.
func (x *Index) Naming(name string) []git.Entry {
	var files []int32
	for _, s := range x.shards {
		files = s.naming(words.KeyOf(name), files)
	}
	return x.entriesAt(files)
}

// With lists, in order, the positions in Files of those that hold a term.
func (x *Index) With(id words.ID) []int32 {
	var files []int32
	for _, s := range x.shards {
		files = append(files, s.byTerm[id]...)
	}
	return files
}

// WithAll lists the files that hold every one of the terms.
func (x *Index) WithAll(ids []words.ID) []git.Entry {
	if len(ids) == 0 {
		return nil
	}
	files := x.With(ids[0])
	for _, id := range ids[1:] {
		others := x.With(id)
		files = slices.DeleteFunc(files, func(at int32) bool {
			_, found := slices.BinarySearch(others, at)
			return !found
		})
	}
	return x.entriesAt(files)
}

func (x *Index) entriesAt(files []int32) []git.Entry {
	entries := make([]git.Entry, len(files))
	for i, at := range files {
		entries[i] = x.Files[at]
	}
	return entries
}
