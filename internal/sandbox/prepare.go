package sandbox

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// prepare works out what the command sees, and makes the folders for it.
func (s *Sandbox) prepare(command Command, layer string) (*job, error) {
	private, err := s.TempDir()
	if err != nil {
		return nil, err
	}
	copyDir, root := resolved(command.CopyDir), s.Root(command.CopyDir)
	j := &job{
		Isolation: s.isolation,
		Argv:      command.Argv,
		Dir:       filepath.Join(root, filepath.FromSlash(command.Dir)),
		Network:   command.Network,
		View:      append(slices.Clone(s.host.view), rule{Path: root, Access: writable, Source: copyDir}),
		Private:   private,
	}
	for _, dir := range command.Writable {
		j.View = append(j.View, rule{Path: resolved(dir), Access: writable})
	}
	env := maps.Clone(s.host.env)
	if command.Network {
		j.View.reveal(resolved("/etc/resolv.conf"), readOnly)
		j.View.reveal("/var/run/mDNSResponder", readOnly)
		env.inherit(proxyVariables)
	}
	if err := s.addLinks(j, command); err != nil {
		return nil, err
	}
	if err := s.addHome(j, env); err != nil {
		return nil, err
	}
	if len(command.Argv) > 0 {
		if err := s.addCaches(j, env, command, layer); err != nil {
			return nil, err
		}
	}

	env.grant(command.PassEnv)
	env.relocate(s.checkout, root)
	env["PWD"] = j.Dir
	for _, setting := range command.Env {
		name, value, _ := strings.Cut(setting, "=")
		env.set(name, value)
	}
	j.Env, j.View = env.list(), j.View.sorted()
	return j, nil
}

// addHome gives the job a home and a temporary folder that it can write to.
func (s *Sandbox) addHome(j *job, env environment) error {
	if s.isolation == Full {
		// Hidden folders are empty and writable, so the usual places will do.
		env["HOME"], env["TMPDIR"] = cmp.Or(s.host.home, "/tmp"), "/tmp"
		j.View = append(j.View, rule{Path: env["HOME"], Access: blank})
		return nil
	}
	home, temp := filepath.Join(j.Private, "home"), filepath.Join(j.Private, "tmp")
	j.View = append(j.View, rule{Path: j.Private, Access: writable})
	env["TMPDIR"], env["TMP"], env["TEMP"] = temp, temp, temp
	if err := os.Mkdir(temp, 0o700); err != nil || s.isolation == None {
		return err
	}

	env["HOME"] = home
	for _, variable := range movableHomes {
		delete(env, variable)
	}
	for name, target := range s.host.homeLinks {
		path := filepath.Join(home, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		if err := os.Symlink(target, path); err != nil {
			return err
		}
		if within(s.dir, target) {
			j.View = append(j.View, rule{Path: target, Access: readOnly})
		}
	}
	return os.MkdirAll(home, 0o700)
}

// addLinks shows the checkout's dependency folders in the copy.
func (s *Sandbox) addLinks(j *job, command Command) error {
	if s.checkout == "" {
		return nil
	}
	copyDir, root := resolved(command.CopyDir), s.Root(command.CopyDir)
	for _, link := range command.Links {
		link = filepath.Clean(filepath.FromSlash(link))
		source, ok := s.linkSource(link)
		if !ok || !vacant(copyDir, link, source) {
			continue
		}
		if s.isolation == Full {
			j.View = append(j.View, rule{Path: filepath.Join(root, link), Access: readOnly, Source: source})
			continue
		}
		j.View = append(j.View, rule{Path: source, Access: readOnly})
		if err := linkFolder(source, filepath.Join(copyDir, link)); err != nil {
			return err
		}
	}
	if root != s.checkout {
		// Denying these would fail honest tests; CheckoutImports tells of them.
		for _, path := range s.CheckoutImports(command.Links) {
			j.View = append(j.View, rule{Path: filepath.Join(s.checkout, path), Access: readOnly})
		}
	}
	return nil
}

// linkSource resolves a link in the checkout. A pull request can commit a
// symbolic link of that name, so it must not lead out of the checkout or into
// its git folder.
func (s *Sandbox) linkSource(link string) (string, bool) {
	source, ok := existing(filepath.Join(s.checkout, link))
	if !ok || !filepath.IsLocal(link) || source == s.checkout || within(filepath.Join(s.checkout, ".git"), source) {
		return "", false
	}
	// A folder that is plainly a dependency store may be shared between checkouts.
	shared := filepath.Base(source) == "node_modules" || exists(source, "pyvenv.cfg")
	return source, within(s.checkout, source) || shared || s.host.view.accessTo(source) != hidden && !s.host.view.hidesBeneath(source)
}

// vacant reports whether the copy has room for source at path: only real
// folders on the way, and at the end nothing but what an earlier run put there.
func vacant(copyDir, path, source string) bool {
	at := copyDir
	for name := range strings.SplitSeq(filepath.Dir(path), string(filepath.Separator)) {
		at = filepath.Join(at, name)
		if info, err := os.Lstat(at); err == nil && !info.IsDir() {
			return false
		}
	}
	at = filepath.Join(copyDir, path)
	info, err := os.Lstat(at)
	switch {
	case err != nil:
		return true
	case info.IsDir():
		entries, _ := os.ReadDir(at)
		return len(entries) == 0 && isDir(source)
	case info.Mode().IsRegular():
		return info.Size() == 0 && !isDir(source)
	}
	target, _ := os.Readlink(at)
	return target == source
}

func linkFolder(source, path string) error {
	if target, _ := os.Readlink(path); target == source {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	_ = os.Remove(path) // At most an empty folder is in the way.
	return symlink(source, path)
}
