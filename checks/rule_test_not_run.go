package checks

func testNotRun() rule {
	return rule{
		id: "test-not-run", summary: "A named test did not run.", declared: "failure",
		onTask: func(_ *judgement, s *subject) []Finding {
			if s.task.Tests.IsEmpty() || s.task.Level == "auto" {
				return nil
			}
			return []Finding{s.onTask(SeverityWarning, "the task's tests were not run").holding(HoldEvidence)}
		},
	}
}
