package checks

import "github.com/org/checkpoint-action/internal/config"

const ruleTicksElsewhere = "ticks-elsewhere"

func ticksElsewhere() rule {
	return rule{
		id:      ruleTicksElsewhere,
		summary: "A Markdown file that is no task file has new ticks, which were not judged.",
		overall: "notice",
		onChange: func(j *judgement) []Finding {
			var findings []Finding
			for _, task := range j.lists.elsewhere {
				if len(findings) == 0 || findings[len(findings)-1].Path != task.File {
					findings = append(findings, Finding{Severity: SeverityNotice, Path: task.File, Line: task.Line, Message: message(
						"%s has new ticks and is no task file, so they were not judged; to include it, add it to tasks in %s", task.File, config.Path)})
				}
			}
			return findings
		},
	}
}
