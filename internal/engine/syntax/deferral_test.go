package syntax

import "testing"

func TestDefers(t *testing.T) {
	for comment, want := range map[string]bool{
		"// In a real system this would charge the card": true, "# Not implemented yet": true, "/* Placeholder */": true, "// TODO: wire to the queue": true,
		"// TODO": false, "// TODO: rename": false, "// In a real system we might cache this": false, "// Throws if not implemented": false, "// Shown as the placeholder text": false,
	} {
		expectEqual(t, comment, Defers(comment), want)
	}
}

func TestElisions(t *testing.T) {
	for line, want := range map[string]bool{
		"// ... rest of the file unchanged ...": true, "// existing methods stay the same": true, "/* ... existing code ... */": true, "{/* ...other props as before */}": true,
		"// The rest of the address remains unchanged.\nsend();": false, "// Existing tests cover this": false, "// Loading...": false,
		"// (push and pop as before)\n\npeek();": true, "// Same result as before\npeek();": false,
		"// Check that other fields are unchanged": false,
		"keep(a); // other fields unchanged":       false, "const a = '// ... existing code ...';": false,
	} {
		expectEqual(t, line, len(Parse("a.tsx", line).Elisions()) == 1, want)
	}
}
