package checks

const ruleTestVacuous = "test-vacuous"

func testVacuous() rule {
	return rule{
		id:       ruleTestVacuous,
		summary:  "The named tests still pass when the task's new functions are blanked and its changed ones put back.",
		declared: "warning",
		onTask: func(j *judgement, s *subject) []Finding {
			result := j.execution.results[s]
			if !result.Removal.Vacuous {
				return nil
			}
			return []Finding{j.onTest(s, SeverityWarning, result.Tests[0].Spec,
				"the named tests also pass without the change to %s, so they do not show that it works; name a test that fails without it",
				listOf(result.Removal.Functions))}
		},
	}
}
