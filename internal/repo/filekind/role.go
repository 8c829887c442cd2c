package filekind

import (
	"path"
	"slices"
	"strings"
)

// IsBuilt reports whether the path lies where tools put what they make.
func IsBuilt(name string) bool {
	return IsVendored(name+"/x") || InFolder(name+"/x",
		"dist", "build", "out", "target", "coverage", "tmp", "temp", "scratch", "local", "logs", ".next", "generated", "gen", "__generated__")
}

// IsMachineWritten reports whether the file's name says that no person wrote it.
func IsMachineWritten(name string) bool {
	base := strings.ToLower(path.Base(name))
	return strings.HasSuffix(base, ".sum") || strings.HasSuffix(base, ".snap") ||
		slices.ContainsFunc([]string{"lock.", ".lock", ".min.", ".pb.", "_pb2.", ".g.", ".gen.", ".generated.", ".designer."}, func(mark string) bool {
			return strings.Contains(base, mark) && (mark != "lock." || Of(name) == Data)
		})
}

// IsLocalSetting reports whether the file holds one machine's own settings.
func IsLocalSetting(name string) bool {
	base := path.Base(name)
	return strings.HasPrefix(base, ".env") && !strings.Contains(base, "example") && !strings.Contains(base, "sample") || strings.Contains(base, ".local")
}

var manifests = strings.Fields(`package.json pyproject.toml setup.py setup.cfg Pipfile environment.yml go.mod Cargo.toml pom.xml build.gradle
	build.gradle.kts libs.versions.toml build.sbt Gemfile composer.json mix.exs pubspec.yaml Package.swift Podfile vcpkg.json conanfile.txt
	conanfile.py CMakeLists.txt deno.json pnpm-workspace.yaml`)

// IsManifest reports whether the file lists a project's dependencies.
func IsManifest(name string) bool {
	base := path.Base(name)
	return slices.Contains(manifests, base) || strings.Contains(name, "requirements") && path.Ext(base) == ".txt" ||
		slices.Contains([]string{".csproj", ".fsproj", ".props", ".gemspec"}, path.Ext(base))
}

// IsToolState reports whether the path lies in a hidden folder of an editor, agent or planning tool.
func IsToolState(name string) bool {
	top, _, isNested := strings.Cut(name, "/")
	return isNested && (top[0] == '.' || strings.HasPrefix(top, "_bmad")) &&
		!slices.Contains([]string{".github", ".circleci", ".ci", ".husky", ".githooks", ".devcontainer", ".config", ".storybook", ".cargo"}, top)
}

// IsMigration reports whether a file is a step in a database's history, which stays as it was written.
func IsMigration(name string) bool {
	return slices.ContainsFunc([]string{"/migrations/", "/db/migrate/", "/db/migration/", "/alembic/versions/"}, func(folder string) bool {
		return strings.Contains(strings.ToLower("/"+name), folder)
	})
}
