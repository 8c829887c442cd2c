package syntax

import (
	"context"
	"fmt"
	"runtime"
	"time"

	sitter "github.com/smacker/go-tree-sitter"
)

const (
	parseTimeout = 5 * time.Second
	// Whatever is nested deeper counts as a syntax error, which bounds every recursion over the tree.
	maxDepth = 300
)

// tree is what parsing a file yields. It holds no memory of the parser's.
type tree struct {
	status   Status
	reason   string
	root     *node    // nil unless Parsed or Partial
	comments []extent // in source order
}

// idleParsers saves setting up a parser for each file. Unlike a sync.Pool, it survives garbage collections.
var idleParsers = make(chan *sitter.Parser, runtime.NumCPU())

func takeParser() *sitter.Parser {
	select {
	case parser := <-idleParsers:
		return parser
	default:
		parser := sitter.NewParser()
		// A cancellable context would do too, but it makes a reused parser fail at random.
		parser.SetOperationLimit(int(parseTimeout.Microseconds()))
		return parser
	}
}

func releaseParser(parser *sitter.Parser) {
	parser.Reset()
	select {
	case idleParsers <- parser:
	default:
		parser.Close()
	}
}

// parse reads the given regions of the file as one program.
func (f *File) parse(regions []extent) *tree {
	if len(regions) == 0 {
		return &tree{status: Parsed, root: &node{}}
	}
	parser := takeParser()
	defer releaseParser(parser)
	grammar := f.lang.load()
	parser.SetLanguage(grammar.language)
	parser.SetIncludedRanges(f.ranges(regions))
	src := f.src
	if f.lang.downgrade != nil {
		src = f.lang.downgrade(src)
	}
	parsed, err := parser.ParseCtx(context.Background(), nil, []byte(src))
	if err != nil {
		return unreadable(fmt.Sprintf("took more than %v to parse", parseTimeout))
	}
	defer parsed.Close()
	cursor := sitter.NewTreeCursor(parsed.RootNode())
	defer cursor.Close()

	c := copier{file: f, grammar: grammar, cursor: cursor}
	t := &tree{status: Parsed, root: c.copy(cursor.CurrentNode(), 0, true)}
	t.comments = c.comments
	if t.root.broken {
		t.status = Partial
		t.reason = fmt.Sprintf("has syntax that Checkpoint cannot parse near line %d", f.lineAt(t.root.firstError().start))
	}
	return t
}

func (f *File) ranges(regions []extent) []sitter.Range {
	point := func(offset int) sitter.Point {
		line := f.lineAt(offset)
		return sitter.Point{Row: uint32(line - 1), Column: uint32(offset - f.lineExtent(line).start)}
	}
	ranges := make([]sitter.Range, len(regions))
	for i, r := range regions {
		ranges[i] = sitter.Range{StartByte: uint32(r.start), EndByte: uint32(r.end), StartPoint: point(r.start), EndPoint: point(r.end)}
	}
	return ranges
}

// copier moves a tree from C to Go in one pass, leaving out punctuation and keywords.
type copier struct {
	file     *File
	grammar  *grammar
	cursor   *sitter.TreeCursor
	comments []extent
}

func (c *copier) copy(from *sitter.Node, depth int, mayBeBroken bool) *node {
	symbol := c.grammar.symbol(from.Symbol())
	if symbol.role == roleIgnored && depth > 0 {
		return nil
	}
	end := min(int(from.EndByte()), len(c.file.src))
	n := &node{kind: symbol.kind, role: symbol.role, extent: extent{min(int(from.StartByte()), end), end}}
	if n.role == roleComment {
		c.comments = append(c.comments, n.extent)
		return nil
	}
	n.text = c.file.text(n.extent)
	n.field = c.cursor.CurrentFieldName()
	n.broken = n.role == roleError || mayBeBroken && from.HasError()
	if depth == maxDepth {
		n.role, n.broken = roleError, true
	} else if n.role != roleName && n.role != roleLiteral {
		c.copyChildren(n, depth)
	}
	if refine := c.file.lang.refine; refine != nil {
		refine(n)
	}
	if n.role == roleDocstring {
		c.comments = append(c.comments, n.extent)
	}
	return n
}

func (c *copier) copyChildren(n *node, depth int) {
	if !c.cursor.GoToFirstChild() {
		return
	}
	for more := true; more; more = c.cursor.GoToNextSibling() {
		if kid := c.copy(c.cursor.CurrentNode(), depth+1, n.broken); kid != nil {
			kid.parent, kid.index = n, len(n.kids)
			n.kids = append(n.kids, kid)
			n.broken = n.broken || kid.broken
		}
	}
	c.cursor.GoToParent()
}
