// Package filekind tells from a path alone what sort of file it names.
package filekind

import (
	"path"
	"slices"
	"strings"
	"sync"
)

// Kind is a file's role in a project.
type Kind uint8

// The kinds of file.
const (
	Unknown Kind = iota
	// Source is a program's code.
	Source
	// Support is written by hand beside the code: markup, styles, SQL, schemas.
	Support
	Prose
	// Data is configuration and data, which a program may also write itself.
	Data
	// Artifact is built, downloaded or made at run time.
	Artifact
	Media
)

// families groups the extensions of source files that can stand in for one
// another, as a plan's "page.ts" becomes "page.tsx".
var families = []string{
	"js jsx mjs cjs ts tsx mts cts vue svelte astro", "py pyi pyx ipynb", "go", "rs", "java kt kts scala groovy",
	"cs fs vb razor", "rb rake", "php", "swift m mm", "c h cc cpp cxx hh hpp hxx cu ino", "sh bash zsh fish ps1 psm1 bat cmd",
	"dart", "ex exs", "erl hrl", "hs", "ml mli", "clj cljs cljc", "lua luau", "pl pm", "r", "jl", "zig", "nim", "sol", "elm",
	"gd", "gleam", "lean", "cr", "v sv vhd", "f90", "asm", "el", "vim",
}

var otherExtensions = map[Kind]string{
	Support: "html htm css scss sass less styl sql prisma graphql gql proto xaml axaml cshtml erb haml slim hbs ejs pug twig " +
		"j2 jinja jinja2 njk liquid tmpl tpl templ heex jsp tf hcl bicep nix cmake mk gradle bzl feature wgsl glsl hlsl metal qml tscn",
	Prose: "md markdown mdx mdc rst adoc txt tex org",
	Data: "json jsonc json5 yaml yml toml ini cfg conf xml csv tsv properties plist env example sample template lock mod sum " +
		"csproj fsproj sln slnx props targets resx xcconfig xcstrings entitlements strings po pot arb tfvars service dockerfile " +
		"webmanifest snap gemspec podspec cabal http rules",
	Artifact: "log jsonl ndjson db sqlite sqlite3 pid sock tmp bak exe dll so dylib jar war whl wasm zip gz tgz tar dmg apk ipa " +
		"deb rpm msi nupkg vsix pem crt pkl parquet pyc onnx",
	Media: "png jpg jpeg gif svg ico icns webp avif pdf mp3 mp4 wav ttf woff woff2 docx xlsx pptx",
}

// wholeNames are files known by their name, with no extension to go by.
var wholeNames = map[Kind]string{
	Support: "Makefile Dockerfile Containerfile Justfile Jenkinsfile Rakefile Vagrantfile",
	Data:    "Gemfile Podfile Pipfile Procfile Caddyfile CODEOWNERS",
	Prose:   "LICENSE README CHANGELOG",
}

type class struct {
	kind   Kind
	family string
}

var classes = sync.OnceValue(func() map[string]class {
	table := map[string]class{}
	for _, family := range families {
		extensions := strings.Fields(family)
		for _, extension := range extensions {
			table["."+extension] = class{Source, extensions[0]}
		}
	}
	for kind, extensions := range otherExtensions {
		for extension := range strings.FieldsSeq(extensions) {
			table["."+extension] = class{kind, extension}
		}
	}
	for _, alike := range [][]string{{".yaml", ".yml"}, {".css", ".scss", ".sass", ".less"}, {".md", ".mdx", ".markdown", ".rst"}, {".json", ".jsonc"}} {
		for _, extension := range alike {
			table[extension] = table[alike[0]]
		}
	}
	for kind, names := range wholeNames {
		for name := range strings.FieldsSeq(names) {
			table[name] = class{kind, name}
		}
	}
	return table
})

func classOf(name string) class {
	base := path.Base(name)
	if found, ok := classes()[strings.ToLower(path.Ext(base))]; ok {
		return found
	}
	first, _, _ := strings.Cut(base, ".")
	if found, ok := classes()[first]; ok && (first == base || found.kind == Support) { // Dockerfile.dev
		return found
	}
	if strings.HasPrefix(base, ".env.") || first == "" && !strings.Contains(base[1:], ".") && isDotfile(base) {
		return class{Data, base}
	}
	return class{}
}

func isDotfile(base string) bool {
	for _, ending := range []string{"ignore", "rc", "config", "attributes", "keep", "modules", "-version", "rules"} {
		if strings.HasSuffix(base, ending) {
			return true
		}
	}
	return false
}

// Of is the kind of file that the path names.
func Of(name string) Kind { return classOf(name).kind }

// Family names the group of files that can stand in for this one. It is empty
// for an unknown kind.
func Family(name string) string { return classOf(name).family }

// IsCode reports whether the path names code or what is written beside it.
func IsCode(name string) bool {
	kind := Of(name)
	return kind == Source || kind == Support
}

// GeneratesCode reports whether the path names a schema from which a build makes types.
func GeneratesCode(name string) bool {
	return slices.Contains([]string{".prisma", ".proto", ".graphql", ".gql"}, path.Ext(name))
}

// IsVendored reports whether the path lies in someone else's code.
func IsVendored(name string) bool {
	return InFolder(name, "node_modules", "vendor", "third_party", "third-party", "bower_components", "site-packages", ".venv", "venv", "pods")
}

// InFolder reports whether any folder on the path has one of the lower-case names.
func InFolder(name string, folders ...string) bool {
	for part := range strings.SplitSeq(path.Dir(name), "/") {
		for _, folder := range folders {
			if strings.EqualFold(part, folder) {
				return true
			}
		}
	}
	return false
}
