package checks

import "github.com/org/checkpoint-action/internal/config"

func badConfig() rule {
	return rule{
		id:      "bad-config",
		summary: "The change would merge an invalid configuration, which would stop every later pull request.",
		overall: "failure",
		onChange: func(j *judgement) []Finding {
			fault := j.policy.fault
			if fault == nil {
				return nil
			}
			if file := j.change.FileAt(config.Path); file != nil {
				return []Finding{onCode(SeverityFailure, file, oneLine(fault.Line), "%v", fault)}
			}
			return []Finding{{Severity: SeverityFailure, Path: config.Path, Line: fault.Line, Message: fault.Error()}}
		},
	}
}
