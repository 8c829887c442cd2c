package checks

func unclosedFence() rule {
	return rule{
		id:      "unclosed-fence",
		summary: "A code fence or comment in a task file never closes, and hides the ticks below it.",
		overall: "warning",
		onChange: func(j *judgement) []Finding {
			var findings []Finding
			for _, file := range j.lists.touched {
				if file.UnclosedLine > 0 {
					findings = append(findings, Finding{Severity: SeverityWarning, Path: file.Path, Line: file.UnclosedLine,
						Message: "a code fence or comment opens here and never closes, so the ticks below it were not judged; close it"})
				}
			}
			return findings
		},
	}
}
