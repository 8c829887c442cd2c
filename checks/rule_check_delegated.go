package checks

func checkDelegated() rule {
	return rule{
		id:      "check-delegated",
		summary: "A configured check was not run, and the CI check that stands in for it passed.",
		overall: "notice",
		onChange: func(j *judgement) []Finding {
			var findings []Finding
			for _, check := range j.config.Checks {
				if j.mustRun(check) && j.execution.delegate == DelegatePassed {
					findings = append(findings, onCheck(SeverityNotice, "", check,
						"was not run here: delegated to the CI check %q, which passed on this commit", j.config.Tests.Delegate)...)
				}
			}
			return findings
		},
	}
}
