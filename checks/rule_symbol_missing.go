package checks

func symbolMissing() rule {
	return rule{
		id:       "symbol-missing",
		summary:  "A named function, type or other symbol is not defined. A comment or a string does not count.",
		declared: "failure", inferred: "failure on hard evidence, else warning",
		onTask: func(_ *judgement, s *subject) []Finding { return s.misses(true) },
	}
}
