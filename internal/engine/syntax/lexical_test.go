package syntax

import (
	"strings"
	"testing"
)

// markRegions shows a scan, with comments in «» and the contents of strings in ‹›.
func markRegions(t *testing.T, path, src string) string {
	var out strings.Builder
	done := 0
	Scan(path, src, func(kind RegionKind, start, end int) {
		if start != done || end <= start {
			t.Fatalf("%s: region %d-%d follows %d", path, start, end, done)
		}
		done = end
		out.WriteString([]string{"", "«", "‹"}[kind] + src[start:end] + []string{"", "»", "›"}[kind])
	})
	expectEqual(t, path+": bytes covered", done, len(src))
	return out.String()
}

func TestScan(t *testing.T) {
	for _, c := range [][2]string{
		{"a.ts", "a = '‹x // y›' «// z»\nb = `‹1 ›${f(`‹2›`, {c})}‹\n3›` «/* d */»"},
		{"a.js", "a = /‹[/'\"]›/.test(b) / 2 «// c»\nd = 'open\ne = '‹f›'"},
		{"a.tsx", "<p>Don't see http://a.b</p>; <A b={c} />; «// d»\n'‹e›'"},
		{"a.vue", "<a @click=\"go\">«<!-- b -->»</a><script>«// c»\n'‹d›'</script>"},
		{"a.py", "«'''doc'''»\ndef f():\n    «# a»\n    «r\"doc\"»\n    return (\n  \"‹b›\"\n  '''‹c›'''\n), f'‹{{d}} ›{e:#x}'«#f»"},
		{"a.go", "a := `‹\\›` + \"‹\\\"›\" + '‹\"›' «// b»"},
		{"a.rs", "fn f<'a>(b: &'a str) { r#\"‹\"›\"#; '‹\"›'; '‹\\'›' } «/* /* c */ */» d"},
		{"a.cs", "a = @\"‹c:\\›\" + $\"‹b ›{c}\" + \"\"\"‹\n\"d\"\n›\"\"\"; «// e»"},
		{"a.kt", "\"‹a ›$b‹ ›${c(\"‹d›\")}\""},
		{"a.swift", "\"‹a ›\\(b)\" «// c»"},
		{"a.cpp", "R\"x(‹)\"›)x\" 1'000 «// a»"},
		{"a.php", "<p>It's</p><?php #[A] «# b»\n$c = <<<D\n‹it's\n›D;\n?>'"},
		{"a.rb", "a = <<~B\n‹  it's ›#{c}‹\n›B\nd << e «# f»\n%w[‹g›]\n«=begin\n=end»"},
		{"a.sh", "echo $# \\' \"‹a ›$b\" «# c»\ncat <<'D'\n‹it's\n›D\n"},
		{"a.yml", "a: it's#b «# c»"},
		{"a.md", "# It's \"so\""},
	} {
		src := strings.NewReplacer("«", "", "»", "", "‹", "", "›", "").Replace(c[1])
		expectEqual(t, c[0], markRegions(t, c[0], src), c[1])
	}
}

func TestCodeWithoutStrings(t *testing.T) {
	expectEqual(t, "line", Parse("a.js", "  f('a', `b${c}`) // d").CodeWithoutStrings(1), "f('', `${c}`)")
}

func TestOnlyImports(t *testing.T) {
	// A line that starts with + only imports.
	for path, text := range map[string]string{
		"a.ts": "+import A, {\n+  b, // why\n  c as d,\n+} from './a'\n+export * from 'e';\n+export { f };\nexport const g = h;\nimport('i').then(j)\n" +
			"+const { k } = require('k');\nconst l = require('l')(m);\n+module.exports = {\n+  n,\n+};\nmodule.exports = { o: p() };\nimport q from 'q'; q();",
		"a.py":   "+from a import (\n+    b,\n+)\nimport c as d\n+__all__ = [\n+    'e',\n+]\nimported = f\n+    import g",
		"a.go":   "+import (\n+\t\"a\"\n\tb \"c\"\n+)\n+import \"d\"\nvar e = f",
		"a.rs":   "+pub use a::{\n+    b,\n+};\n+mod c;\nuse d as e;\npub fn f() {}",
		"A.java": "+import static a.B.c;\nclass D {}",
		"a.cs":   "+using A.B;\nusing C = D.E;\nusing var f = G();",
		"a.php":  "<?php\n+use A\\B;\nclass C {\n  use D;\n}",
		"a.rb":   "+require_relative 'a'\nrequire_login",
	} {
		f := Parse(path, strings.ReplaceAll(text, "+", ""))
		for i, line := range strings.Split(text, "\n") {
			expectEqual(t, path+": "+line, f.OnlyImports(i+1), strings.HasPrefix(line, "+"))
		}
	}
}

func TestMayDefine(t *testing.T) {
	for _, x := range loadFixtures(t) {
		f := x.parse()
		for _, d := range f.Definitions() {
			if d.Kind != Handler && !f.MayDefine(d.Name) {
				t.Errorf("%s defines %s", x.path, d.Name)
			}
		}
	}
	for path, src := range map[string]string{
		"a.ts": "import { fee } from './a';\n// fee\nconst a = fee(b.fee, 'the fee');\nreturn fee;",
		"a.py": "from a import fee\nfee(1)\nprint(fee(2))\ndef fees(): ...",
	} {
		expectEqual(t, path, Parse(path, src).MayDefine("fee"), false)
	}
}

func TestHoldsCode(t *testing.T) {
	for file, want := range map[[2]string]bool{
		{"a.py", "'''Fees.'''\npass\n"}: false, {"a.ts", "// later\nexport {};"}: false, {"a.go", "package a\n"}: false,
		{"a.py", "x = 1"}: true, {"a.go", "// Package a adds.\npackage a\n"}: true, {"a.sql", "SELECT 1"}: true,
	} {
		expectEqual(t, file[1], Parse(file[0], file[1]).HoldsCode(), want)
	}
}

func TestConflictLine(t *testing.T) {
	conflict := strings.Repeat("<", 7) + " HEAD\na\n=======\nb\n" + strings.Repeat(">", 7) + " main\n"
	for file, want := range map[[2]string]int{
		{"a.ts", "x\n" + conflict}: 2, {"a.rb", conflict}: 1, {"a.php", "<?php\n" + conflict}: 2, {"a.md", conflict}: 1,
		{"a.ts", "x = `\n" + conflict + "`"}: 0, {"a.md", "```\n" + conflict + "```"}: 0, {"a.rst", "Title\n=======\n"}: 0,
	} {
		expectEqual(t, file[0]+file[1], Parse(file[0], file[1]).ConflictLine(), want)
	}
}

func TestPathKinds(t *testing.T) {
	for _, c := range []struct {
		is      func(string) bool
		yes, no string
	}{
		{IsMarkerFile, "a/__init__.py a/mod.rs .gitkeep doc.go", "a/index.ts init.py"},
		{IsFolderEntry, "a/index.tsx a/__init__.py a/mod.rs", "index.py index.test.ts"},
		{IsShowcasePath, "a/B.stories.tsx examples/a.rs src/__mocks__/a.ts benches/a.rs", "src/main/java/com/example/A.java app/stories/page.tsx src/Preview.tsx"},
	} {
		for path := range strings.FieldsSeq(c.yes + " " + c.no) {
			expectEqual(t, path, c.is(path), oneOf(path, c.yes))
		}
	}
}

func TestInlineTests(t *testing.T) {
	src := "fn a() {}\n#[cfg(test)]\nmod tests {\n    fn b() { \"}\"; }\n}\nfn c() {}\n#[test]\nfn d() {}\n"
	f := Parse("src/a.rs", src)
	expectEqual(t, "module", f.InlineTests(), Span{2, 5})
	for name, want := range map[string]bool{"a": false, "b": true, "c": false, "d": true} {
		expectEqual(t, name, f.Find(name)[0].IsTestCode(), want)
	}
	expectEqual(t, "with tests", MayHoldTests("src/a.rs", src), true)
	expectEqual(t, "without", MayHoldTests("src/a.rs", "fn test() {}"), false)
	expectEqual(t, "vitest", Parse("a.ts", "a()\nif (import.meta.vitest) {\n}\n").InlineTests(), Span{2, 3})
}
