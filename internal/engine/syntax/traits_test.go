package syntax

import (
	"strings"
	"testing"
)

func showCalls(calls []Call) string {
	var shown []string
	for _, c := range calls {
		shown = append(shown, when(c.Constructs, "+")+when(c.Qualifier != "", c.Qualifier+".")+c.Name+when(c.Blank, "∅"))
	}
	return strings.Join(shown, " ")
}

func TestCallsIn(t *testing.T) {
	for _, c := range [][3]string{
		{"a.tsx", "new A(x).b(1); c([], null); <D e={[]} />; <ui.F g={h()} />; <p />; <I j=''>k</I>", "A.b +A c∅ D∅ ui.F h I"},
		{"a.py", "self.log.info(A(b=[]))", "log.info +A∅"},
		{"a.go", "package a\nvar _ = b.C{D: e[0](NewF(), 1)}", "+b.C e +NewF"},
		{"a.rs", "#[derive(A)]\nfn f() { assert_eq!(b::c(1).d(), E::new()); G { h: 1 }; }", "assert_eq b.c c.d +E.new +G"},
		{"a.rb", "def f(a)\n  b\n  C.new.d?\n  a\nend", "b new.d? +C"},
		{"A.java", "class A { void f() { new B<>().c(); } }", "B.c +B"},
		{"a.php", "<?php $this->a->b(new C());", "a.b +C"},
		{"a.vue", "<template><file-list :files=\"[]\" />\n<Row @click=\"save\">{{ sum(a) }}</Row><!-- <Old /> --></template>\n<script setup>load()</script><style>a { b: url(c) }</style>",
			"FileList∅ Row sum save load"},
		{"a.svelte", "<script>load()</script>\n<Row rows={[]} />\n<a on:click={save}>b</a>", "load Row∅ save"},
	} {
		f := Parse(c[0], c[1])
		expectEqual(t, c[0], showCalls(f.CallsIn(f.allLines())), c[2])
	}
	expectEqual(t, "in a chain", Parse("a.js", "a()\n.b()\n.c()").CallsIn(Span{2, 2}), []Call{{Name: "b", Qualifier: "a", Line: 2}})
}

func TestDefinitionsIn(t *testing.T) {
	var names []string
	for _, d := range Parse("a.py", "class A:\n  def b(self): ...\n  def c(self): ...\ndef d(): ...").DefinitionsIn(Span{3, 3}) {
		names = append(names, d.Name)
	}
	expectEqual(t, "names", names, []string{"A", "c"})
}

func TestForward(t *testing.T) {
	f := Parse("a.py", "def a(m): return smtp.send(m)\ndef b(m): return a(m)\ndef c(m): return send(fold(m))\ndef d(m): return open(m).read()")
	for name, want := range map[string]string{"a": "smtp.send", "b": "", "c": "", "d": ""} {
		c, ok := f.Find(name)[0].Forward()
		expectEqual(t, name, when(ok, showCalls([]Call{c})), want)
	}
}

// expectTrait checks that, in each file, exactly the listed definitions have a trait.
func expectTrait(t *testing.T, has func(*Definition) bool, cases [][3]string) {
	t.Helper()
	for _, c := range cases {
		var names []string
		for _, d := range Parse(c[0], c[1]).Definitions() {
			if has(d) {
				names = append(names, d.Name)
			}
		}
		expectEqual(t, c[0], strings.Join(names, " "), c[2])
	}
}

func TestIsEntryPoint(t *testing.T) {
	expectTrait(t, (*Definition).IsEntryPoint, [][3]string{
		{"a.py", "@app.task\ndef a(): ...\n@dataclass\nclass B:\n  def __eq__(s, o): ...\n  def c(s): ...\nclass D(BaseCommand):\n  def handle(s): ...\n  def _e(s): ...", "a __eq__ D handle"},
		{"app/a/page.tsx", "export default function A() {}\nfunction b() {}", "A"},
		{"src/B.tsx", "export default function B() {}", ""},
		{"app/(tabs)/loans.tsx", "export default function Loans() {}\nexport function Row() {}", "Loans"},
		{"lib/mix/tasks/seed.ex", "defmodule Mix.Tasks.Seed do\n  def run(_), do: rows()\n  def rows, do: []\nend", "Seed run"},
		{"a.go", "package a\nfunc init() {}\nfunc (a A) String() string {}\nfunc B() {}", "init String"},
		{"a.rs", "#[derive(Debug)]\nstruct A;\nimpl Drop for A { fn drop(&mut self) {} }\nimpl A { fn b() {} }\nfn main() {}", "drop main"},
		{"A.java", "@Data class A { @Override void b() {} @Scheduled(cron = \"\") void c() {} void d() {} }", "b c"},
		{"app/controllers/a.rb", "class A\n  def show; end\n  private\n  def b; end\nend", "A show"},
		{"db/migrations/1.js", "export function up() {}\nfunction rows() {}", "up"},
		{"loans/migrations/0002.py", "def fill(): ...\ndef _rows(): ...", "fill"},
		{"src/db/migration/V2__Fill.java", "class V2__Fill { public void migrate() {} private void rows() {} }", "V2__Fill migrate"},
	})
}

func TestIsPrivate(t *testing.T) {
	expectTrait(t, (*Definition).IsPrivate, [][3]string{
		{"a.ts", "export const a = () => 1;\nfunction b() {}\nfunction c() {}\nexport class D { private e() {} #f() {} g() {} }\nexport { c };", "b e #f"},
		{"b.ts", "export function a() { function b() {} post({ onError: () => {}, c() {} }); }", "b"},
		{"global.js", "function a() {}", ""},
		{"a.py", "def _a(): ...\ndef b(): ...", "_a"},
		{"a.go", "package a\nfunc a() {}\nfunc B() {}", "a"},
		{"a.rs", "fn a() {}\npub fn b() {}\nimpl C for D { fn e() {} }", "a"},
	})
}

func TestIsInterface(t *testing.T) {
	expectTrait(t, (*Definition).IsInterface, [][3]string{
		{"a.ts", "export interface A {}\nclass B implements A {}\nabstract class C { abstract d(): void }", "A C"},
		{"a.py", "class A(abc.ABC): ...\nclass B(A): ...\nclass C(Protocol[T]): ...", "A C"},
		{"a.go", "package a\ntype A interface{}\ntype B struct{}", "A"},
		{"a.rs", "pub trait A {}\nstruct B;", "A"},
		{"a.kt", "interface A\nclass B : A", "A"},
	})
}

func TestSupertypes(t *testing.T) {
	for path, src := range map[string]string{
		"a.ts":   "class A<T extends X> extends b.B<T> implements C {}",
		"a.py":   "class A(b.B[T], metaclass=C): ...",
		"a.kt":   "class A(val x: X) : B(x), C",
		"a.cs":   "class A<T> : N.B<T>, C where T : X {}",
		"a.rs":   "struct A;\nimpl b::B for A {}\nimpl C<X> for A {}\nimpl Y for Z {}",
		"a.rb":   "class A < N::B\n  include C\nend",
		"a.go":   "package a\ntype A struct {\n*b.B\nx X\n}\nvar _ C = (*A)(nil)",
		"a.php":  "<?php class A extends \\N\\B implements C {}",
		"A.java": "class A extends B implements C {}",
	} {
		expectEqual(t, path, Parse(path, src).Find("A")[0].Supertypes(), []string{"B", "C"})
	}
}

func TestDoubles(t *testing.T) {
	expectTrait(t, (*Definition).IsDouble, [][3]string{
		{"a.ts", "class FakeMail { send() {} }\nfunction simulateRun() {}\nfunction stubborn() {}", "FakeMail send simulateRun"},
	})
	expectTrait(t, (*Definition).DoesNothing, [][3]string{
		{"a.go", "package a\ntype Dummy struct{}\nfunc (Dummy) A(x string) error { return nil }\ntype Disk struct{}\nfunc (Disk) B(x string) error { return write(x) }", "Dummy A"},
		{"a.py", "def a(x):\n  time.sleep(1)\n  return {'id': x}\ndef b(x): log.info(x)\ndef c(): return datetime.now()\ndef d(x):\n  if not x: raise ValueError()", "a b"},
	})
}

func TestIsOnlyDeclared(t *testing.T) {
	expectTrait(t, (*Definition).IsOnlyDeclared, [][3]string{
		{"a.py", "a = None\nb = None\nLIMIT = None\ndef c():\n  global b\n  b = 1", "a"},
		{"a.c", "int a(void);\nint b(void);\nint b(void) { return 1; }\n#if 0\nint c(void) { return 1; }\n#else\nint d(void) { return 1; }\n#endif", "a c"},
		{"a.ts", "export declare function a(): void;\nfunction b(x: 1): void;\nfunction b(x) {}\ninterface C { d(): void }", "a"},
	})
	for path, want := range map[string]bool{"a.h": true, "a.d.ts": true, "a.pyi": true, "a.ts": false, "a.c": false} {
		expectEqual(t, path, Parse(path, "").IsHeader(), want)
	}
}

func TestFindLeavesOutWhatIsReplaced(t *testing.T) {
	for src, want := range map[string]int{
		"def a(): ...\ndef a(): ...":            1,
		"def a(): ...\na = None":                1,
		"def a(): ...\na = cache(a)":            2,
		"def a(): ...\nif b:\n  def a(): ...":   2,
		"@overload\ndef a(): ...\ndef a(): ...": 2,
	} {
		expectEqual(t, src, len(Parse("a.py", src).Find("a")), want)
	}
}
