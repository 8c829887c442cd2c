package checks

import "github.com/org/checkpoint-action/internal/config"

const rulePolicyChanged = "policy-changed"

func policyChanged() rule {
	return rule{
		id:      rulePolicyChanged,
		summary: "The change edits the configuration. It is still judged by the base's, unless that one is invalid.",
		overall: "warning; gate undecided where it mends an invalid one",
		onChange: func(j *judgement) []Finding {
			finding := Finding{Severity: SeverityWarning, Path: config.Path, Line: 1}
			switch {
			case j.policy.mended:
				finding.Hold = HoldReview
				finding.Message = "the base's configuration is invalid, so this change was judged by its own; a reviewer must approve it"
			case j.policy.changed:
				finding.Message = "this change edits the configuration, which takes effect once it is merged; it was judged by the base's"
			default:
				return nil
			}
			return []Finding{finding}
		},
	}
}
