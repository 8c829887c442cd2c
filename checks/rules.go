package checks

// Rule describes one thing that Checkpoint looks for.
type Rule struct {
	ID      string
	Summary string
	// Declared, Inferred and Change say what the rule gives on a declared task, on
	// an inferred one and on the change as a whole. Each is empty where it does
	// not apply.
	Declared, Inferred, Change string
}

// rule is a Rule with the functions that apply it. They may leave a finding's
// Rule empty. onTask runs for many tasks at once.
type rule struct {
	id, summary                 string
	declared, inferred, overall string

	onTask   func(*judgement, *subject) []Finding
	onChange func(*judgement) []Finding
	// evenIfSkipped applies the rule to a task that claims no work.
	evenIfSkipped bool
}

// rules lists every rule, in the order in which findings are made.
func rules() []rule {
	return []rule{
		targetMissing(),
		symbolMissing(),
		targetRemains(),
		targetUnchanged(),
		stub(),
		todo(),
		testPlaceholder(),
		unused(),
		unreadable(),
		dependsOpen(),
		childrenOpen(),
		badTerms(),
		nothingToCheck(),
		testFailed(),
		testNotRun(),
		testFlaky(),
		testVacuous(),
		testInputHardcoded(),
		testWeakened(),
		termsChanged(),
		reviewPending(),
		checkFailed(),
		checkDelegated(),
		protectedChanged(),
		badConfig(),
		policyChanged(),
		logRewritten(),
		taskRemoved(),
		unclosedFence(),
		ticksElsewhere(),
	}
}

// Rules lists every rule.
func Rules() []Rule {
	var all []Rule
	for _, r := range rules() {
		all = append(all, Rule{ID: r.id, Summary: r.summary, Declared: r.declared, Inferred: r.inferred, Change: r.overall})
	}
	return all
}

// RuleIDs lists the ids that a configuration or a waiver may name.
func RuleIDs() []string {
	var ids []string
	for _, r := range rules() {
		ids = append(ids, r.id)
	}
	return ids
}

func (r rule) stamp(findings []Finding) []Finding {
	for i := range findings {
		if findings[i].Rule == "" {
			findings[i].Rule = r.id
		}
	}
	return findings
}
