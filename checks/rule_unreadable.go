package checks

import "github.com/org/checkpoint-action/internal/locate"

func unreadable() rule {
	return rule{
		id:       "unreadable",
		summary:  "The claimed code cannot be looked into: it is oversized, minified, binary, in Git LFS or in a submodule.",
		declared: "warning", inferred: "warning",
		onTask: func(_ *judgement, s *subject) []Finding {
			var findings []Finding
			for _, seen := range s.found.Sightings {
				switch {
				case seen.State != locate.Opaque || seen.Inherited || !s.task.Declared && !seen.Firm():
				case seen.File.IsLost():
					findings = append(findings, s.onTask(SeverityWarning, "%s, so it was not checked; fetch without a filter", seen.Detail).holding(HoldEvidence))
				default:
					findings = append(findings, s.onTask(SeverityWarning, "%s, so it was not checked; name its source, or a test", seen.Detail))
				}
			}
			return findings
		},
	}
}
