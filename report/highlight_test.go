package report

import (
	"fmt"
	"strings"
	"testing"
)

func TestHighlight(t *testing.T) {
	brief := strings.NewReplacer(`<span class="`, "‹", `">`, " ", "</span>", "›", "&#34;", `"`, "&#39;", "'")
	for _, c := range []struct{ file, code, want string }{
		{"a.py", `return f("#", 12) # why`, `[‹keyword return› ‹call f›(‹string "#"›, ‹literal 12›) ‹comment # why›]`},
		{"a.go", "/* one\ntwo */ iffy", "[‹comment /* one› ‹comment two */› iffy]"},
		{"a.TS", `'it\'s' < b`, `[‹string 'it\'s'› &lt; b]`},
		{"a.rs", "&'a T, &'b 名", "[&amp;'a T, &amp;'b 名]"},
		{"a.java", `x = "open\`, `[x = "open\]`},
		{"notes.txt", "if <b>", "[if &lt;b&gt;]"},
	} {
		if got := brief.Replace(fmt.Sprint(languageOf(c.file).highlight(strings.Split(c.code, "\n")))); got != c.want {
			t.Errorf("%s: got %s, want %s", c.file, got, c.want)
		}
	}
}
