package sandbox

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
)

// A layer is a folder that takes the writes to the user's caches. It passes
// from one command to the next, so that nothing is compiled twice, and ends
// with the sandbox, so that no pull request leaves anything for a later one.

// takeLayer returns a layer that no running command has.
func (s *Sandbox) takeLayer() (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if last := len(s.idleLayers) - 1; last >= 0 {
		layer := s.idleLayers[last]
		s.idleLayers = s.idleLayers[:last]
		return layer, nil
	}
	return s.TempDir()
}

func (s *Sandbox) returnLayer(layer string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.idleLayers = append(s.idleLayers, layer)
}

// addCaches lays the layer over the caches.
func (s *Sandbox) addCaches(j *job, env environment, command Command, layer string) error {
	if s.isolation == None {
		return nil
	}
	goCache := filepath.Join(layer, "go-build")
	env["GOCACHE"] = goCache
	if s.isolation != Full {
		j.View = append(j.View, rule{Path: goCache, Access: writable})
		return s.seedGoCache(j, command, goCache)
	}

	if s.host.goCache == "" {
		j.View = append(j.View, rule{Path: goCache, Access: writable})
	} else {
		j.View = append(j.View, rule{Path: goCache, Access: layered, Source: s.host.goCache, Expendable: true})
	}
	j.View = append(j.View, s.cargoTargets(command, layer)...)
	for i, r := range j.View {
		if r.Access == layered && r.Upper == "" {
			j.View[i].Upper = filepath.Join(layer, digest(r.Path))
		}
	}
	return os.MkdirAll(goCache, 0o700)
}

// cargoTargets finds the checkout's build folders above the working folder.
func (s *Sandbox) cargoTargets(command Command, layer string) []rule {
	if s.Root(command.CopyDir) != s.checkout {
		return nil
	}
	var rules []rule
	for _, dir := range upwards(command.Dir) {
		path := filepath.Join(dir, "target")
		source, ok := s.linkSource(path)
		if ok && exists(source, ".rustc_info.json") && s.vacant(command.CopyDir, path) {
			// Cargo goes by files' times, which say nothing across copies.
			upper := filepath.Join(layer, digest(filepath.Join(command.CopyDir, path)))
			rules = append(rules, rule{Path: filepath.Join(s.checkout, path), Access: layered, Source: source, Upper: upper, Expendable: true})
		}
	}
	return rules
}

// seedGoCache stands in for a layer where nothing can be mounted: it fills a
// cache of the sandbox's with links to the entries of the user's.
func (s *Sandbox) seedGoCache(j *job, command Command, cache string) error {
	if s.host.goCache != "" {
		j.View = append(j.View, rule{Path: s.host.goCache, Access: readOnly})
	}
	if err := os.MkdirAll(cache, 0o700); err != nil || s.host.goCache == "" || !inGoModule(command) {
		return err
	}
	root, err := os.OpenRoot(cache)
	if err != nil {
		return err
	}
	defer root.Close()
	shards, _ := os.ReadDir(s.host.goCache)
	for _, shard := range shards {
		// A shard that exists was filled before, or is an earlier command's.
		if !shard.IsDir() || root.Mkdir(shard.Name(), 0o700) != nil {
			continue
		}
		entries, _ := os.ReadDir(filepath.Join(s.host.goCache, shard.Name()))
		for _, entry := range entries {
			name := filepath.Join(shard.Name(), entry.Name())
			if err := root.Symlink(filepath.Join(s.host.goCache, name), name); err != nil {
				return err
			}
		}
	}
	return nil
}

func inGoModule(command Command) bool {
	for _, dir := range upwards(command.Dir) {
		if exists(command.CopyDir, dir, "go.mod") || exists(command.CopyDir, dir, "go.work") {
			return true
		}
	}
	return false
}

// upwards lists a relative folder and those above it, ending with ".".
func upwards(dir string) []string {
	dirs := []string{filepath.Clean(filepath.FromSlash(dir))}
	for dir := dirs[0]; dir != "."; {
		dir = filepath.Dir(dir)
		dirs = append(dirs, dir)
	}
	return dirs
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:8])
}
